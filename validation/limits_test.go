package validation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

func TestWhatLinuxCannotRunIsRefused(t *testing.T) {
	const longest = 128<<10 - 1
	text := func(length int) string { return strings.Repeat("a", length) }
	for settings, path := range map[string]string{
		`extraArgs: {oidc-ca-file: ` + text(longest-len("--oidc-ca-file=")+1) + `}`:                      "extraArgs[oidc-ca-file]",
		`env: [{name: A, value: ` + text(longest/2) + `}], extraArgs: {external-hostname: $(A)$(A)$(A)}`: "extraArgs[external-hostname]",
		`env: [{name: A, value: ` + text(longest-1) + `}]`:                                               "env[0]",
		`sidecarContainers: [{name: a, image: a, args: [` + text(longest+1) + `]}]`:                      "args[0]",
		`env: [{name: A, value: ` + text(longest-2) + `}]`:                                               "",
	} {
		_, errs := validation.Validate(fixture.Spec(`components: {karmadaAPIServer: {` + settings + `}}`))
		got := fmt.Sprint(errs)
		if path == "" && errs != nil || path != "" && !strings.Contains(got, path+": Invalid value: ") || len(got) > 1000 {
			t.Errorf("%s: got %.300s", path, got)
		}
	}
}
