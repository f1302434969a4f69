// Package prune finds what a control plane could own and now does not.
package prune

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// leftovers is one search.
type leftovers struct {
	plane *accepted.Spec
	// held is what the clusters are known or presumed to hold.
	held map[live.Ref]live.Object
	// taken holds what the plane has, what its spec refers to, and what is listed already.
	taken map[live.Ref]bool

	refs     []live.Ref
	warnings []string
}

// Find lists what to prune, and warns of the part that is known to exist. earlier are the objects of the old spec, if there is one.
func Find(p *accepted.Spec, rendered, earlier []live.Object) (refs []live.Ref, warnings []string) {
	l := leftovers{plane: p, held: presumed(p, earlier), taken: make(map[live.Ref]bool, 2*len(rendered))}
	maps.Insert(l.held, p.Live.All())
	for _, object := range rendered {
		l.taken[live.RefOf(object)] = true
	}
	for _, slot := range p.Secrets.Generated() {
		l.taken[live.NewRef("Secret", slot.Namespace(), slot.Name())] = true
	}
	for _, reference := range p.Secrets.Referenced() {
		l.taken[live.NewRef("Secret", reference.Namespace, reference.Name)] = true
	}

	for _, c := range component.All {
		l.add(v1alpha1.Component(c.Key).Path, l.ofComponent(c))
	}
	l.add(v1alpha1.ComponentEtcd.Path, []live.Ref{l.onHost("Secret", string(naming.RoleInlineEtcd))})
	l.add(func() *field.Path { return field.NewPath("spec") }, l.namedByUsers())
	// An APIService must go before its server does.
	slices.SortStableFunc(l.refs, func(a, b live.Ref) int { return cmp.Compare(b.Cluster, a.Cluster) })
	return l.refs, l.warnings
}

// presumed lists objects that were not shown, but that the old spec or a live server
// implies. Most callers pass the objects of one cluster at most, and must still be told what to prune.
func presumed(p *accepted.Spec, earlier []live.Object) map[live.Ref]live.Object {
	held := map[live.Ref]live.Object{}
	presume := func(ref live.Ref) {
		held[ref] = ref.Object()
		held[ref].SetLabels(map[string]string{record.LabelPlane: p.Name, record.LabelManager: p.Live.Manager})
	}
	for _, object := range earlier {
		// Which roles there were depends on the record, and not on the spec alone.
		if ref := live.RefOf(object); ref.APIVersion != live.RBACVersion {
			presume(ref)
		}
	}
	for i := range p.Programs {
		if program, server := &p.Programs[i], p.Live.Workload(p.Programs[i].Name); *program.Replicas == 0 && server != nil && server.Wanted > 0 {
			for _, name := range component.Find(program.Component).APIServices() {
				presume(live.NewRef("APIService", "", name))
			}
		}
	}
	return held
}

// add lists the candidates that the plane lacks, but none that is known to be someone else's. at is where the spec dropped them.
func (l *leftovers) add(at func() *field.Path, candidates []live.Ref) {
	first, exists := len(l.refs), false
	for _, ref := range candidates {
		if object := l.held[ref]; !l.taken[ref] && (object == nil || l.plane.Live.MayDelete(object)) {
			l.taken[ref], l.refs, exists = true, append(l.refs, ref), exists || object != nil
		}
	}
	if exists {
		l.warnings = append(l.warnings, at().String()+": "+l.advice(l.refs[first:]))
	}
}

// advice also names what was not seen: a caller who shows only the host, or only Secrets, must hear of the rest of a component.
func (l *leftovers) advice(refs []live.Ref) string {
	var present, unseen []string
	for _, ref := range refs {
		name := ref.String()
		if ref.Cluster == live.Karmada {
			name += " (in Karmada)"
		}
		if l.held[ref] != nil {
			present = append(present, name)
		} else if ref.Kind != "PodDisruptionBudget" && ref.Kind != "NetworkPolicy" {
			unseen = append(unseen, name)
		}
	}
	advice := "no longer rendered, so prune " + strings.Join(present, ", ")
	if len(unseen) > 0 {
		advice += "; and, unless they are gone, " + strings.Join(unseen, ", ")
	}
	return advice
}

