// These tests pin which stored records are read, and which steps of a rotation must wait.

package record

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

func TestADamagedOrLaterRecordIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "name": "demo"`: "is damaged", `{"format": 2}`: "is damaged", `{"name": "demo"}`: "is damaged",
		`{"format": 3, "name": "demo"}`: "use a later release",
	} {
		if _, err := Parse([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
	if r, err := Parse([]byte(`{"format": 2, "name": "demo", "unknown": 1}`)); err != nil || r.Keys == nil {
		t.Errorf("the least record gives %+v and %v", r, err)
	}
}

func TestWhichStepsOfARotationWaitForEveryProgram(t *testing.T) {
	const trust, sign, retire = v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire
	at := func(phase v1alpha1.RotationPhase, signed bool) *Rotation {
		return &Rotation{ID: "one", Phase: phase, Signed: signed, Keys: []v1alpha1.RotationKey{v1alpha1.RotateCA}}
	}
	for name, tc := range map[string]struct {
		from, to *Rotation
		waits    bool
	}{
		"to begin":                   {nil, at(trust, false), false},
		"to sign":                    {at(trust, false), at(sign, true), true},
		"to stay":                    {at(sign, true), at(sign, true), false},
		"to step back":               {at(sign, true), at(trust, true), false},
		"to retire":                  {at(sign, true), at(retire, true), true},
		"to give up before signing":  {at(trust, false), nil, false},
		"to give up after signing":   {at(trust, true), nil, true},
		"to follow one that is over": {at(retire, true), &Rotation{ID: "two", Phase: trust}, false},
	} {
		if got := tc.from.MustSettleBefore(tc.to); got != tc.waits {
			t.Errorf("%s: got %t, want %t", name, got, tc.waits)
		}
	}
}
