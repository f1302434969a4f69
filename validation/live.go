package validation

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/guard"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/mounted"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// Live is what a caller knows of a control plane that may run already. Each field
// means what the field of karmadagen.Options does that it names. All are optional.
type Live struct {
	// Secrets are Options.Existing: those that the cluster holds, generated and referenced.
	Secrets []corev1.Secret
	// Objects are Options.Live: the plane's other objects, with their status.
	Objects []interface {
		metav1.Object
		runtime.Object
	}
	// Old is the spec that was rendered last.
	Old *v1alpha1.Karmada
	// Now is the time at which referenced certificates must be valid. If it is zero, dates are not checked.
	Now time.Time
	// Server is the API server's URL from outside the host cluster.
	Server string
	// ManagedBy is the managed-by label. The default is karmadagen.
	ManagedBy string
	// OmitSecrets says that no Secrets will be built, and so that a missing root Secret makes no new CA.
	OmitSecrets bool
	// Adopt says that the control plane is being taken over from Karmada's operator, or from another ManagedBy.
	Adopt bool
	// EtcdSteps leaves a resize or a restore to etcd.Next: the builders give etcd as its StatefulSet runs it.
	EtcdSteps bool
}

// AcceptLive is [Accept] for a control plane that may run already. It also checks the
// referenced Secrets, and refuses a change that would lose data. The [Spec] keeps what
// the control plane inherits, such as its outside address, so the builders and
// karmadagen.Stamp then give exactly what karmadagen.Render does. It refers to the given
// Secrets and objects, so do not change those while it is in use.
//
// An input that cannot be read gives one error of the type [field.ErrorTypeInternal], whose BadValue is the cause.
func AcceptLive(k *v1alpha1.Karmada, running Live) (*Spec, []string, field.ErrorList) {
	if k == nil {
		return nil, nil, errNilSpec()
	}
	v := judge(k)
	isValid := len(v.Errs) == 0
	whose := live.Plane{Namespace: k.Namespace, Name: k.Name, Manager: cmp.Or(running.ManagedBy, naming.DefaultManagedBy)}
	snapshot, err := live.New(whose, running.Secrets, running.Objects)
	if err != nil {
		return nil, nil, unreadable(fmt.Errorf("among the live objects, %w", err))
	}
	v.referencedSecrets(v.plane.Karmada, v.plane.Secrets, snapshot.Secrets, running.Now)
	v.referencedConfigMap(v.plane.Karmada, v.plane.Secrets, snapshot.ConfigMaps(), running.Now)
	// With two specs and no cluster, one run should tell all that is wrong.
	if !isValid && running.Old == nil {
		return v.seal(nil)
	}

	options := guard.Options{Server: running.Server, Adopt: running.Adopt, EtcdSteps: running.EtcdSteps, OmitSecrets: running.OmitSecrets}
	switch old := running.Old; {
	case old == nil:
	case isValid && old.Name == k.Name && old.Namespace == k.Namespace && reflect.DeepEqual(old.Spec, k.Spec):
		options.Old = &guard.Old{Plane: v.plane} // Most renders change nothing.
	default:
		options.Old = judge(old).asOld()
	}
	spec, err := guard.Run(&v.List, v.plane, snapshot, options)
	if err = cmp.Or(err, record.CheckManager(whose.Manager)); err != nil {
		return nil, nil, unreadable(err)
	}
	v.plane = spec.Plane
	v.nodePort()
	mounted.Check(&v.List, v.plane, snapshot)
	return v.seal(spec)
}

func unreadable(cause error) field.ErrorList {
	if fault, ok := errors.AsType[*field.Error](cause); ok {
		return field.ErrorList{fault}
	}
	return field.ErrorList{{Type: field.ErrorTypeInternal, Field: "Live", BadValue: cause, Detail: cause.Error()}}
}
