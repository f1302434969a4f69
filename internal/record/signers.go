package record

import (
	"strings"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
)

// TrustedKeys has a digest of each key that a root Secret trusts for a row, the one that signs first.
func TrustedKeys(root map[string][]byte, row *credential.Credential) (digests []string) {
	if row.Kind == credential.TokenKey {
		for _, file := range []string{row.KeyFile(), row.StandbyName() + ".key"} {
			if key := pemfile.TidyKey(root[file]); key != nil {
				digests = append(digests, Digest(string(key)))
			}
		}
		return digests
	}
	// A CA's certificate changes when it is renewed, and its key does not.
	certs, _ := pemfile.Certificates(root[row.CertFile()])
	for _, cert := range certs {
		digests = append(digests, Digest(string(cert.RawSubjectPublicKeyInfo)))
	}
	return digests
}

// Signers is the value of [AnnotationSigners] for a root Secret, as "ca=1f2e,sa=3d4c". A checksum
// shows that Secrets differ from what runs, but not that they lack its keys.
func Signers(root map[string][]byte) string {
	var signers []string
	for _, row := range credential.Roots {
		if digests := TrustedKeys(root, row); len(digests) > 0 && root[row.KeyFile()] != nil {
			signers = append(signers, row.Name+"="+digests[0])
		}
	}
	return strings.Join(signers, ",")
}

// SignerIn finds a row's digest in such a value.
func SignerIn(signers string, row *credential.Credential) (digest string, found bool) {
	_, rest, found := strings.Cut(","+signers, ","+row.Name+"=")
	digest, _, _ = strings.Cut(rest, ",")
	return digest, found
}
