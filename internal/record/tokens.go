package record

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/flags"
)

// Tokens say which service-account tokens an API server takes. It signs with the first issuer.
type Tokens struct{ Issuers, Audiences []string }

// TokensOf reads an API server's flags.
func TokensOf(command flags.List, env []corev1.EnvVar) *Tokens {
	tokens := &Tokens{}
	for _, issuer := range command.Values("service-account-issuer") {
		tokens.Issuers = append(tokens.Issuers, Expand(issuer, env))
	}
	for _, audience := range command.Items("api-audiences") {
		tokens.Audiences = append(tokens.Audiences, Expand(audience, env))
	}
	if tokens.Audiences == nil {
		tokens.Audiences = tokens.Issuers
	}
	return tokens
}
