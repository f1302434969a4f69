package endpoint

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/finding"
)

// CheckClients checks the list that an etcd client is given.
func CheckClients(f *finding.List, at *field.Path, texts []string) {
	if len(texts) == 0 {
		f.Add(field.Required(at, "list at least one URL, such as https://etcd.example.com:2379"))
	}
	var first *URL
	CheckEach(f, at, texts, func(at *field.Path, u URL) {
		if first == nil {
			first = &u
		} else if u.TLS != first.TLS {
			f.Add(field.Invalid(at, u.String(),
				"the etcd client silently uses the first endpoint's scheme for all, and that is "+first.Scheme()+": use one scheme"))
		}
		if u.Loopback() {
			f.Warn(at, "%s is the pod itself, so each of the API servers needs its own proxy there", u)
		}
		if u.Port == 2380 || u.Port == 2381 {
			f.Warn(at, "%d is usually etcd's peer or metrics port, which an API server cannot use; clients connect to 2379", u.Port)
		}
	})
}

// CheckEach checks each URL, and calls good with those that parse.
func CheckEach(f *finding.List, at *field.Path, texts []string, good func(*field.Path, URL)) {
	seen := map[URL]bool{}
	for i, text := range texts {
		at := at.Index(i)
		u, hadPath, err := Parse(text)
		if err != nil {
			f.Refuse(at, "%v", err)
			continue
		}
		if hadPath {
			f.Warn(at, "the etcd client ignores a path, query or fragment, so %s is used; to keep keys apart, set prefix", u)
		}
		if seen[u] {
			f.Warn(at, "%s is listed twice, and is used once", u)
			continue
		}
		seen[u] = true
		good(at, u)
	}
}
