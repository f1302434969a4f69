package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/health"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// site is one control plane on the host cluster.
type site struct {
	*spec
	accepted *validation.Spec
	host     *kubectl
	tunnels  *tunnels
}

// visit is nil for an invalid spec, whose names are not fit to look up. Call leave afterwards.
func (k *kubectl) visit(in *invocation, s *spec) *site {
	valid := in.accept(s)
	if valid == nil {
		return nil
	}
	return &site{spec: s, accepted: valid, host: k, tunnels: &tunnels{host: k, open: map[types.UID]*tunnel{}}}
}

func (s *site) leave() { s.tunnels.keepOnly(nil) }

// reading is what a site holds at one moment.
type reading struct {
	health.Seen
	// onHost are the claims, and the objects of the kinds that a render has, but for the Secrets.
	onHost []karmadagen.Object
	// karmada is nil if the control plane's own API server cannot be asked, and KarmadaErr then says why.
	karmada *podServer
}

// live is what Options.Live takes.
func (r *reading) live() []karmadagen.Object {
	objects := slices.Clone(r.onHost)
	for _, object := range r.Karmada {
		objects = append(objects, object)
	}
	return objects
}

// read fails if anything on the host cannot be read. An API server that cannot be asked is no failure, since a render may be its cure.
func (s *site) read(ctx context.Context) (*reading, error) {
	r := &reading{Seen: health.Seen{Now: time.Now()}}
	if err := s.readHost(ctx, r); err != nil {
		return nil, fmt.Errorf("reading the namespace %s: %w", s.Namespace, err)
	}
	s.tunnels.keepOnly(r.Pods)
	if r.karmada, r.KarmadaErr = s.reachAPIServer(r, live.PodIsReady); r.KarmadaErr == nil {
		r.Karmada, r.KarmadaErr = readKarmada(ctx, r.karmada)
	}
	if r.KarmadaErr != nil {
		r.karmada = nil
	}
	return r, nil
}

func (s *site) readHost(ctx context.Context, r *reading) error {
	var resources []string
	for _, kind := range karmadagen.ClusterHost.Kinds() {
		resources = append(resources, resourceOf(kind).String())
	}
	// Secrets are written first, so they are read last: what another run has written is then never seen without them.
	resources = append(resources, "jobs.batch", "pods", "persistentvolumeclaims", "secrets")
	objects, err := s.host.get(ctx, s.Namespace, strings.Join(resources, ","))
	for _, reference := range s.accepted.Secrets().Referenced() {
		if reference.Namespace != s.Namespace && err == nil {
			var more []*unstructured.Unstructured
			more, err = s.host.get(ctx, reference.Namespace, "secrets", "--field-selector=metadata.name="+reference.Name)
			objects = append(objects, more...)
		}
	}
	for _, object := range objects {
		err = cmp.Or(err, r.Add(object))
		if slices.Contains(karmadagen.ClusterHost.Kinds(), object.GroupVersionKind()) || object.GetKind() == "PersistentVolumeClaim" {
			r.onHost = append(r.onHost, object)
		}
	}
	return err
}

// readEvents adds the namespace's warnings.
func (s *site) readEvents(ctx context.Context, r *reading) {
	s.readDetails(ctx, r, "events", "--field-selector=type=Warning")
}

// readDetails adds objects if it may. They only explain, so nothing is decided by their absence.
func (s *site) readDetails(ctx context.Context, r *reading, args ...string) {
	objects, _ := s.host.get(ctx, s.Namespace, args...)
	for _, object := range objects {
		_ = r.Add(object)
	}
}

