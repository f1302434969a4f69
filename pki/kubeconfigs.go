package pki

import (
	"cmp"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
)

// adminUser is the operator's name for it, so that scripts find their context.
const adminUser = "karmada-admin"

// serverOf is the address in a kubeconfig. Components always use the Service's name.
func (s *state) serverOf(row *credential.Credential) string {
	if row == credential.Admin {
		return cmp.Or(s.plane.Server(), s.plane.ServiceURL())
	}
	return s.plane.ServiceURL()
}

func (w *writer) writeKubeconfig(l *leaf, cert, key []byte) {
	config := kubeconfig.Config{Server: w.serverOf(l.Credential), User: l.CommonName, CA: w.trusted, Cert: cert, Key: key}
	if l.Credential == credential.Admin {
		config.User = adminUser
	}
	if l.reason != "" {
		l.in.data[l.CertFile()] = config.Marshal()
	} else {
		w.set(l.in, l.CertFile(), config.Marshal())
	}
}
