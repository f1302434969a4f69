package decode

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file, all far above real use.
const (
	maxSpecDocument = 4 << 20
	// MaxObjectDocument is large because a List from kubectl is one document.
	MaxObjectDocument = 256 << 20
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

// checkYAMLSize refuses the documents that would cost too much to parse.
func checkYAMLSize(text []byte, limit int) error {
	check := func(document []byte) error {
		if len(document) > limit {
			return TooLarge(limit)
		}
		return checkDensity(document)
	}
	if len(text) <= min(limit, maxAnchoredValues) {
		return nil
	}
	start, end := 0, 0
	for line := range bytes.Lines(text) {
		if StartsDocument(line) {
			if err := check(text[start:end]); err != nil {
				return err
			}
			start = end
		}
		end += len(line)
	}
	return check(text[start:])
}

// StartsDocument needs no parser: a marker at the start of a line always ends a document.
func StartsDocument(line []byte) bool {
	rest, marked := bytes.CutPrefix(line, []byte("---"))
	return marked && (len(rest) == 0 || rest[0] <= ' ')
}

// TooLarge refuses a document over a limit.
func TooLarge(limit int) error {
	return fmt.Errorf("a document is larger than %d MiB: split it into several, with --- between them", limit>>20)
}

// Text reads a file as UTF-8, or as UTF-16 if it starts with that byte-order mark.
func Text(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// cleanText returns a file as UTF-8 with LF line ends.
func cleanText(data []byte) ([]byte, error) {
	read := bytes.NewBuffer(make([]byte, 0, len(data)+bytes.MinRead))
	if _, err := read.ReadFrom(Text(bytes.NewReader(data))); err != nil {
		return nil, err
	}
	text, number := read.Bytes(), 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is neither UTF-8, nor UTF-16 with a byte-order mark: save the file as UTF-8", number)
		}
	}
	// Files that were joined with cat have a mark at the start of each part.
	for _, lineEnd := range []string{"\r\n", "\r", "\n\ufeff"} {
		if bytes.Contains(text, []byte(lineEnd)) {
			text = bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n"))
		}
	}
	return bytes.TrimLeft(text, "\ufeff"), nil
}
