package mounted

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

type auditPolicy struct {
	OmitStages []string
	Rules      []struct {
		Level                                   string
		OmitStages, Namespaces, NonResourceURLs []string
		Resources                               []struct {
			Group                    string
			Resources, ResourceNames []string
		}
	}
}

var (
	auditLevels = []string{"None", "Metadata", "Request", "RequestResponse"}
	auditStages = []string{"RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"}
	auditedURL  = regexp.MustCompile(`^(\*|/[^*]*\*?)$`)
)

func auditFaults(data []byte, p *plane.Plane, program *plane.Program) ([]string, error) {
	var policy auditPolicy
	var found faults
	err := unmarshal(data, &policy)
	pinned := p.Release(program)
	takesAnyGroup := pinned.Project == release.Kubernetes && !pinned.Before(1, 36)
	oneOf := func(at *field.Path, allowed []string, values ...string) {
		found.addIf(!sets.New(allowed...).HasAll(values...), at, "takes only "+strings.Join(allowed, ", "))
	}
	oneOf(field.NewPath("omitStages"), auditStages, policy.OmitStages...)
	found.addIf(len(policy.Rules) == 0, field.NewPath("rules"), "is empty")
	for i, rule := range policy.Rules {
		at := field.NewPath("rules").Index(i)
		oneOf(at.Child("level"), auditLevels, rule.Level)
		oneOf(at.Child("omitStages"), auditStages, rule.OmitStages...)
		found.addIf(len(rule.NonResourceURLs) > 0 && len(rule.Resources)+len(rule.Namespaces) > 0, at.Child("nonResourceURLs"),
			"cannot stand beside resources or namespaces: make two rules")
		for j, url := range rule.NonResourceURLs {
			found.addIf(!auditedURL.MatchString(url), at.Child("nonResourceURLs").Index(j), "must start with /, and may have a * only at its end")
		}
		for j, group := range rule.Resources {
			at := at.Child("resources").Index(j)
			found.addIf(group.Group != "" && (group.Group != "*" || !takesAnyGroup) && len(content.IsDNS1123Subdomain(group.Group)) > 0,
				at.Child("group"), "must be one API group's name, with no version and no wildcard")
			found.addIf(len(group.ResourceNames) > 0 && len(group.Resources) == 0, at.Child("resourceNames"), "needs resources beside it")
		}
	}
	return found, err
}
