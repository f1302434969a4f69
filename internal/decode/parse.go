package decode

import (
	"bytes"
	"fmt"
)

// Limits on a file, all far above real use.
const (
	maxSpecDocument = 4 << 20
	// A List from kubectl is one document. A larger one is read in [Pieces].
	maxObjectDocument = 256 << 20
	maxDepth          = 100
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

// CountDocuments checks a file's syntax and limits, and counts the documents that are not empty.
func CountDocuments(data []byte) (count int, err error) {
	err = parse(data, maxObjectDocument, func(document any) {
		if document != nil {
			count++
		}
	})
	return count, err
}

// checkYAMLSize refuses the documents that would cost too much to parse.
func checkYAMLSize(text []byte, limit int) error {
	check := func(document []byte) error {
		if len(document) > limit {
			return errTooLarge(limit)
		}
		return checkDensity(document)
	}
	if len(text) <= min(limit, maxAnchoredValues) {
		return nil
	}
	start, end := 0, 0
	for line := range bytes.Lines(text) {
		if startsDocument(line) {
			if err := check(text[start:end]); err != nil {
				return err
			}
			start = end
		}
		end += len(line)
	}
	return check(text[start:])
}

// startsDocument needs no parser: a marker at the start of a line always ends a document.
func startsDocument(line []byte) bool {
	rest, marked := bytes.CutPrefix(line, []byte("---"))
	return marked && (len(rest) == 0 || rest[0] <= ' ')
}

func errTooLarge(limit int) error {
	return fmt.Errorf("a document is larger than %d MiB: split it into several, with --- between them", limit>>20)
}
