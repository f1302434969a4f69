package validation

import (
	"encoding/json"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/naming"
)

func (v *verdict) podAnnotations(at *field.Path, program *plane.Program) {
	const checksumRoom = 128
	v.Annotations(at, program.Annotations, checksumRoom)
	v.annotationPlaceholders(at, program.Annotations)
	containers := map[string]*corev1.SecurityContext{program.Container: program.Security()}
	for _, container := range slices.Concat(program.InitContainers, program.Sidecars) {
		containers[container.Name] = program.SidecarSecurity(&container)
	}
	v.PodAnnotations(at, program.Annotations, v.plane.PodSecurity(program), containers)
	for _, ours := range []string{
		naming.AnnotationChecksum, record.AnnotationDomain, record.AnnotationServer, record.AnnotationSigners, record.AnnotationNodes,
		record.AnnotationOutgoing,
	} {
		if _, set := program.Annotations[ours]; set {
			v.Refuse(at.Key(ours), "is set by the render: remove it")
		}
	}
	v.lastApplied(at, program.Annotations, func() runtime.Object { return workload.Deployment(v.plane, program) })
}

// lastApplied warns if a client-side kubectl apply would fail. That copies the
// whole object, as JSON, into one more annotation, and all share one limit.
func (v *verdict) lastApplied(at *field.Path, annotations map[string]string, build func() runtime.Object) {
	const (
		limit = apivalidation.TotalAnnotationSizeLimitB
		// Below this nothing is worth building: two copies, each escaped to six times its size, leave room.
		harmless = limit / 16
		// later covers what a render adds to the object that build returns.
		later = 1024
	)
	size := 0
	for key, value := range annotations {
		size += len(key) + len(value)
	}
	if size < harmless || size > limit {
		return
	}
	if copied, err := json.Marshal(build()); err == nil && size+len(copied)+later > limit {
		v.Warn(at, "would overflow the %d KiB that annotations may take once kubectl apply adds its copy of the object: "+
			"shorten them, or apply with --server-side", limit/1024)
	}
}

// Decoding lets {{...}} through where it may be a template for another program.
// A value that is nothing but one name in braces is more likely left unfilled.
var lonePlaceholder = regexp.MustCompile(`(^|=)\{\{ *[\w.-]+ *\}\}$`)

func (v *verdict) placeholder(at *field.Path, text string) {
	if lonePlaceholder.MatchString(text) {
		v.Warn(at, "looks like an unfilled {{placeholder}}, and is passed on as it is")
	}
}

func (v *verdict) annotationPlaceholders(at *field.Path, annotations map[string]string) {
	for _, key := range kubecheck.SortedKeys(annotations) {
		v.placeholder(at.Key(key), annotations[key])
	}
}

func (v *verdict) containerPlaceholders(at *field.Path, container *corev1.Container) {
	for i, text := range container.Command {
		v.placeholder(at.Child("command").Index(i), text)
	}
	for i, text := range container.Args {
		v.placeholder(at.Child("args").Index(i), text)
	}
	for i, env := range container.Env {
		v.placeholder(at.Child("env").Index(i).Child("value"), env.Value)
	}
}

// extraLabels checks those of an object that is no workload. Ours decide what selects it, and whose it is.
func (v *verdict) extraLabels(at *field.Path, labels map[string]string, reserved ...string) {
	v.Labels(at, labels)
	reserved = append(reserved, naming.LabelName, naming.LabelInstance, naming.LabelManagedBy, record.LabelPlane, record.LabelManager)
	for _, ours := range reserved {
		if _, set := labels[ours]; set {
			v.Refuse(at.Key(ours), "is set by the render or by Kubernetes, and selectors depend on it: remove it")
		}
	}
}
