package pki

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// Check warns of what a render with Secrets would change or refuse. It is for a
// pipeline that renders the workloads alone, and needs no Seed. The existing Secrets
// may lack their private keys. With a zero Now, dates are not checked.
func Check(spec *validation.Spec, o Options) (warnings []string) {
	described, changes, err := against(spec, o)
	if errors.Is(err, accepted.ErrNotAccepted) {
		return nil
	} else if err != nil {
		return []string{"Secrets: " + err.Error()}
	}
	c := checker{plane: described.Plane, was: described.Previous, now: o.Now, index: described.Live.Secrets}
	c.missing()
	c.phase(described.Next.Keys.Rotation)
	for _, row := range described.Credentials {
		c.certificate(row)
	}
	for _, refusal := range changes.Errs {
		c.warn("a render would be refused: %v", refusal)
	}
	if len(changes.Errs) == 0 && !o.Now.IsZero() && c.data(credential.RootSecret)[credential.RootCA.KeyFile()] != nil {
		found, err := load(described, o)
		if err == nil {
			_, err = decide(found)
		}
		if err != nil {
			c.warn("a render with Secrets would be refused: %v", err)
		}
	}
	return c.warnings
}

type checker struct {
	plane    *plane.Plane
	was      *record.Previous
	now      time.Time
	index    supplied.Index
	warnings []string
}

func (c *checker) warn(format string, args ...any) {
	c.warnings = append(c.warnings, "Secrets: "+fmt.Sprintf(format, args...))
}

func (c *checker) data(role string) map[string][]byte {
	return c.index.DataOf(c.plane.Namespace, c.plane.SecretName(naming.Role(role)))
}

func (c *checker) missing() {
	var absent []string
	for _, slot := range c.plane.Secrets.Generated() {
		data := c.data(string(slot.Role()))
		if lacking := slices.DeleteFunc(slot.Keys(), func(key string) bool { return len(data[key]) > 0 }); data == nil {
			absent = append(absent, slot.Name())
		} else if len(lacking) > 0 {
			c.warn("%s lacks %s: pods that mount those keys get no checksum here, and do not start without them",
				slot.Name(), strings.Join(lacking, ", "))
		}
	}
	if len(absent) > 0 {
		c.warn("missing from those given: %s; pods that mount them get no checksum here, and do not start until they are rendered",
			strings.Join(absent, ", "))
	}
	if _, known := c.was.StoredKeys(); !known && c.data(credential.RootSecret) != nil && c.plane.Server() == "" {
		c.warn("the root Secret lacks %s, so an outside address that it remembers is not known, and nothing is rendered for pull mode: "+
			"pass that key too, or set externalURL", record.Key)
	}
	c.warnings = append(c.warnings, missingReferences(c.plane, c.index)...)
}

// phase warns of workloads that would run ahead of the Secrets' rotation, or behind it.
func (c *checker) phase(next *record.Rotation) {
	stored, known := c.was.StoredKeys()
	was := stored.Rotation
	if known && (was.UnderWay() || next.UnderWay()) && (was == nil || !next.IsAt(was.Phase) || next.ID != was.ID) {
		c.warn("are not at the spec's phase of spec.keyRotation, and pods may not start on them: render the Secrets, and apply both together")
	}
}

// missingReferences warns of the user's Secrets that pods will wait for.
func missingReferences(p *plane.Plane, index supplied.Index) (warnings []string) {
	for _, ref := range p.Secrets.Referenced() {
		if found, err := index.Find(ref.Namespace, ref.Name); found == nil && err == nil && !ref.Optional {
			warnings = append(warnings, fmt.Sprintf("%s: the Secret %s is missing from those given", ref.Path, ref))
		}
	}
	return warnings
}

func (c *checker) certificate(row *credential.Credential) {
	slot, _ := c.plane.Secrets.Slot(naming.Role(row.Secret))
	file, name := c.data(row.Secret)[row.CertFile()], slot.Name()+"/"+row.CertFile()
	if len(file) == 0 {
		return
	}
	if row.Kind == credential.Kubeconfig {
		file = kubeconfig.Parse(file).Cert
	}
	certs, err := pemfile.Certificates(file)
	if err != nil {
		c.warn("%s is damaged", name)
		return
	}
	const remedy = "render the Secrets, and apply them"
	cert := certs[0]
	if due := renewalTime(cert.NotBefore, cert.NotAfter); c.now.After(cert.NotAfter) {
		c.warn("%s expired at %s: %s", name, moment(cert.NotAfter), remedy)
	} else if !c.now.Before(due) && row.Kind != credential.CA {
		c.warn("%s is due for renewal, and expires at %s: %s", name, moment(cert.NotAfter), remedy)
	}
	has := names(cert)
	lacking := slices.DeleteFunc(hostsOf(c.plane, row, outsideHosts(c.plane, nil)), func(host string) bool {
		_, found := slices.BinarySearch(has, host)
		return found
	})
	if len(lacking) > 0 {
		c.warn("%s lacks the names %s, which the spec wants: %s", name, strings.Join(lacking, ", "), remedy)
	}
}

// Certificate describes a certificate in a Secret.
type Certificate struct {
	// Key is where the Secret holds it.
	Key string
	// Subject and Issuer are distinguished names, as in RFC 2253.
	Subject, Issuer string
	// Names are its host names and addresses.
	Names []string
	// NotBefore and NotAfter bound its life.
	NotBefore, NotAfter time.Time
	// RenewAt is when two thirds of its life have passed.
	RenewAt time.Time
}

// Inspect lists the certificates of any Secret, sorted by key. For a kubeconfig
// it lists the client certificate.
func Inspect(secret *corev1.Secret) []Certificate {
	if secret == nil {
		return nil
	}
	var found []Certificate
	data := supplied.Data(secret)
	for _, key := range slices.Sorted(maps.Keys(data)) {
		file := data[key]
		if key == naming.KubeconfigKey {
			file = kubeconfig.Parse(file).Cert
		}
		certs, _ := pemfile.Certificates(file)
		for _, cert := range certs {
			found = append(found, Certificate{
				Key: key, Subject: cert.Subject.String(), Issuer: cert.Issuer.String(), Names: names(cert),
				NotBefore: cert.NotBefore.UTC(), NotAfter: cert.NotAfter.UTC(), RenewAt: renewalTime(cert.NotBefore, cert.NotAfter),
			})
		}
	}
	return found
}
