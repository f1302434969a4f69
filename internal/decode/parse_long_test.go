package decode

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	yaml "sigs.k8s.io/yaml/goyaml.v3"
)

// TestLongValuesReadAsTheParserReadsThem puts long values in random surroundings.
func TestLongValuesReadAsTheParserReadsThem(t *testing.T) {
	base64, json := "LS0t"+strings.Repeat("a+/9", 60)+"==", `{"a": "`+strings.Repeat("x #", 80)+`"}`
	lines := []string{
		"a: " + base64, "b: " + base64, "- c: " + base64, "# d: " + base64, "e: " + base64 + " # note",
		"f: " + base64 + ",", base64 + ": x", json, json + " ",
		"g: |\n  " + json, "h: |-\n  " + json, "i: >\n  " + json, "j: |+\n  " + json, "k: |1\n  " + json, "l: !!str |\n  " + json,
		"m: |", "n:", `o: "`, `"`, "p: {", "}", "q: [", "]", "more", "", "---", ": x", "r: 1" + strings.Repeat("0", 250),
	}
	random, shortened := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		var text string
		for range 1 + random.IntN(4) {
			text += strings.Repeat(" ", random.IntN(4)/2*2) + lines[random.IntN(len(lines))] + "\n"
		}
		fast := parseAroundLongValues([]byte(text))
		if fast == nil {
			continue
		}
		shortened++
		var plain yaml.Node
		if err := yaml.Unmarshal([]byte(text), &plain); err != nil {
			t.Fatalf("%s\npasses, but the parser says %v", text, err)
		}
		var reader yamlReader
		if got, want := reader.value(fast.Content[0], 0), reader.value(plain.Content[0], 0); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngives %q, want %q", text, got, want)
		}
	}
	if shortened < 1000 {
		t.Errorf("only %d documents were shortened", shortened)
	}
}
