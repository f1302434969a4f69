package main

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"

	"github.com/karmadagen/karmadagen/internal/decode"
	"github.com/karmadagen/karmadagen/pki"
)

func readSeed(in *invocation, file string, seed *pki.Seed) error {
	data, err := in.read(file)
	if err != nil {
		return err
	}
	text, _ := io.ReadAll(decode.Text(bytes.NewReader(data))) // What cannot be decoded fails below.
	raw, err := hex.DecodeString(string(bytes.TrimSpace(text)))
	if err != nil || len(raw) != len(seed) {
		return errors.New("must hold 64 hex digits: make one with openssl rand -hex 32")
	}
	copy(seed[:], raw)
	if *seed == (pki.Seed{}) {
		return errors.New("is all zeros: make one with openssl rand -hex 32")
	}
	return nil
}
