package karmadagen

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// stampSigners notes on the API server's Deployment which keys it is given to sign with, as
// "ca=1f2e,sa=3d4c". A checksum shows that Secrets differ from what runs, but not that they lack its keys.
func (k knowledge) stampSigners(server *appsv1.Deployment) {
	var signers []string
	root := k.root()
	for _, row := range credential.Roots {
		if digests := trustedKeys(root, row); len(digests) > 0 && root[row.KeyFile()] != nil {
			signers = append(signers, row.Name+"="+digests[0])
		}
	}
	note := strings.Join(signers, ",")
	// Without the keys, the live note stays. But one that outlived its keys would refuse the right Secrets.
	keysMayChange := k.plane.Spec.KeyRotation != nil || k.plane.Annotations[finding.AllowAnnotation] != ""
	if live := k.live.Deployments[server.Name]; note == "" && live != nil && !keysMayChange {
		note = live.Annotations[record.AnnotationSigners]
	}
	delete(server.Annotations, record.AnnotationSigners)
	if note != "" {
		metav1.SetMetaDataAnnotation(&server.ObjectMeta, record.AnnotationSigners, note)
	}
}

// trustedKeys has a digest of each key that a root Secret trusts for a row, the one that signs first.
func trustedKeys(root map[string][]byte, row *credential.Credential) (digests []string) {
	if row.Kind == credential.TokenKey {
		for _, file := range []string{row.KeyFile(), row.StandbyName() + ".key"} {
			if key := pemfile.TidyKey(root[file]); key != nil {
				digests = append(digests, record.Digest(string(key)))
			}
		}
		return digests
	}
	// A CA's certificate changes when it is renewed, and its key does not.
	certs, _ := pemfile.Certificates(root[row.CertFile()])
	for _, cert := range certs {
		digests = append(digests, record.Digest(string(cert.RawSubjectPublicKeyInfo)))
	}
	return digests
}

// checkSigners refuses Secrets that no longer trust a key that the live control plane
// signs with, such as an export from before a rotation, or from another install.
func (a *admitted) checkSigners(known knowledge) {
	was := a.plane.Was
	if !a.hasRoot || was == nil || was.Signers == was.Supersedes {
		return
	}
	slot, _ := a.plane.Secrets.Slot(naming.RoleRoot)
	root := known.root()
	if a.plane.Retires() {
		// Whether it is too early to drop the old keys is for checkRollout to say.
		root = known.supplied(slot.Namespace(), slot.Name())
	}
	var lost []string
	for _, row := range credential.Roots {
		for signer := range strings.SplitSeq(was.Signers, ",") {
			digest, matches := strings.CutPrefix(signer, row.Name+"=")
			if !matches {
				continue
			}
			if trusted := trustedKeys(root, row); len(trusted) > 0 && !slices.Contains(trusted, digest) {
				lost = append(lost, row.KeyFile())
			}
		}
	}
	if len(lost) > 0 {
		a.Guard(field.NewPath("metadata", "name"), finding.Token("other-keys", a.plane.Namespace, a.plane.Name, was.Signers),
			"the Secret %s would not hold the %s that the live API server was given, so all that was signed with that would be locked out: "+
				"the Secret or the Deployment is an old copy, or of another install; supply the present ones",
			slot, strings.Join(lost, ", "))
	}
}
