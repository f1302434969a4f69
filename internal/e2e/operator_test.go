//go:build linux

package e2e

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/naming"
)

// TestTheOperator runs it as it is shipped, and then in a script that kills it.
func TestTheOperator(t *testing.T) {
	holdTurn(t)
	holdTurn(t) // It runs several planes.
	t.Parallel()
	o := installOperator(t)
	t.Run("manifest", func(t *testing.T) { operatorRunsAPlane(t, o) })
	t.Run("all components", func(t *testing.T) { stagesConvergeWithAllComponents(t, o) })
	t.Run("etcd", func(t *testing.T) {
		o := o.run(t, killedAfterEachStep)
		for name, part := range map[string]func(*testing.T){
			"rotation": operatorRotatesEveryKey,
			"restore":  operatorRestores,
			"recovery": operatorRecoversAndGrows,
			killed:     func(t *testing.T) { operatorIsKilledAtEachStep(t, o) },
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				part(t)
			})
		}
	})
}

// leader is the operator's pod that holds the lease.
func (o operator) leader() corev1.Pod {
	o.t.Helper()
	var lease struct {
		Spec struct{ HolderIdentity string }
	}
	check(o.t, o.api.do("GET", "/apis/coordination.k8s.io/v1/namespaces/"+operatorName+"/leases/"+operatorName, nil, &lease))
	for _, pod := range o.pods("") {
		if strings.HasPrefix(lease.Spec.HolderIdentity, pod.Name+"_") {
			return pod
		}
	}
	o.t.Fatalf("the lease is held by %q", lease.Spec.HolderIdentity)
	return corev1.Pod{}
}

func operatorRunsAPlane(t *testing.T, o operator) {
	o = o.run(t, func(*appsv1.DeploymentSpec, *corev1.Container) {})
	host := operated{newNamespace(t)}
	k := host.coreSpec(`networkPolicy: {apiServerFrom: [{podSelector: {}}]}, components: {etcd: {local: {` + claim + `}}}`)
	host.submit(k)
	host.await(k, "Ready", "")
	p := host.plane(k)
	p.admin.store("kept")
	eventually(t, "the CRD", func() error { return p.admin.do("GET", "/apis/work.karmada.io/v1alpha1/works", nil, nil) })

	first := o.leader()
	for _, pod := range o.pods("") {
		if works := strings.Contains(o.logs(pod), "Starting workers"); works != (pod.Name == first.Name) {
			t.Errorf("%s leads, and for %s working is %v", first.Name, pod.Name, works)
		}
	}
	o.deletePods(first)

	// The next leader serves a change with which the API server cannot start, while its old pod still answers.
	server := &v1alpha1.KarmadaAPIServer{}
	k.Spec.Components.KarmadaAPIServer = server
	server.Env = []corev1.EnvVar{{Name: "GOMEMLIMIT", ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: "limits"}, Key: "memory",
	}}}}
	host.submit(k)
	host.await(k, "ConfigMapMissing", "need the ConfigMap limits")
	person := newOnCall(host.namespace)
	person.save("spec.yaml", k)
	person.fails(statusCommand, host.readiness(k).Message)
	p.admin.find("kept")
	host.api.create(host.path("configmaps"), `{"metadata": {"name": "limits"}, "data": {"memory": "2GiB"}}`)
	host.await(k, "Ready", "")
	person.must(statusCommand)

	host.kubectl(nil, "label karmada demo operator.karmada.io/disable-cascading-deletion=true").must(t)
	host.kubectl(nil, "delete karmada demo").must(t)
	if owners := host.kubectl(nil, "get deployments,statefulsets,services -o jsonpath={..ownerReferences}").must(t); owners != "" {
		t.Errorf("the garbage collector may still follow %s", owners)
	}
	p.wait(core...)
	p.admin.find("kept")
}

func operatorRotatesEveryKey(t *testing.T) {
	host := operated{newNamespace(t)}
	k := host.coreSpec(`components: {etcd: {local: {` + claim + `}}}`)
	host.submit(k)
	host.await(k, "Ready", "")
	before := host.plane(k)
	before.admin.store("kept")

	for _, phase := range []v1alpha1.RotationPhase{v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire} {
		k.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: "leak", Phase: phase}
		host.submit(k)
		// Sign follows at once, and so is held back until Trust has rolled out.
		if phase == v1alpha1.RotationTrust {
			host.await(k, "WaitingForAPIServer", "")
		} else {
			host.settled(k)
		}
	}
	after := host.plane(k)
	after.wait(core...) // The old API server, which trusts both CAs, may still be stopping.
	after.admin.find("kept")
	for _, key := range []string{"ca.key", "front-proxy-ca.key", "etcd-ca.key", "sa.key"} {
		if bytes.Equal(before.secret(naming.RoleRoot)[key], after.secret(naming.RoleRoot)[key]) {
			t.Errorf("%s is the old one", key)
		}
	}
	leaked := before.admin.config
	leaked.CA = after.admin.config.CA
	if err := connect(t, leaked).do("GET", secretsPath, nil, nil); !isRefusal(err) {
		t.Errorf("the old administrator gets %v", err)
	}
}

// stagesConvergeWithAllComponents installs and updates all ten, with narrow identities and NetworkPolicies.
func stagesConvergeWithAllComponents(t *testing.T, o operator) {
	policy := karmadaVersion(t) + `networkPolicy: {apiServerFrom: [{podSelector: {matchLabels: {app: pipeline}}}]}, `
	o.run(t, withKarmadasCRDs)
	host := operated{newNamespace(t)}
	k := host.spec(policy + `components: {karmadaSearch: {}, karmadaDescheduler: {}}`)
	noRestarts := host.forbidRestarts()
	host.submit(k)
	host.await(k, "Ready", "")
	p := host.plane(k)
	p.aggregatedAPIsAnswer()
	p.schedules()
	noRestarts()

	// A new validity reissues every leaf, and so rolls every Deployment.
	k = host.spec(policy + `customCertificate: {leafCertValidityDays: 90}`)
	host.submit(k)
	host.await(k, "Ready", "")
	const search = "/apis/apiregistration.k8s.io/v1/apiservices/v1alpha1.search.karmada.io"
	if err := p.admin.do("GET", search, nil, nil); !hasStatus(err, http.StatusNotFound) {
		t.Errorf("reading search's APIService gave %v", err)
	}
	p.controllersWork()
}

func withKarmadasCRDs(_ *appsv1.DeploymentSpec, c *corev1.Container) {
	c.Image = "registry.example.com/karmadagen-operator:karmada"
}
