package plane

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

func (p *Plane) kubeControllerManager() Program {
	const (
		port        = 10257
		controllers = "namespace,garbagecollector,serviceaccount-token,ttl-after-finished,bootstrapsigner,csrcleaner,csrsigning,clusterrole-aggregation"
	)
	settings := p.Spec.Components.KubeControllerManager
	return Program{
		Binary: "kube-controller-manager",
		Managed: pairs(
			"allocate-node-cidrs", "true",
			"authentication-kubeconfig", kubeconfigFile,
			"authorization-kubeconfig", kubeconfigFile,
			"bind-address", anyAddress,
			"client-ca-file", pkiDir+"/ca.crt",
			"cluster-cidr", "10.244.0.0/16",
			"cluster-name", "karmada",
			"cluster-signing-cert-file", pkiDir+"/ca.crt",
			"cluster-signing-key-file", pkiDir+"/ca.key",
			"controllers", cmp.Or(strings.Join(settings.Controllers, ","), controllers),
			"feature-gates", flags.Gates(nil, settings.FeatureGates),
			"kubeconfig", kubeconfigFile,
			"leader-elect", "true",
			"node-cidr-mask-size", "24",
			"root-ca-file", pkiDir+"/ca.crt",
			"service-account-private-key-file", pkiDir+"/sa.key",
			"service-cluster-ip-range", p.ServiceSubnet(),
			"use-service-account-credentials", "true",
			"v", "2",
		),
		Mounts: []Mount{
			p.mount("karmada-certs", pkiDir, naming.RoleRoot, "ca.crt", "ca.key", "sa.key"),
			p.kubeconfig(v1alpha1.ComponentKubeControllerManager),
		},
		Ports:     []Port{{Name: "https", Number: port, Flag: "secure-port"}},
		Liveness:  Probe{port, "/healthz", true},
		Readiness: Probe{port, "/healthz", true},
	}
}

// controller is what Karmada's controllers and its webhook have in common.
func (p *Plane) controller(c v1alpha1.Component, healthPort int32, own flags.List, mounts ...Mount) Program {
	return Program{
		Managed: slices.Concat(pairs(
			"kubeconfig", kubeconfigFile,
			"health-probe-bind-address", ":"+strconv.Itoa(int(healthPort)),
			"metrics-bind-address", ":8080",
			"v", "2",
		), own),
		Mounts:         append(mounts, p.kubeconfig(c)),
		Ports:          []Port{metricsPort, {Name: "health", Number: healthPort, Flag: "health-probe-bind-address"}},
		Liveness:       Probe{Port: healthPort, Path: "/healthz"},
		Readiness:      Probe{Port: healthPort, Path: "/healthz"},
		TolerateMaster: true,
	}
}

func (p *Plane) controllerManager() Program {
	settings := p.Spec.Components.KarmadaControllerManager
	return p.controller(v1alpha1.ComponentControllerManager, 10357, pairs(
		"cluster-status-update-frequency", "10s",
		"controllers", strings.Join(settings.Controllers, ","),
		"feature-gates", flags.Gates(p.Spec.FeatureGates, settings.FeatureGates),
		"leader-elect-resource-namespace", naming.SystemNamespace,
	))
}

var estimatorFlags = pairs(
	"leader-elect-resource-namespace", naming.SystemNamespace,
	"scheduler-estimator-ca-file", pkiDir+"/ca.crt",
	"scheduler-estimator-cert-file", pkiDir+"/estimator-client.crt",
	"scheduler-estimator-key-file", pkiDir+"/estimator-client.key",
)

func (p *Plane) estimatorCredentials() Mount {
	return p.mount("karmada-certs", pkiDir, naming.RoleRoot, "ca.crt", "estimator-client.crt", "estimator-client.key")
}

func (p *Plane) scheduler() Program {
	own := pairs(
		"enable-scheduler-estimator", "true",
		"feature-gates", flags.Gates(p.Spec.FeatureGates, p.Spec.Components.KarmadaScheduler.FeatureGates),
	)
	return p.controller(v1alpha1.ComponentScheduler, 10351, append(own, estimatorFlags...), p.estimatorCredentials())
}

// descheduler gets no feature gates: it has no such flag.
func (p *Plane) descheduler() Program {
	return p.controller(v1alpha1.ComponentDescheduler, 10358, estimatorFlags, p.estimatorCredentials())
}

func (p *Plane) webhook() Program {
	const certDir = "/var/serving-cert"
	r := p.controller(v1alpha1.ComponentWebhook, 8000, pairs(
		"bind-address", anyAddress,
		"cert-dir", certDir,
		"feature-gates", flags.Gates(p.Spec.FeatureGates, nil),
		"secure-port", "8443",
	), p.mount("cert", certDir, naming.RoleWebhook, "tls.crt", "tls.key"))
	r.Ports = append(r.Ports, securePort)
	// Its health port serves no check.
	r.Readiness = Probe{securePort.Number, "/readyz", true}
	r.Liveness = r.Readiness
	return r
}
