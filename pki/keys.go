package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/x509"
	"encoding/binary"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"time"

	"github.com/karmadagen/karmadagen/internal/pemfile"
)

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
