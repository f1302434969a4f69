package validation

import (
	"crypto/x509"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

const (
	expiryNotice = 30 * 24 * time.Hour
	clockSkew    = time.Hour
)

// ValidateSecrets checks the Secrets in have that the spec references, and the
// dates of inline credentials. A referenced Secret that is not in have is not
// judged. With a zero now, dates are not checked.
func ValidateSecrets(k *v1alpha1.Karmada, have []corev1.Secret, now time.Time) ([]string, field.ErrorList) {
	if k == nil {
		return nil, errNilSpec()
	}
	var f findings
	plan, _ := naming.Secrets(k)
	if _, inline := plan.Slot(naming.RoleInlineEtcd); inline {
		// Validate has reported all but the dates.
		files := inlineCredentials(k.ExternalEtcd())
		for _, file := range files[:2] {
			certs, _ := pemfile.Certificates(file.pem)
			f.dates(file, certs, file.at == files[0].at, now)
		}
	}
	for _, r := range plan.Referenced() {
		secret, err := supplied.Find(have, k.Namespace, r.Namespace, r.Name)
		if err != nil {
			f.Refuse(r.Path, "%v", err)
		} else if secret != nil {
			f.secret(r, secret, now)
		}
	}
	return f.Warnings, f.Errs
}

// pemField is a file of credentials, and how a finding names it.
type pemField struct {
	at      *field.Path
	subject string
	pem     []byte
}

func inlineCredentials(e *v1alpha1.ExternalEtcd) [3]pemField {
	return [3]pemField{
		{externalPath.Child("caData"), "caData", e.CAData},
		{externalPath.Child("certData"), "certData", e.CertData},
		{externalPath.Child("keyData"), "keyData", e.KeyData},
	}
}

func (f *findings) secret(r naming.Reference, secret *supplied.Secret, now time.Time) {
	file := func(key string) pemField {
		return pemField{r.Path, key + " in the Secret " + r.String(), secret.Data[key]}
	}
	for _, key := range r.Keys {
		if value, has := secret.Data[key]; !r.Optional && (!has || len(value) == 0 && !r.PassedThrough) {
			f.Refuse(r.Path, "the Secret %s has no %s, or it is empty: add it", r, key)
		}
	}
	ca, cert, key := file("ca.crt"), file(corev1.TLSCertKey), file(corev1.TLSPrivateKeyKey)
	switch r.Path.String() {
	case externalPath.Child("secretRef", "name").String():
		f.clientCredentials([3]pemField{ca, cert, key}, now)
	default:
		f.suppliedAuthority(r, cert, key, now)
	}
}

// clientCredentials checks those of a CA, a certificate and a key that are present.
func (f *findings) clientCredentials(files [3]pemField, now time.Time) {
	ca, cert, key := files[0], files[1], files[2]
	roots, chain := f.certificates(ca), f.certificates(cert)
	f.dates(ca, roots, true, now)
	f.dates(cert, chain, false, now)
	if chain != nil && !forClients(chain[0]) {
		f.Refuse(cert.at, "%s lacks the extended key usage clientAuth, so etcd would refuse it: issue a client certificate", cert.subject)
	}
	if len(key.pem) == 0 {
		return
	}
	if signer, err := pemfile.Key(key.pem); err != nil {
		f.Refuse(key.at, "%s %v: supply an unencrypted PEM key", key.subject, err)
	} else if chain != nil && !pemfile.Matches(chain[0], signer) {
		f.Refuse(key.at, "%s does not match the certificate: supply the pair that was issued together, the client's certificate first", key.subject)
	}
}

func (f *findings) certificates(file pemField) []*x509.Certificate {
	if len(file.pem) == 0 {
		return nil
	}
	certs, err := pemfile.Certificates(file.pem)
	if err != nil {
		f.Refuse(file.at, "%s %v: supply a PEM certificate", file.subject, err)
	}
	return certs
}

func forClients(cert *x509.Certificate) bool {
	return len(cert.ExtKeyUsage)+len(cert.UnknownExtKeyUsage) == 0 ||
		slices.Contains(cert.ExtKeyUsage, x509.ExtKeyUsageClientAuth) || slices.Contains(cert.ExtKeyUsage, x509.ExtKeyUsageAny)
}

// dates judges the first certificate, or in a bundle of roots the best one.
func (f *findings) dates(file pemField, certs []*x509.Certificate, bundle bool, now time.Time) {
	if now.IsZero() || len(certs) == 0 {
		return
	}
	early := func(c *x509.Certificate) bool { return c.NotBefore.After(now.Add(clockSkew)) }
	cert := certs[0]
	for _, other := range certs[1:] {
		if bundle && !early(other) && (early(cert) || other.NotAfter.After(cert.NotAfter)) {
			cert = other
		}
	}
	switch end := cert.NotAfter.UTC().Format(time.RFC3339); {
	case now.After(cert.NotAfter):
		f.Refuse(file.at, "%s expired at %s: renew it", file.subject, end)
	case early(cert):
		f.Refuse(file.at, "%s is not valid before %s: check the clock, or issue it again", file.subject, cert.NotBefore.UTC().Format(time.RFC3339))
	case now.Add(expiryNotice).After(cert.NotAfter):
		f.Warn(file.at, "%s expires soon, at %s: renew it", file.subject, end)
	}
}