func (l *leftovers) onHost(kind, suffix string) live.Ref {
	return live.NewRef(kind, l.plane.Namespace, component.Prefix(l.plane.Name)+suffix)
}

// ofComponent leaves out etcd's StatefulSet, Services and Secret, which may hold data or be the way to it.
func (l *leftovers) ofComponent(c component.Component) (refs []live.Ref) {
	for _, name := range c.APIServices() {
		refs = append(refs, live.NewRef("APIService", "", name))
	}
	if c.Role == component.Aggregated {
		alias := live.NewRef("Service", naming.SystemNamespace, component.Prefix(l.plane.Name)+c.Suffix())
		alias.Cluster = live.Karmada
		refs = append(refs, alias)
	}
	if c.Optional {
		kubeconfig := naming.KubeconfigRole(v1alpha1.Component(c.Key))
		refs = append(refs, l.onHost("Deployment", c.Suffix()), l.onHost("Secret", string(kubeconfig)))
		if c.Role == component.Aggregated {
			refs = append(refs, l.onHost("Service", c.Suffix()))
		}
	}
	return append(refs, l.onHost("PodDisruptionBudget", c.Suffix()), l.onHost("NetworkPolicy", c.Suffix()))
}

// namedByUsers finds among the live objects those whose names no table can list: estimators, etcd's CronJobs and roles.
func (l *leftovers) namedByUsers() (refs []live.Ref) {
	byName := func(a, b live.Ref) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace))
	}
	var strays []live.Ref
	for ref, object := range l.held {
		if !l.taken[ref] && l.plane.Live.MayDelete(object) {
			strays = append(strays, ref)
		}
	}
	slices.SortFunc(strays, byName)
	for _, ref := range strays {
		suffix, named := strings.CutPrefix(ref.Name, component.Prefix(l.plane.Name))
		estimator := named && strings.HasPrefix(suffix, "estimator-")
		if ref.Cluster == live.Karmada {
			if ref.APIVersion == live.RBACVersion && l.dropsRole(ref.Name) || ref.Kind == "Service" && estimator {
				refs = append(refs, ref)
			}
			continue
		}
		if !named || ref.Namespace != l.plane.Namespace {
			continue
		}
		switch {
		case ref.Kind == "CronJob":
			refs = append(refs, ref)
		case estimator && ref.Kind == "Secret":
			refs = append(refs, l.ofEstimator(strings.TrimSuffix(suffix, "-cert"))...)
		case estimator && slices.Contains(estimatorKinds, ref.Kind):
			refs = append(refs, l.ofEstimator(suffix)...)
		}
	}
	return refs
}

// dropsRole judges a role that is not rendered. Those of pull mode stay unless the plane is known to have no outside address.
func (l *leftovers) dropsRole(name string) bool {
	name, ours := strings.CutPrefix(name, "karmadagen:")
	ofComponent := slices.ContainsFunc(component.All, func(c component.Component) bool { return strings.HasPrefix(name, c.App) })
	p := l.plane
	_, hasRoot := p.Previous.StoredKeys()
	addressIsKnown := p.Server() != "" || p.Spec.Components.KarmadaAPIServer.ExternalURL != "" || hasRoot
	return ours && (ofComponent || addressIsKnown)
}

var estimatorKinds = []string{"Deployment", "Service", "PodDisruptionBudget", "NetworkPolicy"}

// ofEstimator puts the Secret first: a caller who reads Secrets only by their planned names would not find it once the others are gone.
func (l *leftovers) ofEstimator(suffix string) []live.Ref {
	refs := []live.Ref{l.onHost("Secret", suffix+"-cert")}
	for _, kind := range estimatorKinds {
		refs = append(refs, l.onHost(kind, suffix))
	}
	return refs
}
