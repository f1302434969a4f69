//go:build linux

package podrun

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

const serviceAccountDir = "/var/run/secrets/kubernetes.io/serviceaccount/"

// publish writes to the host what has changed in the cluster. Its steps are
// chosen at one instant under the lock, and taken outside it.
func (f *follower) publish() error {
	var steps []func() error
	f.cluster.locked(func() { steps = slices.Concat(f.removals(), f.creations(), f.statuses()) })
	var failures []error
	for _, step := range steps {
		failures = append(failures, step())
	}
	return errors.Join(failures...)
}

// removals carry the deletion of pods and claims through on the host.
func (f *follower) removals() (steps []func() error) {
	c := f.cluster
	for id, object := range f.held {
		switch object.(type) {
		case *corev1.Pod:
			options := metav1.NewPreconditionDeleteOptions(string(object.GetUID()))
			if p := c.podNamed(id.NamespacedName); p == nil || p.hostUID != object.GetUID() {
				options.GracePeriodSeconds = new(int64(0))
			} else if !p.deleted || object.GetDeletionTimestamp() != nil {
				continue
			}
			steps = append(steps, func() error { return f.do(c.ctx, http.MethodDelete, pathOf(object), options, nil) })
		case *corev1.PersistentVolumeClaim:
			claim := c.claims[id.NamespacedName]
			if object.GetDeletionTimestamp() != nil && (claim == nil || claim.object.UID != object.GetUID()) {
				steps = append(steps, func() error { return f.replace(c.ctx, object, "", "/metadata/finalizers", []string{}) })
			}
		}
	}
	return steps
}

func (f *follower) creations() (steps []func() error) {
	c := f.cluster
	for _, claim := range c.claims {
		if claim.followed && !claim.published {
			object := claim.object.DeepCopy()
			steps = append(steps, func() error {
				err := f.create(c.ctx, object)
				c.locked(func() { claim.object.UID, claim.published = object.UID, err == nil })
				return err
			})
		}
	}
	for _, p := range c.livePods() {
		if p.workload.followed && p.hostUID == "" && !p.deleted {
			object := p.withStatus().DeepCopy()
			steps = append(steps, func() error {
				token, err := f.createPod(object)
				c.locked(func() { p.hostUID, p.token, p.hostRefusal = object.UID, token, err })
				return err
			})
		}
	}
	return steps
}

// createPod returns the pod's service-account token, if it takes one.
func (f *follower) createPod(pod *corev1.Pod) (token string, _ error) {
	ctx := f.cluster.ctx
	pod.UID, pod.Spec.NodeName = "", "podrun"
	account := &corev1.ServiceAccount{}
	account.Namespace, account.Name = pod.Namespace, cmp.Or(pod.Spec.ServiceAccountName, "default")
	// A controller gives every namespace this account.
	if account.Name == "default" && f.held[idOf(account)] == nil {
		if err := f.create(ctx, account); err != nil && !apierrors.IsAlreadyExists(err) {
			return "", err
		}
	}
	var request authenticationv1.TokenRequest
	if ptr.Deref(pod.Spec.AutomountServiceAccountToken, true) {
		if err := f.do(ctx, http.MethodPost, pathOf(account)+"/token", request, &request); err != nil {
			return "", err
		}
	}
	return request.Status.Token, f.create(ctx, pod)
}

// statuses puts workloads last, so that none is reported ready before its pods are.
func (f *follower) statuses() (steps []func() error) {
	c := f.cluster
	var objects []Object
	for _, claim := range c.claims {
		if claim.published {
			objects = append(objects, claim.withStatus())
		}
	}
	for _, p := range c.livePods() {
		if p.hostUID != "" {
			pod := p.withStatus()
			pod.UID = p.hostUID
			objects = append(objects, pod)
		}
	}
	for _, w := range c.workloads {
		if w.followed {
			objects = append(objects, w.withStatus())
		}
	}
	for _, object := range objects {
		status, _ := json.Marshal(reflect.ValueOf(object).Elem().FieldByName("Status").Interface()) // API types always encode.
		if f.written[object.GetUID()] == string(status) {
			continue
		}
		steps = append(steps, func() error {
			err := f.replace(c.ctx, object, "/status", "/status", json.RawMessage(status))
			if err == nil {
				f.written[object.GetUID()] = string(status)
			}
			return err
		})
	}
	return steps
}

// inClusterConfig returns the files and variables by which a client in the pod finds the host.
func (p *Pod) inClusterConfig() (files, variables map[string]string) {
	if p.token == "" {
		return nil, nil
	}
	host := p.cluster.host
	server, _ := url.Parse(host.Server) // It has answered.
	files = map[string]string{
		serviceAccountDir + "token":     p.token,
		serviceAccountDir + "ca.crt":    string(host.CA),
		serviceAccountDir + "namespace": p.Namespace,
	}
	return files, map[string]string{"KUBERNETES_SERVICE_HOST": server.Hostname(), "KUBERNETES_SERVICE_PORT": cmp.Or(server.Port(), "443")}
}

func (p *Pod) key() types.NamespacedName {
	return types.NamespacedName{Namespace: p.Namespace, Name: p.Name}
}
