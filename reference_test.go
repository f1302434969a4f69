package karmadagen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

// upstream holds the operator's output, which is not ours to commit.
const upstream = "../shared/upstream"

func needUpstream(t *testing.T) {
	if _, err := os.Stat(upstream); err != nil {
		t.Skip("skipped: no copy of upstream's data")
	}
}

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

func TestAgreementWithTheOperator(t *testing.T) {
	needUpstream(t)
	for _, dir := range fixture.Must(filepath.Glob(upstream + "/reference/*")) {
		read := func(name string) []*unstructured.Unstructured {
			return fixture.Must(v1alpha1.DecodeObjects(fixture.Must(os.ReadFile(filepath.Join(dir, name)))))
		}
		k := specFile(filepath.Join(dir, "spec.yaml"))
		m := render(t, k, options())
		ours := contract(loose(m.Host))
		for _, fact := range contract(read("host.yaml")) {
			leftOver := len(k.Enabled()) < 10 && (strings.Contains(fact, "-search-config") || strings.Contains(fact, "-descheduler-config"))
			repeatedLeaf := strings.Contains(fact, "karmada-cert key=etcd-") && !strings.Contains(fact, "etcd-ca")
			if !slices.Contains(ours, fact) && !leftOver && !repeatedLeaf && !strings.HasPrefix(fact, "Namespace") {
				t.Errorf("%s: we lack %s", filepath.Base(dir), fact)
			}
		}

		bare := render(t, k, karmadagen.Options{OmitSecrets: true})
		if diff := cmp.Diff(registrations(read("karmada.yaml")), registrations(loose(bare.Karmada))); diff != "" {
			t.Errorf("%s (-the operator +we):\n%s", filepath.Base(dir), diff)
		}
	}
}

// registrations indexes objects, without their CA bundles, status and managed-by label.
func registrations(objects []*unstructured.Unstructured) map[string]any {
	index := map[string]any{}
	for _, object := range objects {
		delete(object.Object, "status")
		for _, holder := range append(dig(object.Object, "spec"), dig(object.Object, "webhooks.clientConfig")...) {
			delete(holder.(map[string]any), "caBundle")
		}
		labels := object.GetLabels()
		if delete(labels, naming.LabelManagedBy); len(labels) == 0 {
			labels = nil
		}
		object.SetLabels(labels)
		index[object.GetKind()+" "+object.GetName()] = object.Object
	}
	return index
}

func TestKarmadasProgramsKnowOurFlags(t *testing.T) {
	needUpstream(t)
	pods := templates(render(t, specFile("testdata/everything.yaml"), options()).Host)
	for _, file := range fixture.Must(filepath.Glob(upstream + "/flags/*.txt")) {
		known := append(strings.Fields(string(fixture.Must(os.ReadFile(file)))), "profiling")
		for _, arg := range pods[strings.TrimSuffix(filepath.Base(file), ".txt")].Spec.Containers[0].Command[1:] {
			if name, _, _ := strings.Cut(arg[2:], "="); !slices.Contains(known, name) {
				t.Errorf("%s is not in %s", name, filepath.Base(file))
			}
		}
	}
}
