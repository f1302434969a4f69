package record

import (
	"cmp"
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// Source is something that shows what a control plane runs. The earlier ones count for more.
type Source int

// The sources.
const (
	// Workloads are the live Deployments, StatefulSet and Services.
	Workloads Source = iota
	// RootSecret is its record or, before it has one, its certificates.
	RootSecret
	// OldSpec is the spec that was rendered last.
	OldSpec

	sourceCount
)

// Fact is what the sources say of one thing. Its zero value is "not known".
type Fact[T any] struct{ bySource [sourceCount]*T }

// Set notes what a source says.
func (f *Fact[T]) Set(from Source, value T) { f.bySource[from] = &value }

// From gives the value of the first of the named sources that has one.
func (f Fact[T]) From(sources ...Source) (value T, known bool) {
	for _, from := range sources {
		if said := f.bySource[from]; said != nil {
			return *said, true
		}
	}
	return value, false
}

// Get is what the best source says.
func (f Fact[T]) Get() (value T, known bool) { return f.From(Workloads, RootSecret, OldSpec) }

// Unlike finds a value that a spec would change. The workloads have the last word. Without them,
// the root Secret and the old spec both count, since either may be the older of the two.
func (f Fact[T]) Unlike(isWanted func(T) bool) (value T, from Source, found bool) {
	for from, said := range f.bySource {
		if said != nil && !isWanted(*said) {
			return *said, Source(from), true
		}
		if said != nil && Source(from) == Workloads {
			break
		}
	}
	return value, 0, false
}

// Previous is all that is known of a control plane before a render. For a new one it is empty.
type Previous struct {
	Name, Namespace, DNSDomain Fact[string]

	ExternalEtcd Fact[bool]
	LocalEtcd    Fact[Etcd]
	// Restores are the IDs of those that the root Secret knows to have finished.
	Restores []string
	// EtcdNodes is known only once etcd has been pinned to nodes.
	EtcdNodes Fact[string]
	Stores    map[v1alpha1.Component]Fact[Store]
	// Versions are the image tags that were asked for last, and Outgoing the notes of [Record.Outgoing].
	Versions, Outgoing map[v1alpha1.Component]Fact[string]

	Service               Fact[Service]
	ServiceSubnet, Server Fact[string]
	LeastPrivilege        Fact[bool]
	Tokens                Fact[Tokens]

	Keys Fact[Keys]
	// Signers is the API server's [AnnotationSigners]. Supersedes is [Record.Supersedes].
	Signers, Supersedes string

	// Adopted means that Karmada's operator made the control plane.
	Adopted bool
	// Recorded means that the root Secret has a record, and HasWorkloads that some were seen.
	Recorded, HasWorkloads bool
	// EtcdIsUp means that a member of a local etcd is ready, which it cannot be without its Secret.
	EtcdIsUp bool
}

// SetIn is [Fact.Set] for one component's fact.
func SetIn[T any](facts *map[v1alpha1.Component]Fact[T], c v1alpha1.Component, from Source, value T) {
	if *facts == nil {
		*facts = map[v1alpha1.Component]Fact[T]{}
	}
	fact := (*facts)[c]
	fact.Set(from, value)
	(*facts)[c] = fact
}

// SetText is [Fact.Set] for a source that leaves out what it does not know.
func SetText(fact *Fact[string], from Source, text string) {
	if text != "" {
		fact.Set(from, text)
	}
}

// Add notes what a record says, be it the root Secret's or that of the old spec.
func (was *Previous) Add(from Source, r *Record) {
	was.Name.Set(from, r.Name)
	was.Namespace.Set(from, r.Namespace)
	SetText(&was.DNSDomain, from, r.DNSDomain)
	if r.ExternalEtcd || r.LocalEtcd != nil {
		was.ExternalEtcd.Set(from, r.ExternalEtcd)
	}
	if r.LocalEtcd != nil && r.LocalEtcd.Members > 0 {
		was.LocalEtcd.Set(from, *r.LocalEtcd)
		SetText(&was.EtcdNodes, from, r.LocalEtcd.Nodes)
	}
	for c, store := range r.Stores {
		SetIn(&was.Stores, c, from, store)
	}
	for c, tag := range r.Versions {
		SetIn(&was.Versions, c, from, tag)
	}
	for c, tag := range r.Outgoing {
		SetIn(&was.Outgoing, c, from, tag)
	}
	if r.Service != nil {
		was.Service.Set(from, *r.Service)
	}
	SetText(&was.ServiceSubnet, from, r.ServiceSubnet)
	if r.Tokens != nil {
		was.Tokens.Set(from, *r.Tokens)
	}
	was.Server.Set(from, r.Server)
	was.Keys.Set(from, *r.Keys)
	if from == RootSecret {
		was.Restores = slices.Clone(r.EarlierRestores)
		if etcd := r.LocalEtcd; etcd != nil && etcd.HasData && etcd.Restore != "" {
			was.Restores = append(was.Restores, etcd.Restore)
		}
		was.Recorded, was.Adopted, was.Supersedes = true, r.Adopted, r.Supersedes
		if r.LeastPrivilege != nil {
			was.LeastPrivilege.Set(from, *r.LeastPrivilege)
		}
	}
}

// Store is where a server kept its objects, by all sources together.
func (was *Previous) Store(c v1alpha1.Component) (store Store, known bool) {
	store, known = was.Stores[c].Get()
	for _, said := range was.Stores[c].bySource {
		if said == nil {
			continue
		}
		// What was once stored encrypted stays so, whichever source is the newer.
		store.Encrypted = store.Encrypted || said.Encrypted
		if said.Writers != nil {
			store.Writers = said.Writers // Only the root Secret has them.
		}
		if said.Prefix == store.Prefix {
			store.PrefixText = cmp.Or(store.PrefixText, said.PrefixText)
		}
	}
	return store, known
}

// Address is the outside address. The root Secret has the last word, since it is applied before the workloads.
func (was *Previous) Address() string {
	address, _ := was.Server.From(RootSecret, Workloads, OldSpec)
	return address
}

// StoredKeys is the state of the roots in the root Secret. known is false if that was not seen, or only seeds a new control plane.
func (was *Previous) StoredKeys() (keys Keys, known bool) { return was.Keys.From(RootSecret) }
