package pki

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// decideTokenKey keeps the key that signs tokens. It is never renewed.
func (p *plan) decideTokenKey(r *root) error {
	if p.root.found == nil {
		r.signer = &generation{reason: ReasonNew}
		return nil
	}
	file := p.root.data[r.KeyFile()]
	key, err := intactKey(file)
	if err != nil {
		return p.damaged(fmt.Errorf("%s %w", r.KeyFile(), err), r.KeyFile()+", which signed every service-account token,")
	}
	r.signer = &generation{key: key, keyPEM: file}
	return nil
}

func (w *writer) writeTokenKey(r *root) error {
	key := r.signer.key
	if key == nil {
		var err error
		if key, err = w.deriveKey("service-account", nil); err != nil {
			return err
		}
	}
	curved, isECDSA := key.(*ecdsa.PrivateKey)
	if !isECDSA {
		return nil
	}
	// kube-apiserver finds no public key in a PKCS#8 ECDSA file, but does in SEC 1.
	der, err := x509.MarshalECPrivateKey(curved)
	w.set(w.root, r.KeyFile(), pemfile.Encode(pemfile.SEC1, der))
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
