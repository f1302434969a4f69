package pki

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/binary"
	"fmt"
	"io"
	"math/big"
	"net/netip"
	"strconv"
	"time"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

func (w *writer) writeLeaf(l *leaf) error {
	if l.reason == "" && l.Kind != credential.Kubeconfig {
		return nil
	}
	if l.reason == "" {
		l.in.clientCert = l.cert.Raw
		// A verified kubeconfig is as it should be, unless this render changes what it trusts.
		if !l.verified() || l.issuer.trustChanged || l.Credential == credential.Admin && l.issuer.withIssuers(nil) != nil {
			w.writeKubeconfig(l, l.files().Cert, l.files().Key)
		}
		return nil
	}
	der, key, err := w.issue(l)
	if err != nil {
		return err
	}
	w.changed(l.in, l.CertFile(), l.reason)
	if cert := l.issuer.signer.withChain(der); l.Kind == credential.Kubeconfig {
		l.in.clientCert = der
		w.writeKubeconfig(l, cert, key)
	} else {
		l.in.data[l.CertFile()], l.in.data[l.KeyFile()] = cert, key
	}
	return nil
}

// issue returns a new certificate with a new key.
func (w *writer) issue(l *leaf) (der, keyPEM []byte, err error) {
	key, keyPEM, err := w.newKey(l.Secret+"/"+l.Name, l.files().Cert)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		SerialNumber:          serial(keyPEM, w.now),
		Subject:               pkix.Name{CommonName: l.CommonName, Organization: l.groups},
		NotBefore:             w.now.Add(-backdate),
		NotAfter:              l.end,
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           l.Usages,
		BasicConstraintsValid: true,
	}
	for _, host := range l.hosts {
		if address, err := netip.ParseAddr(host); err == nil {
			template.IPAddresses = append(template.IPAddresses, address.AsSlice())
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	ca := l.issuer.signer
	der, err = x509.CreateCertificate(nil, template, ca.chain[0], key.Public(), ca.key)
	if err != nil {
		return nil, nil, fmt.Errorf("issuing the certificate of %s: %w", l.CommonName, err)
	}
	if ca.foreign && w.now.Before(l.end) {
		cert, err := x509.ParseCertificate(der)
		if err == nil {
			err = l.issuer.permits(cert)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return der, keyPEM, nil
}

// adminUser is the operator's name for it, so that scripts find their context.
const adminUser = "karmada-admin"

// serverOf is the address in a kubeconfig. Components always use the Service's name.
func (s *state) serverOf(row *credential.Credential) string {
	if row == credential.Admin {
		return cmp.Or(s.plane.Server(), s.plane.ServiceURL())
	}
	return s.plane.ServiceURL()
}

func (w *writer) writeKubeconfig(l *leaf, cert, key []byte) {
	config := kubeconfig.Config{Server: w.serverOf(l.Credential), User: l.CommonName, CA: w.trusted, Cert: cert, Key: key}
	if l.Credential == credential.Admin {
		config.User, config.CA = adminUser, l.issuer.withIssuers(w.trusted)
	}
	if l.reason != "" {
		l.in.data[l.CertFile()] = config.Marshal()
	} else {
		w.set(l.in, l.CertFile(), config.Marshal())
	}
}

// Seed is 32 random bytes, from which every new key is derived. Whoever has it
// can derive them again: draw a fresh one for each call, and drop it.
type Seed [32]byte

// Format keeps the seed out of logs.
func (Seed) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "(seed)") }

// MarshalText keeps the seed out of structured logs.
func (Seed) MarshalText() ([]byte, error) { return []byte("(seed)"), nil }

const derivationVersion = "karmadagen/key/v1"

// deriveKey makes the P-256 key for a role. The context holds all that sets one
// key apart from another, so that not even a reused seed gives two tenants or
// two renewals the same one. Go's generators ignore a fixed reader, hence HKDF.
func (w *writer) deriveKey(role string, replaced []byte) (key *ecdsa.PrivateKey, err error) {
	if w.seed == (Seed{}) {
		return nil, fmt.Errorf("a key must be issued for %s, but the option Seed is zero: fill it from crypto/rand", role)
	}
	var context []byte
	now := strconv.FormatInt(w.now.Unix(), 10)
	for _, part := range []string{derivationVersion, w.plane.Namespace, w.plane.Name, role, now, string(replaced)} {
		context = append(binary.BigEndian.AppendUint32(context, uint32(len(part))), part...)
	}
	// One scalar in 2^32 is out of the curve's range; the last byte counts the tries.
	for try := range byte(255) {
		var scalar []byte
		if scalar, err = hkdf.Key(sha256.New, w.seed[:], nil, string(append(context, try)), 32); err != nil {
			break
		}
		if key, err = ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar); err == nil {
			break
		}
	}
	return key, err
}

// newKey derives a key and returns it with its PKCS#8 file.
func (w *writer) newKey(role string, replaced []byte) (*ecdsa.PrivateKey, []byte, error) {
	key, err := w.deriveKey(role, replaced)
	if err != nil {
		return nil, nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	return key, pemfile.Encode(pemfile.PKCS8, der), err
}

// serial is a positive number that depends on a key and the time. It needs no
// seed, so neither does signing a CA again.
func serial(keyPEM []byte, issued time.Time) *big.Int {
	sum := sha256.Sum256(append(strconv.AppendInt([]byte("serial "), issued.Unix(), 10), keyPEM...))
	sum[0] = sum[0]&0x3f | 0x40
	return new(big.Int).SetBytes(sum[:16])
}

// issuedByUs holds for a certificate that this library signed. Its serial number tells, where a name would not.
func issuedByUs(cert *x509.Certificate, keyPEM []byte) bool {
	return cert.SerialNumber.Cmp(serial(pemfile.TidyKey(keyPEM), cert.NotBefore.Add(backdate))) == 0
}

// keyID is explicit because the one that x509 would derive depends on GODEBUG.
func keyID(key *ecdsa.PrivateKey) []byte {
	point, _ := key.PublicKey.Bytes() // a derived key is on the curve
	sum := sha256.Sum256(point)
	return sum[:20]
}
