//go:build linux

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/version"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/release"
)

// The tags that .ci/matrix provides, beside the defaults.
const (
	oldestKubernetes   = "v1.29.4"
	previousKubernetes = "v1.34.3"
	oldestEtcd         = "3.5.37-0"
)

// matrixNamespace is on a cluster where each image's tag holds that release.
func matrixNamespace(t *testing.T) *namespace {
	t.Helper()
	if os.Getenv("KARMADAGEN_MATRIX") == "" {
		t.Skip("skipped: .ci/matrix builds other releases and runs this test")
	}
	return newNamespace(t)
}

func (ns *namespace) pinnedSpec(kubernetesTag, etcdTag string, members int) *v1alpha1.Karmada {
	return ns.spec(fmt.Sprintf(`kubernetesVersion: %s, components: {etcd: {local: {imageTag: %s, replicas: %d, %s}}}`,
		kubernetesTag, etcdTag, members, claim))
}

// runs checks that the servers that answer are of the releases that the spec names.
func (p *controlPlane) runs(kubernetesTag, etcdTag string) {
	p.t.Helper()
	eventually(p.t, "the servers' versions", func() error {
		var server version.Info
		var store struct{ EtcdServer string }
		if err := p.admin.do("GET", "/version", nil, &server); err != nil {
			return err
		}
		if err := p.etcd().do("GET", "/version", nil, &store); err != nil {
			return err
		}
		if server.GitVersion != kubernetesTag || store.EtcdServer != strings.TrimSuffix(etcdTag, "-0") {
			return fmt.Errorf("%s and %s answer", server.GitVersion, store.EtcdServer)
		}
		return nil
	})
}

func TestMatrixBoots(t *testing.T) {
	for kubernetesTag, etcdTag := range map[string]string{oldestKubernetes: oldestEtcd, release.Kubernetes.Default: release.Etcd.Default} {
		t.Run(kubernetesTag+" on "+etcdTag, func(t *testing.T) {
			ns := matrixNamespace(t)
			k := ns.pinnedSpec(kubernetesTag, etcdTag, 1)
			m := render(t, k, karmadagen.Options{})
			p := boot(ns, k, m.Host, withControllers...)
			p.runs(kubernetesTag, etcdTag)
			p.admin.store("first")
			p.admin.find("first")
			p.controllersWork()
			p.admin.kubectl(fixture.Must(karmadagen.Marshal(m.Karmada)), "apply -f -").must(t)
			p.stopsCleanly(v1alpha1.ComponentAPIServer)
		})
	}
}

// TestMatrixUpgrade raises Kubernetes and then etcd by one minor release, under a running plane of three members.
func TestMatrixUpgrade(t *testing.T) {
	ns := matrixNamespace(t)
	k := ns.pinnedSpec(previousKubernetes, oldestEtcd, 3)
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, withControllers...)
	p.runs(previousKubernetes, oldestEtcd)
	p.admin.store("before")
	token := p.admin.newToken()

	for i, etcdTag := range []string{oldestEtcd, release.Etcd.Default} {
		p.spec = ns.pinnedSpec(release.Kubernetes.Default, etcdTag, 3)
		members := p.uids(v1alpha1.ComponentEtcd)
		m := render(t, p.spec, karmadagen.Options{Existing: p.secrets})
		if len(m.Changes) != 1 || !strings.Contains(fmt.Sprint(m.Changes), record.Key) {
			t.Errorf("an upgrade changes more than the record: %v", m.Changes)
		}
		p.apply(m.Host, withControllers...)
		p.wait(withControllers...)
		p.runs(release.Kubernetes.Default, etcdTag)
		if kept := slices.Equal(members, p.uids(v1alpha1.ComponentEtcd)); kept != (etcdTag == oldestEtcd) {
			t.Errorf("at %s, etcd kept its pods: %v", etcdTag, kept)
		}
		p.admin.find("before")
		p.admin.withToken(token).is(robot)
		p.admin.store(fmt.Sprint("after-", i))
	}
	p.admin.createNamespace("doomed")
	p.admin.kubectl(nil, "delete namespace doomed --timeout=2m").must(t)

	// The plane's record alone is enough to refuse the way back.
	_, err := karmadagen.Render(k, karmadagen.Options{Existing: p.secrets, OmitSecrets: true})
	if err == nil || strings.Count(err.Error(), "goes back") != 2 {
		t.Errorf("going back gave %v", err)
	}
}
