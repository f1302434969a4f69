package mounted

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// EncryptionFlag names an API server's EncryptionConfiguration.
const EncryptionFlag = "encryption-provider-config"

type encryption struct {
	Resources []struct {
		Resources []string
		// Providers each have one key, which is their type.
		Providers []map[string]*provider
	}
}

type provider struct {
	Keys []struct{ Name, Secret string }
	// These are a kms provider's.
	APIVersion, Name, Endpoint string
	CacheSize                  *int
}

// keyLengths are in bytes.
var keyLengths = map[string][]int{"aescbc": {16, 24, 32}, "aesgcm": {16, 24, 32}, "secretbox": {32}}

func encryptionFaults(data []byte, _ *plane.Plane, program *plane.Program) ([]string, error) {
	var config encryption
	err := unmarshal(data, &config)
	return config.faults(gateIsOn(program, "KMSv1", false)), err
}

func (config encryption) faults(takesKMSv1 bool) (found faults) {
	const mostResources = 1000 // Each is compared with each.
	found.addIf(len(config.Resources) == 0, field.NewPath("resources"), "is empty")
	var earlier []string
	for i, entry := range config.Resources {
		at := field.NewPath("resources").Index(i)
		if len(earlier)+len(entry.Resources) <= mostResources {
			checkResources(&found, at.Child("resources"), entry.Resources, earlier)
		}
		earlier = append(earlier, entry.Resources...)
		found.addIf(len(entry.Resources) == 0, at.Child("resources"), "is empty")
		found.addIf(len(entry.Providers) == 0, at.Child("providers"), "is empty")
		for j, listed := range entry.Providers {
			at := at.Child("providers").Index(j)
			switch kind, settings := typeOf(listed); kind {
			case "":
				found.addIf(true, at, "must be exactly one of aescbc, aesgcm, secretbox, kms and identity: {}")
			case "kms":
				found.addIf(settings.Name == "" || !strings.HasPrefix(settings.Endpoint, "unix:"), at.Child(kind),
					"needs a name and a unix:// endpoint")
				found.addIf(settings.APIVersion != "v2" && !takesKMSv1, at.Child(kind, "apiVersion"),
					"must be v2, unless the feature gate KMSv1 is on")
				found.addIf(settings.APIVersion == "v2" && settings.CacheSize != nil, at.Child(kind, "cachesize"), "is only for v1: remove it")
			case record.Plaintext:
			default:
				settings.checkKeys(&found, at.Child(kind, "keys"), keyLengths[kind])
			}
		}
	}
	return found
}

// unencryptable matches the names that a server refuses outright.
var unencryptable = regexp.MustCompile(`[A-Z]|^\*$|^[^*].*\.\*$|^[^.]*\.(events\.k8s\.io|extensions)$|` +
	`^(apiserveripinfo|serviceipallocations|servicenodeportallocations)$`)

// checkResources checks one entry's. earlier are those of the entries above it.
func checkResources(found *faults, at *field.Path, resources, earlier []string) {
	for i, resource := range resources {
		_, group, _ := strings.Cut(resource, ".")
		covers := func(other string) bool { return other == record.AnyResource || other == "*."+group }
		others := slices.Delete(slices.Clone(resources), i, i+1)
		found.addIf(unencryptable.MatchString(resource), at.Index(i), "must be a stored resource in lower case, *.GROUP or *.*")
		found.addIf(slices.Contains(others, resource) || slices.ContainsFunc(others, covers), at.Index(i), "is in this list already: remove it")
		found.addIf(slices.ContainsFunc(earlier, covers), at.Index(i), "is hidden by a wildcard in an earlier entry: move it up")
	}
}

// typeOf is empty unless a provider has exactly one type that a server knows.
func typeOf(listed map[string]*provider) (kind string, settings *provider) {
	for name, given := range listed {
		if given == nil {
			continue
		}
		if settings != nil || keyLengths[name] == nil && name != "kms" && name != record.Plaintext {
			return "", nil
		}
		kind, settings = name, given
	}
	return kind, settings
}

func (p *provider) checkKeys(found *faults, at *field.Path, lengths []int) {
	found.addIf(len(p.Keys) == 0, at, "is empty")
	for i, key := range p.Keys {
		secret, err := base64.StdEncoding.DecodeString(key.Secret)
		found.addIf(key.Name == "", at.Index(i).Child("name"), "is missing")
		found.addIf(err != nil || !slices.Contains(lengths, len(secret)), at.Index(i).Child("secret"),
			"is no key that this provider takes: make one with head -c 32 /dev/urandom | base64")
	}
}

// EncryptionKeys lists the keys with which a server reads each resource. It writes with
// the first. The result is nil if the file was not given, or is at fault.
func EncryptionKeys(program *plane.Program, running *live.Snapshot) record.KeysByResource {
	var config encryption
	written, _ := program.Flags.Get(EncryptionFlag)
	if unmarshal(named(program, running, written).data, &config) != nil || len(config.faults(true)) > 0 {
		return nil
	}
	all := record.KeysByResource{}
	for _, entry := range config.Resources {
		var keys []string
		for _, listed := range entry.Providers {
			kind, settings := typeOf(listed)
			keys = append(keys, settings.digests(kind)...)
		}
		for _, resource := range entry.Resources {
			// The core group may be written with a dot or without, but its wildcard is "*.".
			if !strings.HasPrefix(resource, "*") {
				resource = strings.TrimSuffix(resource, ".")
			}
			all[resource] = append(all[resource], keys...)
		}
	}
	return all
}

// digests cover a key's name, since each stored value starts with that. A kms provider's keys are its plugin's business.
func (p *provider) digests(kind string) (keys []string) {
	switch kind {
	case record.Plaintext:
		return []string{kind}
	case "kms":
		return []string{kind + ":" + record.Digest(cmp.Or(p.APIVersion, "v1")+":"+p.Name)}
	}
	for _, key := range p.Keys {
		secret, _ := base64.StdEncoding.DecodeString(key.Secret) // The faults have been looked for.
		keys = append(keys, kind+":"+record.Digest(fmt.Sprintf("%q %x", key.Name, secret)))
	}
	return keys
}
