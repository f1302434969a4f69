package karmadagen_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/validation"
)

func loose(objects []karmadagen.Object) []*unstructured.Unstructured {
	return fixture.Must(v1alpha1.DecodeObjects(fixture.Must(karmadagen.Marshal(objects))))
}

// dig follows a path through maps, and through every item of the lists on its way.
func dig(value any, path string) (found []any) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			found = append(found, dig(item, path)...)
		}
		return found
	}
	if value == nil {
		return nil
	} else if path == "" {
		return []any{value}
	}
	name, rest, _ := strings.Cut(path, ".")
	fields, _ := value.(map[string]any)
	return dig(fields[name], rest)
}

// contract lists what users' runbooks and stored objects depend on, one fact a line.
func contract(objects []*unstructured.Unstructured) (facts []string) {
	for _, object := range objects {
		add := func(format string, args ...any) {
			facts = append(facts, object.GetKind()+" "+object.GetNamespace()+"/"+object.GetName()+fmt.Sprintf(format, args...))
		}
		add("")
		for _, path := range []string{
			"spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.clusterIP", "spec.ports.port", "spec.ports.name",
			"spec.volumeClaimTemplates.metadata.name", "spec.template.spec.containers.name", "spec.template.spec.volumes.name",
			"spec.template.spec.volumes.secret.secretName", "spec.template.spec.containers.volumeMounts.mountPath",
		} {
			for _, value := range dig(object.Object, path) {
				add(" %s=%v", path, value)
			}
		}
		for _, data := range append(dig(object.Object, "data"), dig(object.Object, "stringData")...) {
			for key := range data.(map[string]any) {
				add(" key=%s", key)
			}
		}
	}
	slices.Sort(facts)
	return facts
}

// registrations lists what the API server is told about each object, without CA bundles, one fact a line.
func registrations(objects []*unstructured.Unstructured) (facts []string) {
	for _, object := range objects {
		for _, holder := range append(dig(object.Object, "spec"), dig(object.Object, "webhooks.clientConfig")...) {
			delete(holder.(map[string]any), "caBundle")
		}
		id := object.GetKind() + " " + object.GetName()
		facts = append(facts, id)
		for _, path := range []string{"spec", "webhooks", "rules", "roleRef", "subjects"} {
			for _, value := range dig(object.Object, path) {
				facts = append(facts, fmt.Sprintf("%s %s=%v", id, path, value))
			}
		}
		for key, value := range object.GetLabels() {
			facts = append(facts, fmt.Sprintf("%s label %s=%s", id, key, value))
		}
	}
	slices.Sort(facts)
	return facts
}

// operatorCases are the specs for which testdata/operator lists the operator's names, selectors, ports and keys.
func operatorCases() map[string]*v1alpha1.Karmada {
	everything := v1alpha1.Defaulted(fixture.Spec(`components: {karmadaSearch: {}, karmadaDescheduler: {}, etcd: {local: {replicas: 3,
	  volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}}}`))
	everything.Name, everything.Namespace = "karmada", "karmada-system"
	for _, c := range everything.Enabled() {
		settings := everything.Settings(c)
		settings.Labels = map[string]string{"example.com/team": "platform"}
		settings.PodDisruptionBudgetConfig = &v1alpha1.PodDisruptionBudgetConfig{MaxUnavailable: new(intstr.FromInt32(1))}
	}
	return map[string]*v1alpha1.Karmada{
		"minimal":    fixture.Spec(``),
		"everything": everything,
		"external":   fixture.Spec(`components: {etcd: {external: {endpoints: ["https://a:2379"], secretRef: {name: demo-karmada-etcd-cert}}}}`),
	}
}

func TestAgreementWithTheOperator(t *testing.T) {
	for name, k := range operatorCases() {
		m := render(t, k, options())
		ours := append(contract(loose(m.Host)), registrations(loose(m.Karmada))...)
		facts := strings.Split(strings.TrimSpace(string(fixture.Must(os.ReadFile("testdata/operator/"+name+".txt")))), "\n")
		if len(facts) < 50 {
			t.Errorf("%s has only %d facts", name, len(facts))
		}
		for _, fact := range facts {
			if fact = strings.TrimSpace(fact); !strings.HasPrefix(fact, "#") && !slices.Contains(ours, fact) {
				t.Errorf("%s: we lack %s", name, fact)
			}
		}
	}
}

func TestTheProgramsKnowOurFlags(t *testing.T) {
	spec, _, _ := validation.Accept(operatorCases()["everything"])
	p := accepted.Plane(spec)
	for i := range p.Programs {
		program := &p.Programs[i]
		for _, flag := range program.Flags {
			if !p.Release(program).Has(release.Flag, flag.Name) {
				t.Errorf("%s has no flag %s", program.Container, flag.Name)
			}
		}
	}
}
