package karmadagen

import (
	"encoding/json"
	"fmt"

	"github.com/karmadagen/karmadagen/internal/blockyaml"
)

// Marshal writes objects as YAML documents, each after a --- line, with sorted
// keys and without their status.
func Marshal(objs []Object) ([]byte, error) {
	var out []byte
	for i, object := range objs {
		encoded, err := json.Marshal(object)
		if err != nil {
			return nil, fmt.Errorf("object %d: %w", i, err)
		}
		if encoded[0] != '{' {
			return nil, fmt.Errorf("object %d is nil", i)
		}
		out = blockyaml.Append(append(out, "---\n"...), encoded, "status")
	}
	return out, nil
}
