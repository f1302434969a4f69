// These tests pin what is read from the files that users' tools write, and what is said of those that cannot be used.

package pemfile_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

var (
	root   = fixture.CA("root", nil)
	middle = root.Issue("middle", nil, fixture.AsCA)
	own    = middle.Issue("own", nil, fixture.AsCA)
)

func bundle(pairs ...fixture.Pair) (file []byte) {
	for _, pair := range pairs {
		file = append(file, pair.CertPEM()...)
	}
	return file
}

func TestAChainRunsFromTheKeysCertificateThroughItsIssuers(t *testing.T) {
	expiring := middle.Issue("own", nil, fixture.AsCA, fixture.Valid(own.Cert.NotBefore, own.Cert.NotBefore.Add(time.Hour)))
	namesake := fixture.CA("middle", fixture.Key("another"))
	for name, tc := range map[string]struct{ file, want []byte }{
		"any order":                       {bundle(root, own, middle), bundle(own, middle, root)},
		"a gap":                           {bundle(own, root), bundle(own)},
		"an issuer's name on another key": {bundle(own, namesake), bundle(own)},
		"a certificate and its renewal":   {bundle(expiring, own), bundle(own)},
		"a key among the certificates":    {slices.Concat(own.KeyPEM(), bundle(own)), bundle(own)},
	} {
		ca, err := pemfile.LoadAuthority("tls.crt", tc.file, "tls.key", own.KeyPEM())
		if err != nil || !bytes.Equal(pemfile.EncodeCertificates(ca.Chain), tc.want) {
			t.Errorf("%s: got a wrong chain of %d, and %v", name, len(ca.Chain), err)
		}
	}
}

func TestAMislabelledKeyGetsItsTrueType(t *testing.T) {
	mislabelled := pemfile.Encode(pemfile.PKCS8, fixture.Must(x509.MarshalECPrivateKey(fixture.Key("own"))))
	ca, err := pemfile.LoadAuthority("tls.crt", own.CertPEM(), "tls.key", mislabelled)
	if err != nil || !bytes.Equal(ca.KeyPEM, own.KeyPEM()) {
		t.Errorf("the key is not in SEC 1: %v", err)
	}
}

func TestAnUnusableAuthorityIsRefusedByTheFileAtFault(t *testing.T) {
	leaf, edwards := root.Issue("leaf", nil), fixture.CA("edwards", ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	cannotSign := fixture.CA("cannot sign", nil, func(c *x509.Certificate) { c.KeyUsage = x509.KeyUsageDigitalSignature })
	for _, tc := range []struct {
		cert, key []byte
		want      string
	}{
		{nil, own.KeyPEM(), "tls.crt is missing"},
		{own.KeyPEM(), own.CertPEM(), "tls.crt holds no PEM certificate"},
		{append(own.CertPEM(), pemfile.EncodeCertificate([]byte("junk"))...), own.KeyPEM(), "tls.crt holds a certificate that does not parse"},
		{own.CertPEM(), base64.StdEncoding.AppendEncode(nil, own.KeyPEM()), "tls.key is base64-encoded once too often"},
		{own.CertPEM(), pemfile.Encode("ENCRYPTED PRIVATE KEY", []byte("junk")), "tls.key is encrypted"},
		{own.CertPEM(), root.KeyPEM(), "tls.key does not match tls.crt"},
		{edwards.CertPEM(), edwards.KeyPEM(), "tls.key is neither RSA"},
		{leaf.CertPEM(), leaf.KeyPEM(), "tls.crt is not a CA"},
		{cannotSign.CertPEM(), cannotSign.KeyPEM(), "tls.crt is not a CA"},
	} {
		if _, err := pemfile.LoadAuthority("tls.crt", tc.cert, "tls.key", tc.key); !strings.HasPrefix(fmt.Sprint(err), tc.want) {
			t.Errorf("got %v, want %s", err, tc.want)
		}
	}
}

func TestTidyingKeepsKeysAndCertificatesApart(t *testing.T) {
	file := slices.Concat([]byte("Bag Attributes\n"), own.CertPEM(), own.KeyPEM(), root.CertPEM(), root.KeyPEM())
	file = bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))
	if !bytes.Equal(pemfile.TidyKey(file), own.KeyPEM()) {
		t.Error("TidyKey does not give the first key alone")
	}
	if !bytes.Equal(pemfile.OnlyCertificates(file), bundle(own, root)) {
		t.Error("OnlyCertificates does not give the two certificates alone")
	}
}
