package pki

import (
	"bytes"
	"cmp"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
)

// adminUser is the operator's name for it, so that scripts find their context.
const adminUser = "karmada-admin"

func (w *writer) writeKubeconfig(l *leaf, cert, key []byte) {
	config := kubeconfig.Config{Server: w.plane.ServiceURL(), User: l.CommonName, CA: w.trusted, Cert: cert, Key: key}
	if l.Credential == credential.Admin {
		config.User, config.Server = adminUser, cmp.Or(w.plane.Server(), config.Server)
	}
	if l.reason == "" && l.verified() && config.Server == l.stored.Server && bytes.Equal(config.CA, l.stored.CA) {
		return // these are the bytes that an earlier render wrote
	}
	if l.reason != "" {
		l.in.data[l.CertFile()] = config.Marshal()
	} else {
		w.set(l.in, l.CertFile(), config.Marshal())
	}
}
