package v1alpha1

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
)

func TestDefaults(t *testing.T) {
	given := &Karmada{Spec: KarmadaSpec{
		PrivateRegistry: &ImageRegistry{Registry: "mirror.example.com/team/"},
		Components: &KarmadaComponents{
			KarmadaScheduler: &KarmadaScheduler{
				CommonSettings: CommonSettings{Image: Image{ImageRepository: "docker.io/karmada/karmada-scheduler"}},
			},
			KarmadaWebhook: &KarmadaWebhook{CommonSettings{Image: Image{ImageRepository: "example.com/own", ImageTag: "v9"}}},
		},
	}}
	before := given.DeepCopy()
	k := Defaulted(given)
	for c, want := range map[Component]Image{
		ComponentEtcd:      {"mirror.example.com/team/etcd", "3.6.6-0"},
		ComponentAPIServer: {"mirror.example.com/team/kube-apiserver", "v1.35.2"},
		ComponentScheduler: {"mirror.example.com/team/karmada-scheduler", "v1.18.2"},
		ComponentWebhook:   {"example.com/own", "v9"},
	} {
		if got := k.Settings(c).Image; got != want {
			t.Errorf("%s runs %v, want %v", c, got, want)
		}
	}
	if len(k.Enabled()) != 8 || *k.Settings(ComponentMetricsAdapter).Replicas != 2 || k.Spec.Components.Etcd.Local.VolumeData.EmptyDir == nil {
		t.Errorf("got %+v", k.Spec.Components)
	}
	if !cmp.Equal(given, before) || !cmp.Equal(Defaulted(k), k) {
		t.Error("Defaulted changes its input, or is not idempotent")
	}
}

func TestAddToScheme(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	if kinds, _, err := scheme.ObjectKinds(&KarmadaList{}); err != nil || kinds[0].GroupVersion().String() != APIVersion {
		t.Errorf("got %v, %v", kinds, err)
	}
}

// populate gives every pointer, list and map of our own types something to hold.
func populate(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		populate(v.Index(0))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
	case reflect.Struct:
		for _, field := range v.Fields() {
			if v.Type().PkgPath() == reflect.TypeFor[Karmada]().PkgPath() {
				populate(field)
			}
		}
	}
}

func TestDeepCopyIsUpToDate(t *testing.T) {
	var compare func(path string, a, b reflect.Value)
	compare = func(path string, a, b reflect.Value) {
		switch kind := a.Kind(); {
		case kind == reflect.Struct:
			for f, field := range a.Fields() {
				compare(path+"."+f.Name, field, b.FieldByIndex(f.Index))
			}
		case kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map || a.IsNil():
		case b.IsNil() || a.Pointer() == b.Pointer():
			t.Errorf("%s is not copied: run go generate", path)
		case kind == reflect.Pointer:
			compare(path, a.Elem(), b.Elem())
		}
	}
	k := &Karmada{}
	populate(reflect.ValueOf(k).Elem())
	compare("", reflect.ValueOf(k), reflect.ValueOf(k.DeepCopy()))
}

// The file lists the operator's fields (v1.19), down to where Kubernetes' own types begin.
func TestEveryFieldOfTheOperatorsCRDIsKnown(t *testing.T) {
	data, err := os.ReadFile("testdata/operator-fields.txt")
	paths := strings.Fields(string(data))
	if err != nil || len(paths) < 100 {
		t.Fatalf("only %d fields are listed: %v", len(paths), err)
	}
	for _, path := range paths {
		goType := reflect.TypeFor[Karmada]()
		for name := range strings.SplitSeq(path, ".") {
			for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
				goType = goType.Elem()
			}
			index, known := jsonFields(goType)[name]
			if !known {
				t.Errorf("%s is missing", path)
				break
			}
			goType = goType.FieldByIndex(index).Type
		}
	}
}
