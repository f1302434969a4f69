package main

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/json"
	"io"

	"github.com/karmadagen/karmadagen"
)

// encode gives YAML documents, or the items of a JSON List joined by commas.
func encode(format string, objects []karmadagen.Object) ([]byte, error) {
	if format == "yaml" {
		return karmadagen.Marshal(objects)
	}
	items := make([][]byte, len(objects))
	for i, object := range objects {
		var fields map[string]json.RawMessage
		encoded, err := json.Marshal(object)
		if err == nil {
			err = json.Unmarshal(encoded, &fields)
		}
		if delete(fields, "status"); err == nil {
			items[i], err = json.MarshalIndent(fields, "    ", "  ")
		}
		if err != nil {
			return nil, err
		}
	}
	return bytes.Join(items, []byte(jsonSeparator)), nil
}

const (
	jsonOpening   = "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"List\",\n  \"items\": [\n    "
	jsonSeparator = ",\n    "
	jsonClosing   = "\n  ]\n}\n"
)

// held is output that waits for the rest of the fleet. It holds keys, so it
// stays out of temporary files; a large fleet's is compressed instead.
type held struct {
	data       []byte
	compressed bool
}

func hold(data []byte, fleetSize int) held {
	const largeFleet = 100
	if fleetSize < largeFleet {
		return held{data, false}
	}
	// Nothing here fails: the level is valid, and the writer is memory.
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return held{bytes.Clone(packed.Bytes()), true}
}

func write(to io.Writer, format string, outputs []held) error {
	var before, between, after string
	if format == "json" {
		before, between, after = jsonOpening, jsonSeparator, jsonClosing
	}
	// A bufio.Writer keeps its first error for Flush.
	w := bufio.NewWriterSize(to, 1<<16)
	for _, output := range outputs {
		_, _ = w.WriteString(before)
		before = between
		var r io.Reader = bytes.NewReader(output.data)
		if output.compressed {
			r = flate.NewReader(r)
		}
		if _, err := io.Copy(w, r); err != nil {
			return err
		}
	}
	_, _ = w.WriteString(after)
	return w.Flush()
}
