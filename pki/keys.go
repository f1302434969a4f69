package pki

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/x509"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"

	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// Seed is 32 random bytes, from which every new key is derived. Whoever has it
// can derive them again: draw a fresh one for each call, and drop it.
type Seed [32]byte

// Format keeps the seed out of logs.
func (Seed) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "(seed)") }

// MarshalText keeps the seed out of structured logs.
func (Seed) MarshalText() ([]byte, error) { return []byte("(seed)"), nil }

const (
	derivationVersion = "karmadagen/key/v1"
	serviceAccountKey = "sa.key"
)

// deriveKey makes the P-256 key for a role. The context holds all that sets one
// key apart from another, so that not even a reused seed gives two tenants or
// two renewals the same one. Go's generators ignore a fixed reader, hence HKDF.
func (r *run) deriveKey(role string, replaced []byte) (key *ecdsa.PrivateKey, scalar []byte, err error) {
	if r.Seed == (Seed{}) {
		return nil, nil, fmt.Errorf("a key must be issued for %s, but the option Seed is zero: fill it from crypto/rand", role)
	}
	context := make([]byte, 0, 256+len(replaced))
	for _, part := range []string{derivationVersion, r.plane.Namespace, r.plane.Name, role, strconv.FormatInt(r.Now.Unix(), 10), string(replaced)} {
		context = append(binary.BigEndian.AppendUint32(context, uint32(len(part))), part...)
	}
	// One scalar in 2^32 is out of the curve's range; the last byte counts the tries.
	for try := range byte(255) {
		if scalar, err = hkdf.Key(sha256.New, r.Seed[:], nil, string(append(context, try)), 32); err != nil {
			break
		}
		if key, err = ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar); err == nil {
			break
		}
	}
	return key, scalar, err
}

// The PKCS#8 of a P-256 key is these constants around its scalar and its point.
// x509 builds the same bytes by reflection, for a twentieth of a first render.
const (
	beforeScalar = "\x30\x81\x87\x02\x01\x00\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07" +
		"\x04\x6d\x30\x6b\x02\x01\x01\x04\x20"
	beforePoint = "\xa1\x44\x03\x42\x00"
)

// newKey derives a key and returns it with its PKCS#8 file.
func (r *run) newKey(role string, replaced []byte) (*ecdsa.PrivateKey, []byte, error) {
	key, scalar, err := r.deriveKey(role, replaced)
	if err != nil {
		return nil, nil, err
	}
	point, err := key.PublicKey.Bytes()
	return key, pemfile.Encode(pemfile.PKCS8, slices.Concat([]byte(beforeScalar), scalar, []byte(beforePoint), point)), err
}

// serial is a positive number that depends on a key and the time. It needs no
// seed, so neither does signing a CA again.
func (r *run) serial(keyPEM []byte) *big.Int {
	sum := sha256.Sum256(append(strconv.AppendInt([]byte("serial "), r.Now.Unix(), 10), keyPEM...))
	sum[0] = sum[0]&0x3f | 0x40
	return new(big.Int).SetBytes(sum[:16])
}

// serviceAccountKey makes the key that signs tokens. It is never renewed.
func (r *run) serviceAccountKey() error {
	var signer crypto.Signer
	var err error
	if !r.root.existed {
		signer, _, err = r.deriveKey("service-account", nil)
	} else if signer, err = intactKey(r.root.data[serviceAccountKey]); err != nil {
		err = r.damaged(fmt.Errorf("%s %w", serviceAccountKey, err), serviceAccountKey+", which signed every service-account token,")
	}
	key, isECDSA := signer.(*ecdsa.PrivateKey)
	if err != nil || !isECDSA {
		return err
	}
	// kube-apiserver finds no public key in a PKCS#8 ECDSA file, but does in SEC 1.
	der, err := x509.MarshalECPrivateKey(key)
	r.set(r.root, serviceAccountKey, pemfile.Encode(pemfile.SEC1, der))
	return err
}

// intactKey reads a key that has no certificate to vouch for it. A damaged ECDSA
// scalar is just another valid key, but no longer fits the point stored beside it.
func intactKey(file []byte) (crypto.Signer, error) {
	signer, block, err := pemfile.KeyBlock(file)
	if err != nil {
		return nil, err
	}
	if key, ok := signer.(*ecdsa.PrivateKey); ok {
		const mostWithoutPoint = 40 // bytes of DER around a scalar
		point, _ := key.PublicKey.Bytes()
		x := point[1 : 1+len(point)/2]
		if len(block.Bytes) > len(x)+mostWithoutPoint && !bytes.Contains(block.Bytes, x) {
			return nil, errors.New("does not match the public key inside it")
		}
	}
	return signer, pemfile.CheckSigner(signer)
}
