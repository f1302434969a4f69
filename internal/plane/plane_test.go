// These tests pin what a spec inherits from a live control plane, and where the spec's own word counts for more.

package plane_test

import (
	"reflect"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/plane"
)

func TestTheSpecsAddressWinsOverAnInheritedOne(t *testing.T) {
	const old, own = "https://old.example.test:5443", "https://own.example.test"
	inside := plane.New(fixture.Spec("")).ServiceURL()
	for name, tc := range map[string]struct{ spec, inherited, want string }{
		"neither":                             {"", "", ""},
		"an inherited one":                    {"", old, old},
		"both":                                {own + "/", old, own},
		"the Service's own address undoes it": {inside, old, ""},
	} {
		p := plane.New(fixture.Spec("components: {karmadaAPIServer: {externalURL: '" + tc.spec + "'}}"))
		if got := p.Inheriting(plane.Inherited{Server: tc.inherited}).Server(); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestAdministratorsStayUnlessTheSpecSaysOtherwise(t *testing.T) {
	for _, tc := range []struct {
		spec               string
		keepsMasters, want bool
	}{{"", false, true}, {"", true, false}, {"leastPrivilege: true", true, true}, {"leastPrivilege: false", false, false}} {
		if got := plane.New(fixture.Spec(tc.spec)).Inheriting(plane.Inherited{KeepsMasters: tc.keepsMasters}).LeastPrivilege(); got != tc.want {
			t.Errorf("%+v: got %t", tc, got)
		}
	}
}

func TestEtcdStaysRootUnlessTheSpecChoosesAUser(t *testing.T) {
	for settings, want := range map[string]bool{
		"": true,
		"securityContext: {readOnlyRootFilesystem: true}": true,
		"securityContext: {runAsNonRoot: true}":           false,
		"podSecurityContext: {runAsUser: 1000}":           false,
	} {
		p := plane.New(fixture.Spec("components: {etcd: {local: {" + settings + "}}}")).Inheriting(plane.Inherited{EtcdAsRoot: true})
		for _, program := range p.Programs {
			user := p.PodSecurity(&program).RunAsUser
			if asRoot := user != nil && *user == 0; asRoot != (want && program.Component == v1alpha1.ComponentEtcd) {
				t.Errorf("{%s}: %s runs as root: %t", settings, program.Name, asRoot)
			}
		}
	}
}

func TestAnInheritedSizeIsRenderedWhileTheSpecsIsStillWanted(t *testing.T) {
	p := plane.New(fixture.Spec("components: {etcd: {local: {replicas: 5}}}"))
	heir := p.Inheriting(plane.Inherited{EtcdShape: &plane.EtcdShape{Members: 3}})
	replicas, rendered, wanted := *heir.Program(v1alpha1.ComponentEtcd).Replicas, heir.EtcdShape(), heir.WantedEtcdShape()
	if replicas != 3 || rendered.Members != 3 || wanted.Members != 5 {
		t.Errorf("got %d replicas; %+v is rendered, and %+v wanted", replicas, rendered, wanted)
	}
}

func TestInheritingLeavesNoTraceOnTheOriginal(t *testing.T) {
	k := fixture.Spec("components: {etcd: {local: {replicas: 5}}}")
	p := plane.New(k)
	heir := p.Inheriting(plane.Inherited{Server: "https://old.example.test", EtcdAsRoot: true, EtcdShape: &plane.EtcdShape{Members: 3}})
	for name, got := range map[string]*plane.Plane{"the original": p, "an heir that inherits nothing": heir.Inheriting(plane.Inherited{})} {
		if !reflect.DeepEqual(got.Programs, plane.New(k).Programs) || got.Inherited != (plane.Inherited{}) {
			t.Errorf("%s differs from a new plane", name)
		}
	}
}
