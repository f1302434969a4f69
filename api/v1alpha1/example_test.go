package v1alpha1_test

import (
	"errors"
	"fmt"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

func ExampleDecode() {
	_, err := v1alpha1.Decode([]byte(`
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo}
spec:
  components:
    KarmadaSearch: {}
    karmadaScheduler: {imageTag: 1.10}
`))
	fmt.Println(err)
	// Output:
	// demo: spec.components.KarmadaSearch: unknown field: write karmadaSearch
	// demo: spec.components.karmadaScheduler.imageTag: is a number, but text belongs here: put it in quotes
}

func ExampleErrUnknownField() {
	data := []byte(`{apiVersion: operator.karmada.io/v1alpha1, kind: Karmada, metadata: {name: demo}, spec: {fromTheFuture: true}}`)
	specs, err := v1alpha1.Decode(data)
	if errors.Is(err, v1alpha1.ErrUnknownField) {
		fmt.Println("going on with", specs[0].Name)
	}
	// Output: going on with demo
}

func ExampleDefaulted() {
	k := v1alpha1.Defaulted(&v1alpha1.Karmada{})
	fmt.Println(k.Settings(v1alpha1.ComponentEtcd).Image)
	// Output: {registry.k8s.io/etcd 3.6.6-0}
}
