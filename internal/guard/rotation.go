package guard

import (
	"bytes"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
)

var (
	rotationPath = specPath.Child("keyRotation")
	phasePath    = rotationPath.Child("phase")
)

// rotation refuses a step that would leave a program trusting no key that signs. None has a waiver.
func (c *change) rotation() {
	before := len(c.Errs)
	for _, from := range []record.Source{record.RootSecret, record.OldSpec} {
		// Either of the two may be an old copy.
		if keys, known := c.was.Keys.From(from); known && len(c.Errs) == before && c.mayHaveRun(from, phasePath) {
			c.rotationStep(keys.Rotation, wantedRotation(c.plane))
		}
	}
}

func (c *change) rotationStep(was, want *record.Rotation) {
	const trust, sign, retire = v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire
	same := want != nil && was != nil && want.ID == was.ID
	const beginAtTrust = "a new id begins at the phase Trust: programs must trust the new keys before anything is signed with them"
	switch {
	case !same && was.UnderWay() && was.Phase == sign:
		c.Forbid(rotationPath, "the rotation %q is at the phase Sign: go on to Retire, or step back to Trust, "+
			"before you remove it or change its id", was.ID)
	case want == nil, same && len(was.Keys) == 0, !same && want.Phase == trust:
	case !same && was.UnderWay():
		c.Forbid(phasePath, "the rotation %q is at the phase Trust, and this is another id: to call it off, remove spec.keyRotation; "+
			"to go on, name it again", was.ID)
	case !same && was != nil:
		c.Forbid(phasePath, "the last rotation was %q: if this is an earlier one, remove spec.keyRotation; %s", was.ID, beginAtTrust)
	case !same:
		c.Forbid(phasePath, beginAtTrust)
	case was.Phase == retire && want.Phase != retire:
		c.Forbid(phasePath, "cannot step back from Retire, since the old keys are gone: remove spec.keyRotation, "+
			"or choose a new id to rotate again")
	case was.Phase == trust && want.Phase == retire:
		c.Forbid(phasePath, "cannot skip Sign: the old keys still sign, and dropping them would lock every program out")
	case was.UnderWay() && !slices.Equal(want.Keys, was.Keys):
		next := "go on to Retire without this change, and make it afterwards"
		if was.Phase == trust {
			next = "begin again under a new id"
		}
		c.Forbid(rotationPath.Child("keys"), "cannot change from %v under one id, not even by a move to another etcd: %s", was.Keys, next)
	}
}

// lastPhaseHasRolledOut refuses a rotation's next phase until the one before has reached every pod.
func (c *change) lastPhaseHasRolledOut() {
	keys, known := c.was.StoredKeys()
	was, next := keys.Rotation, c.now.Keys.Rotation
	switch {
	case !known && c.plane.Spec.KeyRotation != nil && c.OmitSecrets:
		c.Warn(phasePath, "cannot be checked without the live Secrets, and restarts no pod unless they are given")
	case was.MustSettleBefore(next):
		c.awaitPhase(was)
	case next.UnderWay() && c.was.Recorded && !c.was.HasWorkloads:
		c.Warn(phasePath, "before the next phase, wait until every Deployment and etcd have rolled out this one")
	}
	if next.PhaseOf(v1alpha1.RotateCA) == v1alpha1.RotationTrust && !was.UnderWay() {
		c.Warn(phasePath, "makes ca.crt a bundle, on which the pods that kube-controller-manager has now cannot start again: "+
			"apply its Deployment together with the Secrets")
	}
}

func (c *change) awaitPhase(was *record.Rotation) {
	// What the pods should have by now follows from the Secrets as they are, before this render.
	stored := checksum.After(c.plane, c.live)
	var behind, unseen []string
	for i := range c.plane.Programs {
		program := &c.plane.Programs[i]
		workload, match := c.live.Workload(program.Name), checksum.Unknown
		if workload != nil {
			match = stored.Compare(workload)
		}
		if why := lag(program.Component, workload, match, was); why != "" {
			behind = append(behind, program.Name+" ("+why+")")
		} else if match == checksum.Unknown {
			unseen = append(unseen, program.Name)
		}
	}
	if was.PhaseOf(v1alpha1.RotateCA) == v1alpha1.RotationTrust {
		behind = append(behind, c.staleBundles(stored.Root()[credential.RootCA.CertFile()])...)
	}
	if len(behind) > 0 {
		c.Guard(phasePath, finding.Waiver("rotation-early", c.plane.Namespace, c.plane.Name, was.ID, string(was.Phase)),
			"the phase %s has not rolled out to %s, which would be locked out: apply that phase, and wait", was.Phase, strings.Join(behind, ", "))
	}
	if len(unseen) > 0 {
		c.Warn(phasePath, "apply this only once the phase %s has rolled out to %s: "+
			"their workloads or Secrets were not given, so that went unchecked", was.Phase, strings.Join(unseen, ", "))
	}
}

// lag says why a live workload's pods do not run on the stored Secrets yet, or nothing.
func lag(component v1alpha1.Component, workload *live.Workload, match checksum.Match, rotation *record.Rotation) string {
	const notApplied = "not applied"
	readsBundle := func(source checksum.Source) bool {
		return slices.Contains(source.Keys, credential.ServiceAccount.Name+credential.PublicSuffix)
	}
	switch {
	case workload == nil:
		return ""
	case match == checksum.GeneratedDiffer, match == checksum.AnyDiffer:
		return notApplied
	case match == checksum.Unstamped:
		return "it has no checksum, so no render restarts it: render it with the Secrets, or restart it and add the waiver"
	// The token key's bundle is a new file, so a pod from before the rotation has the right checksum for what it reads.
	case component == v1alpha1.ComponentAPIServer && rotation.PhaseOf(v1alpha1.RotateServiceAccount) != "" &&
		!slices.ContainsFunc(checksum.Sources(&workload.Pods.Spec), readsBundle):
		return notApplied
	// While its rollout is held, a StatefulSet is ready with old pods, which have read only the old CA.
	case component == v1alpha1.ComponentEtcd && rotation.PhaseOf(v1alpha1.RotateEtcdCA) != "" &&
		workload.WaitsFor == "" && workload.Updated < workload.Wanted:
		return fmt.Sprintf("%d of %d members have restarted; a resize or a repair holds the rest, and must finish first",
			workload.Updated, workload.Wanted)
	}
	return workload.WaitsFor
}

// staleBundles names the live registrations of ours that do not trust all of a bundle yet.
func (c *change) staleBundles(bundle []byte) (stale []string) {
	wanted, _ := pemfile.Certificates(bundle)
	webhook := "https://" + c.plane.Program(v1alpha1.ComponentWebhook).Name + "."
	for ref, object := range c.live.All() {
		if ref.Kind != "APIService" && ref.Kind != "CustomResourceDefinition" && !strings.HasSuffix(ref.Kind, "WebhookConfiguration") {
			continue
		}
		managed := live.ManagerOf(object) == c.live.Manager
		if slices.ContainsFunc(trustHolders(object), func(h trustHolder) bool {
			return h.CABundle != nil && (managed || strings.HasPrefix(h.URL, webhook)) && !h.trusts(wanted)
		}) {
			stale = append(stale, "the "+ref.Kind+" "+ref.Name)
		}
	}
	slices.Sort(stale)
	return stale
}

func trustHolders(object live.Object) []trustHolder {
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
		return nil
	}
	holders := []trustHolder{registration.Spec.trustHolder, registration.Spec.Conversion.Webhook.ClientConfig}
	for _, hook := range registration.Webhooks {
		holders = append(holders, hook.ClientConfig)
	}
	return holders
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
