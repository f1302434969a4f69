package pki

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/credential"
)

// annotationVerified holds a digest of a Secret's leaves, and of the roots that they
// were verified under. While it matches, their signatures and keys need no second
// check, which would be most of the work of a render. Everything else about a leaf is
// still read from the certificate. If the annotation is lost, only time is lost.
//
// For a kubeconfig its client certificate follows the digest, which covers it, after a
// space. That spares parsing the YAML, which would be a third of the remaining work.
const annotationVerified = "karmadagen/verified"

// readVerified marks the Secrets that are as an earlier render left them.
func (s *state) readVerified() {
	claimed := map[*secret]string{}
	for _, stored := range s.secrets {
		if stored.found != nil {
			digest, encoded, _ := strings.Cut(stored.found.Annotations[annotationVerified], " ")
			claimed[stored] = digest
			stored.clientCert, _ = base64.StdEncoding.DecodeString(encoded) // the digest shows any damage
		}
	}
	for stored, digest := range s.digests() {
		stored.verified = claimed[stored] == digest
	}
}

// annotateVerified is for Secrets whose leaves have all been checked or issued.
func (w *writer) annotateVerified(out []*corev1.Secret) {
	var digests map[*secret]string
	for i, stored := range w.secrets {
		if stored.verified && len(w.changes) == 0 {
			out[i].Annotations[annotationVerified] = stored.found.Annotations[annotationVerified]
			continue
		}
		if digests == nil {
			digests = w.digests()
		}
		out[i].Annotations[annotationVerified] = strings.TrimSpace(digests[stored] + " " + base64.StdEncoding.EncodeToString(stored.clientCert))
	}
}

// digests gives each Secret's digest, from the data that it holds now. The CAs'
// keys go into each, so only someone who holds them can forge one.
func (s *state) digests() map[*secret]string {
	roots := sha256.New()
	for _, row := range credential.Roots {
		standby := row.StandbyName()
		for _, key := range []string{row.CertFile(), row.KeyFile(), chainFile(row.Name), standby + ".key", chainFile(standby)} {
			hashFields(roots, s.root.data[key])
		}
	}
	base, hashes := roots.Sum(nil), map[*secret]hash.Hash{}
	for _, stored := range s.secrets {
		hashes[stored] = sha256.New()
		hashFields(hashes[stored], base, []byte(stored.slot.Name()))
	}
	for _, row := range s.plane.Credentials {
		in := s.secret(cmp.Or(row.CopiedTo, row.Secret))
		if row.Kind == credential.Kubeconfig {
			hashFields(hashes[in], in.data[row.CertFile()], in.clientCert, []byte(s.serverOf(row)))
		} else {
			hashFields(hashes[in], []byte(row.Name), in.data[row.CertFile()], in.data[row.KeyFile()])
		}
	}
	digests := map[*secret]string{}
	for stored, h := range hashes {
		digests[stored] = hex.EncodeToString(h.Sum(nil)[:16])
	}
	return digests
}

// hashFields puts each field's length before it, so that no two lists hash alike.
func hashFields(h hash.Hash, fields ...[]byte) {
	for _, value := range fields {
		h.Write(binary.AppendUvarint(nil, uint64(len(value))))
		h.Write(value)
	}
}
