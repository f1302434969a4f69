package decode

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// aliasFiles are about 4 MB each.
func aliasFiles() map[string][]byte {
	tower := "a0: &a0 {a: x}\n"
	for i := 1; i < 12; i++ {
		tower += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	wide := "a: &a [" + strings.Repeat("{a: b},", 100) + "]\n"
	return map[string][]byte{
		"tower":   []byte(tower + "#" + strings.Repeat("x", 4_000_000)),
		"flow":    []byte(wide + "b: [" + strings.Repeat("*a,", 1_330_000) + "]"),
		"block":   []byte(wide + "b:\n" + strings.Repeat("- *a\n", 800_000)),
		"sparse":  []byte(wide + "b:\n" + strings.Repeat("  - *a\n", 570_000)),
		"padded":  []byte(wide + "b: [" + strings.Repeat("*a,", 30_000) + "]\n#" + strings.Repeat("x", 3_900_000)),
		"keys":    []byte(tower + "b: {" + strings.Repeat("a,", 590_000) + "}\n#" + strings.Repeat("x", 2_800_000)),
		"anchors": []byte("a: &a [" + strings.Repeat("x,", 1_990_000) + "]\nb: [" + strings.Repeat("*a,", 100) + "]"),
	}
}

func TestAliasesAreRefusedBeforeTheyAreExpanded(t *testing.T) {
	for name, file := range aliasFiles() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Objects(file)
		runtime.ReadMemStats(&after)
		allocated := after.TotalAlloc - before.TotalAlloc
		if err == nil || !strings.Contains(err.Error(), "aliases") || allocated > 160<<20 {
			t.Errorf("%s: %d MiB were allocated; %v", name, allocated>>20, err)
		}
	}
}

func TestAFleetMayShareItsSettingsThroughAnAnchor(t *testing.T) {
	list := "kind: List\nshared: &shared {etcd: {external: {endpoints: [a, b], secretRef: {name: a}}}, hook: {replicas: 2}}\nitems:\n" +
		strings.Repeat("- {kind: Karmada, metadata: {name: a, namespace: b}, spec: {components: *shared}}\n", 10_000)
	if objects, err := Objects([]byte(list)); len(objects) != 10_000 {
		t.Errorf("got %d objects, %v", len(objects), err)
	}
}

func BenchmarkAliases(b *testing.B) {
	for name, file := range aliasFiles() {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Objects(file); err == nil {
					b.Fatal("the file was accepted")
				}
			}
		})
	}
}
