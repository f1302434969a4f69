package apiserver

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/karmadagen/karmadagen/internal/crdfiles"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
)

// converted are the CRDs whose versions karmada-webhook converts between.
var converted = []string{"resourcebindings." + work, "clusterresourcebindings." + work}

var crdKind = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}

// DecodeCRDs reads Karmada's CRDs from a release's crds.tar.gz, a plain tar archive or one manifest. It leaves out
// the patches. It refuses an archive that was cut off, and more than 1,000 entries, 8 MiB in a file or 64 MiB in all.
func DecodeCRDs(content io.Reader) ([]*unstructured.Unstructured, error) {
	var reader crdfiles.Reader
	if err := reader.File(content); err != nil {
		return nil, err
	}
	return reader.CRDs()
}

// appendCRDs adds copies of the caller's CRDs, sorted by name.
func (b builder) appendCRDs(objects []object, crds []*unstructured.Unstructured) ([]object, error) {
	if len(crds) == 0 {
		return objects, nil
	}
	byName := make(map[string]*unstructured.Unstructured, len(crds))
	for i, given := range crds {
		if given == nil || given.GroupVersionKind() != crdKind || given.GetName() == "" {
			return nil, fmt.Errorf("CRDs[%d]: is not a named CustomResourceDefinition of apiextensions.k8s.io/v1", i)
		}
		name := given.GetName()
		if byName[name] != nil {
			return nil, fmt.Errorf("CRDs[%d]: %s is given twice: keep one, and leave out a release's patches folder", i, name)
		}
		spec, err := copySpec(given)
		if err != nil {
			return nil, fmt.Errorf("CRDs[%d]: %s %w", i, name, err)
		}
		if slices.Contains(converted, name) {
			spec["conversion"] = map[string]any{"strategy": "Webhook", "webhook": map[string]any{
				"clientConfig":             b.withCA(map[string]any{"url": b.webhookURL + "/convert"}),
				"conversionReviewVersions": []any{"v1"},
			}}
		}
		// What a server added to a CRD that was read from it stays behind.
		crd := &unstructured.Unstructured{Object: map[string]any{"apiVersion": given.GetAPIVersion(), "kind": given.GetKind(), "spec": spec}}
		crd.SetName(name)
		crd.SetLabels(given.GetLabels())
		// A render that was not given a CRD must not get it pruned, with every object of its kind.
		crd.SetAnnotations(record.KeepFromPruning(given.GetAnnotations()))
		byName[name] = crd
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		objects = append(objects, byName[name])
	}
	return objects, nil
}

func copySpec(crd *unstructured.Unstructured) (map[string]any, error) {
	copied, err := live.CopyValue(crd.Object["spec"])
	if err != nil {
		return nil, fmt.Errorf("is not JSON: %w", err)
	}
	spec, _ := copied.(map[string]any)
	if spec["group"] == nil || spec["versions"] == nil {
		return nil, fmt.Errorf("has no spec.group or spec.versions: pass the CRD from a release's bases folder, not its patch")
	}
	return spec, nil
}
