package pki

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
)

const rotationPath = "spec.keyRotation"

// phase is where a root stands once this render is applied. It is empty outside a rotation.
func (p *plan) phase(r *root) v1alpha1.RotationPhase { return p.keys.Rotation.PhaseOf(r.RotationKey) }

// isOver reports whether the record shows that no rotation of a root was under way.
func (p *plan) isOver(r *root) bool {
	_, recorded := p.root.data[record.Key]
	before := p.rotationBefore.PhaseOf(r.RotationKey)
	return recorded && (before == "" || before == v1alpha1.RotationRetire)
}

// newest is the generation that will be left in the end.
func (p *plan) newest(r *root) *generation {
	if p.phase(r) == v1alpha1.RotationTrust {
		return r.standby
	}
	return r.signer
}

// rotate moves a stored root to the phase that the spec asks for. The guard has
// made sure that the step is allowed. given is the user's CA, or nil.
func (p *plan) rotate(r *root, given *generation) error {
	const trust, sign, retire = v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire
	from, to := p.rotationBefore.PhaseOf(r.RotationKey), p.phase(r)
	if underWay := from == trust || from == sign; underWay != (r.standby != nil) {
		standby := r.StandbyName() + ".key"
		return p.damaged(fmt.Errorf("%s and %s disagree about whether a rotation is under way", standby, record.Key), "the Secret")
	}
	begins := to == trust && (from == "" || p.rotationBefore.ID != p.keys.Rotation.ID)
	switch {
	case begins && given != nil && sameAuthority(r.signer, given):
		return field.Invalid(field.NewPath(rotationPath, "keys"), r.RotationKey, fmt.Sprintf("%s still names the live CA, so there is "+
			"no new key to move to: supply a new CA there, remove that field to move to a generated one, "+
			"or leave this CA out of keys", r.SuppliedAt))
	case begins:
		r.standby = cmp.Or(given, &generation{reason: ReasonRotated})
	case from == trust && to == sign, from == sign && to == trust:
		r.signer, r.standby = r.standby, r.signer
	case from == sign && to == retire:
		if len(r.others) > 0 {
			p.warn(rotationPath, "%s also held the certificate of %q, which is retired with the old CA", r.CertFile(),
				r.others[0].Subject.CommonName)
		}
		r.standby, r.others = nil, nil
	case to == "":
		r.standby = nil
	}
	return nil
}

// checkDroppedKeys refuses to call a rotation off while its new CA is in use. The root
// Secret then lags behind the others, and what it takes for the standby is the live CA.
func (p *plan) checkDroppedKeys() error {
	for _, l := range p.leaves {
		r := l.issuer
		dropped := len(r.stored) > 1 && !slices.Contains(r.generations(), r.stored[1]) && p.phase(r) != v1alpha1.RotationRetire
		if dropped && l.cert != nil && pemfile.Issued(r.stored[1].chain[0], l.cert) {
			return field.Forbidden(field.NewPath(rotationPath), fmt.Sprintf("the Secret %s is at the phase Trust of %q, but the new CA has "+
				"signed %s/%s, and would be lost: if that Secret is an old copy, supply the present one; if not, render and apply Trust again first",
				p.root.slot, p.rotationBefore.ID, l.in.slot.Name(), l.CertFile()))
		}
	}
	return nil
}

// checkLastPhaseWasWritten refuses to go on from a phase whose Secrets were applied only in part.
func (p *plan) checkLastPhaseWasWritten() error {
	if !p.rotationBefore.MustSettleBefore(p.keys.Rotation) {
		return nil
	}
	behind := func(in *secret, key string) error {
		return field.Forbidden(field.NewPath(rotationPath, "phase"), fmt.Sprintf("%s/%s is not at the phase %s yet: "+
			"apply this spec with that phase again first", in.slot.Name(), key, p.rotationBefore.Phase))
	}
	for _, l := range p.leaves {
		if l.cert == nil || len(l.issuer.stored) < 2 {
			continue
		}
		if !pemfile.Issued(l.issuer.stored[0].chain[0], l.cert) || l.Kind == credential.Kubeconfig && !l.issuer.allTrustedBy(l.files().CA) {
			return behind(l.in, l.CertFile())
		}
	}
	for _, r := range p.roots {
		if copied := p.secret(r.CopiedTo); copied != nil && copied.found != nil && !r.allTrustedBy(copied.data[r.CertFile()]) {
			return behind(copied, r.CertFile())
		}
	}
	return nil
}

// allTrustedBy reports whether a bundle holds a certificate of each stored generation.
func (r *root) allTrustedBy(bundle []byte) bool {
	certs, _ := pemfile.Certificates(bundle)
	return !slices.ContainsFunc(r.stored, func(g *generation) bool {
		return !slices.ContainsFunc(certs, func(cert *x509.Certificate) bool { return pemfile.Matches(cert, g.key) })
	})
}

// outsiders say, for each phase, whom a person must serve before the next one.
var outsiders = map[v1alpha1.RotationPhase]map[*credential.Credential]string{
	v1alpha1.RotationTrust: {
		credential.RootCA: "apply the objects for the new API server, and give the new ca.crt to all who hold a kubeconfig: " +
			"people, pipelines, the agents of pull-mode members, and estimators that you run yourself",
		credential.EtcdCA:         "give the new etcd-ca.crt to your own clients of etcd",
		credential.ServiceAccount: "give sa.pub to whatever verifies the control plane's service-account tokens from a copy of its key",
	},
	v1alpha1.RotationSign: {
		credential.RootCA: "replace every kubeconfig that was exported or issued before this phase, " +
			"and register the agents of pull-mode members again",
		credential.EtcdCA:         "give your own clients of etcd a new certificate",
		credential.ServiceAccount: "clear the key token in each legacy service-account token Secret, and hand out the new tokens",
	},
}

func (p *plan) announcePhase() {
	rotation := p.keys.Rotation
	if rotation == nil {
		return
	}
	if len(rotation.Keys) == 0 {
		if p.plane.Spec.KeyRotation != nil && (rotation.Phase != v1alpha1.RotationRetire || p.seeded) {
			p.warn(rotationPath, "replaces no key, since the control plane was made under this id: to rotate, choose a new id")
		}
		return
	}
	if rotation.Phase == v1alpha1.RotationRetire {
		if p.rotationBefore.Phase != rotation.Phase {
			p.warn(rotationPath, "the old keys are gone: once all pods have restarted, the kubeconfigs, agents and legacy service-account "+
				"tokens from before Sign are refused. Apply the objects for the new API server. Aggregated servers of your own "+
				"trust the old CAs until you delete its ConfigMap kube-system/extension-apiserver-authentication")
		}
		return
	}
	next := map[v1alpha1.RotationPhase]string{v1alpha1.RotationTrust: "Sign", v1alpha1.RotationSign: "Retire"}[rotation.Phase]
	for _, r := range p.roots {
		if task := outsiders[rotation.Phase][r.Credential]; task != "" && p.phase(r) != "" {
			p.warn(rotationPath, "before %s, %s", next, task)
		}
	}
}
