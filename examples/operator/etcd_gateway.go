package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	// listTimeout is short because another member can be asked. A change waits out an election.
	listTimeout   = 2 * time.Second
	changeTimeout = 10 * time.Second
)

// gateway reaches etcd's members through their JSON gateway, which spares this module a gRPC client.
type gateway struct {
	http *http.Client
	// domain follows a pod's name in its host name.
	domain string
}

// etcdGateway logs in as the control plane's API servers do.
func (r *Reconciler) etcdGateway(ctx context.Context, spec *validation.Spec) (gateway, error) {
	slot, _ := spec.Secrets().Slot(naming.RoleLocalEtcd)
	var secret corev1.Secret
	if err := r.Client.Get(ctx, client.ObjectKey{Namespace: slot.Namespace(), Name: slot.Name()}, &secret); err != nil {
		return gateway{}, fmt.Errorf("reading the Secret %s: %w", slot, err)
	}
	pair, err := tls.X509KeyPair(secret.Data["etcd-client.crt"], secret.Data["etcd-client.key"])
	if err != nil {
		return gateway{}, fmt.Errorf("the Secret %s holds no client certificate for etcd: %w", slot, err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	config.RootCAs.AppendCertsFromPEM(secret.Data["etcd-ca.crt"])
	k := spec.Karmada()
	return gateway{
		http: &http.Client{
			Transport:     &http.Transport{TLSClientConfig: config, DisableKeepAlives: true},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		domain: naming.Host(k, naming.Name(k, v1alpha1.ComponentEtcd)),
	}, nil
}

// members asks the ready pods in turn. It is nil if none has a quorum behind it.
func (g gateway) members(ctx context.Context, pods []corev1.Pod) []etcd.Member {
	for _, pod := range pods {
		ready := slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
			return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
		})
		if !ready || pod.Status.PodIP == "" {
			continue
		}
		var members []etcd.Member
		reply, err := g.post(ctx, listTimeout, pod.Name, "list", memberRequest{Linearizable: true})
		if err == nil {
			members, err = etcd.ParseMembers(reply)
		}
		if err == nil {
			return members
		}
		ctrl.LoggerFrom(ctx).Info("A ready member gave no member list", "pod", pod.Name, "error", err.Error())
	}
	return nil
}

// memberRequest has the fields of all the requests about members.
type memberRequest struct {
	ID           uint64   `json:"ID,omitempty,string"`
	PeerURLs     []string `json:"peerURLs,omitempty"`
	IsLearner    bool     `json:"isLearner,omitempty"`
	Linearizable bool     `json:"linearizable,omitempty"`
}

var memberMethods = map[etcd.Action]string{
	etcd.ActionAddLearner: "add", etcd.ActionPromote: "promote", etcd.ActionRemoveMember: "remove", etcd.ActionUpdateMember: "update",
}

func (g gateway) change(ctx context.Context, step etcd.Step) error {
	request := memberRequest{ID: step.Member, IsLearner: step.Action == etcd.ActionAddLearner}
	if step.PeerURL != "" {
		request.PeerURLs = []string{step.PeerURL}
	}
	_, err := g.post(ctx, changeTimeout, step.Pod, memberMethods[step.Action], request)
	return err
}

func (g gateway) post(ctx context.Context, timeout time.Duration, pod, method string, message memberRequest) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	body, _ := json.Marshal(message) // It has only plain fields.
	url := "https://" + pod + "." + g.domain + ":2379/v3/cluster/member/" + method
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := g.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	if err == nil && response.StatusCode != http.StatusOK {
		var refused struct{ Message string }
		_ = json.Unmarshal(reply, &refused) // The status alone will do.
		err = fmt.Errorf("status %d, %.120q", response.StatusCode, refused.Message)
	}
	return reply, err
}
