package main

import (
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestARotationsBundlesComeFromTheHostsSecrets(t *testing.T) {
	at := func(phase string) string { return file(t, fixture.Document(`keyRotation: {id: a, phase: `+phase+`}`)) }
	plain := file(t, fixture.Document(``))
	before, _ := tool(t, 0, "", "render", "--init", "-f", plain)
	_, refusal := tool(t, 1, before, "render", "--target", "karmada", "-f", at("Trust"), "--existing", "-")
	if !strings.Contains(refusal, "apply the host first") {
		t.Error(refusal)
	}

	// A render for the host waits for the new API server's objects too, if it is given them.
	trust, _ := tool(t, 0, before, "render", "--only-secrets", "-f", at("Trust"), "--existing", "-")
	stale, _ := tool(t, 0, before, "render", "--target", "karmada", "-f", plain, "--existing", "-")
	current, _ := tool(t, 0, trust, "render", "--target", "karmada", "-f", at("Trust"), "--existing", "-")
	tool(t, 0, trust+current, "render", "-f", at("Sign"), "--existing", "-")
	_, refusal = tool(t, 1, trust+stale, "render", "-f", at("Sign"), "--existing", "-")
	if !strings.Contains(refusal, "mutating-config") {
		t.Error(refusal)
	}
}
