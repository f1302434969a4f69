package validation

import (
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
)

var (
	gateName       = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)
	controllerName = regexp.MustCompile(`^(\*|-?[A-Za-z][A-Za-z0-9-]*)$`)
)

// planeSettings checks what stands beside spec.components.
func (v *verdict) planeSettings() {
	spec := &v.plane.Spec
	v.versions()
	v.gates(specPath, spec.FeatureGates)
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
	for i := range v.plane.Programs {
		program := &v.plane.Programs[i]
		gates, controllers := v.listedNames(program.Component)
		v.gates(program.Path, gates)
		if len(controllers) > 0 {
			v.controllers(program.Path.Child("controllers"), controllers)
		}
	}
	v.commandLines()
}

func (v *verdict) gates(owner *field.Path, gates map[string]bool) {
	for _, name := range kubecheck.SortedKeys(gates) {
		if !gateName.MatchString(name) {
			v.Add(field.Invalid(owner.Child("featureGates"), name, "a gate's name is letters and digits, such as Failover"))
		}
	}
}

func (v *verdict) sans(at *field.Path, names []string) {
	for i, name := range names {
		if _, err := endpoint.SAN(name); err != nil {
			v.Refuse(at.Index(i), "%v", err)
		}
	}
}

func (v *verdict) controllers(at *field.Path, names []string) {
	for i, name := range names {
		if !controllerName.MatchString(name) {
			v.Add(field.Invalid(at.Index(i), name, `must be "*", one controller's name, or a name after a minus sign`))
		}
	}
	if !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, "-") }) {
		v.Warn(at, `replaces the default list and turns nothing on, so no controller runs: add "*" or the wanted names`)
	}
}
