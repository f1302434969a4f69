//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// runbookSections are the page's headings that have shell blocks. The tests below follow each.
var runbookSections = []string{
	"Before any of them", "Back up", "Resize", "Replace a member", "Restore", "Recover from a full database",
	"Move from an emptyDir to claims",
}

// onCall is a person with the runbooks, the tool, and kubectl for a host cluster.
type onCall struct {
	*terminal
	host operatedHost
}

// kubectlShim hands exec to the test, since the runner is no kubelet that the real one could stream from.
const kubectlShim = `#!/usr/bin/env bash
[[ $1 == exec ]] || exec %q --server %q "$@"
exec 3<>/dev/tcp/127.0.0.1/%d
printf '%%s\0' "$#" "$@" >&3
read -r failed <&3
cat <&3 >&$((1 + failed))
exit "$failed"
`

func newOnCall(t *testing.T) onCall {
	host, bin := followedHost(t, podrun.Config{}), filepath.Dir(buildTool(t))
	host.createSnapshotClaim(fixture.Namespace)
	listener := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serveExec(host.cluster, conn)
		}
	}()
	shim := fmt.Sprintf(kubectlShim, binary(t, "kubectl"), "https://"+host.admin.forward(), listener.Addr().(*net.TCPAddr).Port)
	check(t, os.WriteFile(filepath.Join(bin, "kubectl"), []byte(shim), 0o700))
	person := onCall{terminal: newTerminal(t, writeFile(t, "kubeconfig", host.admin.file)), host: operatedHost{controlPlane: host}}
	person.must(fmt.Sprintf("PATH=%q:$PATH", bin))
	return person
}

// serveExec answers one "exec -n NAMESPACE [FLAG] TARGET -c etcd -- COMMAND".
func serveExec(cluster *podrun.Cluster, conn net.Conn) {
	defer func() { _ = conn.Close() }()
	words := bufio.NewReader(conn)
	word := func() string {
		text, _ := words.ReadString(0)
		return strings.TrimSuffix(text, "\x00")
	}
	args := make([]string, fixture.Must(strconv.Atoi(word())))
	for i := range args {
		args[i] = word()
	}
	namespace, target := args[2], strings.TrimPrefix(args[slices.Index(args, "-c")-1], "pod/")
	ready := func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue }
	// For a Service, kubectl prefers a ready pod.
	if service, isService := strings.CutPrefix(target, "service/"); isService {
		for _, object := range cluster.Live(namespace) {
			pod, isPod := object.(*corev1.Pod)
			if isPod && strings.HasPrefix(pod.Name, strings.TrimSuffix(service, "client")) &&
				slices.ContainsFunc(pod.Status.Conditions, ready) {
				target = pod.Name
			}
		}
	}
	stdout, stderr, err := cluster.Exec(namespace, target, args[slices.Index(args, "--")+1:]...)
	if err != nil {
		_, _ = fmt.Fprintf(conn, "1\n%s%v\n", stderr, err)
		return
	}
	_, _ = fmt.Fprintf(conn, "0\n%s", stdout)
}

func (person onCall) save(file string, k *v1alpha1.Karmada) {
	person.write(file, fixture.Must(yaml.Marshal(k)))
}

// follow pastes the blocks under a heading.
func (person onCall) follow(heading string) {
	person.t.Helper()
	for _, block := range blocksOf("etcd-runbooks.md", "sh") {
		if block.heading == heading {
			person.must(block.code)
		}
	}
}

// install starts a control plane, and readies the terminal for it.
func (person onCall) install(k *v1alpha1.Karmada) *controlPlane {
	person.t.Helper()
	person.save("spec.yaml", k)
	person.write("host.yaml", fixture.Must(karmadagen.Marshal(render(person.t, k, karmadagen.Options{}).Host)))
	person.must("kubectl apply --server-side -f host.yaml")
	person.follow("Before any of them")
	return person.host.plane(k)
}

func TestEveryRunbookIsFollowed(t *testing.T) {
	var headings []string
	for _, block := range blocksOf("etcd-runbooks.md", "sh") {
		headings = append(headings, block.heading)
	}
	if !slices.Equal(slices.Compact(headings), runbookSections) {
		t.Errorf("the page has shell blocks under %q: follow the new ones in this file", headings)
	}
}

