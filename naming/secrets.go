package naming

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
)

// Role says what a generated Secret is for. The Secret's name ends in it.
type Role string

// The roles, beside those of [KubeconfigRole].
const (
	// RoleRoot holds every CA and the service-account key. It cannot be rebuilt.
	RoleRoot Role = "cert"
	// RoleLocalEtcd holds the certificates of a local etcd and of its clients.
	RoleLocalEtcd Role = "etcd-cert"
	// RoleInlineEtcd holds an external etcd's credentials that were given inline.
	RoleInlineEtcd Role = "external-etcd"
	// RoleWebhook holds the webhook's serving certificate.
	RoleWebhook Role = "webhook-cert"
	// RoleAdmin holds the administrator's kubeconfig.
	RoleAdmin Role = "admin-config"
)

// KubeconfigKey is the key of the kubeconfig in its Secret.
const KubeconfigKey = "karmada.config"

// KubeconfigRole is the role of a component's kubeconfig.
func KubeconfigRole(c v1alpha1.Component) Role { return Role(credential.KubeconfigSecret(c)) }

// Slot is the right to generate one Secret. Only [Secrets] makes slots, and
// never for a name that the spec references.
type Slot struct {
	role                      Role
	namespace, name, instance string
	keys                      []string
}

// Role says what the Secret is for.
func (s Slot) Role() Role { return s.role }

// Namespace is that of the control plane.
func (s Slot) Namespace() string { return s.namespace }

// Name is the Secret's name.
func (s Slot) Name() string { return s.name }

// Keys lists what the Secret must hold.
func (s Slot) Keys() []string { return slices.Clone(s.keys) }

// String returns namespace/name.
func (s Slot) String() string { return s.namespace + "/" + s.name }

// Secret builds the slot's Secret around a copy of data.
func (s Slot) Secret(managedBy string, data map[string][]byte) *corev1.Secret {
	data = maps.Clone(data)
	for key, value := range data {
		data[key] = slices.Clone(value)
	}
	return &corev1.Secret{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.namespace,
			Name:      s.name,
			Labels:    map[string]string{LabelManagedBy: managedBy, LabelInstance: s.instance},
		},
		Type: corev1.SecretTypeOpaque,
		Data: data,
	}
}

// SecretPlan divides the Secrets of a control plane into those that are
// generated and those that are the user's. No Secret is both.
type SecretPlan struct {
	generated            []Slot
	referenced, borrowed []Reference
}

// Generated lists the Secrets that a render makes, in apply order.
func (p SecretPlan) Generated() []Slot { return slices.Clone(p.generated) }

// Referenced lists the user's Secrets, once for each place that names one.
func (p SecretPlan) Referenced() []Reference { return cloneReferences(p.referenced) }

// Borrowed lists the extra volumes and sidecar variables that name a generated Secret.
func (p SecretPlan) Borrowed() []Reference { return cloneReferences(p.borrowed) }

// Slot finds the generated Secret with a role.
func (p SecretPlan) Slot(role Role) (Slot, bool) {
	for _, slot := range p.generated {
		if slot.role == role {
			return slot, true
		}
	}
	return Slot{}, false
}

// Secrets makes the plan. It reserves every referenced name first, and only
// then gives out slots. A clash is an error, and its slot is withheld.
func Secrets(k *v1alpha1.Karmada) (SecretPlan, field.ErrorList) {
	if k == nil {
		return SecretPlan{}, field.ErrorList{field.Required(field.NewPath("spec"), "the spec is nil")}
	}
	plan := SecretPlan{referenced: references(k)}
	var errs field.ErrorList
	wanted := wantedSlots(k)
	plan.generated = wanted[:0]
	for _, slot := range wanted {
		slot.namespace, slot.name, slot.instance = k.Namespace, prefixed(k, string(slot.role)), k.Name
		free := true
		plan.referenced = slices.DeleteFunc(plan.referenced, func(r Reference) bool {
			if r.Name != slot.name || r.Namespace != slot.namespace {
				return false
			}
			if r.PassedThrough {
				plan.borrowed = append(plan.borrowed, r)
				return true
			}
			free = false
			const why = "the control plane generates the Secret %s itself and would overwrite yours: give yours another name"
			errs = append(errs, field.Invalid(r.Path, r.Name, fmt.Sprintf(why, slot)))
			return false
		})
		if free {
			plan.generated = append(plan.generated, slot)
		}
	}
	return plan, errs
}

// wantedSlots gathers the credentials by Secret, in the order of their table.
func wantedSlots(k *v1alpha1.Karmada) []Slot {
	var slots []Slot
	places := map[string]int{}
	add := func(secret string, keys []string) {
		if _, seen := places[secret]; !seen {
			places[secret], slots = len(slots), append(slots, Slot{role: Role(secret)})
		}
		slot := &slots[places[secret]]
		slot.keys = append(slot.keys, keys...)
	}
	add(credential.RootSecret, nil)
	if inline := credential.InlineEtcd(k); inline != nil {
		add(string(RoleInlineEtcd), slices.Collect(maps.Keys(inline)))
	}
	for _, c := range credential.Of(k) {
		add(c.Secret, c.Keys(k))
		if c.CopiedTo != "" {
			add(c.CopiedTo, c.Keys(k))
		}
	}
	for _, slot := range slots {
		slices.Sort(slot.keys)
	}
	return slots
}
