package karmadagen_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

// forAController are the documented fields that change nothing.
var forAController = []string{"suspend", "crdTarball", "hostCluster.apiEndpoint", "hostCluster.secretRef"}

// onlyChecked matches the fields in which any other value than the default is refused.
var onlyChecked = regexp.MustCompile(`(external.secretRef.namespace|local.strategy|(startup|liveness).successThreshold)$`)

type sample struct{ value, beside string }

func inline(pem []byte) string { return string(fixture.Must(json.Marshal(pem))) }

// samples has a value for each field, by its name or its parent's and its own,
// and the siblings that it needs.
var samples = map[string]sample{
	"dnsDomain":                 {value: "corp.test"},
	"registry":                  {value: "b.test", beside: "registry: a.test"},
	"imagePullSecrets":          {value: "[{name: a}]"},
	"featureGates":              {value: "{Failover: true}"},
	"leafCertValidityDays":      {value: "30"},
	"apiServerCACert.name":      {value: "ca", beside: "name: other-ca"},
	"apiServerCACert.namespace": {value: "pki", beside: "name: ca"},

	"imageRepository":               {value: "a.test/b"},
	"imageTag":                      {value: "v9"},
	"imagePullPolicy":               {value: "Always"},
	"replicas":                      {value: "3"},
	"labels":                        {value: "{a: b}"},
	"annotations":                   {value: "{a: b}"},
	"resources":                     {value: "{limits: {cpu: 1}}"},
	"priorityClassName":             {value: "high"},
	"minAvailable":                  {value: "0", beside: "minAvailable: 1"},
	"maxUnavailable":                {value: "2", beside: "maxUnavailable: 1"},
	"tolerations":                   {value: "[{operator: Exists}]"},
	"affinity":                      {value: "{nodeAffinity: {}}"},
	"nodeSelector":                  {value: "{a: b}"},
	"securityContext":               {value: "{}"},
	"podSecurityContext":            {value: "{}"},
	"topologySpreadConstraints":     {value: "[{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]"},
	"terminationGracePeriodSeconds": {value: "200"},
	"initialDelaySeconds":           {value: "3"},
	"periodSeconds":                 {value: "2"},
	"timeoutSeconds":                {value: "2"},
	"successThreshold":              {value: "2"},
	"failureThreshold":              {value: "50"},
	"strategy":                      {value: "{type: Recreate}"},
	"hostAliases":                   {value: "[{ip: 192.0.2.1, hostnames: [a]}]"},
	"dnsConfig":                     {value: "{searches: [a]}"},
	"serviceLabels":                 {value: "{a: b}"},
	"extraArgs":                     {value: "{a: b}"},
	"extraVolumes":                  {value: "[{name: a}]"},
	"extraVolumeMounts":             {value: "[{name: a, mountPath: /a}]", beside: "extraVolumes: [{name: a}]"},

	"keyRotation.id":     {value: "b", beside: "id: a, phase: Trust"},
	"keyRotation.phase":  {value: "Sign", beside: "id: a, phase: Trust"},
	"keyRotation.keys":   {value: "[ca]", beside: "id: a, phase: Trust"},
	"apiServerFrom":      {value: "[{podSelector: {}}]"},
	"metricsFrom":        {value: "[{podSelector: {}}]"},
	"leastPrivilege":     {value: "false"},
	"externalURL":        {value: "https://karmada.example.com"},
	"serviceSubnet":      {value: "10.1.0.0/16"},
	"serviceType":        {value: "NodePort"},
	"nodePort":           {value: "30443", beside: "serviceType: NodePort"},
	"loadBalancerClass":  {value: "a", beside: "serviceType: LoadBalancer"},
	"serviceAnnotations": {value: "{a: b}"},
	"certSANs":           {value: "[a]"},
	"sidecarContainers":  {value: "[{name: a, image: a}]"},
	"controllers":        {value: `["*"]`},

	"serverCertSANs": {value: "[a]"},
	"peerCertSANs":   {value: "[a]"},
	"plaintextPeers": {value: "true"},
	"emptyDir":       {value: "{sizeLimit: 1Gi}"},
	"hostPath":       {value: "{path: /a}"},
	"volumeClaim": {
		value:  "{metadata: {labels: {a: b}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
		beside: "volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}",
	},

	"endpoints":           {value: `["https://b:2379"]`},
	"httpEndpoints":       {value: `["https://b:2382"]`},
	"prefix":              {value: "/a"},
	"secretRef.name":      {value: "b", beside: "name: a"},
	"secretRef.namespace": {value: "elsewhere", beside: "name: a"},
	"caData":              {value: inline(etcdCA.CertPEM())},
	"certData": {value: inline(etcdCA.Issue("again", etcdClient.Key).CertPEM()),
		beside: "certData: " + inline(etcdClient.CertPEM()) + ", keyData: " + inline(etcdClient.KeyPEM())},
	"keyData": {value: inline(etcdClient.PKCS8()),
		beside: "certData: " + inline(etcdClient.CertPEM()) + ", keyData: " + inline(etcdClient.KeyPEM())},
}

