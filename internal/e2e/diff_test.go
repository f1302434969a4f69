//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// readBack fetches the live copies of objects, with all their metadata.
func (c *client) readBack(objects []karmadagen.Object) (live []karmadagen.Object) {
	c.t.Helper()
	var list unstructured.UnstructuredList
	manifests := fixture.Must(karmadagen.Marshal(objects))
	check(c.t, list.UnmarshalJSON([]byte(c.kubectl(manifests, "get --show-managed-fields -o json -f -").must(c.t))))
	for _, item := range list.Items {
		live = append(live, &item)
	}
	return live
}

func TestDiffAgainstARealAPIServer(t *testing.T) {
	takeTurn(t)
	server := bareServer(t).admin
	const spec = `networkPolicy: {metricsFrom: [{namespaceSelector: {}}]}, 
		schedulerEstimators: [{cluster: one, kubeconfigSecretRef: {name: one}}], components: {
		etcd: {local: {backups: [{name: daily, schedule: "0 2 * * *", claimName: backups}], ` + claim + `}},
		karmadaSearch: {podDisruptionBudgetConfig: {maxUnavailable: 1}, affinity: {podAntiAffinity: {
			requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}}]}}},
		karmadaAPIServer: {serviceType: LoadBalancer, externalURL: "https://demo.example.com", %s}, karmadaScheduler: {%s}}`
	crds := fixture.Must(v1alpha1.DecodeObjects(fixture.Must(os.ReadFile("testdata/crds/names.yaml"))))[:1]
	for i, command := range []string{"apply", "apply --server-side --force-conflicts", "create"} {
		var before *karmadagen.Manifests
		edited := func(apiServer, scheduler string) *karmadagen.Manifests {
			k, o := fixture.Spec(fmt.Sprintf(spec, apiServer, scheduler)), karmadagen.Options{CRDs: crds}
			k.Namespace = fmt.Sprint("tenant-", i)
			if before != nil {
				o.Existing = fixture.Secrets(before.Host)
			}
			return render(t, k, o)
		}
		const flag, selector = `extraArgs: {kube-api-qps: "50"}, `, `nodeSelector: {disk: ssd}`
		before = edited("", flag+selector)
		if command == "create" {
			before.Karmada = nil // One server plays both clusters, and has these from the planes before.
		}
		all := slices.Concat(before.Host, before.Karmada)
		server.createNamespace(before.Host[0].GetNamespace())
		server.kubectl(fixture.Must(karmadagen.Marshal(all)), command+" -f -").must(t)
		live := server.readBack(all)

		for want, m := range map[string]*karmadagen.Manifests{
			"":                                  edited("", flag+selector),
			"command[--kube-api-qps]":           edited("", selector),
			"spec.template.spec.nodeSelector":   edited("", flag),
			"cert/apiserver.crt: names changed": edited("certSANs: [karmada.example.com]", flag+selector),
		} {
			found := slices.DeleteFunc(karmadagen.Diff(m, live), func(d karmadagen.Difference) bool {
				return want != "" && d.Kind == "Secret" || before.Karmada == nil && d.Cluster == karmadagen.ClusterKarmada
			})
			rollsOnce := len(found) == 1 && len(found[0].Rolls) == 1 && strings.Contains(found[0].String(), want)
			if want == "" && len(found) > 0 || want != "" && !rollsOnce {
				t.Errorf("after kubectl %s, want %q and got %v", command, want, found)
			}
		}
	}
}

