package golden

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
)

// annotationVerified is pki's digest of a Secret's keys, which would change with every seed.
const annotationVerified = "karmadagen/verified"

// Marshal returns what a golden file holds for the objects: their YAML, with
// every Secret value and CA bundle replaced by a description.
func Marshal(objects []karmadagen.Object) ([]byte, error) {
	redacted := make([]karmadagen.Object, len(objects))
	for i, object := range objects {
		var fields map[string]any
		encoded, err := json.Marshal(object)
		if err == nil {
			err = kubejson.Unmarshal(encoded, &fields)
		}
		if err != nil || fields == nil {
			return nil, fmt.Errorf("object %d is nil or not JSON", i)
		}
		if _, typed := object.(*corev1.Secret); typed || fields["kind"] == "Secret" {
			_, generated := object.GetLabels()[record.LabelPlane]
			unstructured.RemoveNestedField(fields, "metadata", "annotations", annotationVerified)
			describeValues(fields["data"], generated, decode)
			describeValues(fields["stringData"], generated, func(text string) []byte { return []byte(text) })
		}
		redact(fields)
		redacted[i] = &unstructured.Unstructured{Object: fields}
	}
	return karmadagen.Marshal(redacted)
}

func describeValues(values any, generated bool, content func(string) []byte) {
	data, _ := values.(map[string]any)
	for key, value := range data {
		text, _ := value.(string)
		data[key] = describeValue(key, content(text), generated)
	}
}

// describeValue adds a digest to all but the keys and certificates that a render
// makes, which differ with every seed.
func describeValue(key string, file []byte, generated bool) any {
	var remembered map[string]any
	if generated && key == record.Key && kubejson.Unmarshal(file, &remembered) == nil {
		return remembered
	}
	description := describe(key, file)
	text, isText := description.(string)
	switch {
	case generated && (!isText || text == privateKey):
		return description
	case isText:
		return strings.TrimSuffix(text, ")") + ", digest " + digest(key, file) + ")"
	}
	return map[string]any{"certificates": description, "digest": digest(key, file)}
}

// digest is short, so that it fits very many values, and slow, so that each guess at a password costs.
func digest(key string, value []byte) string {
	const rounds, shown = 20_000, 3
	// In hex, a trailing zero byte counts too. Only a wrong size could make this fail.
	sum, _ := pbkdf2.Key(sha256.New, hex.EncodeToString(value), []byte("karmadagen golden file: "+key), rounds, sha256.Size)
	return hex.EncodeToString(sum[:shown])
}

// redact finds CA bundles and keys outside Secrets.
func redact(value any) any {
	switch value := value.(type) {
	case string:
		if strings.Contains(value, privateKeyMark) {
			return privateKey
		}
		if strings.HasPrefix(value, encodedPEM) {
			return describe("", decode(value))
		}
		return embeddedPEM.ReplaceAllStringFunc(value, describeInLine)
	case []any:
		for i, item := range value {
			value[i] = redact(item)
		}
	case map[string]any:
		for key, item := range value {
			if key == corev1.LastAppliedConfigAnnotation {
				item = "(a copy of the object)"
			}
			value[key] = redact(item)
		}
	}
	return value
}

const (
	privateKeyMark = "PRIVATE KEY-----"
	privateKey     = "(private key)"
	// encodedPEM is how "-----BEGIN" starts in base64.
	encodedPEM = "LS0tLS1CRUdJT"
)

// embeddedPEM finds a PEM file inside other text, as in a kubeconfig.
var embeddedPEM = regexp.MustCompile(encodedPEM + `[A-Za-z0-9+/]*=*`)

func describeInLine(encoded string) string {
	description := describe("", decode(encoded))
	if text, ok := description.(string); ok {
		return text
	}
	line, _ := json.Marshal(description) // it holds only text
	return string(line)
}

func decode(text string) []byte {
	data, _ := base64.StdEncoding.DecodeString(text)
	return data
}

func describe(key string, file []byte) any {
	var descriptions []any
	for _, c := range pki.Inspect(&corev1.Secret{Data: map[string][]byte{key: file}}) {
		description := map[string]any{
			"subject":  c.Subject,
			"issuer":   c.Issuer,
			"validity": c.NotBefore.Format(time.RFC3339) + " to " + c.NotAfter.Format(time.RFC3339),
		}
		if len(c.Names) > 0 {
			description["names"] = c.Names
		}
		if key == naming.KubeconfigKey {
			description["server"] = kubeconfig.Parse(file).Server
		}
		descriptions = append(descriptions, description)
	}
	switch {
	case len(descriptions) == 1:
		return descriptions[0]
	case len(descriptions) > 1:
		return descriptions
	case strings.Contains(string(file), privateKeyMark):
		return privateKey
	}
	return fmt.Sprintf("(%d bytes)", len(file))
}
