package karmadagen_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// essentials are what no accepted step may change: the roots, the data's place and the outside address.
func essentials(objects []karmadagen.Object) map[string]string {
	facts := map[string]string{}
	for _, secret := range fixture.Secrets(objects) {
		for _, key := range []string{"ca.key", "front-proxy-ca.key", "etcd-ca.key", "sa.key"} {
			facts[secret.Name+"/"+key] = string(secret.Data[key])
		}
		if strings.HasSuffix(secret.Name, "admin-config") {
			facts["server"] = kubeconfig.Parse(secret.Data[naming.KubeconfigKey]).Server
		}
	}
	place := regexp.MustCompile(`^--(data-dir|wal-dir|initial-cluster|etcd-prefix|etcd-servers)=`)
	pods := templates(objects)
	for _, name := range []string{"etcd", "kube-apiserver", "karmada-aggregated-apiserver"} {
		if pod := pods[name]; pod != nil {
			facts[name] = fmt.Sprint(slices.DeleteFunc(slices.Clone(pod.Spec.Containers[0].Command),
				func(arg string) bool { return !place.MatchString(arg) }))
		}
	}
	for _, object := range loose(withoutSecrets(objects)) {
		if object.GetKind() == "StatefulSet" {
			for _, path := range []string{"spec.replicas", "spec.volumeClaimTemplates", "spec.template.spec.volumes.hostPath"} {
				facts[path] = fmt.Sprint(dig(object.Object, path))
			}
		}
	}
	return facts
}

var edits = []func(*v1alpha1.Karmada, *rand.Rand){
	func(*v1alpha1.Karmada, *rand.Rand) {},
	func(k *v1alpha1.Karmada, random *rand.Rand) {
		k.Spec.Components.KarmadaAPIServer.CertSANs = []string{fmt.Sprint("n", random.IntN(3))}
	},
	func(k *v1alpha1.Karmada, random *rand.Rand) {
		k.Spec.Components.KarmadaSearch = []*v1alpha1.KarmadaSearch{nil, {}}[random.IntN(2)]
	},
	func(k *v1alpha1.Karmada, _ *rand.Rand) { k.Spec.Components.KarmadaAPIServer.ExternalURL = "" },
	func(k *v1alpha1.Karmada, random *rand.Rand) { k.Spec.LeastPrivilege = new(random.IntN(2) == 0) },
	func(k *v1alpha1.Karmada, _ *rand.Rand) { k.Spec.HostCluster.Networking.DNSDomain = new("corp.test") },
	func(k *v1alpha1.Karmada, _ *rand.Rand) {
		k.Spec.CustomCertificate.APIServerCACert = &v1alpha1.LocalSecretReference{Name: "ca"}
	},
	func(k *v1alpha1.Karmada, _ *rand.Rand) {
		k.Spec.Components.KarmadaAggregatedAPIServer.ExtraArgs = map[string]string{"etcd-prefix": "/moved"}
	},
	func(k *v1alpha1.Karmada, random *rand.Rand) {
		k.Spec.Components.Etcd = fixture.Spec(stores[random.IntN(len(stores))]).Spec.Components.Etcd
	},
}

var stores = []string{
	localEtcd(onClaim), localEtcd(onClaim + `, replicas: 3`), localEtcd(onClaim + `, extraArgs: {data-dir: /var/lib/etcd/d}`),
	localEtcd(``), localEtcd(`volumeData: {hostPath: {path: /a}}`), externalEtcd(`prefix: /a`), externalEtcd(`prefix: /b`),
}

// inputs show a render the cluster whole, in part or as it once was. Each keeps the root Secret or the workloads.
func inputs(random *rand.Rand, history [][]karmadagen.Object, beforeRotation []karmadagen.Object) karmadagen.Options {
	now, earlier := history[len(history)-1], history[random.IntN(len(history))]
	o := karmadagen.Options{Existing: fixture.Secrets(now), Live: withoutSecrets(now), OmitSecrets: random.IntN(4) == 0}
	switch random.IntN(9) {
	case 0:
		o.Live = nil
	case 1:
		o.Existing = o.Existing[:1+random.IntN(len(o.Existing))]
	case 2:
		o.Existing = o.Existing[random.IntN(len(o.Existing)+1):]
	case 3:
		o.Existing, o.Live = fixture.Secrets(earlier), withoutSecrets(earlier)
	case 4:
		o.Existing = withoutRecord(o.Existing)
	case 5:
		o.Live = o.Live[random.IntN(len(o.Live)):]
	case 6:
		o.Existing = fixture.Secrets([][]karmadagen.Object{earlier, beforeRotation}[random.IntN(2)])
	case 7:
		o.Live = withoutSecrets([][]karmadagen.Object{earlier, beforeRotation}[random.IntN(2)])
	}
	o.Existing = append(o.Existing, fixture.TLS("ca", etcdCA, etcdCA))
	return o
}

func TestEachStepIsRefusedOrKeepsTheEssentials(t *testing.T) {
	accepted, refused := 0, 0
	for seed := range uint64(len(stores)) {
		random := rand.New(rand.NewPCG(seed, 0))
		k, first := v1alpha1.Defaulted(fixture.Spec(stores[seed])), options()
		k.Spec.Components.KarmadaAPIServer.ExternalURL = "https://karmada.example.com"
		born := render(t, k, first).Host
		history, now := [][]karmadagen.Object{rotated(t, k, born)}, first.Now
		want := essentials(history[0])
		for step := range 40 {
			edited := k.DeepCopy()
			edits[random.IntN(len(edits))](edited, random)
			now = now.AddDate(0, 0, random.IntN(200))
			o := inputs(random, history, born)
			o.Now, o.Seed = now, pki.Seed{byte(step), 1}
			m, err := karmadagen.Render(edited, o)
			if err != nil {
				refused++
				continue
			}
			accepted++
			if o.OmitSecrets {
				if edited.Spec.CustomCertificate.APIServerCACert != nil {
					continue // only the render of the Secrets can refuse another CA
				}
				running := history[len(history)-1]
				m.Host = slices.Concat(running[:len(fixture.Secrets(running))], m.Host)
			}
			k, history = v1alpha1.Defaulted(edited), append(history, m.Host)
			got := essentials(m.Host)
			for name, fact := range want {
				if got[name] != fact {
					t.Fatalf("seed %d, step %d: %s changes", seed, step, name)
				}
			}
		}
	}
	if accepted < 60 || refused < 60 {
		t.Errorf("%d steps accepted and %d refused: one side is barely tested", accepted, refused)
	}
}
