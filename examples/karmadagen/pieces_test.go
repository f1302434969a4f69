package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/internal/decode"
)

func readInPieces(file io.Reader) (objects []*unstructured.Unstructured, pieces int, err error) {
	err = cutExport(file, func(piece exportPiece) error {
		found, err := piece.objects()
		if errors.Is(err, errEmptyExport) {
			return nil
		}
		objects, pieces = append(objects, found...), pieces+1
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	if pieces == 0 {
		return nil, 0, errEmptyExport
	}
	return objects, pieces, nil
}

// kubectlList is a List as kubectl writes it. Each item has lines that look like the start of another.
func kubectlList(items, size int) string {
	var list strings.Builder
	list.WriteString("apiVersion: v1\nitems:\n")
	for i := range items {
		fmt.Fprintf(&list, "- apiVersion: v1\n  data:\n    a: %s\n", strings.Repeat("A", size))
		list.WriteString("    b: |\n      ---\n      - x && y\n      items:\n")
		fmt.Fprintf(&list, "  kind: ConfigMap\n  metadata:\n    finalizers:\n    - f\n    name: n%d\n", i)
	}
	return list.String() + "kind: List\nmetadata:\n  resourceVersion: \"\"\n"
}

func TestPiecesHoldWhatTheWholeFileDoes(t *testing.T) {
	list := kubectlList(50, pieceSize/20)
	asJSON, _ := yaml.YAMLToJSON([]byte(list))
	items := list[strings.Index(list, "- api"):strings.Index(list, "kind: List")]
	var utf16 []byte
	for _, letter := range "\ufeff" + list {
		utf16 = binary.LittleEndian.AppendUint16(utf16, uint16(letter))
	}
	typedJSON := strings.NewReplacer(`"kind":"ConfigMap",`, "", `"kind":"List",`, "", `"items":`, `"kind":"ConfigMapList","items":`)
	for name, text := range map[string]string{
		"kubectl":        list,
		"CRLF":           "\ufeff" + strings.ReplaceAll(list, "\n", "\r\n"),
		"UTF-16":         string(utf16),
		"indented":       "kind: List\nitems:\n# note\n  " + strings.ReplaceAll(items, "\n", "\n  "),
		"typed":          "apiVersion: v1\nkind: ConfigMapList\nitems:\n" + strings.ReplaceAll(items, "  kind: ConfigMap\n", ""),
		"two Lists":      "# note\n---\n" + list + "---\n" + list + "...\n---\n",
		"a long line":    kubectlList(3, pieceSize+5),
		"late anchors":   strings.NewReplacer("name: n30", "name: &name n30", "name: n49", "name: *name").Replace(list),
		"JSON":           "\ufeff" + string(asJSON),
		"JSON, typed":    typedJSON.Replace(string(asJSON)),
		"JSON, repeated": string(asJSON) + "\n" + string(asJSON),
	} {
		want, err := decode.Objects([]byte(text))
		if err != nil || len(want) == 0 {
			t.Fatalf("%s: %v", name, err)
		}
		got, pieces, err := readInPieces(strings.NewReader(text))
		if err != nil || pieces < 2 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d of %d objects in %d pieces, %v", name, len(got), len(want), pieces, err)
		}
	}
}

func TestAListThatWasCutOffIsRefused(t *testing.T) {
	for _, tc := range []struct{ items, size, step int }{{items: 2, size: 3, step: 1}, {items: 30, size: pieceSize / 20, step: 400_003}} {
		list := kubectlList(tc.items, tc.size)
		asJSON, _ := yaml.YAMLToJSON([]byte(list))
		for _, text := range []string{list[:strings.Index(list, "kind: List")+len("kind: List")], string(asJSON)} {
			for end := len(text) - 1; end >= 0; end -= tc.step {
				if objects, _, err := readInPieces(strings.NewReader(text[:end])); err == nil {
					t.Errorf("cut after %q, the List gives %d objects", text[max(0, end-20):end], len(objects))
				}
			}
		}
	}
	broken := errors.New("the pipe broke")
	file := io.MultiReader(strings.NewReader(kubectlList(30, pieceSize/20)), iotest.ErrReader(broken))
	if _, _, err := readInPieces(file); !errors.Is(err, broken) {
		t.Errorf("a failed read gives %v", err)
	}
}

func TestFaultsKeepTheFilesLineNumbers(t *testing.T) {
	text := "---\n# note\n---\n" + strings.Replace(kubectlList(50, pieceSize/20), "name: n48", "name: n48\n    finalizers: []", 1)
	_, want := decode.Objects([]byte(text))
	if _, _, got := readInPieces(strings.NewReader(text)); want == nil || got == nil || got.Error() != want.Error() {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkExport(b *testing.B) {
	list := []byte(kubectlList(2000, 4000))
	asJSON, _ := yaml.YAMLToJSON(list)
	for name, file := range map[string][]byte{"yaml": list, "json": asJSON} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				if _, _, err := readInPieces(bytes.NewReader(file)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
