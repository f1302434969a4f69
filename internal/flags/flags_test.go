package flags

import (
	"slices"
	"strings"
	"testing"
)

func TestUsersFlagsReplaceOursAndLeaveThemUntouched(t *testing.T) {
	ours := List{{Name: "key-file", Value: "a"}, {Name: "issuer", Value: "b"}, {Name: "key-file", Value: "c"}, {Name: "v", Value: "2"}}
	before := slices.Clone(ours)
	got := ours.Override(map[string]string{"key_file": "d", "extra": "e"}).Repeat(map[string][]string{"issuer": {"z", "y"}})
	if line := strings.Join(got.Command("program"), " "); line != "program --key-file=d --v=2 --extra=e --issuer=z --issuer=y" {
		t.Errorf("got %s", line)
	}
	if !slices.Equal(ours, before) {
		t.Errorf("our flags became %v", ours)
	}
	if last, _ := got.Get("issuer"); last != "y" {
		t.Errorf("the last issuer is %s", last)
	}
}

func TestValuesAreReadAsTheProgramsReadThem(t *testing.T) {
	list := List{{Name: "on", Value: "True"}, {Name: "off", Value: "yes"}, {Name: "list", Value: `a, b,"c,d"`}, {Name: "list", Value: "e"}}
	if !list.Bool("on") || list.Bool("off") || list.Bool("absent") {
		t.Error("only True is true")
	}
	if got := list.Items("list"); !slices.Equal(got, []string{"a", " b", "c,d", "e"}) {
		t.Errorf("got %q", got)
	}
}

func TestExpandFollowsTheKubelet(t *testing.T) {
	lookup := func(name string) (string, bool) { return "$(A)1", name == "A" }
	for value, want := range map[string]string{
		"x$(A)y": "x$(A)1y", "$$(A)": "$(A)", "$$$(A)": "$$(A)1", "$(B)": "$(B)", "$A$": "$A$", "$(A": "$(A", "$($$": "$($",
	} {
		if got := Expand(value, lookup); got != want {
			t.Errorf("%s becomes %s, want %s", value, got, want)
		}
	}
}
