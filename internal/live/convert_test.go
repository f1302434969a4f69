package live_test

import (
	"fmt"
	"reflect"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen/internal/live"
)

func TestAMalformedObjectNamesTheFieldAndNotItsValue(t *testing.T) {
	containers := func(list string) string { return "spec: {replicas: 1, template: {spec: {containers: " + list + "}}}" }
	const at = "spec.template.spec.containers"
	for fields, want := range map[string]string{
		`spec: hunter2`:                                       "spec",
		`spec: {replicas: "2"}`:                               "spec.replicas",
		`spec: {replicas: {hunter2: 1}}`:                      "spec.replicas",
		`spec: {replicas: [hunter2]}`:                         "spec.replicas",
		`spec: {later: [1], paused: hunter2}`:                 "spec.paused",
		containers(`{name: hunter2}`):                         at,
		containers(`[{name: a}, {args: [a, 7]}]`):             at + "[1].args[1]",
		containers(`[{resources: {limits: {cpu: hunter2}}}]`): at + "[0].resources.limits.cpu",
	} {
		_, err := live.As[appsv1.Deployment](object("Deployment", "name: a", fields))
		if fmt.Sprint(err) != "the Deployment a is malformed at "+want {
			t.Errorf("%s: got %v, want the field %s", fields, err, want)
		}
	}
}

func TestASecretHasTheFieldsThatTheConverterGives(t *testing.T) {
	for _, data := range []map[string][]byte{nil, {}, {"empty": {}}, {"text": []byte("a\n"), "bytes": {0xfb, 0xff}}} {
		secret := &corev1.Secret{Type: corev1.SecretTypeOpaque, Data: data}
		want, err := runtime.DefaultUnstructuredConverter.ToUnstructured(secret)
		if got := live.Fields(secret); err != nil || !reflect.DeepEqual(got, want) || len(secret.Data) != len(data) {
			t.Errorf("%q: got %v, want %v, %v", data, got, want, err)
		}
	}
}
