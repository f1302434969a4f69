// Package guard refuses the changes to a live control plane that lose data or
// cannot be applied. It compares records, so it gives the same verdict whether
// the earlier state came from a spec, the root Secret or the workloads.
package guard

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

var (
	specPath     = field.NewPath("spec")
	etcdPath     = specPath.Child("components", "etcd")
	externalPath = etcdPath.Child("external")
	localPath    = v1alpha1.ComponentEtcd.Path()
	serverPath   = v1alpha1.ComponentAPIServer.Path()
)

// change is one comparison.
type change struct {
	finding.List
	plane    *plane.Plane
	now, was *record.Record
}

// Check compares a plane with what it was. With a nil was there is nothing to compare.
func Check(p *plane.Plane, was *record.Record) finding.List {
	if was == nil {
		return finding.List{}
	}
	c := &change{List: finding.For(p.Annotations), plane: p, now: p.Record(), was: was}
	c.identity()
	if (c.now.ExternalEtcd && was.LocalEtcd != nil) || (was.ExternalEtcd && c.now.LocalEtcd != nil) {
		c.guard(etcdPath, "etcd-kind", was.ExternalEtcd, c.now.ExternalEtcd,
			"cannot change between local and external: the data would stay behind; restore a snapshot into a new control plane")
	} else {
		c.localEtcd()
		c.stores()
	}
	c.versions()
	c.rotation()
	c.service()
	c.outsideAddress()
	return c.List
}

// guard refuses a change, with a token that stands for this control plane and these two values.
func (c *change) guard(at *field.Path, kind string, from, to any, format string, args ...any) {
	c.Guard(at, c.token(kind, from, to), format, args...)
}

func (c *change) token(kind string, from, to any) string {
	values, _ := json.Marshal([]any{from, to}) // a record's values always encode
	return finding.Token(kind, c.now.Namespace, c.now.Name, string(values))
}

func (c *change) identity() {
	now, was := c.now, c.was
	if now.Name != was.Name {
		c.guard(field.NewPath("metadata", "name"), "name", was.Name, now.Name,
			"cannot change from %s: every object and selector carries it, so this would be a new, empty control plane", was.Name)
	}
	if now.Namespace != was.Namespace {
		c.guard(field.NewPath("metadata", "namespace"), "namespace", was.Namespace, now.Namespace,
			"cannot change from %s: Secrets and claims do not move, so this would be a new, empty control plane", was.Namespace)
	}
	if was.DNSDomain != "" && now.DNSDomain != was.DNSDomain {
		c.guard(specPath.Child("hostCluster", "networking", "dnsDomain"), "dns-domain", was.DNSDomain, now.DNSDomain,
			"cannot change from %s: etcd's stored member addresses and the kubeconfigs in use end in it", was.DNSDomain)
	}
}

func (c *change) service() {
	now, was := c.now.Service, c.was.Service
	balanced := was != nil && was.Type == corev1.ServiceTypeLoadBalancer && now.Type == was.Type
	if balanced && now.LoadBalancerClass != was.LoadBalancerClass {
		c.guard(serverPath.Child("loadBalancerClass"), "load-balancer-class", was.LoadBalancerClass, now.LoadBalancerClass,
			"cannot change on a LoadBalancer Service: switch serviceType to ClusterIP first, which gives up the balancer's address")
	}
	exposed := was != nil && (was.Type == corev1.ServiceTypeLoadBalancer || was.Type == corev1.ServiceTypeNodePort)
	if exposed && now.Type != was.Type && now.Type != corev1.ServiceTypeLoadBalancer {
		c.Warn(serverPath.Child("serviceType"), "changes from %s, which gives up its address or port: %s may stop working for those who dial it",
			was.Type, cmp.Or(c.was.Server, "that"))
	}
	if c.was.ServiceSubnet != "" && c.now.ServiceSubnet != c.was.ServiceSubnet {
		c.Warn(serverPath.Child("serviceSubnet"),
			"changes, but stored Services keep their addresses and the stored default ServiceCIDR keeps its range")
	}
}

func (c *change) outsideAddress() {
	old, host, err := endpoint.Server(c.was.Server)
	asked := c.now.Server != "" || c.plane.Was != nil
	if err != nil || !asked || c.now.Server == old {
		return
	}
	at, server := serverPath.Child("externalURL"), cmp.Or(c.now.Server, "the Service's name")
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
