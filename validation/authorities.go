package validation

import (
	"crypto/x509"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
)

// authorities checks the references to the user's own CAs.
func (v *verdict) authorities() {
	named := map[v1alpha1.LocalSecretReference]*field.Path{}
	for _, ca := range credential.Roots {
		ref := suppliedBy(ca, v.plane)
		if ref == nil {
			continue
		}
		v.ObjectName(ca.SuppliedAt.Child("name"), ref.Name)
		if ref.Namespace != v.plane.Namespace {
			v.Format(ca.SuppliedAt.Child("namespace"), ref.Namespace, content.IsDNS1123Label)
		}
		if !slices.Contains(v.plane.Credentials, ca) {
			v.Refuse(ca.SuppliedAt, "is for a local etcd: an external one's CA goes in secretRef or caRef")
		} else if other := named[*ref]; other != nil {
			v.Refuse(ca.SuppliedAt, "names the same Secret as %s, so the clients of one would pass as clients of both: give each its own CA", other)
		}
		named[*ref] = ca.SuppliedAt
	}
}

// suppliedAuthority checks a referenced Secret, if the reference is to a CA of the user's.
func (f *findings) suppliedAuthority(ref naming.Reference, cert, key pemField, now time.Time) {
	isAuthority := strings.HasPrefix(ref.Path.String(), "spec.customCertificate.")
	if !isAuthority || len(cert.pem) == 0 || len(key.pem) == 0 {
		return
	}
	authority, err := pemfile.LoadAuthority(cert.subject, cert.pem, key.subject, key.pem)
	if err != nil {
		f.Refuse(ref.Path, "%v", err)
	}
	for _, link := range authority.Chain {
		f.dates(cert, []*x509.Certificate{link}, false, now)
	}
}
