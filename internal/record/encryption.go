package record

import "strings"

// KeysByResource lists encryption keys under the names that an EncryptionConfiguration has for
// resources, wildcards included. A key is its provider's type and a digest, or [Plaintext].
type KeysByResource map[string][]string

const (
	// Plaintext stands for no key: it writes and reads what is not encrypted.
	Plaintext = "identity"
	// AnyResource is the wildcard that every resource falls back on.
	AnyResource = "*.*"
)

// For gives the keys of a resource, as an API server looks them up.
func (keys KeysByResource) For(resource string) []string {
	_, group, _ := strings.Cut(resource, ".")
	for _, name := range []string{resource, "*." + group, AnyResource} {
		if found, listed := keys[name]; listed {
			return found
		}
	}
	return []string{Plaintext}
}
