package health

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// Prober fills in what only the servers themselves can say.
type Prober struct {
	*Seen
	Spec *validation.Spec
	// Ask is the caller's way to a pod, as karmadagen.Evidence describes it.
	Ask func(pod *corev1.Pod, url string, login *tls.Config, body []byte) (status int, reply []byte, err error)
}

// Rejection is a server's own answer, as against a failure to reach it.
type Rejection struct {
	Status int
	Body   []byte
}

func (r Rejection) Error() string {
	var reply struct{ Message string } // Both etcd and the API server have this field.
	_ = json.Unmarshal(r.Body, &reply)
	return strings.TrimSuffix(fmt.Sprintf("status %d: %.500s", r.Status, reply.Message), ": ")
}

// PodsOf lists a component's pods that are fit to be asked, the newest first.
func (p Prober) PodsOf(c v1alpha1.Component, fit func(*corev1.Pod) bool) (pods []*corev1.Pod) {
	selector := labels.SelectorFromValidatedSet(naming.Selector(accepted.Plane(p.Spec).Karmada, c))
	for i := range p.Pods {
		if pod := &p.Pods[i]; selector.Matches(labels.Set(pod.Labels)) && fit(pod) {
			pods = append(pods, pod)
		}
	}
	slices.SortStableFunc(pods, func(a, b *corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	return pods
}

// AdminLogin is the administrator's, for any pod of the API server.
func (p Prober) AdminLogin() (*tls.Config, error) {
	admin, err := apiserver.Admin(p.Spec, p.Secrets)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(admin.Cert, admin.Key)
	if err != nil {
		return nil, errors.New("the administrator's certificate and key do not form a pair")
	}
	k := accepted.Plane(p.Spec).Karmada
	login := &tls.Config{Certificates: []tls.Certificate{pair}, RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	login.RootCAs.AppendCertsFromPEM(admin.CA)
	login.ServerName = naming.Host(k, naming.Name(k, v1alpha1.ComponentAPIServer))
	return login, nil
}

func (p Prober) ask(c v1alpha1.Component, pod *corev1.Pod, login *tls.Config, path string, body []byte) ([]byte, error) {
	const ok = 200
	port := accepted.Plane(p.Spec).Program(c).Ports[0].Number
	status, reply, err := p.Ask(pod, "https://"+net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(port)))+path, login, body)
	if err == nil && status != ok {
		err = Rejection{Status: status, Body: reply}
	}
	return reply, err
}

func (p Prober) askEtcd(pod *corev1.Pod, path string, body []byte) ([]byte, error) {
	login, err := etcd.TLSConfig(p.Spec, p.Secrets)
	if err != nil {
		return nil, err
	}
	k := accepted.Plane(p.Spec).Karmada
	login.ServerName = naming.Host(k, naming.EtcdClientService(k))
	return p.ask(v1alpha1.ComponentEtcd, pod, login, path, body)
}

// Call sends a request to the member that its URL names.
func (p Prober) Call(call etcd.Call) ([]byte, error) {
	target, err := url.Parse(call.URL)
	if err != nil {
		return nil, err
	}
	name, _, _ := strings.Cut(target.Hostname(), ".")
	return p.askEtcd(live.Named(p.Pods, accepted.Plane(p.Spec).Namespace, name), target.Path, call.Body)
}

// AskMembers fills in the member list. If there is none, an error means that a ready member
// could not be asked. Without an error, etcd itself has none to give.
func (p Prober) AskMembers() (unasked error) {
	const serverError = 500
	for _, call := range etcd.MemberLists(p.Spec, p.Pods) {
		reply, err := p.Call(call)
		if err == nil {
			p.Members, err = etcd.ParseMembers(reply)
		}
		if err == nil {
			return nil
		}
		// Without a quorum etcd times out, or says that it has no leader. Any other answer is about the caller.
		if refused, _ := errors.AsType[Rejection](err); refused.Status < serverError {
			unasked = err
		}
	}
	return unasked
}

// Examine asks the servers, and then checks the control plane.
func (p Prober) Examine() Report {
	if accepted.Plane(p.Spec).Etcd.Local != nil {
		p.askStatuses()
	} else if pods := p.PodsOf(v1alpha1.ComponentAPIServer, live.PodRuns); len(pods) > 0 {
		if login, err := p.AdminLogin(); err == nil {
			reply, _ := p.ask(v1alpha1.ComponentAPIServer, pods[0], login, "/readyz?verbose", nil)
			p.Readyz = string(reply)
		}
	}
	return Check(p.Spec, p.Seen)
}

// askStatuses asks each member that runs, ready or not.
func (p Prober) askStatuses() {
	p.Statuses = map[string]MemberStatus{}
	hasLeader := false
	for _, pod := range p.PodsOf(v1alpha1.ComponentEtcd, live.PodRuns) {
		var answer MemberStatus
		reply, err := p.askEtcd(pod, "/v3/maintenance/status", []byte("{}"))
		if err == nil {
			err = json.Unmarshal(reply, &answer)
		}
		if err != nil {
			p.EtcdErr = err
			continue
		}
		p.Statuses[pod.Name], hasLeader = answer, hasLeader || answer.Leader != 0
	}
	if hasLeader {
		p.EtcdErr = cmp.Or(p.AskMembers(), p.EtcdErr)
	}
}
