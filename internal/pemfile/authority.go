package pemfile

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
)

// Authority is a CA that can sign.
type Authority struct {
	Key crypto.Signer
	// KeyPEM is the key alone, in a form that every Kubernetes program reads.
	KeyPEM []byte
	// Chain starts with the key's own certificate; each next one issued the last.
	Chain []*x509.Certificate
}

// LoadAuthority reads a CA with its chain, in any order. The names are those of
// the two files, for errors.
func LoadAuthority(certName string, certPEM []byte, keyName string, keyPEM []byte) (Authority, error) {
	certs, err := Certificates(certPEM)
	if err != nil {
		return Authority{}, fmt.Errorf("%s %w", certName, err)
	}
	key, block, err := KeyBlock(keyPEM)
	if err == nil {
		err = CheckSigner(key)
	}
	if err != nil {
		return Authority{}, fmt.Errorf("%s %w", keyName, err)
	}
	// Of a certificate and its renewal, the later one counts.
	slices.SortStableFunc(certs, func(a, b *x509.Certificate) int { return b.NotAfter.Compare(a.NotAfter) })
	next := slices.IndexFunc(certs, func(c *x509.Certificate) bool { return Matches(c, key) })
	if next < 0 {
		return Authority{}, fmt.Errorf("%s does not match %s", keyName, certName)
	}
	if own := certs[next]; !own.IsCA || own.KeyUsage != 0 && own.KeyUsage&x509.KeyUsageCertSign == 0 {
		return Authority{}, fmt.Errorf("%s is not a CA: it needs the basic constraint CA:TRUE and the key usage keyCertSign", certName)
	}
	return Authority{Key: key, KeyPEM: Encode(block.Type, block.Bytes), Chain: Chain(certs[next], certs)}, nil
}

// Chain starts with cert, and goes on with its issuers as far as they are among the candidates.
func Chain(cert *x509.Certificate, candidates []*x509.Certificate) []*x509.Certificate {
	chain := []*x509.Certificate{cert}
	for !SelfIssued(cert) {
		next := slices.IndexFunc(candidates, func(c *x509.Certificate) bool { return !slices.ContainsFunc(chain, c.Equal) && Issued(c, cert) })
		if next < 0 {
			break
		}
		cert = candidates[next]
		chain = append(chain, cert)
	}
	return chain
}

// CheckSigner refuses keys that Kubernetes' programs cannot sign with.
func CheckSigner(key crypto.Signer) error {
	switch key := key.(type) {
	case *rsa.PrivateKey:
		if key.N.BitLen() >= 2048 {
			return nil
		}
	case *ecdsa.PrivateKey:
		if key.Params().BitSize >= 256 {
			return nil
		}
	}
	return errors.New("is neither RSA of 2048 bits or more nor ECDSA on P-256, P-384 or P-521")
}

// Issued reports whether issuer signed cert.
func Issued(issuer, cert *x509.Certificate) bool {
	return bytes.Equal(cert.RawIssuer, issuer.RawSubject) && cert.CheckSignatureFrom(issuer) == nil
}

// SelfIssued reports whether cert is a root.
func SelfIssued(cert *x509.Certificate) bool { return bytes.Equal(cert.RawIssuer, cert.RawSubject) }
