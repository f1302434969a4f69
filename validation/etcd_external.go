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
	"github.com/karmadagen/karmadagen/naming"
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
			f.Add(field.Invalid(at, u.String(), "the etcd client silently uses the first endpoint's scheme for all, and that is "+first.Scheme()+": use one scheme"))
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
	v.credentials(e)
}

func (v *verdict) prefix(at *field.Path, prefix string) {
	switch {
	case prefix == "":
		v.Warn(at, "is not set, so keys go under %s and mix with those of any other API server on this etcd that does the same: give a new control plane a prefix of its own", plane.DefaultPrefix)
	case len(prefix) > maxPrefix:
		v.Add(field.TooLong(at, prefix, maxPrefix))
	case strings.TrimSpace(prefix) != prefix || !utf8.ValidString(prefix) || strings.ContainsFunc(prefix, unicode.IsControl):
		v.Add(field.Invalid(at, prefix, "has a control character, or space around it, that would become part of every key: remove it"))
	case plane.CleanPrefix(prefix) == "/":
		v.Warn(at, "means the root of the key space, which contains every other control plane's prefix")
	}
}

func (v *verdict) credentials(e *v1alpha1.ExternalEtcd) {
	at := externalPath.Child("secretRef")
	client := v.plane.Etcd
	plaintext := len(client.Endpoints) > 0 && !client.Endpoints[0].TLS
	_, inline := v.plane.Secrets.Slot(naming.RoleInlineEtcd)

	// The operator's CRD requires secretRef, so {} is how its users say "none".
	if ref := e.SecretRef; ref != nil && (ref.Name != "" || !plaintext && !inline) {
		v.ObjectName(at.Child("name"), ref.Name)
		if ref.Namespace != "" && ref.Namespace != v.plane.Namespace {
			v.Add(field.Invalid(at.Child("namespace"), ref.Namespace, "a pod mounts Secrets only from its own namespace: copy the Secret to "+v.plane.Namespace+" and remove this field"))
		}
		for _, data := range inlineCredentials(e) {
			if len(data.pem) > 0 {
				v.Warn(data.at, "is ignored beside secretRef: remove it")
			}
		}
	}
	if inline {
		v.inlineData(e)
	}
	switch {
	case plaintext && client.Credentials != nil:
		v.Refuse(externalPath.Child("endpoints"), "are http, so the client would ignore the credentials and silently talk in plaintext: use https, or remove secretRef and the inline data")
	case plaintext:
		v.Warn(externalPath.Child("endpoints"), "are plain http: every object, Secrets included, crosses the network unencrypted and unauthenticated")
	case len(client.Endpoints) > 0 && client.Credentials == nil:
		v.Warn(at, "is not set, so etcd is verified against the image's system roots and gets no client certificate")
	case inline && len(e.CAData) == 0:
		v.Warn(externalPath.Child("caData"), "is not set, so etcd is verified against the image's system roots")
	}
}

// inlineData leaves the dates to ValidateSecrets, which has a clock.
func (v *verdict) inlineData(e *v1alpha1.ExternalEtcd) {
	hasKey := len(e.KeyData) > 0
	if hasKey != (len(e.CertData) > 0) {
		absent := "keyData"
		if hasKey {
			absent = "certData"
		}
		v.Add(field.Required(externalPath.Child(absent), "certData and keyData go together: set both or neither"))
	}
	v.clientCredentials(inlineCredentials(e), time.Time{})
	if hasKey {
		v.Warn(externalPath.Child("keyData"), "puts a private key in the spec: move the credentials to a Secret and name it in secretRef")
	}
}
