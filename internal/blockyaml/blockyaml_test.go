package blockyaml

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
	yaml12 "sigs.k8s.io/yaml/goyaml.v3"
)

func TestLayout(t *testing.T) {
	got := Append(nil, []byte(`{"z":1,"status":{},"a":{"list":[{"y":[],"b":{"c":null}},[true,"--v=2"],{}]}}`), "status")
	want := `a:
  list:
  - b:
      c: null
    "y": []
  - - true
    - --v=2
  - {}
z: 1
`
	if string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

// FuzzTextStaysText reads any text back, as a key and as a value, under YAML 1.1 and 1.2.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"", "No", "NULL", "~", "1e3", "0x1F", "1:30", "2030-01-01", ".inf", "a: b", "a:", "a #b", "a ", "- a", "---", "--",
		"*a", "&a", "!a", "{a}", "a,b",
		"a\n---\nkind: Secret", "\x00\x7f\u0085\u2028\ufeff", `"\`, "<&>", "é🙂", "\xff", "=", strings.Repeat("k", 1100),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text == "<<" {
			t.Skip("go-yaml merges on this key even in quotes, and no Kubernetes key can have it")
		}
		outer := []any{text, map[string]any{text: []string{text}}, map[string]string{text: text}}
		encoded, _ := json.Marshal(map[string]any{"outer": outer})
		out := Append(nil, encoded)
		var want, older, newer any
		_ = json.Unmarshal(encoded, &want)
		if yaml.Unmarshal(out, &older) != nil || yaml12.Unmarshal(out, &newer) != nil ||
			!reflect.DeepEqual(older, want) || !reflect.DeepEqual(newer, want) {
			t.Fatalf("%q was written as\n%s", text, out)
		}
	})
}
