// These tests pin that a waiver lets through only its own change, and that no finding quotes a key.

package finding

import (
	"encoding/base64"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestOnlyTheRightWaiverTurnsARefusalIntoAWarning(t *testing.T) {
	waiver := Waiver("move", "old", "new")
	for name, tc := range map[string]struct {
		annotation string
		allowed    bool
	}{
		"no annotation":              {"", false},
		"the waiver":                 {waiver, true},
		"the waiver among others":    {"one, " + waiver + " ,two", true},
		"its kind alone":             {"move", false},
		"a longer waiver":            {waiver + "0", false},
		"that of the way back":       {Waiver("move", "new", "old"), false},
		"that of another kind":       {Waiver("drop", "old", "new"), false},
		"the same letters, cut anew": {Waiver("move", "ol", "dnew"), false},
	} {
		l := For(map[string]string{AllowAnnotation: tc.annotation})
		allowed := l.Guard(field.NewPath("spec"), waiver, "the data would move")
		switch {
		case allowed != tc.allowed || len(l.Errs)+len(l.Warnings) != 1 || allowed != (len(l.Warnings) == 1):
			t.Errorf("%s: allowed is %t, with the errors %v and the warnings %q", name, allowed, l.Errs, l.Warnings)
		case allowed && !strings.HasPrefix(l.Warnings[0], "spec: the data would move"):
			t.Errorf("%s: the warning is %q", name, l.Warnings[0])
		case !allowed && !strings.Contains(l.Errs[0].Error(), AllowAnnotation+": "+waiver):
			t.Errorf("%s: the refusal does not offer the waiver: %v", name, l.Errs[0])
		}
	}
}

func TestAValueThatMayBeAKeyIsNotQuoted(t *testing.T) {
	const block = "-----BEGIN SOMETHING-----"
	// The longest name is a label's key: a prefix, a slash and a name.
	longest := strings.Repeat("a", 253) + "/" + strings.Repeat("b", 63)
	for value, quoted := range map[string]bool{
		"Bad_Name": true, longest: true,
		longest + "b": false, "key: " + block: false, base64.StdEncoding.EncodeToString([]byte(block)): false,
	} {
		var l List
		l.Add(field.Invalid(field.NewPath("spec"), value, "is wrong"))
		if text := l.Errs[0].Error(); strings.Contains(text, value) != quoted {
			t.Errorf("want quoted to be %t: %s", quoted, text)
		}
	}
}
