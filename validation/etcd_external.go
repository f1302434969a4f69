package validation

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/flagcheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// EtcdEndpoints checks a list of etcd client URLs: at least one, each with a
// scheme, a host and a port, and all http or all https. It needs no spec.
func EtcdEndpoints(urls []string, path *field.Path) field.ErrorList {
	_, _, errs := AcceptEtcdEndpoints(urls, path)
	return errs
}

// AcceptEtcdEndpoints is [EtcdEndpoints], and also gives the warnings. If there are no errors, normal holds
// the URLs as an API server should get them: in lower case, and without spaces, paths or repeats.
func AcceptEtcdEndpoints(urls []string, path *field.Path) (normal, warnings []string, errs field.ErrorList) {
	var f finding.List
	if endpoint.CheckClients(&f, cmp.Or(path, field.NewPath("endpoints")), urls); len(f.Errs) > 0 {
		return nil, f.Warnings, f.Errs
	}
	for _, u := range endpoint.List(urls) {
		normal = append(normal, u.String())
	}
	return normal, f.Warnings, nil
}

func (v *verdict) externalEtcd(e *v1alpha1.ExternalEtcd) {
	endpoint.CheckClients(&v.List, externalPath.Child("endpoints"), e.Endpoints)
	endpoint.CheckEach(&v.List, externalPath.Child("httpEndpoints"), e.HTTPEndpoints, func(at *field.Path, u endpoint.URL) {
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
			"give a new control plane a prefix of its own", record.DefaultPrefix)
	case len(prefix) > flagcheck.MaxPrefix:
		v.Add(field.TooLong(at, prefix, flagcheck.MaxPrefix))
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
