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
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
)

var rotationPath = specPath.Child("keyRotation")

func (v *verdict) keyRotation() {
	rotation := v.plane.Spec.KeyRotation
	if rotation == nil {
		return
	}
	v.RequireFormat(rotationPath.Child("id"), rotation.ID, content.IsLabelValue)
	kubecheck.OneOf(&v.Checker, rotationPath.Child("phase"), rotation.Phase, v1alpha1.RotationTrust, v1alpha1.RotationSign,
		v1alpha1.RotationRetire)

	var known []v1alpha1.RotationKey
	for _, row := range credential.Roots {
		known = append(known, row.RotationKey)
		if row.Rotating(v.plane.Karmada) {
			v.overriddenFiles(row)
		}
	}
	const fleeting = "etcd reads its CA only at start, and on an emptyDir a restart loses the data"
	local := v.plane.Etcd.Local
	for i, key := range rotation.Keys {
		at := rotationPath.Child("keys").Index(i)
		kubecheck.OneOf(&v.Checker, at, key, known...)
		switch {
		case key != v1alpha1.RotateEtcdCA:
		case local == nil:
			v.Refuse(at, "an external etcd's CA is its owner's to rotate: leave it out")
		case local.VolumeData.EmptyDir != nil:
			v.Refuse(at, "%s: leave it out", fleeting)
		}
	}
	if len(rotation.Keys) == 0 && local != nil && local.VolumeData.EmptyDir != nil {
		v.Warn(rotationPath.Child("keys"), "etcdCA is left out: %s", fleeting)
	}
}

// overriddenFiles warns where a flag of the user's keeps a rotation from reaching a program.
func (v *verdict) overriddenFiles(row *credential.Credential) {
	for _, use := range row.Uses {
		for _, c := range use.By {
			program := v.plane.Program(c)
			for _, flag := range use.TrustFlags {
				if program != nil && program.Overrides(flag) {
					v.Warn(program.FlagPath(flag), "names a file of your own, which the rotation does not change: "+
						"add the new %s to it before Sign, and take the old one out at Retire", row.TrustFile(v.plane.Karmada))
				}
			}
		}
	}
	if row == credential.FrontProxyCA && !credential.OwnFrontProxy(v.plane.Karmada) {
		v.Warn(serverPath.Child("extraArgs"), "change how the front proxy logs in, so the aggregated servers take its CAs from the ConfigMap "+
			"kube-system/extension-apiserver-authentication, which keeps old ones: delete it after Retire")
	}
}

// authorities checks the references to the user's own CAs.
func (v *verdict) authorities() {
	named := map[v1alpha1.LocalSecretReference]*field.Path{}
	for _, ca := range credential.Roots {
		ref := ca.SuppliedBy(v.plane.Karmada)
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