// TestDiffKnowsTheServersDefaults shows Diff what the server makes of random pod settings, with no record of what was applied.
func TestDiffKnowsTheServersDefaults(t *testing.T) {
	takeTurn(t)
	server, g := bareServer(t).admin, newGenerator(1)
	server.createNamespace(fixture.Namespace)
	seen := map[string]bool{}
	for range 1000 {
		k, _ := g.spec()
		m, err := karmadagen.Render(k, karmadagen.Options{OmitSecrets: true})
		if err != nil {
			continue
		}
		for _, object := range m.Host {
			encoded := string(fixture.Must(json.Marshal(object)))
			if seen[encoded] {
				continue
			}
			seen[encoded] = true
			resource, _ := meta.UnsafeGuessKindToResource(object.GetObjectKind().GroupVersionKind())
			path := strings.Replace("/apis/"+resource.GroupVersion().String(), "/apis/v1", "/api/v1", 1)
			stored := &unstructured.Unstructured{}
			check(t, server.do("POST", path+"/namespaces/"+object.GetNamespace()+"/"+resource.Resource+"?dryRun=All", encoded, stored))
			alone := &karmadagen.Manifests{Host: []karmadagen.Object{object}}
			if found := karmadagen.Diff(alone, []karmadagen.Object{stored}); found != nil {
				t.Errorf("%v\n%s", found, encoded)
			}
		}
	}
	if len(seen) < 100 {
		t.Errorf("only %d objects were compared", len(seen))
	}
}

// reconcile sends the writes for the host as a controller does, and returns those that reached the server.
func (ns *namespace) reconcile(k *v1alpha1.Karmada) (sent []string) {
	ns.t.Helper()
	o := karmadagen.Options{Now: time.Now(), OmitSecrets: true, Live: ns.live()}
	stages, _, err := karmadagen.Writes(render(ns.t, k, o), o, nil)
	check(ns.t, err)
	for _, write := range slices.Concat(stages...) {
		at := ns.collection(write.Object.GroupVersionKind()) + "/" + write.Name
		switch write.Action {
		case karmadagen.ActionUpdate:
			err = ns.api.do("PUT", at, write.Object, nil)
		case karmadagen.ActionApply:
			err = ns.api.do("PATCH", at+asApply, write.Object, nil)
		default:
			continue
		}
		if sent = append(sent, string(write.Action)+" "+write.Name); hasStatus(err, http.StatusConflict) {
			return ns.reconcile(k) // A controller has written the status meanwhile.
		}
		check(ns.t, err)
	}
	return sent
}

func TestWritesRemoveWhatTheSpecHasDropped(t *testing.T) {
	takeTurn(t)
	const extras = `serviceAccountName: mine, nodeSelector: {pool: old}, sidecarContainers: [{name: dropped, image: "x:1"}]`
	for name, install := range map[string]func(*namespace, []karmadagen.Object){
		"by a backup tool": func(ns *namespace, objects []karmadagen.Object) {
			ns.kubectl(fixture.Must(karmadagen.Marshal(objects)), "create --field-manager backup-tool -f -").must(ns.t)
		},
		"with the account applied once": func(ns *namespace, objects []karmadagen.Object) {
			fixture.Find[*appsv1.Deployment](objects, "demo-karmada-apiserver").Spec.Template.Spec.DeprecatedServiceAccount = ""
			ns.apply(objects...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			ns := newNamespace(t)
			with := func(settings string) *v1alpha1.Karmada {
				return withReplicasOnly(ns.spec(`components: {etcd: {external: {endpoints: ["http://a:1"]}}, karmadaAPIServer: {` + settings + `}}`))
			}
			install(ns, render(t, with(extras), karmadagen.Options{OmitSecrets: true}).Host)
			ns.reconcile(with(extras))
			ns.kubectl(nil, "patch deployment demo-karmada-apiserver --field-manager mesh -p",
				`{"spec": {"template": {"spec": {"containers": [{"name": "theirs", "image": "y:1"}]}}}}`).must(t)

			t.Log(ns.reconcile(with(``)))
			pod := ns.kubectl(nil, "get deployment demo-karmada-apiserver -o jsonpath={.spec.template.spec}").must(t)
			if regexp.MustCompile(`"mine"|"pool"|"dropped"`).MatchString(pod) || !strings.Contains(pod, "theirs") {
				t.Errorf("the pod is %s", pod)
			}
			for _, settings := range []string{``, `strategy: {type: Recreate}`, ``} {
				ns.reconcile(with(settings))
				m := render(t, with(settings), karmadagen.Options{OmitSecrets: true, Live: ns.live()})
				m.Karmada = nil
				if left, again := karmadagen.Diff(m, ns.live()), ns.reconcile(with(settings)); len(left)+len(again) > 0 {
					t.Errorf("with %q, a second Diff gives %v, and a second pass sends %q", settings, left, again)
				}
			}
		})
	}
}
