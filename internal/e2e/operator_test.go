//go:build linux

package e2e

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

// leader is the operator's pod that holds the lease.
func (h operatedHost) leader() *podrun.Pod {
	h.t.Helper()
	var lease struct {
		Spec struct{ HolderIdentity string }
	}
	check(h.t, h.admin.do("GET", "/apis/coordination.k8s.io/v1/namespaces/"+operatorName+"/leases/"+operatorName, nil, &lease))
	for _, pod := range h.cluster.Pods(operatorName, operatorName) {
		if strings.HasPrefix(lease.Spec.HolderIdentity, pod.Name+"_") {
			return pod
		}
	}
	h.t.Fatalf("the lease is held by %q", lease.Spec.HolderIdentity)
	return nil
}

func TestTheOperatorsManifestRunsAPlane(t *testing.T) {
	host := startEditedOperator(t, map[string]string{}, widgetFiles, func(*appsv1.Deployment) {})
	k := coreOnly(fixture.Spec(`networkPolicy: {apiServerFrom: [{podSelector: {}}]}, components: {etcd: {local: {` + claim + `}}}`))
	host.submit(k)
	host.await(k, "Ready", "")
	p := host.plane(k)
	p.admin.store("kept")
	eventually(t, "the CRD", func() error { return p.admin.do("GET", "/apis/example.com/v1/widgets", nil, nil) })

	first := host.leader()
	for _, pod := range host.cluster.Pods(operatorName, operatorName) {
		if works := strings.Contains(pod.Logs("operator"), "Starting workers"); works != (pod == first) {
			t.Errorf("%s leads, and for %s working is %v", first.Name, pod.Name, works)
		}
	}
	host.cluster.DeletePod(first)

	// The next leader serves a change with which the API server cannot start, while its old pod still answers.
	server := &v1alpha1.KarmadaAPIServer{}
	k.Spec.Components.KarmadaAPIServer = server
	server.Env = []corev1.EnvVar{{Name: "GOMEMLIMIT", ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: "limits"}, Key: "memory",
	}}}}
	host.submit(k)
	host.await(k, "WaitingForAPIServer", "1 of 2 replicas are still old")
	p.admin.find("kept")
	host.admin.create("/api/v1/namespaces/"+k.Namespace+"/configmaps", `{"metadata": {"name": "limits"}, "data": {"memory": "2GiB"}}`)
	host.await(k, "Ready", "")
	p.admin.find("kept")
}

func TestTheOperatorRotatesEveryKey(t *testing.T) {
	host := startOperator(t)
	k := coreOnly(fixture.Spec(`components: {etcd: {local: {` + claim + `}}}`))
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
	after.admin.find("kept")
	for _, key := range []string{"ca.key", "front-proxy-ca.key", "etcd-ca.key", "sa.key"} {
		if bytes.Equal(before.secret(naming.RoleRoot)[key], after.secret(naming.RoleRoot)[key]) {
			t.Errorf("%s is the old one", key)
		}
	}
	leaked := before.admin.config
	leaked.CA = after.admin.config.CA
	if err := connect(t, host.cluster, leaked).do("GET", secretsPath, nil, nil); !isRefusal(err) {
		t.Errorf("the old administrator gets %v", err)
	}
}

// TestStagesConvergeWithAllComponents installs and updates all ten, with narrow identities and NetworkPolicies.
func TestStagesConvergeWithAllComponents(t *testing.T) {
	folder := os.Getenv("KARMADA_BIN")
	if folder == "" {
		t.Skip("skipped: set KARMADA_BIN to a folder of Karmada's binaries to run all ten components")
	}
	crds := map[string][]byte{}
	for _, file := range fixture.Must(filepath.Glob(karmadaCRDs() + "/*/*.yaml")) {
		crds[filepath.Base(file)] = fixture.Must(os.ReadFile(file))
	}
	const policy = `networkPolicy: {apiServerFrom: [{podSelector: {matchLabels: {app: pipeline}}}]}, `
	k := fixture.Spec(policy + `components: {karmadaSearch: {}, karmadaDescheduler: {}}`)
	host := startEditedOperator(t, karmadaBinaries(t, folder, k), crds, func(*appsv1.Deployment) {})
	host.submit(k)
	host.await(k, "Ready", "")
	p := host.plane(k)
	p.aggregatedAPIsAnswer()
	p.schedules()
	for _, c := range k.Enabled() {
		for _, pod := range p.pods(c) {
			if pod.Restarts() > 0 {
				t.Errorf("%s started before what it needs: %s", pod.Name, pod.Status())
			}
		}
	}

	// A new validity reissues every leaf, and so rolls every Deployment.
	k = fixture.Spec(policy + `customCertificate: {leafCertValidityDays: 90}`)
	host.submit(k)
	host.await(k, "Ready", "")
	const search = "/apis/apiregistration.k8s.io/v1/apiservices/v1alpha1.search.karmada.io"
	if err := p.admin.do("GET", search, nil, nil); !hasStatus(err, http.StatusNotFound) {
		t.Errorf("reading search's APIService gave %v", err)
	}
	p.controllersWork()
}
