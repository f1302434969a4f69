package etcd_test

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

func accept(t *testing.T, fields string) *validation.Spec {
	t.Helper()
	spec, _, errs := validation.Accept(fixture.Spec(`components: {etcd: {` + fields + `}}`))
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	return spec
}

func TestProbesSuitTheVersion(t *testing.T) {
	for tag, want := range map[string]string{
		"3.6.6-0": "/readyz", "v3.5.11": "/readyz", "3.5.11-0@sha256:" + strings.Repeat("0", 64): "/readyz",
		"3.5.10-0": "/health?", "3.4.13-0": "/health?", "latest": "/health?", "sha256:" + strings.Repeat("0", 64): "/health?",
	} {
		container := etcd.StatefulSet(accept(t, `local: {imageTag: "`+tag+`"}`)).Spec.Template.Spec.Containers[0]
		if got := container.ReadinessProbe.HTTPGet.Path; !strings.HasPrefix(got, want) {
			t.Errorf("%s is probed at %s", container.Image, got)
		}
	}
}

func TestOnlyAnEmptyDirStopsRollouts(t *testing.T) {
	for data, want := range map[string]appsv1.StatefulSetUpdateStrategyType{
		`emptyDir: {medium: Memory}`: "OnDelete", `hostPath: {path: /a}`: "RollingUpdate",
	} {
		if got := etcd.StatefulSet(accept(t, `local: {volumeData: {`+data+`}}`)).Spec.UpdateStrategy.Type; got != want {
			t.Errorf("%s gives %s", data, got)
		}
	}
}

func TestNothingIsBuiltForAnExternalOrForgedSpec(t *testing.T) {
	for _, s := range []*validation.Spec{nil, {}, accept(t, `external: {endpoints: ["http://a:2379"]}`)} {
		if etcd.StatefulSet(s) != nil || etcd.Services(s) != nil || etcd.DisruptionBudget(s) != nil || etcd.Client(s).Volumes != nil {
			t.Errorf("something is built for %v", s)
		}
	}
}

func TestHTTPEndpointsServeProbesOnly(t *testing.T) {
	s := accept(t, `external: {endpoints: ["https://a:2379"], httpEndpoints: ["HTTP://a:2382/", "http://a:2382"]}`)
	want := []etcd.Probe{{Endpoint: "http://a:2382", VersionURL: "http://a:2382/version", HealthURL: "http://a:2382/health"}}
	if !slices.Equal(etcd.Probes(s), want) || !slices.Equal(etcd.Client(s).Args, []string{"--etcd-servers=https://a:2379"}) {
		t.Error(etcd.Probes(s), etcd.Client(s))
	}
}

func TestTLSConfig(t *testing.T) {
	ca := fixture.CA("ca", nil)
	s := accept(t, `external: {endpoints: ["https://a:2379"], secretRef: {name: s}}`)
	config, err := etcd.TLSConfig(s, []corev1.Secret{fixture.TLS("s", ca, ca.Issue("client", nil))})
	if err != nil || config.RootCAs == nil || config.Certificates[0].Leaf.Subject.CommonName != "client" {
		t.Errorf("got %v, %v", config, err)
	}
	for _, have := range [][]corev1.Secret{nil, {fixture.Secret("s", nil)},
		{fixture.Secret("s", map[string][]byte{"ca.crt": ca.CertPEM()})}} {
		if _, err := etcd.TLSConfig(s, have); err == nil || !strings.Contains(err.Error(), "secretRef") {
			t.Errorf("got %v", err)
		}
	}
}

func TestVerdict(t *testing.T) {
	body := func(status int, text string) etcd.Reply { return etcd.Reply{Status: status, Body: []byte(text)} }
	failed := func(err error) etcd.Reply { return etcd.Reply{Err: fmt.Errorf("get: %w", err)} }
	version, healthy := body(200, `{"etcdserver":"3.6.17"}`), body(200, `{"health":"true"}`)
	for _, tc := range []struct {
		version, health etcd.Reply
		want            etcd.Cause
		retry           bool
	}{
		{version, healthy, "", false},
		{body(200, `{"etcdserver":"3.4.29"}`), healthy, "", false},
		{body(200, `{"etcdserver":"3.3.27"}`), healthy, etcd.CauseTooOld, false},
		{version, body(503, `{"health":"false","reason":"RAFT NO LEADER"}`), etcd.CauseUnhealthy, true},
		{version, body(200, `{"health":"false"}`), etcd.CauseUnhealthy, true},
		{version, failed(context.DeadlineExceeded), etcd.CauseUnreachable, true},
		{version, body(404, ``), etcd.CauseNotEtcd, false},
		{body(200, `<html>`), healthy, etcd.CauseNotEtcd, false},
		{body(415, ``), healthy, etcd.CauseGRPCOnly, false},
		{etcd.Reply{Err: io.EOF, Secured: true}, healthy, etcd.CauseGRPCOnly, true},
		{failed(io.EOF), healthy, etcd.CauseWrongScheme, true},
		{failed(syscall.ECONNREFUSED), healthy, etcd.CauseRefused, true},
		{failed(x509.UnknownAuthorityError{}), healthy, etcd.CauseUnknownAuthority, false},
		{failed(x509.CertificateInvalidError{Reason: x509.Expired}), healthy, etcd.CauseBadCertificate, false},
		{failed(errors.New("remote error: tls: certificate required")), healthy, etcd.CauseNoClientCert, false},
	} {
		if got := (etcd.Probe{}).Verdict(tc.version, tc.health); got.Cause != tc.want || got.Retry != tc.retry {
			t.Errorf("want %q, got %+v", tc.want, got)
		}
	}
}

func ExampleStatefulSet() {
	k := &v1alpha1.Karmada{}
	k.Name, k.Namespace = "demo", "tenant-a"
	spec, _, _ := validation.Accept(k)
	set := etcd.StatefulSet(spec)
	fmt.Println(set.Name, set.Spec.Template.Spec.Containers[0].Image)
	// Output: demo-karmada-etcd registry.k8s.io/etcd:3.6.6-0
}

func ExampleProbe_Verdict() {
	probe := etcd.Probe{Endpoint: "https://etcd.example.com:2379"}
	verdict := probe.Verdict(etcd.Reply{Err: syscall.ECONNREFUSED}, etcd.Reply{})
	fmt.Printf("%s: %s\n", verdict.Cause, verdict.Detail)
	// Output: connection refused: nothing listens there: check the host, the port and that etcd runs
}
