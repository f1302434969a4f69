// Package pemfile reads and writes certificates and keys. Its errors never
// quote their input.
package pemfile

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"strings"
)

// Block types.
const (
	PKCS8           = "PRIVATE KEY"
	SEC1            = "EC PRIVATE KEY"
	certificateType = "CERTIFICATE"
)

// Certificates returns every certificate of a file, and at least one.
func Certificates(data []byte) ([]*x509.Certificate, error) {
	var certs []*x509.Certificate
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != certificateType {
			continue
		}
		cert, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, errors.New("holds a certificate that does not parse")
		}
		certs = append(certs, cert)
	}
	if len(certs) == 0 {
		return nil, absent("certificate", data)
	}
	return certs, nil
}

// Key returns the first private key of a file: PKCS#1, PKCS#8 or SEC 1.
func Key(data []byte) (crypto.Signer, error) {
	key, _, err := KeyBlock(data)
	return key, err
}

// KeyBlock is Key, and also returns the key's block under its true type. Tools
// mislabel theirs, so each form is tried, as crypto/tls does.
func KeyBlock(data []byte) (crypto.Signer, *pem.Block, error) {
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if !strings.HasSuffix(block.Type, PKCS8) {
			continue
		}
		if strings.HasPrefix(block.Type, "ENCRYPTED") || block.Headers["DEK-Info"] != "" {
			return nil, nil, errors.New("is encrypted with a passphrase")
		}
		if key, err := x509.ParsePKCS8PrivateKey(block.Bytes); err == nil {
			if signer, ok := key.(crypto.Signer); ok {
				block.Type = PKCS8
				return signer, block, nil
			}
		} else if key, err := x509.ParseECPrivateKey(block.Bytes); err == nil {
			block.Type = SEC1
			return key, block, nil
		} else if key, err := x509.ParsePKCS1PrivateKey(block.Bytes); err == nil {
			block.Type = "RSA " + PKCS8
			return key, block, nil
		}
		return nil, nil, errors.New("holds a key that is not PKCS#1, PKCS#8 or SEC 1")
	}
	return nil, nil, absent("private key", data)
}

func absent(what string, data []byte) error {
	if len(data) == 0 {
		return errors.New("is missing or empty")
	}
	if twice, _ := base64.StdEncoding.AppendDecode(nil, data); bytes.HasPrefix(twice, []byte("-----BEGIN")) {
		return errors.New("is base64-encoded once too often")
	}
	return errors.New("holds no PEM " + what)
}

// Matches reports whether key is the one that cert certifies.
func Matches(cert *x509.Certificate, key crypto.Signer) bool {
	public, ok := key.Public().(interface{ Equal(crypto.PublicKey) bool })
	return ok && public.Equal(cert.PublicKey)
}

// EncodeCertificate wraps a DER certificate.
func EncodeCertificate(der []byte) []byte { return Encode(certificateType, der) }

// EncodeCertificates writes a bundle.
func EncodeCertificates(certs []*x509.Certificate) (bundle []byte) {
	for _, cert := range certs {
		bundle = append(bundle, EncodeCertificate(cert.Raw)...)
	}
	return bundle
}

// TidyKey is a file's first private key, without the text or the line ends that an editor may have added.
func TidyKey(data []byte) []byte {
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, PKCS8) {
			return Encode(block.Type, block.Bytes)
		}
	}
	return nil
}

// Encode writes one block.
func Encode(blockType string, der []byte) []byte {
	out := bytes.NewBuffer(make([]byte, 0, 2*len(der)))
	_ = pem.Encode(out, &pem.Block{Type: blockType, Bytes: der}) // a block without headers always encodes
	return out.Bytes()
}

// OnlyCertificates returns a file's certificates without anything beside them.
func OnlyCertificates(data []byte) (bundle []byte) {
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == certificateType {
			bundle = append(bundle, EncodeCertificate(block.Bytes)...)
		}
	}
	return bundle
}
