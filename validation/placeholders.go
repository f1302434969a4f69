package validation

import (
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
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
