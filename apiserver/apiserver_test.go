package apiserver_test

import (
	"fmt"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/validation"
)

func TestNothingIsBuiltForAForgedSpec(t *testing.T) {
	for _, s := range []*validation.Spec{nil, {}} {
		if apiserver.Deployment(s) != nil || apiserver.AggregatedDeployments(s) != nil || apiserver.Services(s) != nil ||
			apiserver.DisruptionBudgets(s) != nil {
			t.Errorf("something is built for %v", s)
		}
	}
}

func ExampleServices() {
	k := &v1alpha1.Karmada{}
	k.Name, k.Namespace = "demo", "tenant-a"
	spec, _, _ := validation.Accept(k)
	for _, service := range apiserver.Services(spec) {
		port := service.Spec.Ports[0]
		fmt.Println(service.Name, port.Port, "to", port.TargetPort.IntVal)
	}
	// Output:
	// demo-karmada-apiserver 5443 to 5443
	// demo-karmada-aggregated-apiserver 443 to 8443
	// demo-karmada-metrics-adapter 443 to 8443
}
