package plane

import corev1 "k8s.io/api/core/v1"

func (p *Plane) metricsAdapter() Program {
	program := aggregated("karmada-cert", pairs("client-ca-file", fromTable, "metrics-bind-address", ":8080"))
	program.Ports = append(program.Ports, metricsPort)
	program.TolerateMaster = true
	program.Requests = map[corev1.ResourceName]string{corev1.ResourceCPU: "100m"}
	return program
}