// podsOf lists a component's pods that are fit to be asked, the newest first.
func (s *site) podsOf(r *reading, c v1alpha1.Component, fit func(*corev1.Pod) bool) (pods []*corev1.Pod) {
	selector := labels.SelectorFromValidatedSet(naming.Selector(s.Karmada, c))
	for i := range r.Pods {
		if pod := &r.Pods[i]; selector.Matches(labels.Set(pod.Labels)) && fit(pod) {
			pods = append(pods, pod)
		}
	}
	slices.SortStableFunc(pods, func(a, b *corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	return pods
}

// portOf is the port behind a component's Service.
func (s *site) portOf(c v1alpha1.Component) int32 {
	return accepted.Plane(s.accepted).Program(c).Ports[0].Number
}

var errNoAPIServer = errors.New("no pod of the API server is ready")

func (s *site) reachAPIServer(r *reading, fit func(*corev1.Pod) bool) (*podServer, error) {
	pods := s.podsOf(r, v1alpha1.ComponentAPIServer, fit)
	if len(pods) == 0 {
		return nil, errNoAPIServer
	}
	admin, err := apiserver.Admin(s.accepted, r.Secrets)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(admin.Cert, admin.Key)
	if err != nil {
		return nil, errors.New("the administrator's certificate and key do not form a pair")
	}
	login := &tls.Config{Certificates: []tls.Certificate{pair}, RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	login.RootCAs.AppendCertsFromPEM(admin.CA)
	name := naming.Host(s.Karmada, naming.Name(s.Karmada, v1alpha1.ComponentAPIServer))
	// Without etcd the server would keep a request waiting for a minute, and hold up etcd's repair.
	return s.tunnels.reach(pods[0], s.portOf(v1alpha1.ComponentAPIServer), name, login, 15*time.Second), nil
}

// readKarmada lists our objects in the control plane's API server, and the CRDs, which carry no label of ours.
func readKarmada(ctx context.Context, server *podServer) (all []*unstructured.Unstructured, _ error) {
	for _, kind := range karmadagen.ClusterKarmada.Kinds() {
		path := collectionPath(kind, "")
		if kind.Kind != "CustomResourceDefinition" {
			path += "?labelSelector=" + url.QueryEscape(naming.LabelManagedBy+"="+naming.DefaultManagedBy)
		}
		reply, err := server.do(ctx, request{method: http.MethodGet, path: path})
		if err != nil {
			return nil, err
		}
		objects, err := parseList(reply)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// callEtcd sends a request to a member's JSON gateway.
func (s *site) callEtcd(ctx context.Context, r *reading, pod *corev1.Pod, path string, body []byte) ([]byte, error) {
	login, err := etcd.TLSConfig(s.accepted, r.Secrets)
	if err != nil {
		return nil, err
	}
	const election = 10 * time.Second // etcd itself gives up after seven.
	name := naming.Host(s.Karmada, naming.EtcdClientService(s.Karmada))
	member := s.tunnels.reach(pod, s.portOf(v1alpha1.ComponentEtcd), name, login, election)
	return member.do(ctx, request{method: http.MethodPost, path: path, body: body})
}

// sendCall finds the pod that a call's URL names.
func (s *site) sendCall(ctx context.Context, r *reading, call etcd.Call) ([]byte, error) {
	target, err := url.Parse(call.URL)
	if err != nil {
		return nil, err
	}
	name, _, _ := strings.Cut(target.Hostname(), ".")
	return s.callEtcd(ctx, r, live.Named(r.Pods, s.Namespace, name), target.Path, call.Body)
}

// askMembers fills in the member list. If there is none, an error means that a ready member
// could not be asked. Without an error, etcd itself has none to give.
func (s *site) askMembers(ctx context.Context, r *reading) (unasked error) {
	for _, call := range etcd.MemberLists(s.accepted, r.Pods) {
		reply, err := s.sendCall(ctx, r, call)
		if err == nil {
			r.Members, err = etcd.ParseMembers(reply)
		}
		if err == nil {
			return nil
		}
		// Without a quorum etcd times out, or says that it has no leader. Any other answer is about the caller.
		if refused, _ := errors.AsType[rejection](err); refused.status < http.StatusInternalServerError {
			unasked = err
		}
	}
	return unasked
}
