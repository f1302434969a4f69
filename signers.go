package karmadagen

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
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
	keysMayChange := k.plane.Spec.KeyRotation != nil || strings.Contains(k.plane.Annotations[finding.AllowAnnotation], newCAKind)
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
	server := a.live.Deployments[a.plane.Program(v1alpha1.ComponentAPIServer).Name]
	if server == nil || !a.hasRoot {
		return
	}
	var lost []string
	root, signers := known.root(), strings.Split(server.Annotations[record.AnnotationSigners], ",")
	for _, row := range credential.Roots {
		for _, signer := range signers {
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
		slot, _ := a.plane.Secrets.Slot(naming.RoleRoot)
		// The token that let a new CA through also covers the workloads' move to it.
		a.Guard(field.NewPath("metadata", "name"), a.newCAToken(),
			"the Secret %s would not hold the %s that the Deployment %s was given, so all that those signed would be locked out: "+
				"one of the two is an old copy, or of another install; export both again",
			slot, strings.Join(lost, ", "), server.Name)
	}
}
