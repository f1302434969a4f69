package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

func (c *change) identity() {
	refuse := func(at *field.Path, kind string, fact record.Fact[string], now, why string) {
		if was, changes := changed(c, at, fact, now); changes {
			c.guard(at, kind, was, now, "cannot change from %s: %s", was, why)
		}
	}
	outcome := "this would be a new, empty control plane"
	if c.plane.Etcd.Local == nil {
		outcome = "this would be a second control plane, which shares the first one's data if its etcd and prefix are the same"
	}
	refuse(namePath, "name", c.was.Name, c.now.Name, "the name is part of every object's name and selector, so "+outcome)
	refuse(field.NewPath("metadata", "namespace"), "namespace", c.was.Namespace, c.now.Namespace,
		"Secrets and claims do not move, so "+outcome)
	refuse(specPath.Child("hostCluster", "networking", "dnsDomain"), "dns-domain", c.was.DNSDomain, c.now.DNSDomain,
		"the domain is part of the addresses that etcd's members have stored, and of those in the kubeconfigs in use")
}

func (c *change) service() {
	now, at := *c.now.Service, serverPath.Child("loadBalancerClass")
	// Only a Service that stays a LoadBalancer must keep its class.
	classIfBalanced := func(service record.Service) string {
		if service.Type != corev1.ServiceTypeLoadBalancer || now.Type != service.Type {
			return now.LoadBalancerClass
		}
		return service.LoadBalancerClass
	}
	if was, changes := changedPart(c, at, c.was.Service, now, classIfBalanced); changes {
		c.guard(at, "load-balancer-class", was.LoadBalancerClass, now.LoadBalancerClass,
			"cannot change on a LoadBalancer Service: switch serviceType to ClusterIP first, which gives up the balancer's address")
	}
	was, _ := c.was.Service.Get()
	exposed := was.Type == corev1.ServiceTypeLoadBalancer || was.Type == corev1.ServiceTypeNodePort
	if exposed && now.Type != was.Type && now.Type != corev1.ServiceTypeLoadBalancer {
		c.Warn(serverPath.Child("serviceType"), "changes from %s, which gives up its address or port: %s may stop working for those who dial it",
			was.Type, cmp.Or(c.was.Address(), "that"))
	}
}

func (c *change) serviceSubnet() {
	at := serverPath.Child("serviceSubnet")
	startsWithIPv6 := func(subnets string) bool {
		first, _, _ := strings.Cut(subnets, ",")
		return strings.Contains(first, ":")
	}
	if was, changes := changedPart(c, at, c.was.ServiceSubnet, c.now.ServiceSubnet, startsWithIPv6); changes && c.now.ServiceSubnet != "" {
		c.guard(at, "subnet-family", was, c.now.ServiceSubnet, "cannot start with another IP family than %s: the stored ServiceCIDR keeps its "+
			"own, so no Service could be made; put the new range second", was)
	} else if was, known := c.was.ServiceSubnet.Get(); known && c.now.ServiceSubnet != was {
		c.Warn(at, "changes, but stored Services keep their addresses and the stored default ServiceCIDR keeps its range")
	}
}

// serviceAccountTokens warns of a change that voids those which are in use. They can be issued again, so nothing is lost.
func (c *change) serviceAccountTokens() {
	was, known := c.was.Tokens.Get()
	server, now := c.plane.Program(v1alpha1.ComponentAPIServer), c.now.Tokens
	const voids = ", so each service-account token that was issued for a pod or by kubectl create token gets 401: "
	switch {
	case !known || len(was.Issuers) == 0:
	case !slices.Contains(now.Issuers, was.Issuers[0]):
		c.Warn(server.FlagPath("service-account-issuer"), "drops the issuer that has signed until now"+voids+
			"list it second, in repeatedArgs, until those tokens have expired")
	case !slices.ContainsFunc(was.Audiences, func(audience string) bool { return slices.Contains(now.Audiences, audience) }):
		c.Warn(server.FlagPath("api-audiences"), "has none of the old audiences"+voids+"add one; by default they are the issuers")
	}
}

func (c *change) outsideAddress() {
	at := serverPath.Child("externalURL")
	old, host, err := endpoint.Server(c.was.Address())
	if err != nil {
		return
	}
	if c.Server == "" && c.plane.Spec.Components.KarmadaAPIServer.ExternalURL == "" {
		if _, remembered := c.was.Server.From(record.RootSecret, record.Workloads); !remembered && c.now.Server != "" {
			c.Warn(at, "was removed, and the address %s is known only from the old spec. A later render that is given neither the root "+
				"Secret nor the workloads would leave out all that pull mode needs: keep it in the spec", old)
		}
		return
	}
	if c.now.Server == old {
		return
	}
	server := cmp.Or(c.now.Server, "the Service's name")
	_, newHost, _ := endpoint.Server(c.now.Server)
	if host == newHost || slices.Contains(credential.Loopback, host) ||
		slices.Contains(c.plane.Spec.Components.KarmadaAPIServer.CertSANs, host) {
		c.Warn(at, "the outside address changes from %s to %s: kubeconfigs and agents that were set up before go on dialling the old one",
			old, server)
		return
	}
	c.Warn(at, "the outside address changes to %s, and %s stops working for the kubeconfigs and agents that dial it: "+
		"to keep it valid, add %s to certSANs", server, old, host)
}

func checkServerOption(p *plane.Plane, option string) error {
	if option == "" {
		return nil
	}
	server, _, err := endpoint.Server(option)
	if err != nil {
		return fmt.Errorf("the option Server %w", err)
	}
	if inSpec, _, _ := endpoint.Server(p.Spec.Components.KarmadaAPIServer.ExternalURL); inSpec != "" && inSpec != server {
		return field.Invalid(serverPath.Child("externalURL"), inSpec, "disagrees with the option Server, which is "+server+": keep one")
	}
	return nil
}
