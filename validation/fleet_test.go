package validation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

func named(id, spec string) *v1alpha1.Karmada {
	k := fixture.Spec(spec)
	k.Namespace, k.Name, _ = strings.Cut(id, "/")
	return k
}

func TestFleet(t *testing.T) {
	on := func(host, prefix string) string { return external(host, `prefix: "`+prefix+`"`, "") }
	folder := func(path string) string { return local(`volumeData: {hostPath: {path: ` + path + `}}`) }
	const nodePort = `components: {karmadaAPIServer: {serviceType: NodePort, nodePort: 30443}}`
	for _, tc := range []struct{ first, id, second, refused string }{
		{``, "a/green", ``, ""},
		{``, "b/blue", ``, ""},
		{``, "a/blue", ``, "metadata.name"},
		{``, "a/blue-karmada", ``, "metadata.name"},
		{``, "a/blue-karmada-etcd", ``, "metadata.name"},
		{``, "a/blue-karmada-kube", ``, "metadata.name"},
		{``, "a/green", external("e", "secretRef: {name: blue-karmada-etcd-cert}", ""), "secretRef"},
		{``, "b/green", external("e", "secretRef: {name: blue-karmada-etcd-cert}", ""), ""},
		{``, "b/green", `customCertificate: {apiServerCACert: {name: blue-karmada-cert, namespace: a}}`, "apiServerCACert"},
		{on("e.test", ""), "b/green", on("E.test.", "/x/..//registry"), "prefix"},
		{on("e.test", ""), "b/green", on("e.test", "/registry2"), ""},
		{on("e.test", ""), "b/green", on("e.test", "/registry/configmaps"), "prefix"},
		{on("e.test", "/a/b"), "b/green", on("e.test", "/"), "prefix"},
		{on("e.test", "/a/b"), "b/green", on("e.test", "/a/c"), ""},
		{on("e.test", ""), "b/green", on("f.test", ""), ""},
		{on("etcd", ""), "b/green", on("etcd", ""), ""},
		{on("etcd", ""), "b/green", on("etcd.a.svc.cluster.local", ""), "prefix"},
		{on("127.0.0.1", ""), "b/green", on("127.0.0.1", ""), ""},
		{``, "b/green", on("blue-karmada-etcd-client.a.svc", ""), "prefix"},
		{on("e.test", ""), "b/green", external("e.test", "", "karmadaAPIServer: {extraArgs: {etcd-prefix: /green}}"), "prefix"},
		{folder("/data"), "b/green", folder("/data/"), "hostPath"},
		{folder("/data/a"), "b/green", folder("/data"), "hostPath"},
		{folder("/data/a"), "b/green", folder("/data/ab"), ""},
		{nodePort, "b/green", nodePort, "nodePort"},
	} {
		_, errs := validation.ValidateFleet([]*v1alpha1.Karmada{named("a/blue", tc.first), named(tc.id, tc.second)})
		if tc.refused == "" && len(errs) > 0 ||
			tc.refused != "" && (len(errs) != 1 || !strings.HasPrefix(errs[0].Field, "items[1].") || !about(texts(errs), tc.refused) ||
				!strings.Contains(errs[0].Detail, "a/blue")) {
			t.Errorf("%+v gave %v", tc, errs)
		}
	}
}

func TestMountingAnotherPlanesSecretIsAWarning(t *testing.T) {
	mounts := named("a/green", `components: {karmadaWebhook: {extraVolumes: [{name: a, secret: {secretName: blue-karmada-admin-config}}]}}`)
	warnings, errs := validation.ValidateFleet([]*v1alpha1.Karmada{mounts, named("a/blue", ``)})
	if len(errs) > 0 || !about(warnings, "items[0].spec.components.karmadaWebhook.extraVolumes[0]") {
		t.Error(warnings, errs)
	}
}

func TestOneAddressForTwoPlanesIsAWarning(t *testing.T) {
	at := func(id, address string) *v1alpha1.Karmada {
		return named(id, `components: {karmadaAPIServer: {externalURL: "https://`+address+`"}}`)
	}
	for _, tc := range []struct {
		first, second string
		warned        bool
	}{
		{first: "a.test", second: "A.test:443/", warned: true},
		{first: "a.test", second: "a.test:5443"},
		{first: "localhost:5443", second: "localhost:5443"},
	} {
		warnings, errs := validation.ValidateFleet([]*v1alpha1.Karmada{at("a/blue", tc.first), at("b/green", tc.second)})
		if len(errs) > 0 || about(warnings, "externalURL") != tc.warned {
			t.Errorf("%+v gave %v, %v", tc, warnings, errs)
		}
	}
}

func TestFindingsGrowInLineWithTheFleet(t *testing.T) {
	fleet := make([]*v1alpha1.Karmada, 200)
	for i := range fleet {
		fleet[i] = named(fmt.Sprintf("a/p%d", i), external("e.test", "", ""))
	}
	if _, errs := validation.ValidateFleet(fleet); len(errs) != len(fleet)-1 {
		t.Errorf("%d planes on one prefix give %d errors", len(fleet), len(errs))
	}
}

func TestAmongReportsOnlyWhatConcernsTheNewcomer(t *testing.T) {
	shared := external("e.test", "", "")
	accepted := []*v1alpha1.Karmada{
		named("a/blue", shared), nil, named("b/green", shared), // These two clash, which is no newcomer's fault.
		named("c/red", external("f.test", "secretRef: {name: new-karmada-cert}", "")),
	}
	for _, tc := range []struct{ id, spec, refused, warned string }{
		{id: "d/new"},
		{id: "d/new", spec: shared, refused: "spec.components.etcd.external.prefix"},
		{id: "c/new", refused: "metadata.name"},
		{id: "c/red", spec: external("f.test", "", "")},
		{id: "d/new", spec: external("e.test", "prefix: /new, compactionInterval: 0s", ""), warned: "spec.components.etcd.external.compaction"},
	} {
		warnings, errs := validation.ValidateAmong(named(tc.id, tc.spec), accepted)
		for want, got := range map[*string][]string{&tc.refused: texts(errs), &tc.warned: warnings} {
			if len(got) != min(len(*want), 1) || !strings.HasPrefix(strings.Join(got, ""), *want) {
				t.Errorf("%+v gave %q", tc, got)
			}
		}
	}
	if _, errs := validation.ValidateAmong(nil, accepted); len(errs) != 1 || accepted[1] != nil {
		t.Errorf("nil gives %v", errs)
	}
}
