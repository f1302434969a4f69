package karmadagen_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const (
	onLocal    = `local: {` + onClaim + `}`
	ownEtcd    = `etcd-servers: "https://own:2379"`
	corpDomain = `, hostCluster: {networking: {dnsDomain: corp.test}}`
)

func onExternal(host, prefix string) string {
	return `external: {endpoints: ["https://` + host + `:2379"], prefix: ` + prefix + `}`
}

// storing has an etcd, and the extraArgs of the API server and of the aggregated one.
func storing(etcd, server, aggregated string) string {
	return `components: {etcd: {` + etcd + `}, karmadaAPIServer: {extraArgs: {` + server + `}},
	  karmadaAggregatedAPIServer: {extraArgs: {` + aggregated + `}}}`
}

// withWaiversOf is a spec that has another's waivers.
func withWaiversOf(other *v1alpha1.Karmada, spec string) *v1alpha1.Karmada {
	k := fixture.Spec(spec)
	k.Annotations = other.Annotations
	return k
}

// onlyNamed picks the objects of one name.
func onlyNamed(objects []karmadagen.Object, name string) []karmadagen.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o karmadagen.Object) bool { return o.GetName() != name })
}

func TestEveryServersEndpointsAreGuarded(t *testing.T) {
	a, b := onExternal("a", "/a"), onExternal("b", "/a")
	for _, tc := range [][2]string{
		{storing(a, ``, ownEtcd), storing(a, ``, ``)},
		{storing(a, ownEtcd, ``), storing(b, ownEtcd, ``)},
	} {
		o := seeing(render(t, fixture.Spec(tc[0]), options()).Host)
		refusalSays(t, fixture.Spec(tc[1]), o, "no host in common")
	}
}

func TestAWaiverLetsNoSecondChangeOfAStoreThrough(t *testing.T) {
	const overrides = `etcd-servers-overrides: "/secrets#https://own:2379"`
	a, b := onExternal("a", "/a"), onExternal("a", "/b")
	for name, tc := range map[string]struct{ old, one, both, says string }{
		"move, overrides": {storing(onLocal, overrides, ``), storing(a, overrides, ``), storing(a, ``, ``), "etcd-servers-overrides"},
		"move, own etcd":  {storing(onLocal, ``, ownEtcd), storing(a, ``, ownEtcd), storing(a, ``, ``), "no host in common"},
		"move in, own etcd": {storing(a, ``, ownEtcd+`, etcd-prefix: /registry`), storing(onLocal, ``, ownEtcd),
			storing(onLocal, ``, ``), "cannot move"},
		"move, own prefix":   {storing(onLocal, ``, `etcd-prefix: /x`), storing(a, ``, `etcd-prefix: /x`), storing(a, ``, ``), "look empty"},
		"prefix, own prefix": {storing(a, ``, `etcd-prefix: /x`), storing(b, ``, `etcd-prefix: /x`), storing(b, ``, ``), "look empty"},
		"domain, own etcd": {storing(onLocal, ``, ownEtcd), storing(onLocal, ``, ownEtcd) + corpDomain,
			storing(onLocal, ``, ``) + corpDomain, "cannot move"},
	} {
		t.Run(name, func(t *testing.T) {
			o := seeing(render(t, fixture.Spec(tc.old), options()).Host)
			k := waived(fixture.Spec(tc.one), o)
			render(t, k, o)
			refusalSays(t, withWaiversOf(k, tc.both), o, tc.says)
		})
	}
}

func TestTheWaiverOfAFinishedMoveMovesNoOtherServer(t *testing.T) {
	o := seeing(render(t, fixture.Spec(storing(onExternal("a", "/registry"), ``, ownEtcd)), options()).Host)
	k := waived(fixture.Spec(storing(onLocal, ``, ownEtcd)), o)
	o = seeing(render(t, k, o).Host)
	refusalSays(t, withWaiversOf(k, storing(onLocal, ``, ``)), o, "cannot move")
	refusalSays(t, withWaiversOf(k, storing(onLocal, `etcd-prefix: /b`, ``)), o, "etcd-prefix")
}

