package plane

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// CheckCRDs warns of CRDs that are not those of the controller manager's release. No CRDs give no warning.
func (p *Plane) CheckCRDs(crds []*unstructured.Unstructured) (warnings []string) {
	pinned := p.Release(p.Program(v1alpha1.ComponentControllerManager))
	if len(crds) == 0 || !pinned.Named {
		return nil
	}
	given := map[string]bool{}
	for _, crd := range crds {
		if crd != nil {
			addFields(given, crd)
		}
	}
	missing, foreign := pinned.Misfits(given)
	line := pinned.Version.Line()
	if len(missing) > 0 {
		warnings = append(warnings, fmt.Sprintf("CRDs: lack %s, which Karmada %s uses: a controller fails without its CRD, "+
			"and the API server drops a field that its CRD lacks; pass the CRDs of v%s", firstOf(missing), line, pinned.Version))
	}
	if len(foreign) > 0 {
		warnings = append(warnings, fmt.Sprintf("CRDs: have %s, which Karmada %s ignores: pass the CRDs of v%s",
			firstOf(foreign), line, pinned.Version))
	}
	return warnings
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
