package karmadagen_test

import (
	"encoding/json"
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

func init() {
	const restore = "id: a, claimName: a, file: a"
	maps.Copy(samples, map[string]sample{
		"compactionInterval": {value: "0s"},
		"secretKeys.ca":      {value: "b"},
		"secretKeys.cert":    {value: "b"},
		"secretKeys.key":     {value: "b"},
		"caRef.kind":         {value: "ConfigMap", beside: "name: a"},
		"caRef.name":         {value: "b", beside: "name: a"},
		"caRef.key":          {value: "b", beside: "name: a"},
		"backups":            {value: `[{name: a, schedule: "@daily", claimName: b}]`},
		"defragSchedule":     {value: `"@weekly"`},
		"restore.id":         {value: "b", beside: restore},
		"restore.claimName":  {value: "b", beside: restore},
		"restore.file":       {value: "b", beside: restore},
		"restore.downloader": {value: "{image: b}", beside: "id: a, downloader: {image: a}"},
	})
}

// completeEtcd adds the fields without which a sample of etcd's is not valid.
func completeEtcd(k *v1alpha1.Karmada) {
	if external := k.ExternalEtcd(); external != nil {
		if external.Endpoints == nil {
			external.Endpoints = []string{"https://a:2379"}
		}
		if external.SecretKeys != nil {
			external.SecretRef = &v1alpha1.LocalSecretReference{Name: "a"}
		}
	} else if k.Settings(v1alpha1.ComponentEtcd) != nil && k.Spec.Components.Etcd.Local.Restore != nil {
		const claim = `volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
		onClaim := fixture.Spec(`components: {etcd: {local: {volumeData: {` + claim + `}}}}`)
		k.Spec.Components.Etcd.Local.VolumeData = onClaim.Spec.Components.Etcd.Local.VolumeData
	}
}

// etcdEffect is what a spec means to preflight and to the planner.
func etcdEffect(spec *validation.Spec) string {
	var step etcd.Step
	if set := etcd.StatefulSet(spec); set != nil {
		step, _ = etcd.Next(spec, etcd.Observed{StatefulSets: []appsv1.StatefulSet{*set}})
	}
	return fmt.Sprint(etcd.Probes(spec), string(fixture.Must(json.Marshal(step.Object))))
}
