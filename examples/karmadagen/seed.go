package main

import (
	"encoding/hex"
	"errors"
	"strings"

	"github.com/karmadagen/karmadagen/pki"
)

func readSeed(in *invocation, file string, seed *pki.Seed) error {
	data, err := in.read(file)
	if err != nil {
		return err
	}
	// Dropping marks and NULs also reads the digits as PowerShell saves them.
	text := strings.NewReplacer("\ufeff", "", "\xff\xfe", "", "\xfe\xff", "", "\x00", "").Replace(string(data))
	raw, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != len(seed) {
		return errors.New("must hold 64 hex digits: make one with openssl rand -hex 32")
	}
	copy(seed[:], raw)
	if *seed == (pki.Seed{}) {
		return errors.New("is all zeros: make one with openssl rand -hex 32")
	}
	return nil
}
