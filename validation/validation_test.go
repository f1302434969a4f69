package validation_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

type object = map[string]any

type testCase struct {
	Name, Error, Warning, Quiet, Hides string
	// Says is part of the text of the finding that Error or Warning asks for, so that no other rule can stand in.
	Says string
	// Old is the spec before an update.
	Old                                  *testCase
	OK                                   bool
	Metadata, Spec, Components, External object
}

func (tc testCase) document() []byte {
	metadata, spec, components := object{"name": "demo", "namespace": "tenant-a"}, object{}, object{}
	maps.Copy(metadata, tc.Metadata)
	maps.Copy(spec, tc.Spec)
	maps.Copy(components, tc.Components)
	if tc.External != nil {
		components["etcd"] = object{"external": tc.External}
	}
	spec["components"] = components
	return fixture.Must(json.Marshal(object{"apiVersion": v1alpha1.APIVersion, "kind": v1alpha1.Kind, "metadata": metadata, "spec": spec}))
}

func texts(errs field.ErrorList) (lines []string) {
	for _, err := range errs {
		lines = append(lines, err.Error())
	}
	return lines
}

// about reports whether the path of any finding contains path.
func about(findings []string, path string) bool {
	return slices.ContainsFunc(findings, func(finding string) bool {
		at, _, _ := strings.Cut(finding, ": ")
		return strings.Contains(at, path)
	})
}

// says reports whether one finding has both the path and the words.
func says(findings []string, path, words string) bool {
	return path != "" && words != "" && slices.ContainsFunc(findings, func(finding string) bool {
		at, text, _ := strings.Cut(finding, ": ")
		return strings.Contains(at, path) && strings.Contains(text, words)
	})
}

func readCases(t *testing.T) (cases []testCase) {
	for _, file := range fixture.Must(filepath.Glob("testdata/*.yaml")) {
		var more []testCase
		if err := yaml.UnmarshalStrict(fixture.Must(os.ReadFile(file)), &more); err != nil {
			t.Fatal(file, err)
		}
		cases = append(cases, more...)
	}
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	return cases
}

func (tc testCase) findings() (warnings, errs []string) {
	specs, err := v1alpha1.Decode(tc.document())
	if err != nil {
		return nil, []string{strings.TrimPrefix(err.Error(), "tenant-a/demo: ")}
	}
	var old *v1alpha1.Karmada
	if tc.Old != nil {
		old = fixture.Must(v1alpha1.Decode(tc.Old.document()))[0]
	}
	warnings, list := validation.ValidateUpdate(specs[0], old)
	return warnings, texts(list)
}

// Users keep waivers in Git, and a flag's waiver is a digest of its refusal. So this fails when one of those is reworded.
func TestWaiversStay(t *testing.T) {
	offered := map[string]string{}
	for _, tc := range readCases(t) {
		_, errs := tc.findings()
		offered[tc.Name] = fixture.Waivers(errors.New(strings.Join(errs, "\n")))
	}
	for line := range strings.Lines(string(fixture.Must(os.ReadFile("testdata/waivers.txt")))) {
		if name, stored, _ := strings.Cut(strings.TrimSpace(line), " "); offered[name] != stored {
			t.Errorf("%s offers %q, but users have stored %q", name, offered[name], stored)
		}
	}
}

func TestCases(t *testing.T) {
	for _, tc := range readCases(t) {
		t.Run(tc.Name, func(t *testing.T) {
			warnings, errs := tc.findings()
			all := strings.Join(slices.Concat(errs, warnings), "\n")
			if tc.Error+tc.Warning != "" && !says(errs, tc.Error, tc.Says) && !says(warnings, tc.Warning, tc.Says) {
				t.Errorf("%s: no finding says %q:\n%s", tc.Name, tc.Says, all)
			}
			if (len(errs) > 0) != (tc.Error != "") ||
				tc.Error != "" && !about(errs, tc.Error) ||
				tc.Warning != "" && !about(warnings, tc.Warning) ||
				tc.Quiet != "" && about(warnings, tc.Quiet) ||
				strings.Contains(all, cmp.Or(tc.Hides, "%!")) {
				t.Errorf("want %+v, got\n%s", tc, all)
			}
		})
	}
}