func init() {
	for _, ca := range []string{"etcdCACert", "frontProxyCACert"} {
		samples[ca+".name"], samples[ca+".namespace"] = samples["apiServerCACert.name"], samples["apiServerCACert.namespace"]
	}
}

// leafFields lists the paths of a type's fields, down to where Kubernetes' own types begin.
func leafFields(t reflect.Type, path []string) (leaves [][]string) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t.PkgPath() != reflect.TypeFor[v1alpha1.Karmada]().PkgPath() {
		return [][]string{path}
	}
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		leaves = append(leaves, leafFields(f.Type, slices.Concat(path, strings.Fields(name)))...)
	}
	return leaves
}

// effect is all that comes of a spec with the given fields under parent.
func effect(parent []string, fields ...string) (string, error) {
	value := map[string]any{}
	for _, text := range fields {
		if err := yaml.Unmarshal([]byte("{"+text+"}"), &value); err != nil {
			return "", err
		}
	}
	for _, name := range slices.Backward(parent) {
		value = map[string]any{name: value}
	}
	k := fixture.Spec(``)
	if err := json.Unmarshal(fixture.Must(json.Marshal(value)), &k.Spec); err != nil {
		return "", err
	}
	completeEtcd(k)
	elsewhere := fixture.TLS("ca", etcdCA, fixture.CA("elsewhere", nil))
	elsewhere.Namespace = "pki"
	m, err := karmadagen.Render(k,
		options(fixture.TLS("ca", etcdCA, etcdCA), fixture.TLS("other-ca", etcdCA, fixture.CA("other", nil)), elsewhere))
	if err != nil {
		return "", err
	}
	spec, _, _ := validation.Accept(k)
	return fmt.Sprint(string(asYAML(m)), etcdEffect(spec)), nil
}

func TestNoFieldIsIgnored(t *testing.T) {
	documented := string(fixture.Must(os.ReadFile("docs/reference/spec.md")))
	for _, path := range leafFields(reflect.TypeFor[v1alpha1.KarmadaSpec](), nil) {
		id, parent, name := strings.Join(path, "."), path[:len(path)-1], path[len(path)-1]
		if i := slices.IndexFunc(forAController, func(prefix string) bool { return strings.HasPrefix(id, prefix) }); i >= 0 {
			if !strings.Contains(documented, "`"+forAController[i]+"`") {
				t.Errorf("%s is an exception that the docs do not name", id)
			}
			continue
		}
		s, known := samples[strings.Join(path[max(0, len(path)-2):], ".")]
		if !known {
			s, known = samples[name]
		}
		if !known || !strings.Contains(documented, name+"`") {
			t.Errorf("%s has no sample value, or is not in docs/reference/spec.md", id)
			continue
		}
		without, baseErr := effect(parent, s.beside)
		with, err := effect(parent, s.beside, name+": "+s.value)
		if onlyChecked.MatchString(id) && baseErr == nil && err != nil && strings.Contains(err.Error(), id) {
			continue
		}
		if baseErr != nil || err != nil || with == without {
			t.Errorf("%s changes nothing: %v, %v", id, baseErr, err)
		}
	}
}
