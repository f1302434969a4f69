package pki

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// Certificate describes a certificate in a Secret.
type Certificate struct {
	// Key is where the Secret holds it.
	Key string
	// Subject and Issuer are distinguished names, as in RFC 2253.
	Subject, Issuer string
	// Names are its host names and addresses.
	Names []string
	// NotBefore and NotAfter bound its life.
	NotBefore, NotAfter time.Time
	// RenewAt is when two thirds of its life have passed.
	RenewAt time.Time
}

// Inspect lists the certificates of any Secret, sorted by key. For a kubeconfig
// it lists the client certificate.
func Inspect(secret *corev1.Secret) []Certificate {
	if secret == nil {
		return nil
	}
	var found []Certificate
	data := supplied.Data(secret)
	for _, key := range slices.Sorted(maps.Keys(data)) {
		file := data[key]
		if key == naming.KubeconfigKey {
			file = kubeconfig.Parse(file).Cert
		}
		certs, _ := pemfile.Certificates(file)
		for _, cert := range certs {
			found = append(found, Certificate{
				Key: key, Subject: cert.Subject.String(), Issuer: cert.Issuer.String(), Names: names(cert),
				NotBefore: cert.NotBefore.UTC(), NotAfter: cert.NotAfter.UTC(), RenewAt: renewalTime(cert.NotBefore, cert.NotAfter),
			})
		}
	}
	return found
}
