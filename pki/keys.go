package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"

	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// Seed is 32 random bytes, from which every new key is derived. Whoever has it
// can derive them again: draw a fresh one for each call, and drop it.
type Seed [32]byte

// Format keeps the seed out of logs.
func (Seed) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "(seed)") }

const (
	derivationVersion = "karmadagen/key/v1"
	serviceAccountKey = "sa.key"
)

// deriveKey makes the P-256 key for a role. The context holds all that sets one
// key apart from another, so that not even a reused seed gives two tenants or
// two renewals the same one. Go's generators ignore a fixed reader, hence HKDF.
func (r *run) deriveKey(role string, replaced []byte) (*ecdsa.PrivateKey, error) {
	if r.Seed == (Seed{}) {
		return nil, fmt.Errorf("a key must be issued for %s, but the option Seed is zero: fill it from crypto/rand", role)
	}
	context := make([]byte, 0, 256+len(replaced))
	for _, part := range []string{derivationVersion, r.plane.Namespace, r.plane.Name, role, strconv.FormatInt(r.Now.Unix(), 10), string(replaced)} {
		context = append(binary.BigEndian.AppendUint32(context, uint32(len(part))), part...)
	}
	// One scalar in 2^32 is out of the curve's range; the last byte counts the tries.
	for try := range byte(255) {
		scalar, err := hkdf.Key(sha256.New, r.Seed[:], nil, string(append(context, try)), 32)
		if err != nil {
			return nil, err
		}
		if key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar); err == nil {
			return key, nil
		}
	}
	return nil, errors.New("no valid key could be derived")
}

// newKey derives a key and returns it with its PKCS#8 file.
func (r *run) newKey(role string, replaced []byte) (*ecdsa.PrivateKey, []byte, error) {
	key, err := r.deriveKey(role, replaced)
	if err != nil {
		return nil, nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	return key, pemfile.Encode("PRIVATE KEY", der), err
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
	var key *ecdsa.PrivateKey
	if r.root.existed {
		file := r.root.data[serviceAccountKey]
		signer, err := pemfile.Key(file)
		if err == nil {
			err = pemfile.CheckSigner(signer)
		}
		if err != nil {
			return r.damaged(fmt.Errorf("%s %w", serviceAccountKey, err), serviceAccountKey+", which signed every service-account token,")
		}
		block, _ := pem.Decode(file)
		if key, _ = signer.(*ecdsa.PrivateKey); key == nil || block.Type != "PRIVATE KEY" {
			return nil
		}
	} else {
		var err error
		if key, err = r.deriveKey("service-account", nil); err != nil {
			return err
		}
	}
	// kube-apiserver finds no public key in a PKCS#8 ECDSA file, but does in SEC 1.
	der, err := x509.MarshalECPrivateKey(key)
	r.set(r.root, serviceAccountKey, pemfile.Encode("EC PRIVATE KEY", der))
	return err
}
