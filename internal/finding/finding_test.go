// These tests pin that a token lets through only its own change, and that no finding quotes a key.

package finding

import (
	"encoding/base64"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestOnlyTheRightTokenTurnsARefusalIntoAWarning(t *testing.T) {
	token := Token("move", "old", "new")
	for name, tc := range map[string]struct {
		annotation string
		allowed    bool
	}{
		"no annotation":              {"", false},
		"the token":                  {token, true},
		"the token among others":     {"one, " + token + " ,two", true},
		"its kind alone":             {"move", false},
		"a longer token":             {token + "0", false},
		"that of the way back":       {Token("move", "new", "old"), false},
		"that of another kind":       {Token("drop", "old", "new"), false},
		"the same letters, cut anew": {Token("move", "ol", "dnew"), false},
	} {
		l := For(map[string]string{AllowAnnotation: tc.annotation})
		allowed := l.Guard(field.NewPath("spec"), token, "the data would move")
		switch {
		case allowed != tc.allowed || len(l.Errs)+len(l.Warnings) != 1 || allowed != (len(l.Warnings) == 1):
			t.Errorf("%s: allowed is %t, with the errors %v and the warnings %q", name, allowed, l.Errs, l.Warnings)
		case allowed && !strings.HasPrefix(l.Warnings[0], "spec: the data would move"):
			t.Errorf("%s: the warning is %q", name, l.Warnings[0])
		case !allowed && !strings.Contains(l.Errs[0].Error(), AllowAnnotation+": "+token):
			t.Errorf("%s: the refusal does not offer the token: %v", name, l.Errs[0])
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
