package pki_test

import (
	"crypto/ecdsa"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// TestKnownAnswers pins the derivation of docs/reference/certificates.md. The answers are
// the SHA-256 of each scalar, computed with Python's hmac module.
func TestKnownAnswers(t *testing.T) {
	c := installed(t, ``)
	expect := func(key, want string) {
		scalar := fixture.Must(fixture.Must(pemfile.Key(c.data("cert")[key])).(*ecdsa.PrivateKey).Bytes())
		if got := fmt.Sprintf("%x", sha256.Sum256(scalar)); got != want {
			t.Errorf("%s is %s, want %s", key, got, want)
		}
	}
	expect("ca.key", "650d76730b579aed9c7944eb3288fe8f0cfa791119fc8dcd2df5ab5d65502845")
	expect("sa.key", "f3aae44242d17894eabfb84f5e5c77d0a1f4299d35a14339ff4497edb10f5587")
	expect("apiserver.key", "3f60c0455b81905af860863149e46f7152770436d1040a424b5fe362c15cae21")
	if file := c.data("cert")["ca.key"]; string(file) != string(fixture.Pair{Key: fixture.Must(pemfile.Key(file))}.PKCS8()) {
		t.Error("our PKCS#8 differs from x509's")
	}
	c.data("cert")["apiserver.crt"] = []byte("damaged")
	c.apply()
	expect("apiserver.key", "ce8c6b07234462f93eee93c31fbdce5841840f0604b655c9f049224530812410")
}
