package decode

import (
	"bytes"
	"fmt"
)

// Limits on a file, all far above real use.
const (
	maxSpecDocument = 4 << 20
	// One List from kubectl may hold the Secrets of a whole fleet.
	maxObjectDocument = 256 << 20
	maxDepth          = 100
	// Aliases may add this many bytes, and aliasFactor times the size of the file.
	aliasAllowance = 4 << 20
	aliasFactor    = 16
)

var errTooDeep = fmt.Errorf("the document is nested more than %d levels deep", maxDepth)

// A parsed document is a tree of map[string]any, []any, string, bool, int64,
// float64, nil and flaw.
//
// A flaw stands where the text was ambiguous. It becomes an error only if that
// part is read, so other kinds beside a spec cannot fail it.
type flaw string

const (
	flawDuplicate   flaw = "is given twice: keep one"
	flawPlaceholder flaw = "holds an unfilled {{placeholder}}: fill in the template first"
)

// parse calls visit with each document of a YAML or JSON file.
func parse(data []byte, maxDocument int, visit func(document any)) error {
	text, err := cleanText(data)
	if err != nil {
		return err
	}
	if documents, ok := splitJSON(text); ok {
		return parseJSON(documents, maxDocument, visit)
	}
	if err := checkYAMLSize(text, maxDocument); err != nil {
		return err
	}
	return parseYAML(text, visit)
}

// checkYAMLSize runs before the parser: a marker at the start of a line always ends a document.
func checkYAMLSize(text []byte, limit int) error {
	size := 0
	for line := range bytes.Lines(text) {
		if rest, ok := bytes.CutPrefix(line, []byte("---")); ok && (len(rest) == 0 || rest[0] <= ' ') {
			size = 0
		}
		size += len(line)
		if size > limit {
			return errTooLarge(limit)
		}
	}
	return nil
}

func errTooLarge(limit int) error {
	return fmt.Errorf("a document is larger than %d MiB: split it into several, with --- between them", limit>>20)
}
