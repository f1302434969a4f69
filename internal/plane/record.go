package plane

import (
	"cmp"
	"maps"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// Knowing describes the plane again, with what is known to run. was is nil for a
// new control plane, and server is empty unless the caller names an outside address.
func (p *Plane) Knowing(was *record.Record, server string) *Plane {
	informed := *p
	informed.Was, informed.Informed, informed.server = was, true, server
	// Of all that is known, only these two reach a program's description.
	if informed.Server() != p.Server() || informed.InheritsRoot() {
		informed.describe()
	}
	return &informed
}

// Server is the API server's outside address: the caller's, the spec's or the one
// that it had. It is empty if there is none.
func (p *Plane) Server() string {
	text := cmp.Or(p.server, p.Spec.Components.KarmadaAPIServer.ExternalURL)
	if text == "" && p.Was != nil {
		text = p.Was.Server
	}
	if text == "" {
		return ""
	}
	if server, _, _ := endpoint.Server(text); server != p.ServiceURL() {
		return server
	}
	return ""
}

// LeastPrivilege reports whether the components that can do without system:masters leave it.
func (p *Plane) LeastPrivilege() bool {
	switch {
	case p.Spec.LeastPrivilege != nil:
		return *p.Spec.LeastPrivilege
	case p.Was != nil && p.Was.LeastPrivilege != nil:
		return *p.Was.LeastPrivilege
	}
	return true
}

// Record is what the control plane will remember. pki completes its Keys.
func (p *Plane) Record() *record.Record {
	server := p.Spec.Components.KarmadaAPIServer
	r := &record.Record{
		Format: record.Format, Name: p.Name, Namespace: p.Namespace, DNSDomain: naming.Domain(p.Karmada),
		ExternalEtcd: p.Etcd.Local == nil, LocalEtcd: p.etcdRecord(),
		Stores: map[v1alpha1.Component]record.Store{}, Versions: map[v1alpha1.Component]string{},
		Service: &record.Service{Type: server.ServiceType}, Server: p.Server(), LeastPrivilege: new(p.LeastPrivilege()),
	}
	r.Keys = &record.Keys{Rotation: p.Rotation()}
	if server.LoadBalancerClass != nil {
		r.Service.LoadBalancerClass = *server.LoadBalancerClass
	}
	subnet, _ := p.Program(v1alpha1.ComponentAPIServer).Flags.Get("service-cluster-ip-range")
	r.ServiceSubnet = record.Subnet(subnet)
	if p.Was != nil {
		r.Adopted, r.Supersedes = p.Was.Adopted, p.Was.Supersedes
		if p.Was.Keys == nil || p.Retires() {
			r.Supersedes = cmp.Or(p.Was.Signers, r.Supersedes)
		}
		// The objects of a server that is turned off stay in etcd.
		maps.Copy(r.Stores, p.Was.Stores)
	}
	for _, c := range p.Enabled() {
		program := p.Program(c)
		r.Versions[c] = program.ImageTag
		if store, ok := record.StoreOf(p.Karmada, program.Flags, program.Env); ok {
			if program.Overrides("etcd-prefix") != "" {
				store.PrefixText = ""
			}
			r.Stores[c] = store
		}
	}
	return r
}
