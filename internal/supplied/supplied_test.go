// These tests pin that a caller's Secrets are read as an API server would store them, and that no copy wins over one that disagrees.

package supplied_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/internal/supplied"
)

func TestWhatIsFoundUnderAName(t *testing.T) {
	const (
		plain     = "{metadata: {namespace: home, name: s}, data: {a: MQ==}}"
		homeless  = "{metadata: {name: s}, stringData: {a: '1'}}"
		changed   = "{metadata: {name: s}, stringData: {a: '2'}}"
		labelled  = "{metadata: {name: s, labels: {owner: other}}, data: {a: MQ==}}"
		elsewhere = "{metadata: {namespace: away, name: s}, stringData: {a: '2'}}"
	)
	type data = map[string][]byte
	one := data{"a": []byte("1")}
	for name, tc := range map[string]struct {
		secrets string
		want    data
		refused bool
	}{
		"no namespace":      {secrets: homeless, want: one},
		"another namespace": {secrets: elsewhere},
		"no data":           {secrets: "{metadata: {name: s}}", want: data{}},
		"stringData over data": {
			secrets: "{metadata: {name: s}, data: {a: MQ==, b: MQ==}, stringData: {b: '2'}}", want: data{"a": []byte("1"), "b": []byte("2")},
		},
		"two spellings of one Secret":     {secrets: plain + "," + homeless, want: one},
		"a namesake in another namespace": {secrets: plain + "," + elsewhere, want: one},
		"copies with other data":          {secrets: plain + "," + changed, refused: true},
		"copies with other labels":        {secrets: plain + "," + labelled, refused: true},
		"two copies against one":          {secrets: changed + "," + plain + "," + plain, refused: true},
	} {
		var secrets, before []corev1.Secret
		text := []byte("[" + tc.secrets + "]")
		if err := errors.Join(yaml.UnmarshalStrict(text, &secrets), yaml.UnmarshalStrict(text, &before)); err != nil {
			t.Fatal(name, err)
		}
		index := supplied.NewIndex(secrets, "home")
		if found, err := index.Find("home", "s"); (err != nil) != tc.refused || (found != nil) != (tc.want != nil) {
			t.Errorf("%s: got %v and %v", name, found, err)
		}
		if diff := cmp.Diff(tc.want, index.DataOf("home", "s")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if diff := cmp.Diff(before, secrets); diff != "" {
			t.Errorf("%s: the caller's Secrets changed:\n%s", name, diff)
		}
	}
}

func TestMissingKeepsItsCauseAndItsText(t *testing.T) {
	cause := errors.New("the Secret home/s is not there")
	if err := supplied.Missing(cause); !errors.Is(err, supplied.ErrMissing) || !errors.Is(err, cause) || err.Error() != cause.Error() {
		t.Errorf("got %#v", err)
	}
}
