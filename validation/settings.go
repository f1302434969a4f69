package validation

import (
	"math"
	"net/url"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/flagcheck"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
)

// planeSettings checks what stands beside spec.components.
func (v *verdict) planeSettings() {
	spec := &v.plane.Spec
	v.versions()
	if spec.PrivateRegistry != nil {
		v.registry(specPath.Child("privateRegistry", "registry"), spec.PrivateRegistry.Registry)
	}
	days := *spec.CustomCertificate.LeafCertValidityDays
	v.Range(specPath.Child("customCertificate", "leafCertValidityDays"), int64(days), 1, math.MaxInt32)
	if tarball := spec.CRDTarball; tarball != nil {
		at := specPath.Child("crdTarball")
		kubecheck.OneOf(&v.Checker, at.Child("crdDownloadPolicy"), *tarball.CRDDownloadPolicy,
			v1alpha1.DownloadAlways, v1alpha1.DownloadIfNotPresent)
		if source := tarball.HTTPSource; source != nil {
			v.absoluteURL(at.Child("httpSource", "url"), source.URL)
			if source.Proxy != nil {
				v.absoluteURL(at.Child("httpSource", "proxy", "proxyURL"), source.Proxy.ProxyURL)
			}
		}
	}
}

func (v *verdict) absoluteURL(at *field.Path, text string) {
	if _, err := url.ParseRequestURI(text); err != nil {
		v.Refuse(at, "must be an absolute URL such as https://example.com/crds.tar.gz")
	}
}

// programSettings checks the fields that only some components have.
func (v *verdict) programSettings() {
	all := v.plane.Spec.Components
	v.sans(serverPath.Child("certSANs"), all.KarmadaAPIServer.CertSANs)
	v.sans(v1alpha1.ComponentAggregatedAPIServer.Path().Child("certSANs"), all.KarmadaAggregatedAPIServer.CertSANs)
	flagcheck.Programs(&v.List, v.plane)
}

func (v *verdict) sans(at *field.Path, names []string) {
	for i, name := range names {
		if _, err := endpoint.SAN(name); err != nil {
			v.Refuse(at.Index(i), "%v", err)
		}
	}
}
