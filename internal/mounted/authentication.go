package mounted

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/plane"
)

type authentication struct {
	JWT []struct {
		Issuer struct {
			URL                 string
			Audiences           []string
			AudienceMatchPolicy string
		}
		ClaimMappings struct{ Username, Groups claimMapping }
	}
	Anonymous *struct {
		Enabled    bool
		Conditions []struct{ Path string }
	}
}

type claimMapping struct {
	Claim, Expression string
	Prefix            *string
}

// clusterInfoPath is what karmadactl register reads before it has any credentials.
const clusterInfoPath = "/api/v1/namespaces/kube-public/configmaps/cluster-info"

func authenticationFaults(data []byte, p *plane.Plane, program *plane.Program) ([]string, error) {
	var config authentication
	var found faults
	err := unmarshal(data, &config)
	for i, jwt := range config.JWT {
		at := field.NewPath("jwt").Index(i)
		found.addIf(!strings.HasPrefix(strings.ToLower(jwt.Issuer.URL), "https://"), at.Child("issuer", "url"), "must be an https URL")
		found.addIf(len(jwt.Issuer.Audiences) == 0, at.Child("issuer", "audiences"), "is empty")
		found.addIf(len(jwt.Issuer.Audiences) > 1 && jwt.Issuer.AudienceMatchPolicy != "MatchAny", at.Child("issuer", "audienceMatchPolicy"),
			"must be MatchAny beside several audiences")
		user, groups := jwt.ClaimMappings.Username, jwt.ClaimMappings.Groups
		at = at.Child("claimMappings")
		found.addIf((user.Claim == "") == (user.Expression == ""), at.Child("username"), "needs either a claim or an expression")
		const needsPrefix = `must be set beside a claim, if only to ""`
		found.addIf(user.Claim != "" && user.Prefix == nil, at.Child("username", "prefix"), needsPrefix)
		found.addIf(groups.Claim != "" && groups.Prefix == nil, at.Child("groups", "prefix"), needsPrefix)
	}
	if config.Anonymous == nil {
		return found, err
	}

	at := field.NewPath("anonymous")
	found.addIf(program.Overrides("anonymous-auth"), at, "cannot stand beside the flag --anonymous-auth: remove the flag")
	const gate = "AnonymousAuthConfigurableEndpoints"
	found.addIf(!gateIsOn(program, gate, !p.Release(program).Before(1, 32)), at, "needs the feature gate "+gate+", which is on from 1.32")
	admits := func(path string) bool {
		conditions := config.Anonymous.Conditions
		return config.Anonymous.Enabled && (len(conditions) == 0 || slices.Contains(conditions, struct{ Path string }{path}))
	}
	for _, probe := range []plane.Probe{program.Liveness, program.Readiness} {
		path, _, _ := strings.Cut(probe.Path, "?")
		found.addIf(!admits(path), at,
			"must be enabled, and any conditions must have the path "+path+", which the kubelet asks without credentials")
	}
	found.addIf(p.Server() != "" && config.Anonymous.Enabled && !admits(clusterInfoPath), at.Child("conditions"),
		"must have the path "+clusterInfoPath+", or no member can join in pull mode")
	return found, err
}
