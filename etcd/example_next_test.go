package etcd_test

import (
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/validation"
)

// A controller observes, asks for one step, takes it, and starts over.
func ExampleNext() {
	specs, _ := v1alpha1.Decode([]byte(`
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo, namespace: tenant-a}
spec:
  components:
    etcd: {local: {volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}}}}}`))
	spec, _, _ := validation.Accept(specs[0])

	// Read these from the cluster, with the pods, claims, ConfigMaps and Jobs. Here the StatefulSet has just been applied.
	seen := etcd.Observed{StatefulSets: []appsv1.StatefulSet{*etcd.StatefulSet(spec)}}
	step, err := etcd.Next(spec, seen)
	if err != nil {
		log.Fatal(err) // A person must decide.
	}
	fmt.Printf("%s: %s\n", step.Action, step.Reason)
	// Output: wait: etcd gives no member list: it is starting, or has no quorum
}
