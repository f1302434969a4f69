package validation

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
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
	f.referencedSecrets(k, plan, supplied.NewIndex(have, k.Namespace), now)
	return f.Warnings, f.Errs
}

func (f *findings) referencedSecrets(k *v1alpha1.Karmada, plan naming.SecretPlan, index supplied.Index, now time.Time) {
	var etcdFiles plane.ExternalFiles
	if external := k.ExternalEtcd(); external != nil {
		etcdFiles = plane.ExternalFilesOf(external, plan)
	}
	for _, ref := range plan.Referenced() {
		secret, err := index.Find(ref.Namespace, ref.Name)
		if err != nil {
			f.Refuse(ref.Path, "%v", err)
		} else if secret != nil {
			f.secret(ref, secret, etcdFiles, now)
		}
	}
	f.suppliedEtcdFiles(etcdFiles, k.Namespace, index, now)
}

// ValidateConfigMaps is [ValidateSecrets] for the ConfigMap that an external etcd's caRef may name.
func ValidateConfigMaps(k *v1alpha1.Karmada, have []corev1.ConfigMap, now time.Time) ([]string, field.ErrorList) {
	if k == nil {
		return nil, errNilSpec()
	}
	var f findings
	plan, _ := naming.Secrets(k)
	f.referencedConfigMap(k, plan, have, now)
	return f.Warnings, f.Errs
}

func (f *findings) referencedConfigMap(k *v1alpha1.Karmada, plan naming.SecretPlan, have []corev1.ConfigMap, now time.Time) {
	external := k.ExternalEtcd()
	if external == nil {
		return
	}
	ca := plane.ExternalFilesOf(external, plan).CA
	if ca == nil || ca.ConfigMap == "" {
		return
	}
	pem, err := ca.Read(k.Namespace, supplied.Index{}, have)
	if err != nil {
		return // It was not supplied.
	}
	if len(pem) == 0 {
		f.Refuse(ca.At, "the ConfigMap %s/%s has no %s, or it is empty: add it, or name the right one in caRef.key",
			k.Namespace, ca.ConfigMap, ca.Key)
	}
	f.clientCredentials([3]pemField{{at: ca.At, subject: ca.Describe(k.Namespace), pem: pem}}, now)
}

// pemField is a file of credentials, and how a finding names it.
type pemField struct {
	at      *field.Path
	subject string
	pem     []byte
}

func (f *findings) secret(ref naming.Reference, secret *corev1.Secret, etcdFiles plane.ExternalFiles, now time.Time) {
	for _, key := range ref.Keys {
		if value, has := secret.Data[key]; !ref.Optional && (!has || len(value) == 0 && !ref.PassedThrough) {
			f.Refuse(ref.Path, "the Secret %s has no %s, or it is empty: %s", ref, key,
				cmp.Or(suggestKeys(ref, secret, etcdFiles), "add it"))
		}
	}
	file := func(key string) pemField {
		return pemField{at: ref.Path, subject: key + " in the Secret " + ref.String(), pem: secret.Data[key]}
	}
	f.suppliedAuthority(ref, file(corev1.TLSCertKey), file(corev1.TLSPrivateKeyKey), now)
}

// suppliedEtcdFiles checks an external etcd's credentials, as far as they are at hand.
func (f *findings) suppliedEtcdFiles(files plane.ExternalFiles, namespace string, have supplied.Index, now time.Time) {
	var referenced [3]pemField
	for i, file := range files.All() {
		if file == nil {
			continue
		}
		pem, _ := file.Read(namespace, have, nil) // What is absent is not judged.
		found := pemField{at: file.At, subject: file.Describe(namespace), pem: pem}
		if file.Inline == nil {
			referenced[i] = found
		} else if file != files.Key {
			// Validate has reported all but the dates.
			certs, _ := pemfile.Certificates(pem)
			f.dates(found, certs, file == files.CA, now)
		}
	}
	f.clientCredentials(referenced, now)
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
	if slices.ContainsFunc(chain, weaklySigned) {
		f.Refuse(cert.at, "%s is signed with SHA-1 or MD5, so etcd would refuse it: issue it again with SHA-256", cert.subject)
	}
	if len(key.pem) == 0 {
		return
	}
	if signer, err := pemfile.Key(key.pem); err != nil {
		f.Refuse(key.at, "%s %v: supply an unencrypted PEM key", key.subject, err)
	} else if chain != nil && !pemfile.Matches(chain[0], signer) {
		f.Refuse(key.at, "%s does not match the certificate: supply the pair that was issued together, the client's certificate first",
			key.subject)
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

// weaklySigned leaves out a root, whose own signature nobody checks.
func weaklySigned(cert *x509.Certificate) bool {
	weak := []x509.SignatureAlgorithm{x509.MD2WithRSA, x509.MD5WithRSA, x509.SHA1WithRSA, x509.DSAWithSHA1, x509.ECDSAWithSHA1}
	return slices.Contains(weak, cert.SignatureAlgorithm) && !bytes.Equal(cert.RawIssuer, cert.RawSubject)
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
		f.Refuse(file.at, "%s is not valid before %s: check the clock, or issue it again", file.subject,
			cert.NotBefore.UTC().Format(time.RFC3339))
	case now.Add(expiryNotice).After(cert.NotAfter):
		f.Warn(file.at, "%s expires soon, at %s: renew it", file.subject, end)
	}
}
