package release

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// CheckCRDs warns of CRDs that are not those of a release of karmada-controller-manager. No CRDs give no warning.
func (r Release) CheckCRDs(crds []*unstructured.Unstructured) (warnings []string) {
	if len(crds) == 0 || !r.Named {
		return nil
	}
	missing, foreign := r.misfits(namesIn(crds))
	line := r.Version.Line()
	if len(missing) > 0 {
		warnings = append(warnings, fmt.Sprintf("CRDs: lack %s, which Karmada %s uses: a controller fails without its CRD, "+
			"and the API server drops a field that its CRD lacks; pass the CRDs of v%s", firstOf(missing), line, r.Version))
	}
	if len(foreign) > 0 {
		warnings = append(warnings, fmt.Sprintf("CRDs: have %s, which Karmada %s ignores: pass the CRDs of v%s",
			firstOf(foreign), line, r.Version))
	}
	return warnings
}

// MissingCRDs names the release's CRDs that are not among those given.
func (r Release) MissingCRDs(crds []*unstructured.Unstructured) []string {
	missing, _ := r.misfits(namesIn(crds))
	return slices.DeleteFunc(missing, isField)
}

// DroppedFields names the fields that the release uses and the live CRDs have, but that those given lack.
func (r Release) DroppedFields(crds []*unstructured.Unstructured, live func(name string) *unstructured.Unstructured) []string {
	if !r.Named {
		return nil
	}
	missing, _ := r.misfits(namesIn(crds))
	return slices.DeleteFunc(missing, func(name string) bool {
		crd, _, _ := strings.Cut(name, "/")
		return !isField(name) || !namesIn([]*unstructured.Unstructured{live(crd)})[name]
	})
}

func isField(name string) bool { return strings.Contains(name, "/") }

func namesIn(crds []*unstructured.Unstructured) map[string]bool {
	names := map[string]bool{}
	for _, crd := range crds {
		if crd != nil {
			addFields(names, crd)
		}
	}
	return names
}

// addFields notes a CRD's name, and its fields down to the second level, as the table of releases writes them.
func addFields(names map[string]bool, crd *unstructured.Unstructured) {
	name := crd.GetName()
	names[name] = true
	versions, _ := child(crd.Object, "spec")["versions"].([]any)
	for _, version := range versions {
		if version, _ := version.(map[string]any); version["storage"] == true {
			parts := child(version, "schema", "openAPIV3Schema", "properties")
			for part := range parts {
				for field := range child(parts, part, "properties") {
					names[name+"/"+part+"."+field] = true
				}
			}
		}
	}
}

func child(object map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		object, _ = object[key].(map[string]any)
	}
	return object
}

func firstOf(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// misfits compares CRDs with those of the release. given holds
// names as the kind [CRD] has them. missing are the release's that are not given, and
// foreign are those given that only other releases have. A field of a listed CRD is left out.
func (r Release) misfits(given map[string]bool) (missing, foreign []string) {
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
