//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const tenants = "/apis/example.com/v1/namespaces/default/tenants"

func tenant(name string, spec any) map[string]any {
	return map[string]any{
		"apiVersion": "example.com/v1", "kind": "Tenant",
		"metadata": map[string]any{"name": name},
		"spec":     map[string]any{"karmada": spec},
	}
}

func fromYAML(text string) (value map[string]any) {
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

// exampleSpecs are the specs of the examples as they are written, and the fragments of the differential test.
func exampleSpecs() (specs []any) {
	for _, file := range fixture.Must(filepath.Glob(exampleFile("*"))) {
		for _, object := range fixture.Must(v1alpha1.DecodeObjects(fixture.Must(os.ReadFile(file)))) {
			if object.GetKind() == v1alpha1.Kind && object.Object["spec"] != nil {
				specs = append(specs, object.Object["spec"])
			}
		}
	}
	fragments := newGenerator(0).fragments
	for layout, parts := range map[string][]json.RawMessage{
		`components: {karmadaSearch: %s}`:               fragments.Settings,
		`components: {karmadaAPIServer: %s}`:            fragments.APIServers,
		`components: {etcd: {local: {volumeData: %s}}}`: fragments.Storage,
	} {
		for _, part := range parts {
			specs = append(specs, fromYAML(fmt.Sprintf(layout, part)))
		}
	}
	return append(specs, fromYAML(`components: {karmadaSearch: {}, karmadaDescheduler: {}}`))
}

// TestTheSpecCanBeEmbedded generates the CRD of testdata/embedding, which has two versions that each hold a KarmadaSpec.
func TestTheSpecCanBeEmbedded(t *testing.T) {
	takeTurn(t)
	const versions = "paths=./testdata/embedding/v1;./testdata/embedding/v2"
	crd := execute(nil, binary(t, "controller-gen"), "crd", versions, "output:stdout").must(t)
	t.Logf("the CRD has %d bytes as JSON", len(fixture.Must(yaml.YAMLToJSON([]byte(crd)))))
	host := bareServer(t).admin
	host.kubectl([]byte(crd), "apply -f -").must(t)
	eventually(t, "the CRD", func() error { return host.do("GET", tenants, nil, nil) })

	specs := exampleSpecs()
	if len(specs) < 50 {
		t.Fatalf("found only %d specs", len(specs))
	}
	for i, spec := range specs {
		name := fmt.Sprint("example-", i)
		var stored struct {
			Spec struct{ Karmada map[string]any }
		}
		check(t, host.do("POST", tenants, tenant(name, spec), nil))
		check(t, host.do("GET", tenants+"/"+name, nil, &stored))
		if want := fromYAML(string(fixture.Must(json.Marshal(spec)))); !reflect.DeepEqual(stored.Spec.Karmada, want) {
			t.Errorf("stored\n%v\nand got back\n%v", want, stored.Spec.Karmada)
		}
	}

	for culprit, spec := range map[string]string{
		"replicas":              `components: {karmadaScheduler: {replicas: -1}}`,
		"imagePullPolicy":       `components: {karmadaWebhook: {imagePullPolicy: Sometimes}}`,
		"serviceType":           `components: {karmadaAPIServer: {serviceType: ExternalName}}`,
		"nodePort":              `components: {karmadaAPIServer: {nodePort: 65536}}`,
		"externalTrafficPolicy": `components: {karmadaAPIServer: {externalTrafficPolicy: Near}}`,
		"affinity":              `components: {karmadaAPIServer: {affinity: near}}`,
		"endpoints":             `components: {etcd: {external: {endpoints: []}}}`,
		"leafCertValidityDays":  `customCertificate: {leafCertValidityDays: 0}`,
		"cluster":               `schedulerEstimators: [{cluster: Member_1, kubeconfigSecretRef: {name: a}}]`,
		"kubeconfigSecretRef":   `schedulerEstimators: [{cluster: member1}]`,
	} {
		err := host.do("POST", tenants+"?dryRun=All", tenant("bad", fromYAML(spec)), nil)
		if !hasStatus(err, http.StatusUnprocessableEntity) || !strings.Contains(err.Error(), "."+culprit+":") {
			t.Errorf("%s gave %v", spec, err)
		}
	}
}
