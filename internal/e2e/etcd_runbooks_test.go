//go:build linux

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

const runbooks = "etcd-runbooks.md"

// runbookSections are the page's headings that have shell blocks. The tests below follow each.
var runbookSections = []string{
	"Back up", "Resize", "Grow the claims", "Replace a member", "Undo a change that broke a member", "Change etcd while a member is down",
	"Cure a member in the middle of a change", "Restore", "Recover from a full database", "Move to another etcd", "Take the steps by hand",
}

// onCall is a person with the runbooks, the tool, and kubectl for the host cluster.
type onCall struct {
	*terminal
	ns *namespace
}

func newOnCall(ns *namespace) onCall {
	person := onCall{terminal: newTerminal(ns.t), ns: ns}
	person.packCRDs()
	return person
}

func (person onCall) save(file string, k *v1alpha1.Karmada) {
	person.write(file, fixture.Must(yaml.Marshal(k)))
}

// under gives the shell blocks below a heading, for the person's namespace.
func (person onCall) under(page, heading string) (blocks []block) {
	for _, b := range blocksUnder(page, heading) {
		blocks = append(blocks, b.with(fixture.Namespace, person.ns.name, "karmada-system", person.ns.name))
	}
	return blocks
}

// follow pastes them, and returns what they printed.
func (person onCall) follow(page, heading string) string {
	person.t.Helper()
	return person.run(person.under(page, heading)...)
}

const (
	applyCommand   = "karmadagen apply -f spec.yaml"
	installCommand = applyCommand + " --init --crds crds.tar.gz"
	statusCommand  = "karmadagen status -f spec.yaml"
)

// install also serves a control plane that runs already.
func (person onCall) install(k *v1alpha1.Karmada) *controlPlane {
	person.t.Helper()
	if k.ExternalEtcd() == nil && len(localEtcd(k).Backups) > 0 && localEtcd(k).Backups[0].ClaimName != "" {
		person.ns.createSnapshotClaim()
	}
	person.save("spec.yaml", k)
	person.must(installCommand)
	return person.ns.plane(k)
}

// apply returns what the tool printed.
func (person onCall) apply(k *v1alpha1.Karmada, flags ...string) string {
	person.t.Helper()
	person.save("spec.yaml", k)
	return person.must(applyCommand + " " + strings.Join(flags, " "))
}

// fails runs a command that must fail, and say all the texts.
func (person onCall) fails(command string, texts ...string) {
	person.t.Helper()
	printed, ok := person.paste(command)
	if ok {
		person.t.Fatalf("%s must fail, but gave:\n%s", command, printed)
	}
	mustSay(person.t, printed, texts...)
}

// isRefused renders a spec against the live objects of some kinds alone.
func (person onCall) isRefused(k *v1alpha1.Karmada, kinds, says string) {
	person.t.Helper()
	person.save("other.yaml", k)
	person.fails("kubectl get "+kinds+" -n "+person.ns.name+" -o json | karmadagen render -f other.yaml --existing - > /dev/null", says)
}

func mustSay(t *testing.T, printed string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Fatalf("%q is not in:\n%s", text, printed)
		}
	}
}

func TestEveryRunbookIsFollowed(t *testing.T) {
	var headings []string
	for _, block := range blocksOf(runbooks, "sh") {
		headings = append(headings, block.heading)
	}
	if !slices.Equal(slices.Compact(headings), runbookSections) {
		t.Errorf("the page has shell blocks under %q: follow the new ones in this file", headings)
	}
}

