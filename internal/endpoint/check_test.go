package endpoint

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/finding"
)

func TestWhichEndpointsOfAClientAreRefusedOrWarnedOf(t *testing.T) {
	for name, tc := range map[string]struct{ list, refused, warned string }{
		"two members":                   {list: "https://a.test:2379 https://b.test:2379"},
		"none":                          {refused: "x"},
		"two schemes":                   {list: "https://a.test:2379 http://b.test:2379 https://c.test:2379", refused: "x[1]"},
		"a bad one sets no scheme":      {list: "http://a.test https://b.test:2379", refused: "x[0]"},
		"a password":                    {list: "https://root:hunter2@a.test:2379", refused: "x[0]"},
		"the pod itself":                {list: "https://localhost:2379 https://[::1]:2379", warned: "x[0] x[1]"},
		"the peer and metrics ports":    {list: "https://a.test:2380 https://a.test:2381 https://a.test:2382", warned: "x[0] x[1]"},
		"a path":                        {list: "https://a.test:2379/ https://b.test:2379/v3", warned: "x[1]"},
		"a repeat, in another spelling": {list: "https://a.test:2379 HTTPS://A.test:2379", warned: "x[1]"},
	} {
		var f finding.List
		CheckClients(&f, field.NewPath("x"), strings.Fields(tc.list))
		var refused, warned []string
		for _, err := range f.Errs {
			refused = append(refused, err.Field)
			if strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s: the password is quoted: %v", name, err)
			}
		}
		for _, warning := range f.Warnings {
			at, _, _ := strings.Cut(warning, ": ")
			warned = append(warned, at)
		}
		if strings.Join(refused, " ") != tc.refused || strings.Join(warned, " ") != tc.warned {
			t.Errorf("%s: got the errors %v and the warnings %q", name, f.Errs, f.Warnings)
		}
	}
}
