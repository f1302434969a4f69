package suggest

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"diff", "fn", "imageTag", "no-secrets", "replicas"}
	for _, tc := range []struct {
		typed, want string
		same        bool
	}{
		{typed: "image_tag", want: "imageTag", same: true},
		{typed: "noSecrets", want: "no-secrets", same: true},
		{typed: "replicas\u200b", want: "replicas", same: true},
		{typed: "replica", want: "replicas"},
		{typed: "rpelica", want: "replicas"},
		{typed: "dfif", want: "diff"},
		{typed: "fx"},
		{typed: "tolerations"},
		{typed: ""},
	} {
		if got, same := Nearest(tc.typed, known); got != tc.want || same != tc.same {
			t.Errorf("%q gave %q, %v; want %q, %v", tc.typed, got, same, tc.want, tc.same)
		}
	}
}
