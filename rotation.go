package karmadagen

import (
	"bytes"
	"crypto/x509"
	"encoding/json"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

var phasePath = field.NewPath("spec", "keyRotation", "phase")

// checkRollout refuses a rotation's next phase until the one before has reached every pod.
func (a *admitted) checkRollout(o Options) {
	p := a.plane
	if p.Was == nil || p.Was.Keys == nil {
		if p.Spec.KeyRotation != nil && o.OmitSecrets {
			a.Warn(phasePath, "cannot be checked without the live Secrets, and restarts no pod unless they are given")
		}
		return
	}
	was, next := p.Was.Keys.Rotation, p.Rotation()
	if !was.MustSettleBefore(next) {
		if next.UnderWay() && len(p.Was.Versions) > 0 && len(a.live.Deployments) == 0 {
			a.Warn(phasePath, "before the next phase, wait until every Deployment and etcd have rolled out this one")
		}
		return
	}
	// What the pods should have by now follows from the Secrets as they are, before this render.
	stored := newKnowledge(p, nil, o.Existing, live.Objects{})
	var behind, unseen []string
	for i := range p.Programs {
		name := p.Programs[i].Name
		why, checked := "", false
		if workload, _ := a.live.Workload(name); workload != nil {
			why, checked = stored.lags(workload, was)
		}
		if why != "" {
			behind = append(behind, name+" ("+why+")")
		} else if !checked {
			unseen = append(unseen, name)
		}
	}
	if was.PhaseOf(v1alpha1.RotateCA) == v1alpha1.RotationTrust {
		behind = append(behind, staleBundles(o.Live, stored.rootCA(), p.Program(v1alpha1.ComponentWebhook).Name, o.ManagedBy)...)
	}
	if len(behind) > 0 {
		a.Guard(phasePath, finding.Token("rotation-early", p.Namespace, p.Name, was.ID, string(was.Phase)),
			"the phase %s has not rolled out to %s, which would be locked out: apply that phase, and wait", was.Phase, strings.Join(behind, ", "))
	}
	if len(unseen) > 0 {
		a.Warn(phasePath, "apply this only once the phase %s has rolled out to %s: "+
			"their workloads or Secrets were not given, so that went unchecked",
			was.Phase, strings.Join(unseen, ", "))
	}
}

// runsOn reports whether a live workload's checksum is that of the known Secrets. known is false if they cannot tell.
func (k knowledge) runsOn(workload Object) (current, known bool) {
	restamped := workload.DeepCopyObject().(Object)
	k.stampChecksums(restamped)
	has, wants := podsOf(workload), podsOf(restamped)
	if sum := has.Annotations[annotationGenerated]; sum != "" && has.Annotations[naming.AnnotationChecksum] == "" {
		generated := slices.DeleteFunc(checksum.Sources(&has.Spec), func(s checksum.Source) bool { return s.ConfigMap || !k.generated[s.Name] })
		want, known := checksum.Sum(generated, k.lookup)
		return sum == want, known
	}
	sum, want := has.Annotations[naming.AnnotationChecksum], wants.Annotations[naming.AnnotationChecksum]
	_, isEtcd := workload.(*appsv1.StatefulSet) // which has no checksum until its CA changes
	return sum == want, isEtcd || sum != "" && want != ""
}

// lags says why a live workload does not run on the known Secrets yet, or nothing. checked is false if they cannot tell.
func (k knowledge) lags(workload Object, rotation *record.Rotation) (why string, checked bool) {
	const notApplied = "not applied"
	has := podsOf(workload)
	current, checked := k.runsOn(workload)
	switch {
	case checked && !current:
		return notApplied, true
	case !checked && has.Annotations[naming.AnnotationChecksum]+has.Annotations[annotationGenerated] == "":
		return "it has no checksum, so no render restarts it: render it with the Secrets, or restart it and use the token", true
	}
	// The token key's bundle is a new file, so a pod from before the rotation has the right checksum for what it reads.
	isServer := workload.GetName() == k.plane.Program(v1alpha1.ComponentAPIServer).Name
	readsBundle := slices.ContainsFunc(checksum.Sources(&has.Spec), func(source checksum.Source) bool {
		return slices.Contains(source.Keys, credential.ServiceAccount.Name+credential.PublicSuffix)
	})
	if isServer && rotation.PhaseOf(v1alpha1.RotateServiceAccount) != "" && !readsBundle {
		return notApplied, true
	}
	_, why = Ready(workload)
	return why, checked
}

func podsOf(workload Object) *corev1.PodTemplateSpec {
	if set, ok := workload.(*appsv1.StatefulSet); ok {
		return &set.Spec.Template
	}
	return &workload.(*appsv1.Deployment).Spec.Template
}

// staleBundles names the live registrations of ours that do not trust all of a bundle yet.
func staleBundles(objects []Object, bundle []byte, webhook, managedBy string) (stale []string) {
	wanted, _ := pemfile.Certificates(bundle)
	for _, object := range objects {
		kind := refOf(object).Kind
		if kind != "APIService" && kind != "CustomResourceDefinition" && !strings.HasSuffix(kind, "WebhookConfiguration") {
			continue
		}
		var registration struct {
			Webhooks []struct{ ClientConfig trustHolder }
			Spec     struct {
				trustHolder
				Conversion struct {
					Webhook struct{ ClientConfig trustHolder }
				}
			}
		}
		if encoded, err := json.Marshal(object); err != nil || json.Unmarshal(encoded, &registration) != nil {
			continue
		}
		holders := []trustHolder{registration.Spec.trustHolder, registration.Spec.Conversion.Webhook.ClientConfig}
		for _, hook := range registration.Webhooks {
			holders = append(holders, hook.ClientConfig)
		}
		_, manager := record.Owner(object.GetLabels())
		managed := manager == managedBy
		if slices.ContainsFunc(holders, func(h trustHolder) bool {
			return h.CABundle != nil && (managed || strings.HasPrefix(h.URL, "https://"+webhook+".")) && !h.trusts(wanted)
		}) {
			stale = append(stale, "the "+kind+" "+object.GetName())
		}
	}
	return stale
}

// trustHolder is the part of a registration that says whom the API server dials and trusts.
type trustHolder struct {
	URL      string
	CABundle []byte
}

func (h trustHolder) trusts(wanted []*x509.Certificate) bool {
	has, _ := pemfile.Certificates(h.CABundle)
	return !slices.ContainsFunc(wanted, func(ca *x509.Certificate) bool {
		return !slices.ContainsFunc(has, func(c *x509.Certificate) bool {
			return bytes.Equal(c.RawSubjectPublicKeyInfo, ca.RawSubjectPublicKeyInfo)
		})
	})
}
