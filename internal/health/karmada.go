package health

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/live"
)

func (c *checkup) apiServer() *Fault {
	program := c.plane.Program(v1alpha1.ComponentAPIServer)
	if found := c.program(program); found != nil || !c.serves() || c.KarmadaErr == nil {
		return found
	}
	return c.couldNotAsk("the API server", c.KarmadaErr)
}

func (c *checkup) serves() bool { return *c.plane.Program(v1alpha1.ComponentAPIServer).Replicas > 0 }

func (c *checkup) inKarmada(kind string) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(c.Karmada), func(object *unstructured.Unstructured) bool { return object.GetKind() != kind })
}

// KarmadasCRDs picks Karmada's own among an API server's objects.
func KarmadasCRDs(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(objects), func(object *unstructured.Unstructured) bool {
		ours := strings.HasSuffix(object.GetName(), ".karmada.io") || strings.HasSuffix(object.GetName(), ".multicluster.x-k8s.io")
		return object.GetKind() != "CustomResourceDefinition" || !ours
	})
}

func (c *checkup) crds() *Fault {
	if !c.serves() || c.KarmadaErr != nil {
		return nil
	}
	const next = runApply + " with --crds and the crds.tar.gz of your Karmada release"
	held := KarmadasCRDs(c.Karmada)
	if len(held) == 0 {
		return fault("CRDsMissing", next, "the API server has none of Karmada's CRDs")
	}
	if pinned := c.plane.Release(c.plane.Program(v1alpha1.ComponentControllerManager)); pinned.Named {
		if missing := pinned.MissingCRDs(held); len(missing) > 0 {
			return fault("CRDsMissing", next, "the API server lacks %d of Karmada's CRDs, such as %s", len(missing), missing[0])
		}
	}
	return nil
}

func (c *checkup) apiServices() (first *Fault) {
	if !c.serves() || c.KarmadaErr != nil {
		return nil
	}
	held := map[string]*unstructured.Unstructured{}
	for _, object := range c.inKarmada("APIService") {
		held[object.GetName()] = object
	}
	for i := range c.plane.Programs {
		program := &c.plane.Programs[i]
		if *program.Replicas == 0 {
			continue
		}
		for _, name := range component.Find(program.Component).APIServices() {
			why := live.WaitsFor(held[name])
			c.report.APIServices = append(c.report.APIServices, APIService{Name: name, Available: why == ""})
			if why != "" {
				first = cmp.Or(first, fault("APIServiceUnavailable", runApply+"; if it stays so, check that the API server can reach "+program.Name,
					"the APIService %s does not work: %s", name, clip(why)))
			}
		}
	}
	return first
}
