package karmadagen_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"os"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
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
