//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

func TestTheRunnerPlaysKubeletForARealHost(t *testing.T) {
	host := followedHost(t, podrun.Config{})
	k := fixture.Spec(`components: {etcd: {local: {` + claim + `}}}`)
	host.admin.createNamespace(k.Namespace)
	kubectl := func(stdin []byte, command string) string {
		return host.admin.kubectl(stdin, command, "-n", k.Namespace).must(t)
	}
	name := naming.Name(k, v1alpha1.ComponentEtcd)
	var objects []karmadagen.Object
	for _, object := range render(t, k, karmadagen.Options{}).Host {
		if object.GetObjectKind().GroupVersionKind().Kind != "Deployment" {
			objects = append(objects, object)
		}
	}
	kubectl(fixture.Must(karmadagen.Marshal(objects)), "apply -f -")
	kubectl(nil, "rollout status --timeout=2m statefulset/"+name)

	// A deleted claim waits for its pod, and comes back empty.
	claimName := kubectl(nil, "get pvc -o jsonpath={.items[0].metadata.name}")
	marker := filepath.Join(host.cluster.ClaimDir(k.Namespace, claimName), "marker")
	check(t, os.WriteFile(marker, nil, 0o600))
	kubectl(nil, "delete --wait=false pvc/"+claimName)
	kubectl(nil, "delete --timeout=2m pod/"+name+"-0")
	host.cluster.WaitReady(k.Namespace, name)
	kubectl(nil, "wait --timeout=2m --for=condition=Ready pod/"+name+"-0")
	if _, err := os.Stat(marker); err == nil {
		t.Error("the deleted claim kept its data")
	}

	for condition, flag := range map[string]string{"complete": "--version", "failed": "--no-such-flag"} {
		job := `{"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "` + condition + `"}, "spec": {"backoffLimit": 1,
			"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "etcd", "args": ["` + flag + `"]}]}}}}`
		kubectl([]byte(job), "create -f -")
		kubectl(nil, "wait --timeout=2m --for=condition="+condition+" job/"+condition)
	}
	kubectl(nil, "delete jobs,statefulsets --all")
	kubectl(nil, "wait --timeout=2m --for=delete pods --all")
}