func TestAPersonFollowsTheRunbooks(t *testing.T) {
	holdTurn(t)
	t.Parallel()
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(`extraArgs: {quota-backend-bytes: "8000000", `+steadyLeader+`}, `+claim+`, `+dailyBackup)
	p := person.install(k)
	first := p.etcdMember(0)
	first.etcdStore("/test/backed-up")
	person.follow(runbooks, "Back up")
	first.etcdStore("/test/later")

	alone := k.DeepCopy()
	localEtcd(k).Replicas = new(int32(3))
	person.isRefused(k, "secret,statefulset", "karmadagen etcd next")
	person.save("spec.yaml", k)
	mustSay(t, person.must(applyCommand+" --dry-run"), "etcd's next step: demo-karmada-etcd-1 is not a member")
	noRestarts := ns.forbidRestarts()
	t.Log(person.follow(runbooks, "Resize"))
	noRestarts()
	person.isRefused(alone, "secret", "cannot change from 3")
	before := p.voters(3)

	p.makeLeader(before, 0)
	person.follow(runbooks, "Replace a member")
	if after := p.voters(3); after[1] == before[1] || after[0] != before[0] || after[2] != before[2] {
		t.Errorf("the members were %x and are %x, but only the second was to be replaced", before, after)
	}
	first.etcdHolds("/test/backed-up", "/test/later")

	unrestored := k.DeepCopy()
	localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: "first", ClaimName: "snapshots", File: "daily.db"}
	person.save("spec.yaml", k)
	mustSay(t, person.follow(runbooks, "Restore"), "etcd: suspend demo-karmada-etcd-backup-daily", "resume demo-karmada-etcd-backup-daily")
	p.voters(3)
	first.etcdHolds("/test/backed-up")
	person.isRefused(unrestored, "secret", "must stay, with the id first")
	for ordinal := range 3 {
		ns.onClaim("etcd-data-"+memberName(k, ordinal), "test -s member/snap/db") // The old data is still there.
	}
	members := p.uids(v1alpha1.ComponentEtcd)
	person.must("karmadagen render --no-secrets -f spec.yaml | kubectl apply --server-side --force-conflicts -f - && " + applyCommand)
	if !slices.Equal(members, p.uids(v1alpha1.ComponentEtcd)) {
		t.Error("a render without Secrets changed the members")
	}

	// Rebuilt from Git, with its Secrets and claims.
	first.etcdStore("/test/since")
	ns.kubectl(nil, "delete statefulsets,configmaps,jobs --cascade=foreground -l app.kubernetes.io/instance=demo").must(t)
	person.save("other.yaml", unrestored)
	person.fails("karmadagen apply -f other.yaml", "must stay, with the id first")
	mustSay(t, person.must(applyCommand), "the note of that is lost")
	first.etcdHolds("/test/backed-up", "/test/since")

	eventually(t, "filling the database", func() error {
		if err := first.etcdPut("/filler", make([]byte, 1<<20)); !strings.Contains(fmt.Sprint(err), "database space exceeded") {
			return fmt.Errorf("a write gave %w", err)
		}
		return nil
	})
	person.awaitStatus("DatabaseFull", "alarms: NOSPACE")
	person.follow(runbooks, "Recover from a full database")
	t.Log(person.awaitStatus("", "has a quorum; alarms: none", "of 8 MiB", "daily: the last good one is"))
	check(t, first.etcdPut("/filler", make([]byte, 1<<20)))
	first.etcdHolds("/test/backed-up", "/test/since")
}

func TestAPersonMovesToClaims(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person := newOnCall(ns)
	old := person.install(withReplicasOnly(ns.spec(`components: {etcd: {local: {`+dailyBackup+`}}}`), core...))
	old.admin.store("moves")
	token := old.admin.newToken()
	person.follow(runbooks, "Back up")

	k := ns.spec(`components: {etcd: {local: {restore: {id: first, claimName: snapshots, file: daily.db}, ` + claim + `}}}`)
	k = withReplicasOnly(k, core...)
	k.Name = "moved"
	person.save("moved.yaml", k)
	person.follow("recovery.md", "Rehearse, or move under a new name")

	config := old.admin.config
	config.Server = ns.plane(k).admin.config.Server
	oldAdmin := connect(t, config)
	oldAdmin.find("moves")
	oldAdmin.withToken(token).is(robot)
	old.admin.find("moves")
}

func TestAPersonTakesTheStepsByHand(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(claim+`, `+dailyBackup)
	p := person.install(k)
	first := p.etcdMember(0)
	first.etcdStore("/test/backed-up")
	person.follow(runbooks, "Back up")
	first.etcdStore("/test/later")

	// No render follows the steps here, so it is they that must bring the root Secret's record up to date.
	earlier := k.DeepCopy()
	localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: "first", ClaimName: "snapshots", File: "daily.db"}
	person.save("spec.yaml", k)
	person.follow(runbooks, "Take the steps by hand")
	person.stepUntil("# done")
	person.isRefused(earlier, "secret", "must stay, with the id first")

	earlier = k.DeepCopy()
	localEtcd(k).Replicas = new(int32(2))
	person.save("spec.yaml", k)
	person.stepUntil("# done: etcd has its 2 members")
	person.isRefused(earlier, "secret", "cannot change from 2")
	p.voters(2)
	first.etcdHolds("/test/backed-up")
}

func (person onCall) stepUntil(comment string) {
	person.t.Helper()
	eventually(person.t, "the last step", func() error {
		printed, _ := person.paste(person.under(runbooks, "Take the steps by hand")[0].code) // etcd may refuse a step for a while.
		return contains(printed, comment)
	})
}
