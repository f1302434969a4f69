package apiserver_test

import (
	"fmt"
	"log"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/validation"
)

func ExampleRegistrations() {
	k := &v1alpha1.Karmada{}
	k.Name, k.Namespace = "demo", "tenant-a"
	spec, _, _ := validation.Accept(k)
	objects, err := apiserver.Registrations(spec, apiserver.Options{}) // Add ca.crt of the root Secret, and Karmada's CRDs.
	if err != nil {
		log.Fatal(err)
	}
	for _, object := range objects {
		if object.GetObjectKind().GroupVersionKind().Kind == "APIService" {
			fmt.Println(object.GetName())
		}
	}
	// Output:
	// v1alpha1.cluster.karmada.io
	// v1beta1.metrics.k8s.io
	// v1beta1.custom.metrics.k8s.io
	// v1beta2.custom.metrics.k8s.io
}
