package main

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// carryAddress keeps the Service's settings, and every name that an old kubeconfig may dial.
func (m *migration) carryAddress() {
	old, server, at := m.old.program(v1alpha1.ComponentAPIServer), m.k.Spec.Components.KarmadaAPIServer, v1alpha1.ComponentAPIServer.Path()
	if domain := m.old.domain(); domain != naming.Domain(m.k) {
		m.k.Spec.HostCluster = &v1alpha1.HostCluster{Networking: &v1alpha1.Networking{DNSDomain: &domain}}
	}
	server.CertSANs = m.outsideNames(old)
	services := m.old.servicesOf(old)
	if len(services) == 0 {
		m.Warn(at.Child("serviceType"), "is the default, since --existing has no Service of the API server")
	}
	for _, service := range services {
		server.CertSANs = append(server.CertSANs, service.Name+"."+service.Namespace+".svc", naming.Host(m.k, service.Name))
		m.warnOfServiceFields(service)
		if service.Spec.Type != corev1.ServiceTypeNodePort && service.Spec.Type != corev1.ServiceTypeLoadBalancer {
			continue
		}
		server.ServiceType, server.ServiceAnnotations = service.Spec.Type, usersEntries(service.Annotations)
		server.LoadBalancerClass, server.LoadBalancerSourceRanges = service.Spec.LoadBalancerClass, service.Spec.LoadBalancerSourceRanges
		if service.Spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal {
			server.ExternalTrafficPolicy = service.Spec.ExternalTrafficPolicy
		}
		if len(server.ServiceAnnotations) > 0 {
			m.Warn(at.Child("serviceAnnotations"), "are those of the Service %s: hold back any that claims a DNS name or an address "+
				"until that Service is gone", service.Name)
		}
		m.Warn(at.Child("externalURL"), "is not known, and the node port or address of the Service %s stays with that Service: "+
			"set this to the URL that your kubeconfigs dial, and point that Service at the new pods", service.Name)
	}
	slices.Sort(server.CertSANs)
	server.CertSANs = slices.Compact(server.CertSANs)
}

func (old *install) servicesOf(program *oldProgram) []*corev1.Service {
	return slices.DeleteFunc(objectsOf[corev1.Service](old.objects, "Service"), func(service *corev1.Service) bool {
		selector := labels.SelectorFromValidatedSet(service.Spec.Selector)
		return selector.Empty() || !selector.Matches(labels.Set(program.Pods.Labels))
	})
}

func (m *migration) warnOfServiceFields(service *corev1.Service) {
	at, title := v1alpha1.ComponentAPIServer.Path(), "Service "+service.Name
	spec, _ := json.Marshal(service.Spec) // API types always encode.
	m.warnOfOtherFields(at, title, spec)
	for _, port := range service.Spec.Ports {
		if port.Port != plane.APIServerPort {
			m.Warn(at, "the port %d of the %s is not carried over: the new Service has %d", port.Port, title, plane.APIServerPort)
		}
	}
}

// outsideNames are those of the old serving certificate, less the wildcards that would let it pass for any Service.
func (m *migration) outsideNames(server *oldProgram) []string {
	file, _ := m.old.file(server, "tls-cert-file")
	certs, err := pemfile.Certificates(file.content)
	if err != nil {
		m.Warn(v1alpha1.ComponentAPIServer.Path().Child("certSANs"), "lacks the names of the old serving certificate, which cannot be read")
		return nil
	}
	names := slices.Clone(certs[0].DNSNames)
	for _, address := range certs[0].IPAddresses {
		names = append(names, address.String())
	}
	return slices.DeleteFunc(names, func(name string) bool {
		inCluster := strings.HasSuffix(strings.TrimSuffix(name, "."+m.old.domain()), ".svc")
		// karmadactl writes an empty name when it is given no --cert-external-dns.
		return name == "" || inCluster && strings.HasPrefix(name, "*.") || slices.Contains(credential.Loopback, name)
	})
}

// toolsKeys matches the labels and annotations that an installer, kubectl or Kubernetes adds.
var toolsKeys = regexp.MustCompile(`^(app|apiserver|app\.kubernetes\.io/(name|instance|managed-by|version)|karmada\.io/bootstrapping|` +
	`((kubectl|deployment)\.kubernetes\.io|(meta\.)?helm\.sh)/.*)$`)

func usersEntries(entries map[string]string) map[string]string {
	entries = maps.Clone(entries)
	maps.DeleteFunc(entries, func(key, _ string) bool { return toolsKeys.MatchString(key) })
	return entries
}
