package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// splitJSON returns the values of a JSON stream. JSON has a parser of its own
// because YAML's refuses surrogate pairs and values with no marker between them.
func splitJSON(text []byte) (documents []json.RawMessage, ok bool) {
	text = bytes.TrimSpace(text)
	if len(text) == 0 || text[0] != '{' && text[0] != '[' {
		return nil, false
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var document json.RawMessage
		if err := decoder.Decode(&document); err != nil {
			return documents, errors.Is(err, io.EOF)
		}
		documents = append(documents, document)
	}
}

func parseJSON(documents []json.RawMessage, maxDocument int, visit func(document any)) error {
	for _, document := range documents {
		if len(document) > maxDocument {
			return TooLarge(maxDocument)
		}
		decoder := json.NewDecoder(bytes.NewReader(document))
		decoder.UseNumber()
		value, err := jsonValue(decoder, 0)
		if err != nil {
			return err
		}
		visit(value)
	}
	return nil
}

// jsonValue reads by token, since json.Unmarshal lets the last duplicate key win.
func jsonValue(decoder *json.Decoder, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token {
	case json.Delim('['):
		return jsonList(decoder, depth)
	case json.Delim('{'):
		return jsonObject(decoder, depth)
	}
	number, ok := token.(json.Number)
	if !ok {
		return token, nil
	}
	if whole, err := number.Int64(); err == nil {
		return whole, nil
	}
	if fraction, err := number.Float64(); err == nil {
		return fraction, nil
	}
	return flawNumber, nil
}

func jsonList(decoder *json.Decoder, depth int) (any, error) {
	list := []any{}
	for decoder.More() {
		item, err := jsonValue(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := decoder.Token()
	return list, err
}

func jsonObject(decoder *json.Decoder, depth int) (any, error) {
	object := map[string]any{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		value, err := jsonValue(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		if _, twice := object[key]; twice {
			value = flawDuplicate
		}
		object[key] = value
	}
	_, err := decoder.Token()
	return object, err
}
