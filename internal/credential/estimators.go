package credential

import (
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
)

// Estimator is the consumer that stands for one member cluster's estimator.
func Estimator(cluster string) Consumer { return Consumer("estimator-" + cluster) }

// estimators has a row and a Secret for each entry, so that adding a member restarts no other's estimator.
func estimators(k *v1alpha1.Karmada) (rows []*Credential) {
	seen := map[Consumer]bool{}
	for i := range k.Spec.SchedulerEstimators {
		who := Estimator(k.Spec.SchedulerEstimators[i].Cluster)
		if seen[who] {
			continue // validation refuses it
		}
		seen[who] = true
		rows = append(rows, &Credential{
			Name: "tls", Secret: string(who) + "-cert", Issuer: RootCA, CommonName: "karmada-scheduler-estimator", Usages: serving,
			Hosts: func(k *v1alpha1.Karmada, n Names) []string {
				service := component.Prefix(k.Name) + string(who)
				// The scheduler dials these two whatever the cluster's domain is.
				short := service + "." + k.Namespace + ".svc"
				return []string{short, short + ".cluster.local", fullName(k, n, service)}
			},
			Uses: []Use{{By: []Consumer{who}, CertFlag: "grpc-auth-cert-file", KeyFlag: "grpc-auth-key-file", IssuerFlag: "grpc-client-ca-file"}},
		})
	}
	return rows
}
