package guard_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/golden"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const encrypting = `components: {karmadaAPIServer: {extraArgs: {encryption-provider-config: /e/config}, ` +
	`extraVolumes: [{name: e, secret: {secretName: e}}], extraVolumeMounts: [{name: e, mountPath: /e}]}, `

// withKeys adds the file to some options. Each entry reads "RESOURCE: KEY KEY", where a key is a letter, or - for identity.
func withKeys(o karmadagen.Options, entries string) karmadagen.Options {
	file := "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\nresources:\n"
	for entry := range strings.SplitSeq(entries, "; ") {
		resource, keys, _ := strings.Cut(entry, ": ")
		file += fmt.Sprintf("- resources: [%q]\n  providers:\n", resource)
		for key := range strings.FieldsSeq(keys) {
			provider := fmt.Sprintf("aesgcm: {keys: [{name: %s, secret: %s}]}", strings.ToLower(key), strings.Repeat(key, 32))
			if key == "-" {
				provider = "identity: {}"
			}
			file += "  - " + provider + "\n"
		}
	}
	o.Existing = append(slices.Clone(o.Existing), fixture.Secret("e", map[string][]byte{"config": []byte(file)}))
	return o
}

func TestNoKeyThatMayHaveWrittenIsDropped(t *testing.T) {
	const plain, unseen, dropped, unreadable = "plain", "unseen", "has dropped or changed a key", "stored in plaintext"
	for _, tc := range []struct {
		files []string
		want  string
	}{
		{[]string{"secrets: a", "secrets: b"}, dropped},
		{[]string{"secrets: a", "secrets: A"}, dropped},
		{[]string{"secrets: a", "secrets: a b", "secrets: a"}, "accepted"},
		{[]string{"secrets: a", "secrets: b a", "secrets: a"}, dropped},
		{[]string{"secrets: a", unseen, "secrets: b"}, dropped},
		{[]string{"secrets: a", "configmaps: a -"}, dropped},
		{[]string{"secrets: a", "*.*: a -"}, "accepted"},
		{[]string{"secrets: a", "*.: a"}, unreadable},
		{[]string{"*.*: a", "events: -; *.*: a"}, dropped},
		{[]string{"secrets: a -", "secrets: a"}, "accepted"},
		{[]string{plain, "secrets: a"}, unreadable},
		{[]string{plain, "secrets: a -", "secrets: a"}, unreadable},
		{[]string{plain, unseen, "secrets: a"}, unreadable},
		{[]string{plain, "secrets: a -", "secrets: b"}, dropped},
		{[]string{unseen, "secrets: a b", "secrets: a"}, dropped},
	} {
		o, last := golden.Options(), len(tc.files)-1
		for _, file := range tc.files[:last] {
			switch file {
			case plain:
				o = after(t, o, ``)
			case unseen:
				o = after(t, o, encrypting+`}`)
			default:
				o = after(t, withKeys(o, file), encrypting+`}`)
			}
		}
		o = withKeys(o, tc.files[last])
		got := verdict(encrypting+`}`, o)
		if !strings.Contains(got, tc.want) || strings.Contains(got, "aaaa") {
			t.Errorf("%q gives %s", tc.files, got)
		}

		// The waiver is needed once.
		k := fixture.Spec(encrypting + `}`)
		k.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(errors.New(got))}
		o.Existing = fixture.Secrets(fixture.Must(karmadagen.Render(k, o)).Host)
		if got := verdict(encrypting+`}`, withKeys(o, tc.files[last])); !strings.HasPrefix(got, "accepted") {
			t.Errorf("%q then gives %s", tc.files, got)
		}
	}
}

func TestAMoveDoesNotHideThatEncryptionIsOff(t *testing.T) {
	if got := verdict(external("/registry"), installed(t, encrypting+`}`)); !strings.Contains(got, "encryption-off-") {
		t.Errorf("got %s", got)
	}
}
