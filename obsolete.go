package karmadagen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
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
	// live is what the caller knows the clusters to hold.
	live map[Ref]Object
	// taken holds what the plane has, what its spec refers to, and what is listed already.
	taken map[Ref]bool

	refs     []Ref
	warnings []string
}

// obsolete lists what to prune, and warns of the part that is known to exist.
func obsolete(p *plane.Plane, m *Manifests, live []Object, o Options) (refs []Ref, warnings []string) {
	l := leftovers{plane: p, managedBy: cmp.Or(o.ManagedBy, naming.DefaultManagedBy), live: byRef(live), taken: map[Ref]bool{}}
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
		l.add(v1alpha1.Component(c.Key).Path().String(), l.ofComponent(c))
	}
	l.add(v1alpha1.ComponentEtcd.Path().String(), []Ref{l.onHost("Secret", string(naming.RoleInlineEtcd))})
	l.add("spec", l.namedByUsers())
	// An APIService must go before its server does.
	slices.SortStableFunc(l.refs, func(a, b Ref) int { return cmp.Compare(b.Cluster, a.Cluster) })
	return l.refs, l.warnings
}

// add lists the candidates that the plane lacks, but none that is known to be someone else's.
func (l *leftovers) add(path string, candidates []Ref) {
	var present, unseen []string
	for _, ref := range candidates {
		object := l.live[ref]
		if l.taken[ref] || object != nil && !l.manages(object) {
			continue
		}
		l.taken[ref], l.refs = true, append(l.refs, ref)
		name := ref.String()
		if ref.Cluster == ClusterKarmada {
			name += " (in Karmada)"
		}
		if object != nil {
			present = append(present, name)
		} else if ref.Kind != "PodDisruptionBudget" && ref.Kind != "NetworkPolicy" {
			// A caller who shows only the host, or only Secrets, must still hear of the rest of a component.
			unseen = append(unseen, name)
		}
	}
	if len(present) == 0 {
		return
	}
	warning := fmt.Sprintf("%s: no longer rendered, so prune %s", path, strings.Join(present, ", "))
	if len(unseen) > 0 {
		warning += "; and, unless they are gone, " + strings.Join(unseen, ", ")
	}
	l.warnings = append(l.warnings, warning)
}

// manages asks more of a Secret, which carries labels that no GitOps tool rewrites.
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
		refs = append(refs, l.onHost("Deployment", c.Suffix()), l.onHost("Secret", string(naming.KubeconfigRole(v1alpha1.Component(c.Key)))))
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
	for _, ref := range slices.SortedFunc(maps.Keys(l.live), byName) {
		if l.taken[ref] || !l.manages(l.live[ref]) {
			continue
		}
		suffix, named := strings.CutPrefix(ref.Name, l.prefix)
		estimator := named && strings.HasPrefix(suffix, "estimator-")
		if ref.Cluster == ClusterKarmada {
			if ref.APIVersion == rbacVersion && strings.HasPrefix(ref.Name, "karmadagen:") || ref.Kind == "Service" && estimator {
				refs = append(refs, ref)
			}
			continue
		}
		if !named || ref.Namespace != l.plane.Namespace || instanceOf(l.live[ref]) != l.plane.Name {
			continue
		}
		switch ref.Kind {
		case "CronJob":
			refs = append(refs, ref)
		case "Deployment", "Service", "PodDisruptionBudget", "NetworkPolicy":
			// The Secret goes first: once the others are gone, nothing would tell of it.
			if estimator {
				refs = append(refs, l.onHost("Secret", suffix+"-cert"), ref)
			}
		}
	}
	return refs
}

// instanceOf names an object's plane by the labels of its pods, since GitOps tools rewrite its own.
func instanceOf(object Object) string {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // Without fields, its own label decides.
	for _, labels := range []string{
		"spec.selector", "spec.selector.matchLabels", "spec.podSelector.matchLabels", "spec.jobTemplate.spec.template.metadata.labels",
	} {
		if instance, _, _ := unstructured.NestedString(fields, append(strings.Split(labels, "."), naming.LabelInstance)...); instance != "" {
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
