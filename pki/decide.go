package pki

import (
	"crypto/x509"
	"slices"
	"time"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/record"
)

const (
	// backdate lets a node whose clock is behind accept a fresh certificate.
	backdate = 10 * time.Minute
	// Lifetimes are counted in seconds: a time.Duration ends at 292 years.
	day    = 24 * 60 * 60
	caDays = 3650
)

// plan says what becomes of each credential.
type plan struct {
	*state
	outside []string
	roots   []*root
	leaves  []*leaf
	renewAt time.Time
	// keys is what the record will say of the roots.
	keys record.Keys
	// rotationBefore is what it said of a rotation until now.
	rotationBefore *record.Rotation
}

// decide keeps, issues or refuses each credential. It makes no key, so it needs no seed.
func decide(s *state) (*plan, error) {
	p := &plan{state: s, outside: outsideHosts(s.plane, s.root.data)}
	before, _ := s.was.StoredKeys()
	p.rotationBefore, p.keys = before.Rotation, *s.next.Keys
	for _, row := range credential.Roots {
		if slices.Contains(s.plane.Credentials, row) {
			r, err := p.decideRoot(row)
			if err != nil {
				return nil, err
			}
			p.roots = append(p.roots, r)
		}
	}
	for _, row := range s.plane.Credentials {
		if row.Issuer != nil {
			p.leaves = append(p.leaves, p.decideLeaf(row))
		}
	}
	checks := []func() error{
		p.checkSeparateAuthorities, p.checkForStrayRoots, p.checkDroppedKeys, p.checkLastPhaseWasWritten, p.checkKeptLeaves,
	}
	for _, check := range checks {
		if err := check(); err != nil {
			return nil, err
		}
	}
	if days := p.leafDays(); days > caDays {
		p.warn("spec.customCertificate.leafCertValidityDays",
			"%d is more than a generated CA's %d days, and a leaf never outlives its CA", days, caDays)
	}
	p.warnOfEndingAuthorities()
	p.remindOfEtcdsRestart()
	p.announcePhase()
	return p, nil
}

func (p *plan) rootOf(row *credential.Credential) *root {
	return p.roots[slices.IndexFunc(p.roots, func(r *root) bool { return r.Credential == row })]
}

func (p *plan) renewBy(t time.Time) {
	if p.renewAt.IsZero() || t.Before(p.renewAt) {
		p.renewAt = t.UTC()
	}
}

func (p *plan) checkClock(in *secret, key string, cert *x509.Certificate) {
	if p.now.Before(cert.NotBefore) {
		p.warn("Now", "%s/%s is not valid before %s. If this machine's clock is behind, do not apply this render. If the clock that "+
			"issued it was ahead, a leaf is issued again, but a CA must be restored from an earlier backup",
			in.slot.Name(), key, moment(cert.NotBefore))
	}
}

// age is the reason to replace a certificate that is past its renewal time.
func (p *plan) age(cert *x509.Certificate) Reason {
	if p.now.After(cert.NotAfter) {
		return ReasonExpired
	}
	return ReasonDue
}

func (s *state) leafDays() int64 { return int64(*s.plane.Spec.CustomCertificate.LeafCertValidityDays) }

func (s *state) daysFromNow(days int64) time.Time { return time.Unix(s.now.Unix()+days*day, 0).UTC() }

// renewalTime is when two thirds of a certificate's life have passed.
func renewalTime(start, end time.Time) time.Time {
	return time.Unix(start.Unix()+(end.Unix()-start.Unix())*2/3, 0).UTC()
}

func moment(t time.Time) string { return t.UTC().Format(time.RFC3339) }