func personFollowsTheRunbooks(t *testing.T) {
	person := newOnCall(t)
	k := coreOnly(fixture.Spec(`components: {karmadaAPIServer: {replicas: 0},
		etcd: {local: {extraArgs: {quota-backend-bytes: "8000000"}, ` + claim + `, ` + dailyBackup + `}}}`))
	p := person.install(k)
	first := p.etcdMember(0)
	has := func(keys ...string) {
		t.Helper()
		if got := slices.Sorted(maps.Keys(first.etcdKeys("/test/"))); !slices.Equal(got, keys) {
			t.Fatalf("etcd holds %v, want %v", got, keys)
		}
	}
	refused := func(k *v1alpha1.Karmada, kinds, says string) {
		t.Helper()
		person.save("other.yaml", k)
		output, ok := person.paste("kubectl get " + kinds + " -n $ns -o json | karmadagen render -f other.yaml --existing - > /dev/null")
		if ok || !strings.Contains(output, says) {
			t.Fatalf("a render that sees each %s gave:\n%s", kinds, output)
		}
	}
	first.etcdStore("/test/backed-up")
	person.follow("Back up")
	first.etcdStore("/test/later")

	alone := k.DeepCopy()
	localEtcd(k).Replicas = new(int32(3))
	refused(k, "secret,statefulset", "karmadagen etcd next")
	person.save("spec.yaml", k)
	person.must("settle")
	refused(alone, "secret", "cannot change from 3")
	person.follow("Resize")
	before := p.voters(3)

	p.makeLeader(before, 0)
	person.follow("Replace a member")
	if after := p.voters(3); after[1] == before[1] || after[0] != before[0] || after[2] != before[2] {
		t.Errorf("the members were %x and are %x, but only the second was to be replaced", before, after)
	}
	has("/test/backed-up", "/test/later")

	unrestored := k.DeepCopy()
	localEtcd(k).Restore = &v1alpha1.EtcdRestore{ID: "first", ClaimName: "snapshots", File: "daily.db"}
	person.save("spec.yaml", k)
	person.follow("Restore")
	p.voters(3)
	has("/test/backed-up")
	refused(unrestored, "secret", "must stay, with the id first")
	for ordinal := range 3 {
		_, err := os.Stat(filepath.Join(p.cluster.ClaimDir(k.Namespace, "etcd-data-"+memberName(k, ordinal)), "member/snap/db"))
		check(t, err) // The old data is still there.
	}
	members := p.uids(v1alpha1.ComponentEtcd)
	person.must("karmadagen render --no-secrets -f spec.yaml | kubectl apply --server-side --force-conflicts -f - && settle")
	if !slices.Equal(members, p.uids(v1alpha1.ComponentEtcd)) {
		t.Error("a render without Secrets changed the members")
	}

	eventually(t, "filling the database", func() error {
		if err := first.etcdPut("/filler", make([]byte, 1<<20)); !strings.Contains(fmt.Sprint(err), "database space exceeded") {
			return fmt.Errorf("a write gave %w", err)
		}
		return nil
	})
	person.follow("Recover from a full database")
	check(t, first.etcdPut("/filler", make([]byte, 1<<20)))
	has("/test/backed-up")
}

func personMovesToClaims(t *testing.T) {
	person := newOnCall(t)
	old := person.install(coreOnly(fixture.Spec(`components: {etcd: {local: {` + dailyBackup + `}}}`)))
	old.admin.store("moves")
	token := old.admin.newToken()
	person.follow("Back up")

	k := coreOnly(fixture.Spec(`components: {etcd: {local: {restore: {id: first, claimName: snapshots, file: daily.db}, ` + claim + `}}}`))
	k.Name = "moved"
	person.save("moved.yaml", k)
	person.follow("Move from an emptyDir to claims")

	config := old.admin.config
	config.Server = person.host.plane(k).admin.config.Server
	oldAdmin := connect(t, person.host.cluster, config)
	oldAdmin.find("moves")
	oldAdmin.withToken(token).is(robot)
	old.admin.find("moves")
}
