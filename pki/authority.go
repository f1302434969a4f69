package pki

import (
	"bytes"
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// The CAs, by the stem of their keys in the root Secret.
const (
	rootCA       = "ca"
	frontProxyCA = "front-proxy-ca"
	etcdCA       = "etcd-ca"
)

const (
	rootName     = "karmada"
	caDays       = 3650
	customCAPath = "spec.customCertificate.apiServerCACert"
)

// issuer is a CA, ready to sign.
type issuer struct {
	cert *x509.Certificate
	key  crypto.Signer
	// chain follows each leaf: the CA and those above it, short of a root.
	chain []byte
	// end is when the first certificate of the chain expires.
	end time.Time
	// foreign marks a CA that is not ours to sign again.
	foreign bool
	warned  bool
}

func (r *run) authorities() error {
	var err error
	if ref := r.plane.Spec.CustomCertificate.APIServerCACert; ref != nil {
		err = r.customAuthority(cmp.Or(ref.Namespace, r.plane.Namespace), ref.Name)
	} else {
		err = r.ownAuthority(rootCA, rootName, r.root.existed)
	}
	if err != nil {
		return err
	}
	if err := r.ownAuthority(frontProxyCA, "front-proxy-ca", r.root.existed); err != nil {
		return err
	}
	etcd := r.draft(naming.RoleLocalEtcd)
	if etcd == nil {
		return nil
	}
	// A root that was made for an external etcd never had this CA.
	return r.ownAuthority(etcdCA, "karmada-etcd-ca", etcd.existed || r.root.data[etcdCA+".crt"] != nil || r.root.data[etcdCA+".key"] != nil)
}

func (r *run) damaged(cause error, what string) error {
	return fmt.Errorf("%w: in the Secret %s, %w: restore %s from a backup", ErrDamaged, r.root.slot, cause, what)
}

func (r *run) storedAuthority(stem string) (pemfile.Authority, error) {
	crt, key := stem+".crt", stem+".key"
	a, err := pemfile.LoadAuthority(crt, r.root.data[crt], key, r.root.data[key])
	if err != nil {
		return a, r.damaged(err, crt+" and "+key)
	}
	return a, nil
}

func (r *run) ownAuthority(stem, commonName string, mustExist bool) error {
	if !mustExist {
		key, keyPEM, err := r.newKey(stem, nil)
		if err != nil {
			return err
		}
		r.root.data[stem+".key"] = keyPEM
		return r.signAuthority(stem, &x509.Certificate{Subject: pkix.Name{CommonName: commonName}, SubjectKeyId: keyID(key)}, key, ReasonNew)
	}
	a, err := r.storedAuthority(stem)
	if err != nil {
		return err
	}
	cert := a.Chain[0]
	if cert.CheckSignature(cert.SignatureAlgorithm, cert.RawTBSCertificate, cert.Signature) != nil {
		return r.damaged(fmt.Errorf("%s.crt is not signed by its own key (if it is a custom CA, name it in %s again)", stem, customCAPath), stem+".crt")
	}
	if stem == rootCA && cert.Subject.CommonName != rootName {
		r.warn(customCAPath, "is not set, but the control plane runs on the custom CA %q, which stays in use and is not renewed: name it again", cert.Subject.CommonName)
		return r.useForeign(a)
	}
	if r.Now.Before(renewalTime(cert)) {
		r.useOwn(stem, cert, a.Key)
		return nil
	}

	// The same key and subject: old and new leaves verify under either certificate.
	again := &x509.Certificate{RawSubject: cert.RawSubject, SubjectKeyId: cert.SubjectKeyId, DNSNames: cert.DNSNames}
	if len(again.SubjectKeyId) == 0 {
		sum := sha256.Sum256(cert.RawSubjectPublicKeyInfo)
		again.SubjectKeyId = sum[:20]
	}
	r.announceNewCertificate(stem, cert.NotAfter.UTC().Format(time.DateOnly))
	return r.signAuthority(stem, again, a.Key, r.age(cert))
}

// announceNewCertificate names those who go on trusting a CA's old certificate until it ends.
func (r *run) announceNewCertificate(stem, end string) {
	switch stem {
	case rootCA:
		r.warn("spec", "the root CA was signed again: before %s, apply the objects for the new API server, and give the new ca.crt to those who hold kubeconfigs", end)
	case etcdCA:
		how := "one at a time"
		if r.plane.Etcd.Local.VolumeData.EmptyDir != nil {
			how = "by ending their processes; deleting a pod would lose its emptyDir"
		}
		r.warn("spec.components.etcd.local", "etcd's CA was signed again, and etcd reads it only at start: before %s, restart the members, %s", end, how)
	}
}

// keyID is explicit because the one that x509 would derive depends on GODEBUG.
func keyID(key *ecdsa.PrivateKey) []byte {
	point, _ := key.PublicKey.Bytes() // a derived key is on the curve
	sum := sha256.Sum256(point)
	return sum[:20]
}

func (r *run) signAuthority(stem string, template *x509.Certificate, key crypto.Signer, reason Reason) error {
	template.SerialNumber = r.serial(r.root.data[stem+".key"])
	template.NotBefore, template.NotAfter = r.Now.Add(-backdate), r.daysFromNow(caDays)
	template.IsCA, template.BasicConstraintsValid = true, true
	template.KeyUsage = x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature
	// With no reader the signature is deterministic.
	der, err := x509.CreateCertificate(nil, template, template, key.Public(), key)
	if err != nil {
		return fmt.Errorf("signing %s.crt: %w", stem, err)
	}
	cert, err := x509.ParseCertificate(der)
	if err != nil {
		return err
	}
	r.root.data[stem+".crt"] = pemfile.EncodeCertificate(der)
	r.changed(r.root, stem+".crt", reason)
	r.useOwn(stem, cert, key)
	return nil
}

func (r *run) useOwn(stem string, cert *x509.Certificate, key crypto.Signer) {
	r.issuers[stem] = &issuer{cert: cert, key: key, end: cert.NotAfter}
	r.renewBy(renewalTime(cert))
	r.checkClock(r.root, stem+".crt", cert)
}

func (r *run) customAuthority(namespace, name string) error {
	refuse := func(why error) error {
		return field.Invalid(field.NewPath(customCAPath, "name"), name, why.Error())
	}
	secret, err := supplied.Find(r.Existing, r.plane.Namespace, namespace, name)
	if err != nil {
		return refuse(err)
	}
	if secret == nil {
		return refuse(fmt.Errorf("the Secret %s/%s was not supplied, and no self-signed CA will stand in for it: add it to the existing Secrets", namespace, name))
	}
	custom, err := pemfile.LoadAuthority("tls.crt", secret.Data["tls.crt"], "tls.key", secret.Data["tls.key"])
	if err != nil {
		return refuse(err)
	}
	if r.root.existed {
		live, err := r.storedAuthority(rootCA)
		if err != nil {
			return err
		}
		if !pemfile.Matches(live.Chain[0], custom.Key) || !bytes.Equal(live.Chain[0].RawSubject, custom.Chain[0].RawSubject) {
			return fmt.Errorf("%s: %w: %s/%s has another key or subject than ca.crt in %s, which every kubeconfig and member cluster trusts; supply the live CA, or make a new control plane",
				customCAPath, ErrCAReplaced, namespace, name, r.root.slot)
		}
		if len(live.Chain) > 1 {
			r.warn(customCAPath, "ca.crt is cut down to the signing CA, so client certificates that the CAs above it issued no longer log in")
		}
	} else {
		r.root.data["ca.key"] = custom.KeyPEM
	}
	// ca.crt is the signer alone. It is the API server's client CA, so with its
	// chain, anything under the same corporate root could log in.
	r.set(r.root, "ca.crt", pemfile.EncodeCertificate(custom.Chain[0].Raw))
	return r.useForeign(custom)
}

func (r *run) useForeign(a pemfile.Authority) error {
	ca := &issuer{cert: a.Chain[0], key: a.Key, end: a.Chain[0].NotAfter, foreign: true}
	for _, link := range a.Chain {
		if link.NotAfter.Before(ca.end) {
			ca.end = link.NotAfter
		}
		if !pemfile.SelfIssued(link) {
			ca.chain = append(ca.chain, pemfile.EncodeCertificate(link.Raw)...)
		}
	}
	if !r.Now.Before(ca.end) {
		return errors.New(customCAPath + ": the CA expired at " + ca.end.UTC().Format(time.RFC3339) + ": renew it with the same key and subject")
	}
	r.issuers[rootCA] = ca
	r.renewBy(ca.end)
	return nil
}
