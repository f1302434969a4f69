package apiserver

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	// clusterNamespace is where Karmada keeps its members' credentials.
	clusterNamespace = "karmada-cluster"
	clusterInfoName  = "cluster-info"
)

// pullMode is what karmadactl register needs. There is none of it until the outside address is known.
func (b builder) pullMode() ([]object, error) {
	if b.plane.Server() == "" {
		return nil, nil
	}
	info, err := b.clusterInfo()
	return slices.Concat([]object{b.namespace(clusterNamespace)}, b.agentRoles(), []object{info}), err
}

// clusterInfo tells a new member the address and the CAs. A controller adds a
// signature for each token under a key of its own, which an apply leaves alone.
func (b builder) clusterInfo() (*corev1.ConfigMap, error) {
	type address struct {
		Server string `json:"server"`
		CA     []byte `json:"certificate-authority-data,omitempty"`
	}
	type cluster struct {
		// Name stays empty: that is the entry that karmadactl looks for.
		Name    string  `json:"name"`
		Cluster address `json:"cluster"`
	}
	config, err := yaml.Marshal(struct {
		metav1.TypeMeta
		Clusters []cluster `json:"clusters"`
	}{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Config"},
		Clusters: []cluster{{Cluster: address{Server: b.plane.Server(), CA: b.ca}}},
	})
	info := &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: b.meta(clusterInfoName),
		Data:       map[string]string{"kubeconfig": string(config)},
	}
	info.Namespace = metav1.NamespacePublic
	return info, err
}

// estimatorAliases lead the schedulers of Karmada v1.11, which look only in karmada-system, to the estimators.
func (b builder) estimatorAliases() (objects []object) {
	if !b.plane.NeedsEstimatorAliases() {
		return nil
	}
	const port = plane.EstimatorPort
	for i := range b.plane.Programs {
		program := &b.plane.Programs[i]
		if program.Component != v1alpha1.ComponentSchedulerEstimator {
			continue
		}
		service := &corev1.Service{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
			ObjectMeta: b.meta(program.Name),
			Spec: corev1.ServiceSpec{
				Type: corev1.ServiceTypeExternalName, ExternalName: serviceHost(b.plane, program),
				Ports: []corev1.ServicePort{{Port: port, TargetPort: intstr.FromInt32(port), Protocol: corev1.ProtocolTCP}},
			},
		}
		service.Namespace = naming.SystemNamespace
		objects = append(objects, service)
	}
	return objects
}
