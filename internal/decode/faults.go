package decode

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ErrUnknownField matches an error whose only faults are unknown fields.
var ErrUnknownField = errors.New("unknown field")

const maxFaults = 1000

// faults collects what is wrong with a file.
type faults struct {
	subject string // the name of the object being read
	lines   []string
	faulty  map[string]bool // the subjects that have a fault
	dropped int
	fatal   int // how many are not unknown fields
}

// about names the object that the next faults belong to.
func (f *faults) about(object map[string]any) {
	metadata, _ := object["metadata"].(map[string]any)
	name, _ := metadata["name"].(string)
	namespace, _ := metadata["namespace"].(string)
	f.subject = subjectOf(namespace, name)
}

func subjectOf(namespace, name string) string {
	if name != "" && namespace != "" {
		return printable(namespace) + "/" + printable(name)
	}
	return printable(name)
}

// Concerns reports whether an error from [Specs] holds a fault of one of the specs that came back beside it.
func Concerns(err error, namespace, name string) bool {
	found, ok := errors.AsType[decodeError](err)
	return ok && found.faulty[subjectOf(namespace, name)]
}

func (f *faults) add(path *field.Path, detail string) {
	f.fatal++
	f.addUnknown(path, detail)
}

func (f *faults) addUnknown(path *field.Path, detail string) {
	if f.faulty == nil {
		f.faulty = map[string]bool{}
	}
	f.faulty[f.subject] = true
	if len(f.lines) == maxFaults {
		f.dropped++
		return
	}
	if path != nil {
		detail = path.String() + ": " + detail
	}
	if f.subject != "" {
		detail = f.subject + ": " + detail
	}
	f.lines = append(f.lines, detail)
}

func (f *faults) err() error {
	if len(f.lines) == 0 {
		return nil
	}
	return decodeError{faults: f}
}

type decodeError struct{ *faults }

func (e decodeError) Error() string {
	message := strings.Join(e.lines, "\n")
	if e.dropped > 0 {
		message += fmt.Sprintf("\nand %d more faults", e.dropped)
	}
	return message
}

func (e decodeError) Is(target error) bool { return target == ErrUnknownField && e.fatal == 0 }

// printable makes a key or a name fit for one line of a message. A key may be a
// value that lost its colon, so what could hold a password is left out.
func printable(key string) string {
	const longest = 253
	if end := strings.IndexAny(key, ":= "); end > 0 {
		key = key[:end+1] + "..."
	}
	if len(key) > longest {
		key = key[:longest] + "..."
	}
	quoted := strconv.QuoteToASCII(key)
	return quoted[1 : len(quoted)-1]
}
