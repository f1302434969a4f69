package karmadagen_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

func steady(tb testing.TB, k *v1alpha1.Karmada) karmadagen.Options {
	return options(fixture.Secrets(render(tb, k, options()).Host)...)
}

// The budgets only guard against a regression. They are no reason to write clever code.
// They leave room for the race detector, under which a render allocates about 5% more.
func TestAllocationBudgets(t *testing.T) {
	k := fixture.Spec(``)
	for limit, o := range map[float64]karmadagen.Options{9000: steady(t, k), 2600: {OmitSecrets: true}} {
		if got := testing.AllocsPerRun(20, func() { render(t, k, o) }); got > limit {
			t.Errorf("%.0f allocations, over the budget of %.0f", got, limit)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	for i, k := range []*v1alpha1.Karmada{fixture.Spec(``), example("highly-available")} {
		run := func(kind string, body func(*testing.B)) { b.Run([]string{"minimal/", "ha/"}[i]+kind, body) }
		repeat := func(work func()) func(*testing.B) {
			return func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					work()
				}
			}
		}
		with := func(o karmadagen.Options) func() { return func() { render(b, k, o) } }
		run("first", repeat(with(options())))
		run("steady", repeat(with(steady(b, k))))
		run("no-secrets", repeat(with(karmadagen.Options{OmitSecrets: true})))
	}
}

func BenchmarkMarshal(b *testing.B) {
	objects := render(b, fixture.Spec(``), options()).Host
	b.ReportAllocs()
	for b.Loop() {
		fixture.Must(karmadagen.Marshal(objects))
	}
}

// BenchmarkFleet validates and renders planes that share one etcd.
func BenchmarkFleet(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			fleet, first := make([]*v1alpha1.Karmada, size), example("external-etcd")
			for i := range fleet {
				fleet[i] = first.DeepCopy()
				fleet[i].Namespace, fleet[i].ExternalEtcd().Prefix = fmt.Sprintf("tenant-%d", i), fmt.Sprintf("/tenants/%d", i)
			}
			for b.Loop() {
				if _, errs := validation.ValidateFleet(fleet); len(errs) > 0 {
					b.Fatal(errs[0])
				}
				for _, k := range fleet {
					render(b, k, options())
				}
			}
		})
	}
}

// BenchmarkManySecrets should take ten times as long for ten times the references.
func BenchmarkManySecrets(b *testing.B) {
	grow := map[string]func(server *v1alpha1.KarmadaAPIServer, o *karmadagen.Options, name string){
		"variables": func(server *v1alpha1.KarmadaAPIServer, o *karmadagen.Options, name string) {
			source := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "one"}, Key: name}
			server.Env = append(server.Env, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: source}})
			o.Existing[0].StringData[name] = name
		},
		"volumes": func(server *v1alpha1.KarmadaAPIServer, o *karmadagen.Options, name string) {
			source := corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}
			server.ExtraVolumes = append(server.ExtraVolumes, corev1.Volume{Name: name, VolumeSource: source})
			o.Existing = append(o.Existing, fixture.Secret(name, map[string][]byte{"key": []byte(name)}))
		},
	}
	for _, kind := range slices.Sorted(maps.Keys(grow)) {
		for _, size := range []int{1000, 10000} {
			k, o := v1alpha1.Defaulted(fixture.Spec(``)), options(fixture.Secret("one", nil))
			o.Existing[0].StringData = map[string]string{}
			for i := range size {
				grow[kind](k.Spec.Components.KarmadaAPIServer, &o, fmt.Sprint("s", i))
			}
			b.Run(fmt.Sprint(kind, "/", size), func(b *testing.B) {
				for b.Loop() {
					render(b, k, o)
				}
			})
		}
	}
}
