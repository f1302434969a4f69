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
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/version"
)

// oldest is the first etcd release that a probe passes.
const oldest = "3.4.29"

// Reply is the outcome of one request: an error, or a status and a body.
type Reply struct {
	// Err is why the request failed, or why its body could not be read to the end.
	Err error
	// Status is the HTTP status, if one arrived.
	Status int
	// Body is the reply's body.
	Body []byte
	// Secured means that the TLS handshake completed, as net/http/httptrace
	// tells. It sets a gRPC-only port apart from a plaintext one: both hang up.
	Secured bool
	// GRPCStatus and GRPCMessage are grpc-status and grpc-message, from the headers or the trailers of a [Read]'s reply.
	GRPCStatus, GRPCMessage string
}

// Cause names why a probe failed.
type Cause string

const (
	// CauseRefused means that nothing listens on the port.
	CauseRefused Cause = "connection refused"
	// CauseUnreachable means that the address gave no answer.
	CauseUnreachable Cause = "unreachable"
	// CauseUnknownAuthority means that another CA signed etcd's certificate.
	CauseUnknownAuthority Cause = "unknown authority"
	// CauseWrongName means that etcd's certificate lacks the endpoint's host.
	CauseWrongName Cause = "wrong name"
	// CauseBadCertificate means that etcd's certificate has expired, or is not for a server.
	CauseBadCertificate Cause = "bad certificate"
	// CauseWeakSignature means that etcd's certificate is signed with SHA-1 or MD5.
	CauseWeakSignature Cause = "weak signature"
	// CauseNoClientCert means that etcd got no client certificate that it accepts.
	CauseNoClientCert Cause = "no client certificate"
	// CauseWrongScheme means that one side speaks TLS and the other does not.
	CauseWrongScheme Cause = "wrong scheme"
	// CauseGRPCOnly means that etcd serves HTTP on another port.
	CauseGRPCOnly Cause = "gRPC-only port"
	// CauseTooOld means that an API server cannot use the release.
	CauseTooOld Cause = "etcd too old"
	// CauseNotEtcd means that something else answered.
	CauseNotEtcd Cause = "not an etcd client port"
	// CauseCutOff means that a reply began and did not end.
	CauseCutOff Cause = "reply cut off"
	// CauseUnhealthy means that etcd has no quorum, or an alarm.
	CauseUnhealthy Cause = "unhealthy"
	// CauseNoRights means that etcd's authentication keeps the control plane from its prefix.
	CauseNoRights Cause = "no rights"
)

// Verdict is the judgement on a probe. It passed if Cause is empty.
type Verdict struct {
	// Version is etcd's, if it told.
	Version string
	// Cause is empty if the probe passed.
	Cause Cause
	// Detail explains the cause and gives the remedy.
	Detail string
	// Retry means that the cause may pass by itself.
	Retry bool
	// Warning is what works less well, or went unchecked, although the probe passed.
	Warning string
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
			Detail: fmt.Sprintf("/version gave status %d and no etcd version: this may be the metrics port or another server",
				versionReply.Status)}
	}
	verdict := p.failure(healthReply)
	verdict.Version = fmt.Sprintf("%d.%d.%d", release.Major(), release.Minor(), release.Patch())
	var health struct{ Health, Reason string }
	_ = json.Unmarshal(healthReply.Body, &health) // anything but "true" fails below
	switch {
	case release.LessThan(version.MustParseGeneric(oldest)):
		return Verdict{Version: verdict.Version, Cause: CauseTooOld,
			Detail: "it is " + verdict.Version + ": upgrade to " + oldest + " or later"}
	case verdict.Cause != "":
	case healthReply.Status == 404:
		verdict.Cause, verdict.Detail = CauseNotEtcd, "it serves /version but not /health, as the peer port does: use the client port"
	case healthReply.Status != 200 || health.Health != "true":
		verdict.Cause, verdict.Retry = CauseUnhealthy, true
		verdict.Detail = fmt.Sprintf("/health gave status %d and the reason %q: check the cluster's quorum and alarms",
			healthReply.Status, clip(health.Reason))
	default:
		verdict.Warning = shortcoming(release)
	}
	return verdict
}

