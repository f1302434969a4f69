package main

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/json"
	"io"
	"sync"

	"github.com/karmadagen/karmadagen"
)

const (
	formatYAML = "yaml"
	formatJSON = "json"
)

// encode gives YAML documents, or the items of a JSON List joined by commas.
func encode(format string, objects []karmadagen.Object) ([]byte, error) {
	if format == formatYAML {
		return karmadagen.Marshal(objects)
	}
	items := make([][]byte, len(objects))
	for i, object := range objects {
		var fields map[string]json.RawMessage
		encoded, err := json.Marshal(object)
		if err == nil {
			err = json.Unmarshal(encoded, &fields)
		}
		if err == nil {
			delete(fields, "status")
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
		return held{data: data}
	}
	// Nothing here fails: the writer is memory.
	var packed bytes.Buffer
	packer := packers.Get().(*flate.Writer)
	defer packers.Put(packer)
	packer.Reset(&packed)
	_, _ = packer.Write(data)
	_ = packer.Close()
	return held{data: bytes.Clone(packed.Bytes()), compressed: true}
}

// packers are reused because each has a megabyte of tables.
var packers = sync.Pool{New: func() any {
	packer, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return packer
}}

func (h held) reader() io.Reader {
	if h.compressed {
		return flate.NewReader(bytes.NewReader(h.data))
	}
	return bytes.NewReader(h.data)
}

func write(to io.Writer, format string, results []rendered) error {
	var before, between, after string
	if format == formatJSON {
		before, between, after = jsonOpening, jsonSeparator, jsonClosing
	}
	// A bufio.Writer keeps its first error for Flush.
	w := bufio.NewWriterSize(to, 1<<16)
	for _, result := range results {
		_, _ = w.WriteString(before)
		before = between
		if _, err := io.Copy(w, result.output.reader()); err != nil {
			return err
		}
	}
	_, _ = w.WriteString(after)
	return w.Flush()
}
