package validation

import (
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
)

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

func (v *verdict) sidecarPlaceholders(at *field.Path, program *plane.Program) {
	for i := range program.Sidecars {
		sidecar, at := &program.Sidecars[i], at.Index(i)
		for j, text := range sidecar.Command {
			v.placeholder(at.Child("command").Index(j), text)
		}
		for j, text := range sidecar.Args {
			v.placeholder(at.Child("args").Index(j), text)
		}
		for j, env := range sidecar.Env {
			v.placeholder(at.Child("env").Index(j).Child("value"), env.Value)
		}
	}
}