// shortcomings list what does not work for an API server on some releases of etcd: from since up to, but not including, fixed.
var shortcomings = []struct{ since, fixed, what string }{
	{since: "3.4.0", fixed: "3.4.31", what: noWatchProgress},
	{since: "3.5.0", fixed: "3.5.13", what: noWatchProgress},
	{since: "3.6.0", fixed: "3.6.12", what: "tells its status only to root, so for a tenant confined to its prefix " +
		"streaming lists fail and watches can time out"},
}

const noWatchProgress = "reports watch progress wrongly, so an API server serves no consistent lists from its cache, and no streaming lists"

func shortcoming(release *version.Version) string {
	for _, s := range shortcomings {
		if release.AtLeast(version.MustParseGeneric(s.since)) && release.LessThan(version.MustParseGeneric(s.fixed)) {
			return "this etcd release " + s.what + ": upgrade to " + s.fixed + " or later"
		}
	}
	return ""
}

// failure explains a request that got no answer from etcd's HTTP server.
func (p Probe) failure(reply Reply) Verdict {
	const useHTTPEndpoints = "etcd runs with --listen-client-http-urls, so list those URLs in httpEndpoints"
	switch {
	case reply.Err == nil && reply.Status == 415:
		return Verdict{Cause: CauseGRPCOnly, Detail: useHTTPEndpoints}
	case reply.Err == nil && reply.Status == 400 && strings.Contains(string(reply.Body), "HTTPS"):
		return Verdict{Cause: CauseWrongScheme, Detail: "the port speaks TLS: use https"}
	case reply.Err == nil:
		return Verdict{}
	}
	// TLS alerts and net/http's complaints have no exported types.
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(reply.Err.Error(), phrase) })
	}
	var network net.Error
	switch err := reply.Err; {
	case reply.Status != 0:
		return Verdict{Cause: CauseCutOff, Retry: true,
			Detail: fmt.Sprintf("status %d arrived, and then: %s: check any proxy or load balancer on the way", reply.Status,
				innermost(err))}
	case errors.As(err, new(x509.InsecureAlgorithmError)), says("insecure algorithm"):
		return Verdict{Cause: CauseWeakSignature,
			Detail: "etcd's certificate is signed with SHA-1 or MD5, which an API server refuses: issue it again with SHA-256"}
	case errors.Is(err, syscall.ECONNREFUSED):
		return Verdict{Cause: CauseRefused, Retry: true, Detail: "nothing listens there: check the host, the port and that etcd runs"}
	case errors.As(err, &x509.UnknownAuthorityError{}):
		return Verdict{Cause: CauseUnknownAuthority,
			Detail: "etcd's certificate is not signed by the CA given: put etcd's CA in secretRef's Secret, caRef or caData"}
	case errors.As(err, &x509.HostnameError{}):
		return Verdict{Cause: CauseWrongName, Detail: innermost(err) + ": use a name that the certificate lists, or add this one"}
	case errors.As(err, &x509.CertificateInvalidError{}):
		return Verdict{Cause: CauseBadCertificate, Detail: "etcd's own certificate: " + innermost(err)}
	case says("tls: certificate required", "tls: handshake failure"):
		return Verdict{Cause: CauseNoClientCert, Detail: "etcd demands one: name a Secret with tls.crt and tls.key in secretRef"}
	case says("tls: bad certificate", "tls: unknown certificate", "tls: expired certificate", "tls: unsupported certificate"):
		return Verdict{Cause: CauseNoClientCert,
			Detail: "etcd got none that it accepts: use a current one with clientAuth, from the CA in its --trusted-ca-file"}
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
		if reply.Secured {
			return Verdict{Cause: CauseGRPCOnly, Retry: true, Detail: useHTTPEndpoints}
		}
		return p.hungUp()
	}
	return Verdict{Cause: CauseUnreachable, Retry: true, Detail: innermost(reply.Err)}
}

// hungUp explains a closed connection, which is how etcd meets the other scheme.
func (p Probe) hungUp() Verdict {
	other := "https"
	if strings.HasPrefix(p.Endpoint, "https:") {
		other = "http"
	}
	return Verdict{Cause: CauseWrongScheme, Retry: true,
		Detail: "the server hung up without an answer, as etcd does when it expects " + other}
}

func innermost(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return clip(err.Error())
}

// clip keeps a finding from repeating much of what an unknown server said.
func clip(text string) string {
	const most = 120
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s...", most, text)
}
