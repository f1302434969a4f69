//go:build linux

package e2e

import (
	"encoding/json"
	"flag"
	"net/http"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/validation"
)

var (
	differentialSpecs = flag.Int("specs", 5000, "how many specs the differential test generates")
	differentialSeed  = flag.Uint64("seed", 1, "the differential test's seed")
)

// stricter identifies what we refuse although an API server stores it: the pod
// would never start, or the server would silently drop the field.
var stricter = []string{
	"imageRepository", "imageTag", "must be an image reference", "would hide", "listens there", "runAsNonRoot is true",
	"emptyDir.medium", "windowsOptions", "stopSignal", "fileKeyRef", "restartPolicy: Invalid value: sidecars", "mountPath: Duplicate",
	"a lowercase RFC 1123 subdomain", "must be no more than 253", "is already in the labelSelector", "is part of the selector",
	"local.replicas", "local.volumeData", "podDisruptionBudgetConfig: Invalid value: set exactly one", "dataSource",
	"is not stable in Kubernetes", `supported values: "Always"`, "resizePolicy", "without host bits", "is set for you",
	"local.strategy", "local.probes.readiness", "local.terminationGracePeriodSeconds", "is set by the render", "ip: Duplicate",
	// The server has no opinion on what only the programs read.
	"].cluster:", "kubeconfigSecretRef", "repeatedArgs[",
	// A dry run allocates no node port, and so does not check its range.
	"karmadaAPIServer.nodePort",
}

// referee asks a real API server, once for each distinct object.
type referee struct {
	host     *client
	verdicts map[string]error
}

func (r *referee) firstRefusal(t *testing.T, objects []karmadagen.Object) error {
	for _, object := range objects {
		if pod := podOf(object); pod != nil {
			// Whether a class exists is the cluster's business.
			pod.Spec.PriorityClassName = ""
			objects = append(objects, pod)
		}
	}
	for _, object := range objects {
		key := string(fixture.Must(json.Marshal(object)))
		verdict, known := r.verdicts[key]
		if !known {
			verdict = r.host.dryRun(object)
			r.verdicts[key] = verdict
		}
		if verdict != nil && !hasStatus(verdict, http.StatusUnprocessableEntity) && !hasStatus(verdict, http.StatusBadRequest) {
			t.Fatalf("no verdict on %s: %v", key, verdict)
		}
		if verdict != nil {
			return verdict
		}
	}
	return nil
}

// unchecked builds the objects of a spec that validation refused.
func unchecked(k *v1alpha1.Karmada) []karmadagen.Object {
	p := plane.New(k)
	s := new(validation.Spec(accepted.Seal(&accepted.Spec{Plane: p})))
	controllers := append(component.Keys[v1alpha1.Component](component.Controller), v1alpha1.ComponentSchedulerEstimator)
	objects := []karmadagen.Object{etcd.StatefulSet(s), apiserver.Deployment(s), apiserver.Services(s)[0]}
	for _, service := range workload.Each(p, controllers, workload.Service) {
		objects = append(objects, service)
	}
	for _, d := range append(apiserver.AggregatedDeployments(s), workload.Each(p, controllers, workload.Deployment)...) {
		objects = append(objects, d)
	}
	for _, b := range slices.Concat(apiserver.DisruptionBudgets(s), workload.Each(p, controllers, workload.Budget)) {
		objects = append(objects, b)
	}
	if b := etcd.DisruptionBudget(s); b != nil {
		objects = append(objects, b)
	}
	return objects
}

// TestVerdictsAgreeWithARealAPIServer compares both ways: the server takes all
// that we accept, and refuses all that we refuse for its sake.
func TestVerdictsAgreeWithARealAPIServer(t *testing.T) {
	takeTurn(t)
	r := referee{bareServer(t).admin, map[string]error{}}
	r.host.createNamespace(fixture.Namespace)
	g := newGenerator(*differentialSeed)
	var accepted, acceptedMutants, refused int
	for i := range *differentialSpecs {
		k, mutated := g.spec()
		_, errs := validation.Validate(k)
		if len(errs) > 0 {
			refused++
			deliberate := slices.ContainsFunc(errs, func(err *field.Error) bool {
				return slices.ContainsFunc(stricter, func(mark string) bool { return strings.Contains(err.Error(), mark) })
			})
			if !mutated || !deliberate && r.firstRefusal(t, unchecked(k)) == nil {
				t.Errorf("spec %d works, but we refuse it: %v", i, errs)
			}
			continue
		}
		if accepted++; mutated {
			acceptedMutants++
		}
		// A few specs bring their Secrets, which differ only in their names.
		objects := render(t, k, karmadagen.Options{OmitSecrets: k.Name == "demo" && i%200 != 0}).Host
		if err := r.firstRefusal(t, objects); err != nil {
			t.Errorf("spec %d is accepted, but the API server says: %v", i, err)
		}
	}
	t.Logf("%d specs accepted (%d of them mutated), %d refused; %d distinct objects sent",
		accepted, acceptedMutants, refused, len(r.verdicts))
	if acceptedMutants < *differentialSpecs/10 || refused < *differentialSpecs/10 {
		t.Error("the generator is too one-sided to show anything")
	}
}
