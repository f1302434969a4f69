package validation

import (
	"crypto/x509"
	"strings"
	"time"

	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
)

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
