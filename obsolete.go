package karmadagen

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// leftovers finds what a plane could own and now does not.
type leftovers struct {
	plane     *plane.Plane
	managedBy string
	// prefix starts the name of each object on the host.
	prefix string
	// live is what the clusters are known or presumed to hold.
	live map[Ref]Object
	// taken holds what the plane has, what its spec refers to, and what is listed already.
	taken map[Ref]bool

	refs     []Ref
	warnings []string
}

// findObsolete lists what to prune, and warns of the part that is known to exist.
func findObsolete(p *plane.Plane, m *Manifests, running live.Objects, o Options) (refs []Ref, warnings []string) {
	l := leftovers{plane: p, managedBy: o.ManagedBy, live: byRef(append(presumed(p, running, o), o.Live...))}
	l.taken = make(map[Ref]bool, 2*(len(m.Host)+len(m.Karmada)))
	l.prefix = strings.TrimSuffix(naming.Name(p.Karmada, v1alpha1.ComponentEtcd), "etcd")
	for i := range o.Existing {
		secret := &o.Existing[i]
		l.live[newRef("Secret", cmp.Or(secret.Namespace, p.Namespace), secret.Name)] = secret
	}
	for _, object := range slices.Concat(m.Host, m.Karmada) {
		l.taken[refOf(object)] = true
	}
	for _, slot := range p.Secrets.Generated() {
		l.taken[newRef("Secret", slot.Namespace(), slot.Name())] = true
	}
	for _, reference := range p.Secrets.Referenced() {
		l.taken[newRef("Secret", reference.Namespace, reference.Name)] = true
	}

	for _, c := range component.All {
		l.add(v1alpha1.Component(c.Key).Path, l.ofComponent(c))
	}
	l.add(v1alpha1.ComponentEtcd.Path, []Ref{l.onHost("Secret", string(naming.RoleInlineEtcd))})
	l.add(func() *field.Path { return field.NewPath("spec") }, l.namedByUsers())
	// An APIService must go before its server does.
	slices.SortStableFunc(l.refs, func(a, b Ref) int { return cmp.Compare(b.Cluster, a.Cluster) })
	return l.refs, l.warnings
}

// add lists the candidates that the plane lacks, but none that is known to be someone else's. at is where the spec dropped them.
func (l *leftovers) add(at func() *field.Path, candidates []Ref) {
	first, exists := len(l.refs), false
	for _, ref := range candidates {
		if object := l.live[ref]; !l.taken[ref] && (object == nil || l.manages(object)) {
			l.taken[ref], l.refs, exists = true, append(l.refs, ref), exists || object != nil
		}
	}
	if exists {
		l.warnings = append(l.warnings, at().String()+": "+l.advice(l.refs[first:]))
	}
}

// advice also names what was not seen: a caller who shows only the host, or only Secrets, must hear of the rest of a component.
func (l *leftovers) advice(refs []Ref) string {
	var present, unseen []string
	for _, ref := range refs {
		name := ref.String()
		if ref.Cluster == ClusterKarmada {
			name += " (in Karmada)"
		}
		if l.live[ref] != nil {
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

// manages asks more of a Secret, which has no pods to tell whose it is.
func (l *leftovers) manages(object Object) bool {
	owner, manager := record.Owner(object.GetLabels())
	return manager == l.managedBy && (owner == l.plane.Name || kindOf(object) != "Secret")
}

func (l *leftovers) onHost(kind, suffix string) Ref {
	return newRef(kind, l.plane.Namespace, l.prefix+suffix)
}

// ofComponent leaves out etcd's StatefulSet, Services and Secret, which may hold data or be the way to it.
func (l *leftovers) ofComponent(c component.Component) (refs []Ref) {
	for _, name := range apiServiceNames(c) {
		refs = append(refs, newRef("APIService", "", name))
	}
	if c.Role == component.Aggregated {
		alias := newRef("Service", naming.SystemNamespace, l.prefix+c.Suffix())
		alias.Cluster = ClusterKarmada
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
func (l *leftovers) namedByUsers() (refs []Ref) {
	byName := func(a, b Ref) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace))
	}
	var strays []Ref
	for ref, object := range l.live {
		if !l.taken[ref] && l.manages(object) {
			strays = append(strays, ref)
		}
	}
	slices.SortFunc(strays, byName)
	for _, ref := range strays {
		suffix, named := strings.CutPrefix(ref.Name, l.prefix)
		estimator := named && strings.HasPrefix(suffix, "estimator-")
		if ref.Cluster == ClusterKarmada {
			if ref.APIVersion == rbacVersion && l.dropsRole(ref.Name) || ref.Kind == "Service" && estimator {
				refs = append(refs, ref)
			}
			continue
		}
		if !named || ref.Namespace != l.plane.Namespace || ref.Kind != "Secret" && instanceOf(l.live[ref]) != l.plane.Name {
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
	addressIsKnown := p.Server() != "" || p.Spec.Components.KarmadaAPIServer.ExternalURL != "" || p.Was != nil && p.Was.Keys != nil
	return ours && (ofComponent || addressIsKnown)
}

var estimatorKinds = []string{"Deployment", "Service", "PodDisruptionBudget", "NetworkPolicy"}

// ofEstimator puts the Secret first: a caller who reads Secrets only by their planned names would not find it once the others are gone.
func (l *leftovers) ofEstimator(suffix string) []Ref {
	refs := []Ref{l.onHost("Secret", suffix+"-cert")}
	for _, kind := range estimatorKinds {
		refs = append(refs, l.onHost(kind, suffix))
	}
	return refs
}

// instanceOf names an object's plane by our own label or else by the labels of its pods, since GitOps tools rewrite the usual one.
func instanceOf(object Object) string {
	if name, marked := object.GetLabels()[record.LabelPlane]; marked {
		return name
	}
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // Without fields, its own label decides.
	for _, labels := range []string{
		"spec.selector", "spec.selector.matchLabels", "spec.podSelector.matchLabels", "spec.jobTemplate.spec.template.metadata.labels",
	} {
		instance, _, _ := unstructured.NestedString(fields, append(strings.Split(labels, "."), naming.LabelInstance)...)
		if instance != "" {
			return instance
		}
	}
	return object.GetLabels()[naming.LabelInstance]
}

func apiServiceNames(c component.Component) (names []string) {
	for _, api := range c.Serves.APIs {
		group, version, _ := strings.Cut(api, "/")
		names = append(names, version+"."+group)
	}
	return names
}
