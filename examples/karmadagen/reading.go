package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/health"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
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
	if r.karmada, r.KarmadaErr = s.reachAPIServer(s.prober(ctx, r)); r.KarmadaErr == nil {
		r.Karmada, r.KarmadaErr = readKarmada(ctx, r.karmada, s.manager(r))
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

// readDetails adds objects if it may. Nothing is refused for their absence.
func (s *site) readDetails(ctx context.Context, r *reading, args ...string) {
	objects, _ := s.host.get(ctx, s.Namespace, args...)
	for _, object := range objects {
		_ = r.Add(object)
	}
}

// prober asks the control plane's pods through tunnels.
func (s *site) prober(ctx context.Context, r *reading) health.Prober {
	ask := func(pod *corev1.Pod, address string, login *tls.Config, body []byte) (int, []byte, error) {
		const election = 10 * time.Second // etcd itself gives up after seven.
		target, err := url.Parse(address)
		if err != nil {
			return 0, nil, err
		}
		question := request{method: http.MethodGet, path: target.RequestURI(), body: body}
		if body != nil {
			question.method = http.MethodPost
		}
		return s.tunnels.reach(pod, target.Port(), login, election).exchange(ctx, question)
	}
	return health.Prober{Seen: &r.Seen, Spec: s.accepted, Ask: ask}
}

func (s *site) reachAPIServer(prober health.Prober) (*podServer, error) {
	pods := prober.PodsOf(v1alpha1.ComponentAPIServer, live.PodIsReady)
	if len(pods) == 0 {
		return nil, errors.New("no pod of the API server is ready")
	}
	login, err := prober.AdminLogin()
	if err != nil {
		return nil, err
	}
	// Without etcd the server would keep a request waiting for a minute, and hold up etcd's repair.
	return s.tunnels.reach(pods[0], strconv.Itoa(plane.APIServerPort), login, 15*time.Second), nil
}

// manager is whoever wrote the root Secret, so that status also serves a control plane that an operator runs.
func (s *site) manager(r *reading) string {
	if root := live.Named(r.Secrets, s.Namespace, rootSlot(s.spec).Name()); root != nil {
		return cmp.Or(live.ManagerOf(root), naming.DefaultManagedBy)
	}
	return naming.DefaultManagedBy
}

// readKarmada lists a manager's objects in the control plane's API server, and the CRDs, which carry no label.
func readKarmada(ctx context.Context, server *podServer, manager string) (all []*unstructured.Unstructured, _ error) {
	for _, kind := range karmadagen.ClusterKarmada.Kinds() {
		path := collectionPath(kind, "")
		if kind.Kind != "CustomResourceDefinition" {
			path += "?labelSelector=" + url.QueryEscape(naming.LabelManagedBy+"="+manager)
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
