package karmadagen

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// knowledge is what the cluster will hold: the render's own Secrets over the caller's.
type knowledge struct {
	plane    *plane.Plane
	rendered map[string]map[string][]byte
	existing *supplied.Index
	live     live.Objects
	// generated holds the names of the generated Secrets, rendered or not.
	generated map[string]bool
}

func newKnowledge(p *plane.Plane, rendered []*corev1.Secret, existing []corev1.Secret, running live.Objects) knowledge {
	k := knowledge{
		plane: p, existing: supplied.NewIndex(existing, p.Namespace), live: running,
		rendered: map[string]map[string][]byte{}, generated: map[string]bool{},
	}
	for _, secret := range rendered {
		k.rendered[secret.Name] = supplied.Data(secret)
	}
	for _, slot := range p.Secrets.Generated() {
		k.generated[slot.Name()] = true
	}
	return k
}

// lookup is nil for a Secret or a ConfigMap that is not known.
func (k knowledge) lookup(source checksum.Source) map[string][]byte {
	if source.ConfigMap {
		return k.configMap(source)
	}
	if data, ok := k.rendered[source.Name]; ok {
		return data
	}
	return k.supplied(k.plane.Namespace, source.Name)
}

func (k knowledge) configMap(source checksum.Source) map[string][]byte {
	found := k.live.ConfigMaps[source.Name]
	if found == nil {
		return nil
	}
	data, keys := map[string][]byte{}, source.Keys
	if len(keys) == 0 {
		keys = slices.Concat(slices.Collect(maps.Keys(found.Data)), slices.Collect(maps.Keys(found.BinaryData)))
	}
	for _, key := range keys {
		if text, ok := found.Data[key]; ok {
			data[key] = []byte(text)
		} else if binary, ok := found.BinaryData[key]; ok {
			data[key] = binary
		}
	}
	return data
}

func (k knowledge) supplied(namespace, name string) map[string][]byte {
	secret, _ := k.existing.Find(namespace, name)
	switch {
	case secret == nil:
		return nil
	case secret.Data == nil:
		return map[string][]byte{}
	}
	return secret.Data
}

// root is the root Secret's data, or nil if that is not known.
func (k knowledge) root() map[string][]byte {
	slot, _ := k.plane.Secrets.Slot(naming.RoleRoot)
	return k.lookup(checksum.Source{Name: slot.Name()})
}

// rootCA is nil if it is not known.
func (k knowledge) rootCA() []byte {
	if bundle := pemfile.OnlyCertificates(k.root()[credential.RootCA.CertFile()]); bundle != nil {
		return bundle
	}
	// During a rotation the user's Secret holds only one of the two CAs.
	if ref := credential.RootCA.SuppliedBy(k.plane.Karmada); ref != nil && !credential.RootCA.Rotating(k.plane.Karmada) {
		data := k.supplied(cmp.Or(ref.Namespace, k.plane.Namespace), ref.Name)
		if a, err := pemfile.LoadAuthority("", data[corev1.TLSCertKey], "", data[corev1.TLSPrivateKeyKey]); err == nil {
			return pemfile.EncodeCertificate(a.Chain[0].Raw)
		}
	}
	return nil
}
