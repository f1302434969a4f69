//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestAPlaneMovesBetweenEtcds(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	first, second := newNamespace(t).startEtcd("https").config.Server, newNamespace(t).startEtcd("https").config.Server
	ns.apply(new(fixture.TLS("etcd-client", etcdCA, etcdClient)))
	person, local := newOnCall(ns), ns.coreSpec(`components: {etcd: {local: {`+claim+`}}}`)
	external := func(url, prefix string) *v1alpha1.Karmada {
		return ns.coreSpec(`components: {etcd: {external: {endpoints: ["` + url + `"], prefix: ` + prefix + `, secretRef: {name: etcd-client}}}}`)
	}
	p := person.install(local)
	// As after an eviction, a pod that has ended is left, and scaling does not remove it.
	ns.kubectl(nil, "run ended --restart=Never --labels=app.kubernetes.io/instance=demo --image="+testpodImage,
		"--command", "--", "sh", "-c", "exit 1").must(t)
	ns.waitPod("ended", "has ended", hasEnded)
	var acknowledged []string
	stop := repeat(t, 200*time.Millisecond, func() {
		name := fmt.Sprint("write-", time.Now().UnixNano())
		if p.admin.do("POST", secretsPath, `{"metadata": {"name": "`+name+`"}}`, nil) == nil {
			acknowledged = append(acknowledged, name)
		}
	})

	blocks := person.under(runbooks, "Move to another etcd")
	sides, halt, startLocal, startHelper, copyAndStart := blocks[0].code, blocks[1].code, blocks[2].code, blocks[3].code, blocks[4]
	reversed := strings.NewReplacer("old_", "new_", "new_", "old_").Replace(sides)
	move := func(k *v1alpha1.Karmada, variables string) {
		t.Helper()
		person.must(variables + halt)
		person.save("spec.yaml", k)
		refusal, _ := person.paste(applyCommand + " --dry-run")
		mustSay(t, refusal, `follow the runbook "Move to another etcd"`)
		k.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(errors.New(refusal))}
		person.save("spec.yaml", k)
		if k.ExternalEtcd() == nil {
			person.must(startLocal)
		}
		person.must(startHelper)
		// The copy ends with the pod's program. One that cannot write all that it wants crashes only now and then, but always complains.
		time.Sleep(time.Second)
		if helper := ns.waitPod("etcd-move", "is ready", isReady); restarts(helper) > 0 || strings.Contains(ns.logs(helper), `"level":"error"`) {
			t.Fatalf("the pod for the copy is not steady:\n%s", ns.logs(helper))
		}
		person.fails("key=$new_key new_key=missing\n"+copyAndStart.code, "/new/missing", "The copy broke off")
		person.must("new_key=$key; $etcdctl $new del --prefix $new_prefix")
		if printed := person.run(copyAndStart); strings.Contains(printed, "in Karmada: create") {
			t.Errorf("objects were left behind:\n%s", printed)
		}
		k.Annotations = nil
		mustSay(t, person.apply(k), "nothing to do")
	}
	move(external(first, "/tenants/demo"), sides+"new_url="+first+"\n")
	ns.kubectl(nil, "delete --wait=false statefulset/demo-karmada-etcd configmap/demo-karmada-etcd-state",
		"pvc/etcd-data-demo-karmada-etcd-0").must(t)
	move(external(second, "other"), "old_url=$new_url old_prefix=$new_prefix old_secret=$new_secret old_ca=$new_ca old_cert=$new_cert "+
		"old_key=$new_key new_url="+second+" new_prefix=other\n")
	move(local, reversed+"old_url="+second+" old_prefix=/other/\n")

	stop()
	keys := ns.plane(local).etcdMember(0).etcdKeys("/registry/secrets/default/")
	for _, name := range acknowledged {
		if keys["/registry/secrets/default/"+name] == nil {
			t.Fatalf("%s is lost", name)
		}
	}
	if t.Logf("%d writes were acknowledged", len(acknowledged)); len(acknowledged) < 3 {
		t.Error("that is too few to show anything")
	}
}
