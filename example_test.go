package karmadagen_test

import (
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

func Example() {
	data, err := os.ReadFile("examples/specs/local-etcd.yaml")
	if err != nil {
		log.Fatal(err)
	}
	specs, err := v1alpha1.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	options := karmadagen.Options{Now: time.Now()} // for a live plane, add its Secrets as Existing
	rand.Read(options.Seed[:])
	m, err := karmadagen.Render(specs[0], options)
	if err != nil {
		log.Fatal(err) // every fault, each with its field's path
	}
	fmt.Println(len(m.Host), "objects for the host,", len(m.Karmada), "for the new API server")
	// Output: 24 objects for the host, 27 for the new API server
}

func ExampleMarshal() {
	k := &v1alpha1.Karmada{}
	k.Name, k.Namespace = "demo", "tenant-a"
	m, _ := karmadagen.Render(k, karmadagen.Options{OmitSecrets: true})
	text, _ := karmadagen.Marshal(m.Karmada[:1])
	fmt.Printf("%s", text)
	// Output:
	// ---
	// apiVersion: v1
	// kind: Namespace
	// metadata:
	//   annotations:
	//     argocd.argoproj.io/sync-options: Prune=false,Delete=false
	//     kustomize.toolkit.fluxcd.io/prune: disabled
	//   labels:
	//     app.kubernetes.io/managed-by: karmadagen
	//     karmadagen/managed-by: karmadagen
	//     karmadagen/plane: demo
	//   name: karmada-system
	// spec: {}
}

func ExampleOptions_patch() {
	k := &v1alpha1.Karmada{ObjectMeta: metav1.ObjectMeta{Name: "demo", Namespace: "tenant-a"}}
	options := karmadagen.Options{OmitSecrets: true}
	options.Patch = func(object karmadagen.Object) error {
		if deployment, ok := object.(*appsv1.Deployment); ok {
			deployment.Spec.Template.Spec.RuntimeClassName = new("gvisor")
		}
		return nil
	}
	m, err := karmadagen.Render(k, options)
	if err != nil {
		log.Fatal(err)
	}
	server := m.Stages[1].Objects[0].(*appsv1.Deployment)
	fmt.Println(server.Name, *server.Spec.Template.Spec.RuntimeClassName)
	// Output: demo-karmada-apiserver gvisor
}

func demo() *v1alpha1.Karmada {
	return &v1alpha1.Karmada{ObjectMeta: metav1.ObjectMeta{Name: "demo", Namespace: "tenant-a"}}
}

// On an empty cluster, every Secret is created and all else is applied.
func ExampleWrites() {
	options := karmadagen.Options{Now: time.Now()} // Add what the clusters hold, as Existing and Live.
	rand.Read(options.Seed[:])
	m, err := karmadagen.Render(demo(), options)
	if err != nil {
		log.Fatal(err)
	}
	stages, _, err := karmadagen.Writes(m, options, nil)
	if err != nil {
		log.Fatal(err)
	}
	for i, writes := range stages[:3] {
		fmt.Printf("%s: first %s the %s\n", m.Stages[i].Name, writes[0].Action, writes[0].Ref)
	}
	// Output:
	// storage: first create the Secret tenant-a/demo-karmada-cert
	// API server: first apply the Deployment tenant-a/demo-karmada-apiserver
	// definitions: first apply the Namespace karmada-system
}

func ExampleReady() {
	deployment := &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: new(int32(2))}}
	deployment.Status = appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 2, UpdatedReplicas: 2, AvailableReplicas: 1}
	fmt.Println(karmadagen.Ready(deployment))
	// Output: false 1 of 2 replicas are available
}

func ExampleDiff() {
	k, options := demo(), karmadagen.Options{OmitSecrets: true}
	running, _ := karmadagen.Render(k, options) // This stands in for what the clusters hold.

	k.Spec.Components = &v1alpha1.KarmadaComponents{KarmadaScheduler: &v1alpha1.KarmadaScheduler{}}
	k.Settings(v1alpha1.ComponentScheduler).Replicas = new(int32(2))
	m, _ := karmadagen.Render(k, options)
	for _, difference := range karmadagen.Diff(m, running.Rendered) {
		fmt.Println(difference)
	}
	// Output: update Deployment tenant-a/demo-karmada-scheduler: spec.replicas
}

func ExampleDiagnose() {
	spec, _, _ := validation.Accept(demo())
	fault, err := karmadagen.Diagnose(spec, karmadagen.Evidence{
		Now: time.Now(), // Add what the clusters hold. This namespace is empty.
		Ask: func(*corev1.Pod, string, *tls.Config, []byte) (int, []byte, error) {
			return 0, nil, errors.ErrUnsupported
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", fault.Reason, fault.Cause)
	// Output: NotInstalled: the cluster has neither the Secret demo-karmada-cert nor an API server of this control plane
}

// Stamp makes the pods restart when a Secret that they read changes.
func ExampleStamp() {
	spec, _, _ := validation.Accept(demo())
	options := pki.Options{Now: time.Now()}
	rand.Read(options.Seed[:])
	issued, _ := pki.Secrets(spec, options)
	server := apiserver.Deployment(spec)
	objects := []karmadagen.Object{server}
	for _, secret := range issued.Secrets {
		objects = append(objects, secret)
	}
	if err := karmadagen.Stamp(spec, objects, karmadagen.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(server.Spec.Template.Annotations)))
	// Output: [karmadagen/secrets-checksum]
}

// An API server on its own etcd, without Karmada's controllers and without Render.
func Example_parts() {
	spec, _, errs := validation.Accept(demo()) // For a control plane that may run already, use AcceptLive.
	if len(errs) > 0 {
		log.Fatal(errs.ToAggregate())
	}
	options := pki.Options{Now: time.Now()}
	rand.Read(options.Seed[:])
	issued, err := pki.Secrets(spec, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Secret", issued.Secrets[0].Name, "and", len(issued.Secrets)-1, "more")
	for _, service := range append(etcd.Services(spec), apiserver.Services(spec)[0]) {
		fmt.Println("Service", service.Name)
	}
	fmt.Println("StatefulSet", etcd.StatefulSet(spec).Name)
	fmt.Println("Deployment", apiserver.Deployment(spec).Name)
	// Output:
	// Secret demo-karmada-cert and 9 more
	// Service demo-karmada-etcd
	// Service demo-karmada-etcd-client
	// Service demo-karmada-apiserver
	// StatefulSet demo-karmada-etcd
	// Deployment demo-karmada-apiserver
}
