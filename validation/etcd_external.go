package validation

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/plane"
)

const maxPrefix = 1024

// EtcdEndpoints checks a list of etcd client URLs: at least one, each with a
// scheme, a host and a port, and all http or all https. It needs no spec.
func EtcdEndpoints(urls []string, path *field.Path) field.ErrorList {
	if path == nil {
		path = field.NewPath("endpoints")
	}
	var f findings
	f.clientEndpoints(path, urls)
	return f.Errs
}

func (f *findings) clientEndpoints(at *field.Path, texts []string) {
	if len(texts) == 0 {
		f.Add(field.Required(at, "list at least one URL, such as https://etcd.example.com:2379"))
	}
	var first *endpoint.URL
	f.endpoints(at, texts, func(at *field.Path, u endpoint.URL) {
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

// endpoints checks each URL, and calls good with those that parse.
func (f *findings) endpoints(at *field.Path, texts []string, good func(*field.Path, endpoint.URL)) {
	seen := map[endpoint.URL]bool{}
	for i, text := range texts {
		at := at.Index(i)
		u, hadPath, err := endpoint.Parse(text)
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

func (v *verdict) externalEtcd(e *v1alpha1.ExternalEtcd) {
	v.clientEndpoints(externalPath.Child("endpoints"), e.Endpoints)
	v.endpoints(externalPath.Child("httpEndpoints"), e.HTTPEndpoints, func(at *field.Path, u endpoint.URL) {
		if !u.TLS {
			v.Warn(at, "%s is plain http: etcd's HTTP port also serves its JSON gateway, which there takes writes with no credentials", u)
		}
	})
	v.prefix(externalPath.Child("prefix"), e.Prefix)
	v.compaction(externalPath.Child("compactionInterval"), e.CompactionInterval)
	v.credentials(e)
}

func (v *verdict) prefix(at *field.Path, prefix string) {
	switch {
	case prefix == "":
		v.Warn(at, "is not set, so keys go under %s and mix with those of any other API server on this etcd that does the same: "+
			"give a new control plane a prefix of its own", plane.DefaultPrefix)
	case len(prefix) > maxPrefix:
		v.Add(field.TooLong(at, prefix, maxPrefix))
	case strings.TrimSpace(prefix) != prefix || !utf8.ValidString(prefix) || strings.ContainsFunc(prefix, unicode.IsControl):
		v.Add(field.Invalid(at, prefix, "has a control character, or space around it, that would become part of every key: remove it"))
	case plane.CleanPrefix(prefix) == "/":
		v.Warn(at, "means the root of the key space, which contains every other control plane's prefix")
	}
}

func (v *verdict) compaction(at *field.Path, text string) {
	interval, err := time.ParseDuration(text)
	switch {
	case text == "":
	case err != nil || interval < 0:
		v.Add(field.Invalid(at, text, "must be a length of time such as 10m, or 0s to leave compaction to etcd"))
	case interval > 0 && interval < time.Minute:
		v.Warn(at, "drops revisions after %s, for every tenant of this etcd: slow paginated lists and resumed watches will fail", interval)
	}
}
