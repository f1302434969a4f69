package pki

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"

	"github.com/karmadagen/karmadagen/internal/credential"
)

// annotationVerified holds a digest of a Secret's leaves, and of the roots that they
// were verified under. While it matches, their signatures and keys need no second
// check, which would be most of the work of a render. Everything else about a leaf is
// still read from the certificate. If the annotation is lost, only time is lost.
const annotationVerified = "karmadagen/verified"

// digests gives the annotation's value for each Secret, from the data that it holds now.
// The CAs' keys go into each, so only someone who holds them can forge one.
func (s *state) digests() map[*secret]string {
	add := func(to hash.Hash, in *secret, keys ...string) {
		for _, key := range keys {
			_, _ = fmt.Fprintf(to, "%s %d\n", key, len(in.data[key]))
			to.Write(in.data[key])
		}
	}
	roots := sha256.New()
	for _, row := range credential.Roots {
		standby := standbyName(row)
		add(roots, s.root, row.CertFile(), row.KeyFile(), chainFile(row.Name), standby+".key", chainFile(standby))
	}
	base, hashes := roots.Sum(nil), map[string]hash.Hash{}
	for _, stored := range s.secrets {
		h := sha256.New()
		h.Write(base)
		hashes[string(stored.slot.Role())] = h
	}
	for _, row := range s.plane.Credentials {
		if in := cmp.Or(row.CopiedTo, row.Secret); row.Kind == credential.Kubeconfig {
			add(hashes[in], s.secret(in), row.CertFile())
		} else {
			add(hashes[in], s.secret(in), row.CertFile(), row.KeyFile())
		}
	}
	digests := map[*secret]string{}
	for _, stored := range s.secrets {
		digests[stored] = hex.EncodeToString(hashes[string(stored.slot.Role())].Sum(nil)[:16])
	}
	return digests
}
