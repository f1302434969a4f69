package flags

import (
	"slices"
	"strings"
	"testing"
)

func TestALiveContainersFlagsAreReadInEverySpelling(t *testing.T) {
	for line, want := range map[string]List{
		"/bin/program":                      nil,
		"/bin/program --a=1 --b=2 --a=3":    {{"a", "1"}, {"b", "2"}, {"a", "3"}},
		"--etcd-prefix /a -v 2":             {{"etcd-prefix", "/a"}, {"v", "2"}},
		"--etcd_prefix=/a_b":                {{"etcd-prefix", "/a_b"}},
		"--feature-gates=A=true --limit=-1": {{"feature-gates", "A=true"}, {"limit", "-1"}},
		"--gates A=true":                    {{"gates", "A=true"}},
		"--empty= word":                     {{"empty", ""}},
		"--switch --v=2 --last":             {{"switch", ""}, {"v", "2"}, {"last", ""}},
	} {
		if got := Parse(strings.Fields(line)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
