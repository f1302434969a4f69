package karmadagen_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

var oddTexts = []string{
	"", "a", "/", "..", "*", "$(", "\x00", "\xff", "https://a:1", "[", ":", "@sha256", "hugepages-0", "demo-karmada-cert",
	"etcd-servers", "etcd-prefix", "listen-peer-urls", "secure-port", "data-dir", corev1.PodDeletionCost, "Localhost", "metadata.labels['",
}

// fillOddly sets about one in every sparse of v's fields, as no decoder would.
func fillOddly(random *rand.Rand, v reflect.Value, sparse int) {
	switch v.Kind() {
	case reflect.Struct:
		for f, field := range v.Fields() {
			if f.IsExported() && (f.Anonymous || random.IntN(sparse) == 0) {
				fillOddly(random, field, sparse)
			}
		}
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		fillOddly(random, v.Elem(), sparse)
	case reflect.Slice:
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		fillOddly(random, v.Index(0), sparse)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fillOddly(random, key, sparse)
		fillOddly(random, value, sparse)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.String:
		v.SetString(oddTexts[random.IntN(len(oddTexts))])
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int32, reflect.Int64:
		v.SetInt([]int64{math.MinInt32, -1, 0, 1, 3, math.MaxInt32}[random.IntN(6)])
	}
}

func TestOddSpecsNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	base, rendered := v1alpha1.Defaulted(fixture.Spec(``)), 0
	old := base
	for i := range 400 {
		k := base.DeepCopy()
		fillOddly(random, reflect.ValueOf(&k.Spec).Elem(), 1+i%8)
		validation.ValidateUpdate(k, old)
		validation.ValidateFleet([]*v1alpha1.Karmada{old, k})
		if m, err := karmadagen.Render(k, karmadagen.Options{OmitSecrets: i%20 != 0, Now: options().Now, Seed: options().Seed}); err == nil {
			rendered++
			m.Host[0].DeepCopyObject()
		}
		old = k
	}
	if rendered < 20 || rendered > 380 {
		t.Errorf("%d of 400 render, so one side is barely tested", rendered)
	}
}
