package gitops

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/pki"
)

var controller = &metav1.OwnerReference{APIVersion: v1alpha1.APIVersion, Kind: v1alpha1.Kind, Name: "demo", UID: "demo"}

func writesOf(k *v1alpha1.Karmada, o karmadagen.Options) []karmadagen.Write {
	stages, prune, err := karmadagen.Writes(fixture.Must(karmadagen.Render(k, o)), o, controller)
	return append(slices.Concat(fixture.Must(stages, err)...), prune...)
}

// install writes a plane into the one server, and gives the options of the next reconcile.
// So the live objects have the defaults and the managedFields that a controller would read.
func install(b *testing.B, k *v1alpha1.Karmada) karmadagen.Options {
	o := karmadagen.Options{Now: time.Now(), Seed: pki.Seed{1}, EtcdSteps: true}
	for _, file := range fixture.Must(filepath.Glob(filepath.Join(os.Getenv("KARMADA_CRDS"), "bases/*/*.yaml"))) {
		o.CRDs = append(o.CRDs, fixture.Must(v1alpha1.DecodeObjects(fixture.Must(os.ReadFile(file))))...)
	}
	if len(o.CRDs) == 0 {
		b.Skip("set KARMADA_CRDS to the folder that a release's crds.tar.gz unpacks to")
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "idle-"}}
	fixture.Must(namespace, cluster.Create(b.Context(), namespace))
	k.Namespace = namespace.Name
	for _, write := range writesOf(k, o) {
		object := write.Object
		applied := client.ApplyConfigurationFromUnstructured(object)
		fixture.Must(object, cluster.Apply(b.Context(), applied, client.FieldOwner("idle"), client.ForceOwnership))
		if write.Kind == "Secret" {
			var secret corev1.Secret
			o.Existing = append(o.Existing, *fixture.Must(&secret, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &secret)))
		} else {
			o.Live = append(o.Live, object)
		}
	}
	o.Old = k.DeepCopy()
	return o
}

// BenchmarkIdleReconcile is a controller's whole pass when there is nothing to do. It alternates
// that with a steady render, which has only the Secrets, so that a noisy machine slows both alike.
func BenchmarkIdleReconcile(b *testing.B) {
	const burst = 20
	available := fixture.Must(v1alpha1.Decode(fixture.Must(os.ReadFile("../../../examples/specs/highly-available.yaml"))))[0]
	for i, k := range []*v1alpha1.Karmada{fixture.Spec(``), available} {
		b.Run([]string{"minimal", "ha"}[i], func(b *testing.B) {
			o := install(b, k)
			timed := func(work func()) time.Duration {
				start := time.Now()
				for range burst {
					work()
				}
				return time.Since(start)
			}
			var idle, steady time.Duration
			for b.Loop() {
				steady += timed(func() { fixture.Must(karmadagen.Render(k, karmadagen.Options{Now: o.Now, Existing: o.Existing})) })
				idle += timed(func() {
					for _, write := range writesOf(k, o) {
						if write.Action != karmadagen.ActionKeep {
							b.Fatalf("the reconcile is not idle: %s %s", write.Action, write.Ref)
						}
					}
				})
			}
			b.ReportMetric(float64(idle.Nanoseconds())/float64(b.N*burst), "ns/op")
			b.ReportMetric(idle.Seconds()/steady.Seconds(), "times-steady")
		})
	}
}
