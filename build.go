package karmadagen

import (
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/prune"
	"github.com/karmadagen/karmadagen/internal/rollout"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

// controllers are the programs other than etcd and the API servers.
var controllers = append(component.Keys[v1alpha1.Component](component.Controller), v1alpha1.ComponentSchedulerEstimator)

// build calls the builders in turn.
func (m *Manifests) build(spec *validation.Spec, o Options) (err error) {
	p, secrets := accepted.Open(spec), &pki.Result{}
	options := pki.Options{Now: o.Now, Seed: o.Seed, Existing: o.Existing, Adopt: o.Adopt, ManagedBy: o.ManagedBy}
	if !o.OmitSecrets {
		if secrets, err = pki.Secrets(spec, options); err != nil {
			return err
		}
		m.NewCA = p.Live.Secrets.DataOf(p.Namespace, p.SecretName(naming.RoleRoot)) == nil
	} else if len(o.Existing) > 0 {
		secrets.Warnings = pki.Check(spec, options)
	}
	m.Warnings, m.Changes, m.RenewAt = append(m.Warnings, secrets.Warnings...), secrets.Changes, secrets.RenewAt
	m.Host = host(spec, secrets.Secrets, o.ManagerPods)

	ca := rootCA(p, secrets.Secrets)
	m.Karmada, err = apiserver.Registrations(spec, apiserver.Options{CA: ca, CRDs: o.CRDs, ManagedBy: o.ManagedBy})
	pinned := p.Release(p.Program(v1alpha1.ComponentControllerManager))
	if m.KarmadaWarnings = pinned.CheckCRDs(o.CRDs); m.KarmadaWarnings != nil {
		if dropped := pinned.DroppedFields(o.CRDs, p.Live.CRD); len(dropped) > 0 {
			return fmt.Errorf("CRDs: are older than the live ones, so the API server would drop %s from the stored objects: "+
				"pass the CRDs of v%s", dropped[0], pinned.Version)
		}
	}
	if len(o.CRDs) == 0 {
		m.KarmadaWarnings = append(m.KarmadaWarnings,
			"CRDs: Karmada's CRDs are missing, and its controllers do not start without them: pass those of the release")
	}
	if ca == nil {
		m.KarmadaWarnings = append(m.KarmadaWarnings, "caBundle: the CA is not known, so the webhooks and APIServices "+
			"have no CA bundle and will fail: supply the root Secret, of which ca.crt is enough")
	}
	return err
}

// finish fits the built objects to what runs.
func (m *Manifests) finish(p *accepted.Spec, earlierObjects []Object, o Options) error {
	overwritten, err := rollout.CheckNames(p.Live, m.Host, o.Adopt)
	if err != nil {
		return err
	}
	obsolete, leftovers := prune.Find(p, slices.Concat(m.Host, m.Karmada), earlierObjects)
	for _, ref := range obsolete {
		m.Obsolete = append(m.Obsolete, exported(ref))
	}
	if o.EtcdSteps {
		m.leaveEtcdToSteps(p)
	}
	m.Rendered = slices.Concat(m.Host, m.Karmada)
	if o.Patch != nil {
		if err := rollout.Patch(p, m.Rendered, o.Patch); err != nil {
			return err
		}
	}
	held, err := rollout.Stamp(p, m.Host)
	m.Stages, m.Warnings = stagesOf(p, m), slices.Concat(m.Warnings, overwritten, held, leftovers, m.KarmadaWarnings)
	return err
}

// leaveEtcdToSteps takes etcd's StatefulSet out while the steps hold it.
func (m *Manifests) leaveEtcdToSteps(p *accepted.Spec) {
	set := p.Live.Workload(naming.Name(p.Karmada, v1alpha1.ComponentEtcd)).StatefulSet()
	held := p.Etcd.Local != nil && set != nil && set.Annotations[plane.EtcdHeldAnnotation] != ""
	m.EtcdChanging = held || p.Inherited.EtcdShape != nil
	m.Host = slices.DeleteFunc(m.Host, func(object Object) bool { return held && live.KindOf(object) == "StatefulSet" })
}

// host lists the objects for the host cluster, in apply order.
func host(spec *validation.Spec, secrets []*corev1.Secret, managerPods []networkingv1.NetworkPolicyPeer) []Object {
	p := accepted.Plane(spec)
	objects := add(nil, secrets...)
	objects = add(objects, workload.NetworkPolicies(p, managerPods)...)
	objects = add(objects, etcd.Services(spec)...)
	objects = add(objects, apiserver.Services(spec)...)
	objects = add(objects, workload.Each(p, controllers, workload.Service)...)
	objects = add(objects, etcd.StatefulSet(spec))
	objects = add(objects, apiserver.Deployment(spec))
	objects = add(objects, apiserver.AggregatedDeployments(spec)...)
	objects = add(objects, workload.Each(p, controllers, workload.Deployment)...)
	objects = add(objects, etcd.DisruptionBudget(spec))
	objects = add(objects, apiserver.DisruptionBudgets(spec)...)
	objects = add(objects, workload.Each(p, controllers, workload.Budget)...)
	return add(objects, etcd.CronJobs(spec)...)
}

// add appends the objects that are not nil.
func add[T any, P interface {
	*T
	Object
}](objects []Object, more ...P) []Object {
	for _, object := range more {
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// earlier lists the objects of the old spec, if that differs, so that a caller who passes no live objects is still told what to prune.
func earlier(k, old *v1alpha1.Karmada) []Object {
	if old == nil || old.Name != k.Name || reflect.DeepEqual(old.Spec, k.Spec) {
		return nil
	}
	spec, _, _ := validation.Accept(old)
	if spec == nil {
		return nil
	}
	registrations, _ := apiserver.Registrations(spec, apiserver.Options{}) // Only CRDs can be refused.
	return append(host(spec, nil, nil), registrations...)
}

// rootCA is the bundle for the registrations, or nil if that is not known.
func rootCA(p *accepted.Spec, rendered []*corev1.Secret) []byte {
	root := checksum.After(p.Plane, p.Live, rendered...).Root()
	if bundle := pemfile.OnlyCertificates(root[credential.RootCA.CertFile()]); bundle != nil {
		return bundle
	}
	// During a rotation the user's Secret holds only one of the two CAs.
	if ref := credential.RootCA.SuppliedBy(p.Karmada); ref != nil && !credential.RootCA.Rotating(p.Karmada) {
		data := p.Live.Secrets.DataOf(ref.Namespace, ref.Name)
		if a, err := pemfile.LoadAuthority("", data[corev1.TLSCertKey], "", data[corev1.TLSPrivateKeyKey]); err == nil {
			return pemfile.EncodeCertificate(a.Chain[0].Raw)
		}
	}
	return nil
}