func TestAServerThatHasMovedIsGuardedWhileAnotherLags(t *testing.T) {
	host := render(t, fixture.Spec(storing(onLocal, ``, ``)), options()).Host
	k := waived(fixture.Spec(storing(onExternal("a", "/a"), ``, ``)), seeing(host))
	moved := appliedOver(host, render(t, k, seeing(host)).Host)
	o := seeing(appliedOver(moved, onlyNamed(host, "demo-karmada-aggregated-apiserver")))
	render(t, k, o)
	refusalSays(t, withWaiversOf(k, storing(onExternal("a", "/b"), ``, ``)), o, "external.prefix")
	refusalSays(t, withWaiversOf(k, storing(onExternal("b", "/a"), ``, ``)), o, "no host in common")
}

func TestAnOldSpecFromBeforeAMoveHidesNothing(t *testing.T) {
	const a, b = `local: {volumeData: {hostPath: {path: /a}}}`, `local: {volumeData: {hostPath: {path: /b}}}`
	for _, tc := range [][4]string{
		{onExternal("a", "/a"), a, b, "volumeData"},
		{a, onExternal("a", "/a"), onExternal("a", "/b"), "external.prefix"},
	} {
		old := fixture.Spec(storing(tc[0], ``, ``))
		o := options(fixture.Secrets(render(t, old, options()).Host)...)
		k := waived(fixture.Spec(storing(tc[1], ``, ``)), o)
		o = options(fixture.Secrets(render(t, k, o).Host)...)
		o.Old = old
		render(t, k, o)
		refusalSays(t, withWaiversOf(k, storing(tc[2], ``, ``)), o, tc[3])
	}
}

func TestAnEtcdThatRunsGetsNoSecondCA(t *testing.T) {
	external := render(t, fixture.Spec(externalEtcd(``)), options()).Host
	o := seeing(external)
	k := waived(fixture.Spec(localEtcd(onClaim)), o)
	// As in the runbook, the Secrets and etcd are applied first. The export of the Secrets is from before.
	o.Live = fixture.RolledOut(withoutSecrets(appliedOver(external, onlyNamed(render(t, k, o).Host, "demo-karmada-etcd"))))
	if _, err := karmadagen.Render(k, o); err == nil {
		t.Error("etcd gets a second CA")
	}
}

func TestAServiceUnderTheNewDomainIsTheSameEtcd(t *testing.T) {
	o := seeing(render(t, fixture.Spec(storing(onExternal("etcd.db.svc.cluster.local", "/a"), ``, ``)), options()).Host)
	k := fixture.Spec(storing(onExternal("etcd.db.svc.corp.test", "/a"), ``, ``) + corpDomain)
	render(t, waived(k, options(o.Existing...)), o)
}

func TestTheWaiversForADomainLastUntilEveryServerHasFollowed(t *testing.T) {
	on := func(host string) string { return storing(onExternal(host, "/a"), ``, ``) }
	for name, tc := range map[string]struct {
		old, next string
		secrets   bool
	}{
		"a Service": {on("etcd.db.svc.cluster.local"), on("etcd.db.svc.corp.test"), true},
		"local":     {localEtcd(onClaim), localEtcd(onClaim), true},
		"a move in": {on("a"), localEtcd(onClaim), false},
	} {
		t.Run(name, func(t *testing.T) {
			host := render(t, fixture.Spec(tc.old), options()).Host
			k := waived(fixture.Spec(tc.next+corpDomain), seeing(host))
			applied := slices.DeleteFunc(render(t, k, seeing(host)).Host, func(o karmadagen.Object) bool {
				_, isSecret := o.(*corev1.Secret)
				return o.GetName() != "demo-karmada-apiserver" && (!isSecret || !tc.secrets)
			})
			render(t, k, seeing(appliedOver(host, applied)))
		})
	}
}
