package live

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// ErrNotOwned is pki's error of that name.
var ErrNotOwned = errors.New("not generated for this control plane")

// NotOwned refuses to write over an object.
func NotOwned(ref Ref) error {
	return fmt.Errorf("the %s is %w, and will not be overwritten: "+
		"move it to another name, or put a new control plane in another namespace; if it was generated, give it back its labels %s and %s",
		ref, ErrNotOwned, record.LabelPlane, record.LabelManager)
}

// Plane identifies a control plane's objects.
type Plane struct{ Namespace, Name, Manager string }

// Owner says whose an object is.
type Owner int

// The owners.
const (
	// Foreign is no part of this control plane, whatever its name.
	Foreign Owner = iota
	// OtherManager is a part of this control plane that another program wrote, or that a GitOps tool has relabelled.
	OtherManager
	// Ours is a part of this control plane that its manager wrote.
	Ours
)

// Owner judges an object on the host. For a generated Secret, pki also looks at the contents.
func (p Plane) Owner(object Object) Owner {
	_, marked := object.GetLabels()[record.LabelPlane]
	switch manager := ManagerOf(object); {
	case !p.SharesNames(PlaneOf(object)) && (marked || !p.madeBeforeMarks(object)):
		return Foreign
	case manager == p.Manager:
		return Ours
	case marked, manager == record.OperatorManager, manager == naming.DefaultManagedBy:
		return OtherManager
	case manager != "" && slices.Contains(format1Kinds, KindOf(object)) && p.madeBeforeMarks(object):
		return OtherManager
	case manager == "" && metav1.GetControllerOfNoCopy(object) != nil:
		return OtherManager // It has lost its labels, and only its controller knows whether it is ours.
	}
	// Someone's own policy or budget may select our pods, and have our name.
	return Foreign
}

// format1Kinds were rendered before objects had labels that GitOps tools leave alone.
var format1Kinds = []string{"Deployment", "StatefulSet", "Service", "PodDisruptionBudget"}

// madeBeforeMarks recognises an object whose instance label was rewritten, or that an early operator made without one.
func (p Plane) madeBeforeMarks(object Object) bool {
	if ManagerOf(object) == record.OperatorManager && PlaneOf(object) == "" {
		return true
	}
	app, name := podLabel(object, naming.LabelName), strings.TrimSuffix(object.GetName(), "-client")
	return slices.ContainsFunc(component.All, func(c component.Component) bool {
		return c.App == app && name == component.Prefix(p.Name)+c.Suffix()
	})
}

// SharesNames holds for the plane's own name, and for another that generates the same names.
func (p Plane) SharesNames(name string) bool {
	return name != "" && component.Prefix(name) == component.Prefix(p.Name)
}

// MayDelete reports whether an object of either cluster is this control plane's, and was written by its manager.
func (p Plane) MayDelete(object Object) bool {
	if RefOf(object).Cluster == Karmada {
		return ManagerOf(object) == p.Manager // There is only one control plane inside it.
	}
	// Unlike a write, a deletion is not for a plane that only shares our names.
	name := PlaneOf(object)
	return p.Owner(object) == Ours && (name == p.Name || !p.SharesNames(name))
}

// ManagerOf names whoever wrote an object.
func ManagerOf(object Object) string {
	_, manager := record.Owner(object.GetLabels())
	return manager
}

// PlaneOf names an object's plane by our own label or else by the labels of its pods, since GitOps tools rewrite the usual one.
func PlaneOf(object Object) string {
	if name, marked := object.GetLabels()[record.LabelPlane]; marked {
		return name
	}
	return cmp.Or(podLabel(object, naming.LabelInstance), object.GetLabels()[naming.LabelInstance])
}

// podLabel reads a label of the pods that an object selects or makes.
func podLabel(object Object, name string) string {
	fields := Fields(object)
	for _, labels := range []string{
		"spec.selector", "spec.selector.matchLabels", "spec.podSelector.matchLabels", "spec.jobTemplate.spec.template.metadata.labels",
	} {
		if value, _, _ := unstructured.NestedString(fields, append(strings.Split(labels, "."), name)...); value != "" {
			return value
		}
	}
	return ""
}