func TestEveryFaultIsReportedAtOnceAndInOneOrder(t *testing.T) {
	k := fixture.Spec(`components: {etcd: {local: {replicas: 0}},
	  karmadaAPIServer: {certSANs: [a:1], labels: {"a b": c, "d e": f, "g h": i}}}`)
	_, first := validation.Validate(k)
	for range 20 {
		if _, errs := validation.Validate(k); len(errs) != 5 || !slices.Equal(texts(errs), texts(first)) {
			t.Fatalf("got %v, and before %v", errs, first)
		}
	}
}

func TestALongDomainIsRefusedWhereItsHostNamesWouldBe(t *testing.T) {
	for length, refused := range map[int]bool{11: false, 12: true} {
		domain := strings.Repeat(strings.Repeat("a", 63)+".", 3)[:190] + strings.Repeat("b", length)[:1] + "." + strings.Repeat("c", length-1)
		k := fixture.Spec(`hostCluster: {networking: {dnsDomain: ` + domain + `}}`)
		longest := "demo-karmada-etcd-0.demo-karmada-etcd.tenant-a.svc." + domain
		if _, errs := validation.Validate(k); (len(errs) > 0) != refused || (len(longest) > 253) != refused {
			t.Errorf("a host name of %d characters gives %v", len(longest), errs)
		}
	}
}

func TestNilIsAnErrorNotAPanic(t *testing.T) {
	_, one := validation.Validate(nil)
	_, update := validation.ValidateUpdate(nil, nil)
	_, fleet := validation.ValidateFleet([]*v1alpha1.Karmada{nil, {}})
	_, secrets := validation.ValidateSecrets(nil, nil, time.Time{})
	if len(one) != 1 || len(update) != 1 || len(fleet) != 1 || len(secrets) != 1 || len(validation.EtcdEndpoints(nil, nil)) != 1 {
		t.Error(one, update, fleet, secrets)
	}
}

func TestAnAcceptedSpecCannotBeChanged(t *testing.T) {
	k := fixture.Spec(`components: {karmadaAPIServer: {certSANs: [a]}}`)
	spec, _, _ := validation.Accept(k)
	k.Spec.Components.KarmadaAPIServer.CertSANs[0] = "changed"
	spec.Karmada().Spec.Components.KarmadaAPIServer.CertSANs[0] = "changed"
	if got := spec.Karmada().Spec.Components.KarmadaAPIServer.CertSANs[0]; got != "a" || len(spec.Secrets().Generated()) != 10 {
		t.Errorf("got %s and %v", got, spec.Secrets().Generated())
	}
}

func ExampleValidate() {
	k := &v1alpha1.Karmada{}
	k.Name, k.Namespace = "payments-production-europe-west-001", "tenant-a"
	warnings, errs := validation.Validate(k)
	fmt.Println(warnings[0])
	fmt.Println(errs[0].Field)
	fmt.Println(errs[0].Detail)
	// Output:
	// spec.components.etcd.local.volumeData: is an emptyDir, so a member's data is lost with its pod: set volumeClaim for anything but a trial
	// metadata.name
	// makes the Service name payments-production-europe-west-001-karmada-aggregated-apiserver longer than 63 characters: use at most 34
}

func ExampleEtcdEndpoints() {
	urls := []string{"https://etcd-0.example.com:2379", "https://etcd-1.example.com"}
	fmt.Println(validation.EtcdEndpoints(urls, field.NewPath("endpoints")))
	// Output: [endpoints[1]: Invalid value: has no port, and the etcd client assumes none: add one, usually :2379]
}
