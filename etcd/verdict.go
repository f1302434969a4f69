package etcd

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"syscall"

	"k8s.io/apimachinery/pkg/util/version"
)

// oldest is the first etcd release that a probe passes.
const oldest = "3.4.29"

// Reply is the outcome of one request: an error, or a status and a body.
type Reply struct {
	Err    error
	Status int
	Body   []byte
	// Secured means that the TLS handshake completed, as net/http/httptrace
	// tells. It sets a gRPC-only port apart from a plaintext one: both hang up.
	Secured bool
}

// Cause names why a probe failed.
type Cause string

// The causes.
const (
	CauseRefused          Cause = "connection refused"
	CauseUnreachable      Cause = "unreachable"
	CauseUnknownAuthority Cause = "unknown authority"
	CauseWrongName        Cause = "wrong name"
	CauseBadCertificate   Cause = "bad certificate"
	CauseNoClientCert     Cause = "no client certificate"
	CauseWrongScheme      Cause = "wrong scheme"
	CauseGRPCOnly         Cause = "gRPC-only port"
	CauseTooOld           Cause = "etcd too old"
	CauseNotEtcd          Cause = "not an etcd client port"
	CauseUnhealthy        Cause = "unhealthy"
)

// Verdict is the judgement on a probe. It passed if Cause is empty.
type Verdict struct {
	// Version is etcd's, if it told.
	Version string
	Cause   Cause
	// Detail explains the cause and gives the remedy.
	Detail string
	// Retry means that the cause may pass by itself.
	Retry bool
}

// Verdict judges the replies to the probe's two requests.
func (p Probe) Verdict(versionReply, healthReply Reply) Verdict {
	if failure := p.failure(versionReply); failure.Cause != "" {
		return failure
	}
	var about struct {
		Server string `json:"etcdserver"`
	}
	_ = json.Unmarshal(versionReply.Body, &about) // an empty version fails below
	release, err := version.ParseGeneric(about.Server)
	if versionReply.Status != 200 || err != nil {
		return Verdict{Cause: CauseNotEtcd, Retry: versionReply.Status >= 500,
			Detail: fmt.Sprintf("/version gave status %d and no etcd version: this may be the metrics port or another server", versionReply.Status)}
	}
	verdict := p.failure(healthReply)
	verdict.Version = release.String()
	var health struct{ Health, Reason string }
	_ = json.Unmarshal(healthReply.Body, &health) // anything but "true" fails below
	switch {
	case release.LessThan(version.MustParseGeneric(oldest)):
		return Verdict{Version: verdict.Version, Cause: CauseTooOld, Detail: "it is " + verdict.Version + ": upgrade to " + oldest + " or later"}
	case verdict.Cause != "":
	case healthReply.Status == 404:
		verdict.Cause, verdict.Detail = CauseNotEtcd, "it serves /version but not /health, as the peer port does: use the client port"
	case healthReply.Status != 200 || health.Health != "true":
		verdict.Cause, verdict.Retry = CauseUnhealthy, true
		verdict.Detail = fmt.Sprintf("/health gave status %d and the reason %.200q: check the cluster's quorum and alarms", healthReply.Status, health.Reason)
	}
	return verdict
}

// failure explains a request that got no answer from etcd's HTTP server.
func (p Probe) failure(r Reply) Verdict {
	const useHTTPEndpoints = "etcd runs with --listen-client-http-urls, so list those URLs in httpEndpoints"
	switch {
	case r.Err == nil && r.Status == 415:
		return Verdict{Cause: CauseGRPCOnly, Detail: useHTTPEndpoints}
	case r.Err == nil && r.Status == 400 && strings.Contains(string(r.Body), "HTTPS"):
		return Verdict{Cause: CauseWrongScheme, Detail: "the port speaks TLS: use https"}
	case r.Err == nil:
		return Verdict{}
	}
	// TLS alerts and net/http's complaints have no exported types.
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(r.Err.Error(), phrase) })
	}
	var network net.Error
	switch err := r.Err; {
	case errors.Is(err, syscall.ECONNREFUSED):
		return Verdict{Cause: CauseRefused, Retry: true, Detail: "nothing listens there: check the host, the port and that etcd runs"}
	case errors.As(err, &x509.UnknownAuthorityError{}):
		return Verdict{Cause: CauseUnknownAuthority, Detail: "etcd's certificate is not signed by the CA given: put etcd's CA in ca.crt or caData"}
	case errors.As(err, &x509.HostnameError{}):
		return Verdict{Cause: CauseWrongName, Detail: innermost(err) + ": use a name that the certificate lists, or add this one"}
	case errors.As(err, &x509.CertificateInvalidError{}):
		return Verdict{Cause: CauseBadCertificate, Detail: "etcd's own certificate: " + innermost(err)}
	case says("tls: certificate required", "tls: handshake failure"):
		return Verdict{Cause: CauseNoClientCert, Detail: "etcd demands one: name a Secret with tls.crt and tls.key in secretRef"}
	case says("tls: bad certificate", "tls: unknown certificate", "tls: expired certificate", "tls: unsupported certificate"):
		return Verdict{Cause: CauseNoClientCert, Detail: "etcd got none that it accepts: use a current one with clientAuth, from the CA in its --trusted-ca-file"}
	case errors.As(err, &tls.RecordHeaderError{}), says("HTTP response to HTTPS client"):
		return Verdict{Cause: CauseWrongScheme, Detail: "the port does not speak TLS: use http"}
	case says(`"\x15\x03`):
		return Verdict{Cause: CauseWrongScheme, Detail: "the port speaks TLS: use https"}
	case says(`"\x00\x00`, "tls: no application protocol"):
		// An HTTP/2 frame in answer to HTTP/1.
		return Verdict{Cause: CauseGRPCOnly, Detail: useHTTPEndpoints}
	case errors.As(err, &network) && network.Timeout():
		return Verdict{Cause: CauseUnreachable, Retry: true, Detail: "timed out: check the address and any firewall, or allow more time"}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE),
		says("server closed idle connection"):
		if r.Secured {
			return Verdict{Cause: CauseGRPCOnly, Retry: true, Detail: useHTTPEndpoints}
		}
		return p.hungUp()
	}
	return Verdict{Cause: CauseUnreachable, Retry: true, Detail: innermost(r.Err)}
}

// hungUp explains a closed connection, which is how etcd meets the other scheme.
func (p Probe) hungUp() Verdict {
	other := "https"
	if strings.HasPrefix(p.Endpoint, "https:") {
		other = "http"
	}
	return Verdict{Cause: CauseWrongScheme, Retry: true, Detail: "the server hung up without an answer, as etcd does when it expects " + other}
}

func innermost(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}
