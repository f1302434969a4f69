package guard_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestTheWaiverForAnEmptyStartIsNamedOnceItIsSpent(t *testing.T) {
	o, k := savedRoot(t, local(``), "initial-cluster-state"), fixture.Spec(local(``))
	k.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(errors.New(verdict(local(``), o)))}
	host := fixture.Must(karmadagen.Render(k, o)).Host
	o.Existing, o.Live = fixture.Secrets(host), append(fixture.RolledOut(host), notes(map[string]string{"initial-cluster-state": "existing"}))
	if got := fmt.Sprint(fixture.Must(karmadagen.Render(k, o)).Warnings); !strings.Contains(got, "remove that waiver") {
		t.Errorf("got %s", got)
	}
}

func TestTheWaiverForPlaintextCannotLieInWait(t *testing.T) {
	o, k := after(t, withKeys(installed(t, ``), "secrets: a -"), encrypting+`}`), fixture.Spec(encrypting+`}`)
	k.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(errors.New(verdict(encrypting+`}`, withKeys(o, "secrets: a"))))}
	o.Existing = fixture.Secrets(fixture.Must(karmadagen.Render(k, withKeys(o, "secrets: a"))).Host)
	if _, err := karmadagen.Render(k, withKeys(o, "secrets: - a")); err == nil || !strings.Contains(err.Error(), "remove that waiver") {
		t.Errorf("got %v", err)
	}
}
