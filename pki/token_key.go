package pki

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// storedTokenKey reads one generation of the key that signs tokens. Only a rotation replaces it.
func (s *state) storedTokenKey(_ *root, name string) (*generation, error) {
	file := name + ".key"
	key, err := intactKey(s.root.data[file])
	if err != nil {
		return nil, s.damaged(fmt.Errorf("%s %w", file, err), file+", which signed every service-account token,")
	}
	return &generation{key: key, keyPEM: s.root.data[file]}, nil
}

func (w *writer) newTokenKey(r *root, g *generation) error {
	key, err := w.deriveKey("service-account", w.lineage(r))
	g.key = key
	return err
}

func (w *writer) writeTokenKey(r *root) error {
	for _, g := range r.generations() {
		if err := g.makeReadable(); err != nil {
			return err
		}
	}
	if len(r.stored) > 0 && r.signer != r.stored[0] {
		w.changed(w.root, r.KeyFile(), ReasonRotated)
	} else {
		w.set(w.root, r.KeyFile(), r.signer.keyPEM)
	}
	w.storeGeneration(r.Name, r.signer)
	w.storeGeneration(r.StandbyName(), r.standby)
	w.writeDerived(r.Name+credential.PublicSuffix, r.TrustFile(w.plane.Karmada), func() (bundle []byte) {
		for _, g := range r.generations() {
			bundle = append(bundle, publicKeys(g.keyPEM)...)
		}
		return bundle
	})
	return nil
}

// makeReadable puts an ECDSA key in SEC 1, since kube-apiserver finds no public key in
// PKCS#8. The file's other keys stay: the tokens that they signed are trusted too.
func (g *generation) makeReadable() error {
	key, isECDSA := g.key.(*ecdsa.PrivateKey)
	if !isECDSA {
		return nil
	}
	der, err := x509.MarshalECPrivateKey(key)
	file := pemfile.Encode(pemfile.SEC1, der)
	if err != nil || bytes.HasPrefix(g.keyPEM, file) {
		return err
	}
	replaced := false
	for block, rest := pem.Decode(g.keyPEM); block != nil; block, rest = pem.Decode(rest) {
		if !replaced && strings.HasSuffix(block.Type, pemfile.PKCS8) {
			replaced = true
		} else {
			file = append(file, pem.EncodeToMemory(block)...)
		}
	}
	g.keyPEM = file
	return nil
}

// publicKeys is a file of keys with each private one replaced by its public half.
func publicKeys(file []byte) (public []byte) {
	for block, rest := pem.Decode(file); block != nil; block, rest = pem.Decode(rest) {
		if !strings.HasSuffix(block.Type, pemfile.PKCS8) {
			public = append(public, pem.EncodeToMemory(block)...)
		} else if key, err := pemfile.Key(pem.EncodeToMemory(block)); err == nil {
			der, _ := x509.MarshalPKIXPublicKey(key.Public()) // a key that parses has a public half
			public = append(public, pemfile.Encode("PUBLIC KEY", der)...)
		}
	}
	return public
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
