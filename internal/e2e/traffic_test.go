//go:build linux

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const selfReviewPath = "/apis/authentication.k8s.io/v1/selfsubjectreviews"

// traffic is a client that counts its failures. Each request has a new connection, and is sent again only on Retry-After.
type traffic struct {
	plane *controlPlane
	stop  func()
	// term and members are etcd's, from when the present count of failures began.
	term, members int

	mutex         sync.Mutex
	admin, bearer *client
	rounds, sent  int
	failures      []string
	// written are the writes that were acknowledged.
	written []string
}

// startTraffic writes, reads and logs in with a token. Where Karmada runs, it
// also writes through the webhook and reads through the aggregated server.
func (p *controlPlane) startTraffic(token string) *traffic {
	tr := &traffic{plane: p}
	tr.logIn(token)
	if hasKarmada() {
		eventually(p.t, "the aggregated server", func() error { return p.admin.do("GET", clustersPath, nil, nil) })
		eventually(p.t, "the webhook", func() error { return p.admin.do("PATCH", trafficPolicyPath, trafficPolicy("first"), nil) })
	}
	tr.term, tr.members = p.raftState()
	tr.stop = repeat(p.t, 200*time.Millisecond, tr.round)
	return tr
}

// logIn switches to the plane's present administrator, and to a token.
func (tr *traffic) logIn(token string) {
	tr.mutex.Lock()
	defer tr.mutex.Unlock()
	tr.admin, tr.bearer = connect(tr.plane.t, tr.plane.admin.config), tr.plane.admin.withToken(token)
	for _, c := range []*client{tr.admin, tr.bearer} {
		c.http.Transport.(*http.Transport).DisableKeepAlives = true
		c.http.Timeout = 90 * time.Second // A late answer fails too, but says where the request was held up.
	}
}

const trafficPolicyPath = "/apis/policy.karmada.io/v1alpha1/namespaces/default/propagationpolicies/traffic" + asApply

func trafficPolicy(selected string) string {
	return `{"apiVersion": "policy.karmada.io/v1alpha1", "kind": "PropagationPolicy", "metadata": {"name": "traffic"},
		"spec": {"resourceSelectors": [{"apiVersion": "v1", "kind": "ConfigMap", "name": "` + selected + `"}], "placement": {}}}`
}

func (tr *traffic) round() {
	tr.mutex.Lock()
	defer tr.mutex.Unlock()
	tr.rounds++
	name := fmt.Sprint("write-", tr.rounds)
	if tr.send(tr.admin, "POST", secretsPath, `{"metadata":{"name":"`+name+`"}}`) {
		tr.written = append(tr.written, name)
		tr.send(tr.admin, "GET", secretsPath+"/"+name, nil)
	}
	tr.send(tr.bearer, "POST", selfReviewPath, "{}")
	if hasKarmada() {
		tr.send(tr.admin, "PATCH", trafficPolicyPath, trafficPolicy(name))
		tr.send(tr.admin, "GET", clustersPath, nil)
	}
}

func (tr *traffic) send(c *client, method, path string, body any) (ok bool) {
	const mostRetries = 10 // as client-go
	tr.sent++
	try := func() error {
		began := time.Now()
		err := c.do(method, path, body, nil)
		if took := time.Since(began); took > requestTimeout {
			return fmt.Errorf("%s %s, and gave %s", tooLate, took.Round(time.Second), fmt.Sprint(err))
		}
		return err
	}
	err := try()
	for range mostRetries {
		status, _ := errors.AsType[statusError](err)
		if status.retryAfter == 0 {
			break
		}
		time.Sleep(status.retryAfter)
		err = try()
	}
	if err != nil {
		tr.failures = append(tr.failures, fmt.Sprintf("%s %s %s: %v", time.Now().Format(time.TimeOnly), method, path, err))
	}
	return err == nil
}

// tooLate marks a request that stalled, which nothing excuses.
const tooLate = "it took"

// droppedByEtcd matches the API server's answer when etcd did not finish a request, or stopped with the connection open.
var droppedByEtcd = regexp.MustCompile(`status 500: (etcdserver: |rpc error: code = (Unavailable|Unknown desc = raft: stopped))`)

// during fails the test if a request has failed since the last step, or does in this one.
//
// It excuses what no manifest can prevent: etcd drops a write that is on its way when the leader changes, or when the member
// that took it is removed. The client has one request open at a time, so each such event can cost it one.
func (tr *traffic) during(what string, step func()) {
	t := tr.plane.t
	t.Helper()
	began := time.Now()
	step()
	term, members := tr.plane.raftState()
	tr.mutex.Lock() // A request that is open ends first.
	defer tr.mutex.Unlock()
	t.Logf("%s: %d of %d requests failed, in %s and %d elections %q",
		what, len(tr.failures), tr.sent, time.Since(began).Round(time.Second), term-tr.term, tr.failures)
	notEtcds := func(failure string) bool {
		return !droppedByEtcd.MatchString(failure) || strings.Contains(failure, tooLate)
	}
	if slices.ContainsFunc(tr.failures, notEtcds) || len(tr.failures) > term-tr.term+max(0, tr.members-members) || tr.sent == 0 {
		t.Errorf("%s was not without an outage", what)
	}
	tr.sent, tr.failures, tr.term, tr.members = 0, nil, term, members
}

// raftState gives etcd's term, which counts its elections, and its number of members.
func (p *controlPlane) raftState() (term, members int) {
	var list struct {
		Header struct {
			Term int `json:"raft_term,string"`
		}
		Members []struct{}
	}
	eventually(p.t, "etcd's members", func() error {
		return p.etcdMember(0).do("POST", "/v3/cluster/member/list", `{"linearizable": true}`, &list)
	})
	return list.Header.Term, len(list.Members)
}

// end stops the requests, and checks that every acknowledged write is there.
func (tr *traffic) end() {
	t := tr.plane.t
	t.Helper()
	tr.during("the time after the last step", func() { time.Sleep(2 * time.Second) })
	tr.stop()
	var stored corev1.SecretList
	eventually(t, "listing the writes", func() error { return tr.admin.do("GET", secretsPath, nil, &stored) })
	lost := slices.DeleteFunc(slices.Clone(tr.written), func(name string) bool {
		return slices.ContainsFunc(stored.Items, func(s corev1.Secret) bool { return s.Name == name })
	})
	if len(tr.written) < 10 || len(lost) > 0 {
		t.Errorf("of %d acknowledged writes, these are lost: %v", len(tr.written), lost)
	}
}
