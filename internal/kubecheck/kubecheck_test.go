// These tests pin the edges of Kubernetes' rules, and the field that each refusal names.

package kubecheck_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/internal/kubecheck"
)

// refuses gives each YAML text to a check at the path x, and compares the fields that it refuses.
func refuses[T any](t *testing.T, check func(*kubecheck.Checker, *field.Path, T), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var value T
		if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
			t.Fatal(text, err)
		}
		var c kubecheck.Checker
		check(&c, field.NewPath("x"), value)
		var fields []string
		for _, err := range c.Errs {
			fields = append(fields, err.Field)
		}
		if strings.Join(fields, " ") != want {
			t.Errorf("%s: got %v, want refusals at %q", text, c.Errs, want)
		}
	}
}

func TestARequestMustFitItsLimit(t *testing.T) {
	refuses(t, (*kubecheck.Checker).Resources, map[string]string{
		"{requests: {cpu: 1000m}, limits: {cpu: 1}}": "",
		"{requests: {cpu: 1001m}, limits: {cpu: 1}}": "x.requests[cpu]",
		"{requests: {memory: -1}}":                   "x.requests[memory]",
		"{limits: {example.com/gpu: 1}}":             "",
		"{requests: {example.com/gpu: 1}}":           "x.requests[example.com/gpu]",
		"{limits: {example.com/gpu: 500m}}":          "x.limits[example.com/gpu]",
		"{limits: {cpu: 1, hugepages-2Mi: 4Mi}}":     "",
		"{limits: {cpu: 1, hugepages-2Mi: 3Mi}}":     "x.limits[hugepages-2Mi]",
		"{limits: {hugepages-2Mi: 4Mi}}":             "x",
	})
}

func TestAPeerIsEitherSelectorsOrAnAddressBlock(t *testing.T) {
	refuses(t, (*kubecheck.Checker).Peer, map[string]string{
		"{}": "x",
		"{podSelector: {}, namespaceSelector: {}}":                  "",
		"{podSelector: {}, ipBlock: {cidr: 192.0.2.0/24}}":          "x",
		"{ipBlock: {cidr: 192.0.2.1}}":                              "x.ipBlock.cidr",
		"{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}}": "",
		"{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/24]}}":   "x.ipBlock.except[0]",
		"{ipBlock: {cidr: 192.0.2.0/25, except: [192.0.2.128/26]}}": "x.ipBlock.except[0]",
	})
}

func TestABudgetIsANumberOrAPercentage(t *testing.T) {
	refuses(t, (*kubecheck.Checker).BudgetAmount, map[string]string{"0": "", "100%": "", "-1": "x", "101%": "x", "'1'": "x", "1.5%": "x"})
}

func TestSourceRangesHaveNoHostBits(t *testing.T) {
	check := func(c *kubecheck.Checker, at *field.Path, ranges []string) {
		c.SourceRanges(at, ranges, corev1.ServiceTypeLoadBalancer)
	}
	refuses(t, check, map[string]string{"[' 192.0.2.0/24', '2001:db8::/32']": "", "[192.0.2.7/32, 192.0.2.7/24]": "x[1]"})
}

func TestAPathIsWithinAFolderOnlyByWholeNames(t *testing.T) {
	for _, tc := range []struct {
		file, dir string
		want      bool
	}{{"/etc", "/etc", true}, {"/etc/a", "/etc", true}, {"/etc", "/", true}, {"/etcd", "/etc", false}, {"/etc", "/etc/a", false}} {
		if got := kubecheck.Within(tc.file, tc.dir); got != tc.want {
			t.Errorf("%s within %s: got %t", tc.file, tc.dir, got)
		}
	}
}
