package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// looksLikeJSON tells JSON objects from YAML in flow style, and from JSON with YAML's markers between the documents.
func looksLikeJSON(head []byte) bool {
	rest, isObject := bytes.CutPrefix(bytes.TrimSpace(head), []byte("{"))
	return isObject && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"`)) && !bytes.Contains(head, []byte("\n---"))
}

// jsonCutter copies a stream of JSON objects into pieces.
type jsonCutter struct {
	decoder *json.Decoder
	emit    func(exportPiece) error
	text    []byte
	value   json.RawMessage // reused for each value
}

func cutJSON(file io.Reader, emit func(exportPiece) error) error {
	cutter := jsonCutter{decoder: json.NewDecoder(file), emit: emit}
	for {
		token, err := cutter.decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && token != json.Delim('{') {
			err = &json.SyntaxError{}
		}
		if err == nil {
			err = cutter.object()
		}
		// The decoder's own message quotes the text.
		_, malformed := errors.AsType[*json.SyntaxError](err)
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return errors.New("the JSON ends in the middle of an object, so the file was cut off: export it again")
		case malformed:
			return fmt.Errorf("not valid JSON objects after byte %d", cutter.decoder.InputOffset())
		case err != nil:
			return err
		}
	}
}

// object copies an object whose opening brace was read.
func (c *jsonCutter) object() error {
	c.text = []byte("{")
	for separator := ""; c.decoder.More(); separator = "," {
		key, err := c.decoder.Token()
		if err != nil {
			return err
		}
		quoted, _ := json.Marshal(key) // a key is text
		c.text = fmt.Appendf(c.text, "%s%s:", separator, quoted)
		if key == "items" {
			err = c.items()
		} else {
			err = c.copyValue()
		}
		if err != nil {
			return err
		}
	}
	if _, err := c.decoder.Token(); err != nil {
		return err
	}
	return c.emit(exportPiece{text: append(c.text, '}')})
}

func (c *jsonCutter) items() error {
	token, err := c.decoder.Token()
	if err != nil {
		return err
	}
	if token != json.Delim('[') {
		return errors.New("items: is not a list")
	}
	c.text = append(c.text, '[')
	opening := slices.Clone(c.text)
	for c.decoder.More() {
		if len(c.text) >= len(opening)+pieceSize {
			if err := c.emit(exportPiece{text: append(c.text, "]}"...), unfinished: true}); err != nil {
				return err
			}
			c.text = append(make([]byte, 0, pieceSize+pieceSize/8), opening...)
		}
		if len(c.text) > len(opening) {
			c.text = append(c.text, ',')
		}
		if err := c.copyValue(); err != nil {
			return err
		}
	}
	c.text = append(c.text, ']')
	_, err = c.decoder.Token()
	return err
}

func (c *jsonCutter) copyValue() error {
	if err := c.decoder.Decode(&c.value); err != nil {
		return err
	}
	c.text = append(c.text, c.value...)
	return nil
}
