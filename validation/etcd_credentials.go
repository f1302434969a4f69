package validation

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

func (v *verdict) credentials(e *v1alpha1.ExternalEtcd) {
	at := externalPath.Child("secretRef")
	client := v.plane.Etcd
	plaintext := len(client.Endpoints) > 0 && !client.Endpoints[0].TLS
	_, inline := v.plane.Secrets.Slot(naming.RoleInlineEtcd)

	// The operator's CRD requires secretRef, so {} is how its users say "none".
	if ref := e.SecretRef; ref != nil && (ref.Name != "" || !plaintext && !inline && e.CARef == nil) {
		v.ObjectName(at.Child("name"), ref.Name)
		if ref.Namespace != "" && ref.Namespace != v.plane.Namespace {
			v.Add(field.Invalid(at.Child("namespace"), ref.Namespace,
				"a pod mounts Secrets only from its own namespace: copy the Secret to "+v.plane.Namespace+" and remove this field"))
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
	if e.SecretKeys != nil {
		v.secretKeys(externalPath.Child("secretKeys"), e)
	}
	if e.CARef != nil {
		v.caRef(externalPath.Child("caRef"), e, inline)
	}
	switch {
	case plaintext && client.Credentials != nil:
		v.Refuse(externalPath.Child("endpoints"), "are http, so the client would ignore the credentials and silently talk in plaintext: "+
			"use https, or remove secretRef, caRef and the inline data")
	case plaintext:
		v.Warn(externalPath.Child("endpoints"),
			"are plain http: every object, Secrets included, crosses the network unencrypted and unauthenticated")
	case len(client.Endpoints) > 0 && client.Credentials == nil:
		v.Warn(at, "is not set, so etcd is verified against the image's system roots and gets no client certificate")
	case inline && client.External.CA == nil:
		v.Warn(externalPath.Child("caData"), "is not set, so etcd is verified against the image's system roots")
	}
}

func inlineCredentials(e *v1alpha1.ExternalEtcd) [3]pemField {
	return [3]pemField{
		{at: externalPath.Child("caData"), subject: "caData", pem: e.CAData},
		{at: externalPath.Child("certData"), subject: "certData", pem: e.CertData},
		{at: externalPath.Child("keyData"), subject: "keyData", pem: e.KeyData},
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

func (v *verdict) secretKeys(at *field.Path, e *v1alpha1.ExternalEtcd) {
	if e.SecretRef == nil || e.SecretRef.Name == "" {
		v.Refuse(at, "names keys of secretRef's Secret, and there is none: set secretRef, or remove this field")
	}
	v.dataKey(at.Child("ca"), e.SecretKeys.CA)
	v.dataKey(at.Child("cert"), e.SecretKeys.Cert)
	v.dataKey(at.Child("key"), e.SecretKeys.Key)
	if e.SecretKeys.CA != "" && e.CARef != nil {
		v.Refuse(at.Child("ca"), "cannot be combined with caRef, which also names the CA: keep one")
	}
}

func (v *verdict) caRef(at *field.Path, e *v1alpha1.ExternalEtcd, inline bool) {
	kubecheck.OneOf(&v.Checker, at.Child("kind"), e.CARef.Kind, "", "Secret", "ConfigMap")
	v.ObjectName(at.Child("name"), e.CARef.Name)
	v.dataKey(at.Child("key"), e.CARef.Key)
	if inline && len(e.CAData) > 0 {
		v.Refuse(at, "cannot be combined with caData, which also gives the CA: keep one")
	}
}

// dataKey checks an optional key of a Secret or a ConfigMap.
func (v *verdict) dataKey(at *field.Path, key string) {
	if key != "" {
		v.Format(at, key, validation.IsConfigMapKey)
	}
}

// suggestKeys says how the spec could name what a Secret for an external etcd holds. It is empty if it cannot tell.
func suggestKeys(ref naming.Reference, secret *corev1.Secret, files plane.ExternalFiles) string {
	names := func(file *plane.ExternalFile) bool { return file != nil && file.At.String() == ref.Path.String() }
	if !names(files.CA) && !names(files.Cert) {
		return ""
	}
	held := sortContents(secret)
	if !names(files.Cert) {
		if held.ca == "" {
			return ""
		}
		return fmt.Sprintf("its contents suggest caRef.key: %s", held.ca)
	}
	suggestion := fmt.Sprintf("its contents suggest secretKeys: {cert: %s, key: %s}", held.cert, held.key)
	switch {
	case held.cert == "":
		return ""
	case !names(files.CA):
		return suggestion
	case held.ca != "":
		return fmt.Sprintf("its contents suggest secretKeys: {ca: %s, cert: %s, key: %s}", held.ca, held.cert, held.key)
	case held.cert == files.Cert.Key && held.key == files.Key.Key:
		return "add it, or name the Secret or ConfigMap that holds the CA in caRef"
	}
	return suggestion + ", and it holds no CA: name the Secret or ConfigMap that does in caRef"
}

// heldKeys are the keys under which a Secret seems to hold each file. Any may be empty.
type heldKeys struct{ ca, cert, key string }

// sortContents goes by what the files hold. Their names only break ties.
func sortContents(secret *corev1.Secret) (held heldKeys) {
	// A name that no spec could use is not worth quoting.
	keys := slices.DeleteFunc(kubecheck.SortedKeys(secret.Data), func(key string) bool { return len(validation.IsConfigMapKey(key)) > 0 })
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(strings.Count(b, "client"), strings.Count(a, "client")) })
	certs := map[string]*x509.Certificate{}
	for _, key := range keys {
		if chain, err := pemfile.Certificates(secret.Data[key]); err == nil {
			certs[key] = chain[0]
		}
	}
	for _, key := range keys {
		signer, err := pemfile.Key(secret.Data[key])
		if err != nil || held.cert != "" {
			continue
		}
		if i := slices.IndexFunc(keys, func(other string) bool {
			cert := certs[other]
			return cert != nil && !cert.IsCA && forClients(cert) && pemfile.Matches(cert, signer)
		}); i >= 0 {
			held.cert, held.key = keys[i], key
		}
	}
	for _, key := range keys {
		ca, client := certs[key], certs[held.cert]
		if ca != nil && ca.IsCA && (held.ca == "" || client != nil && client.CheckSignatureFrom(ca) == nil) {
			held.ca = key
		}
	}
	return held
}
