package release

import (
	"slices"
	"testing"
)

func TestWhatAnImageIsTakenFor(t *testing.T) {
	const digest = "sha256:0123"
	for _, tc := range []struct {
		repository, tag, version        string
		official, named, exact, private bool
	}{
		{tag: "v1.13.10", version: "1.13.10", official: true, named: true, exact: true},
		{tag: "v1.13.10@" + digest, version: "1.13.10", official: true, named: true, exact: true},
		{tag: "v1.13.10-acme", version: "1.13.10", official: true, named: true},
		{tag: "v1.8.0", version: "1.8.0", official: true, named: true},
		{tag: "v1.99.0", version: "1.99.0", official: true, named: true},
		{tag: digest, version: "1.19.0", official: true},
		{tag: "v1", version: "1.19.0", official: true},
		{tag: "v1.99999999999999999999.0", version: "1.19.0", official: true},
		{repository: "mirror.test/karmada-scheduler", tag: "v1.13.10", version: "1.13.10", named: true},
		{repository: "acme.test/karmada-scheduler", tag: "v1.13.10-acme", version: "1.13.10", named: true, private: true},
		{repository: "acme.test/scheduler", tag: "v1.13.10", version: "1.13.10", named: true, private: true},
		{repository: "acme.test/scheduler", tag: "v1.2.0", version: "1.19.0", private: true},
	} {
		if tc.official {
			tc.repository = "docker.io/karmada/karmada-scheduler"
		}
		got := Of("karmada-scheduler", tc.repository, tc.tag, tc.official)
		if got.Version.String() != tc.version || got.Named != tc.named || got.Exact != tc.exact || got.Private != tc.private {
			t.Errorf("%+v: got %#v", tc, got)
		}
	}
}

func TestTheDefaultsAreCoveredCompletely(t *testing.T) {
	for s := range sections {
		if s.kind != Flag {
			continue
		}
		if pinned := Of(s.program, s.program, projectOf(s.program).Default, true); !pinned.Complete(Flag) {
			t.Errorf("the flags of %s have not been read from its binary", pinned)
		}
	}
	if got := Karmada.Supported() + ", " + Kubernetes.Supported() + ", " + Etcd.Supported(); got != "1.11 to 1.19, 1.29 to 1.36, 3.5 to 3.7" {
		t.Errorf("the table covers %s: update docs/reference/releases.md", got)
	}
}

func TestLookups(t *testing.T) {
	server := func(tag string) Release { return Of("kube-apiserver", "kube-apiserver", tag, true) }
	if kind, has := server("v1.34.3").Lookup(Flag, "apiserver-count"); !has || kind != "int" {
		t.Errorf("a hidden flag is %q, %v", kind, has)
	}
	if !server("v1.29.0").Lacks(Flag, "emulated-version") || !server("v1.20.0").Has(Flag, "cloud-provider") {
		t.Error("the oldest release has the wrong flags")
	}
	for _, name := range []string{"", "audit", "v 29-36:Level\nversion"} {
		if server("latest").Has(Flag, name) || server("latest").Lacks(Flag, name) {
			t.Errorf("%q is in the table", name)
		}
	}
	if first, last := server("latest").Lifetime(Flag, "cloud-provider"); first.Line() != "1.29" || last.Line() != "1.32" {
		t.Errorf("--cloud-provider lives from %s to %s", first, last)
	}
	if gate, _ := server("v1.35.2").Gate("SidecarContainers"); !gate.Default || !gate.Locked {
		t.Errorf("a finished gate is %+v", gate)
	}
	if gate, _ := server("v1.35.2").Gate("DRADeviceTaints"); gate.Default || !slices.Contains(gate.Needs, "DynamicResourceAllocation") {
		t.Errorf("a gate that needs another is %+v", gate)
	}
}

func BenchmarkLookup(b *testing.B) {
	for b.Loop() {
		Of("kube-apiserver", "registry.k8s.io/kube-apiserver", "v1.35.2", true).Has(Flag, "tls-min-version")
	}
}
