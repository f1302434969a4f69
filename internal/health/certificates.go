package health

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// certificates looks at those that a pod or the administrator uses, and not at any that merely lie in a Secret.
func (c *checkup) certificates() (first *Fault) {
	used := []checksum.Source{{Name: c.plane.SecretName(naming.RoleAdmin)}}
	for i := range c.plane.Programs {
		if workload := c.workload(&c.plane.Programs[i]); workload != nil {
			used = append(used, checksum.Sources(&workload.Pods.Spec)...)
		}
	}
	for _, source := range used {
		data, keys := c.dataOf(source), source.Keys
		if len(keys) == 0 {
			keys = slices.Sorted(maps.Keys(data))
		}
		for _, key := range keys {
			first = cmp.Or(first, c.certificate(source, key, data[key]))
		}
	}
	return first
}

func (c *checkup) certificate(source checksum.Source, key string, file []byte) *Fault {
	found := pki.Inspect(&corev1.Secret{Data: map[string][]byte{key: file}})
	if len(found) == 0 {
		return nil
	}
	// A leaf comes before its chain. A bundle of CAs serves as long as any of them does.
	cert := found[0]
	if parsed, _ := pemfile.Certificates(file); len(parsed) > 0 && parsed[0].IsCA {
		cert = slices.MaxFunc(found, func(a, b pki.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
	}
	next := "put a new one there, and " + runApply
	if ca := c.suppliedCAEndingAt(cert.NotAfter); ca != "" {
		next = "renew the CA in the Secret " + ca + ", and " + runApply
	} else if c.isGenerated(source) {
		next = runApply + ", which renews it; then run that on a schedule"
		if c.report.RenewAt.IsZero() || cert.RenewAt.Before(c.report.RenewAt) {
			c.report.RenewAt = cert.RenewAt.UTC()
		}
	}
	if c.Now.After(cert.NotAfter) {
		return fault("CertificateExpired", next, "the certificate %s/%s expired on %s", source.Name, key, cert.NotAfter.Format(time.DateOnly))
	}
	return nil
}

// suppliedCAEndingAt names the user's Secret whose CA ends then. No render can renew that CA's copy, or a leaf that ends with it.
func (c *checkup) suppliedCAEndingAt(end time.Time) string {
	for _, reference := range c.plane.Secrets.Referenced() {
		if secret := live.Named(c.Secrets, reference.Namespace, reference.Name); secret != nil {
			if chain, _ := pemfile.Certificates(secret.Data[corev1.TLSCertKey]); len(chain) > 0 && chain[0].IsCA && chain[0].NotAfter.Equal(end) {
				return reference.Name
			}
		}
	}
	return ""
}
