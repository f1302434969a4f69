package release

import (
	"slices"
	"strings"
)

// Misfits compares CRDs with those of a release of karmada-controller-manager. given holds
// names as the kind [CRD] has them. missing are the release's that are not given, and
// foreign are those given that only other releases have. A field of a listed CRD is left out.
func (r Release) Misfits(given map[string]bool) (missing, foreign []string) {
	for _, e := range r.entries(CRD) {
		name := e.name
		_, wanted := valueAt(e.spans, r.minor())
		crd, _, _ := strings.Cut(name, "/")
		switch {
		case wanted && !given[name] && !slices.Contains(missing, crd):
			missing = append(missing, name)
		case !wanted && given[name] && !slices.Contains(foreign, crd):
			foreign = append(foreign, name)
		}
	}
	return missing, foreign
}
