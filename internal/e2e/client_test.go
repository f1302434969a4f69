//go:build linux

package e2e

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
)

const (
	requestTimeout = 15 * time.Second
	// asApply ends the path of a PATCH, which is always a server-side apply, as the manual's are.
	asApply = "?fieldManager=kubectl&force=true"
)

// client speaks JSON to a server.
type client struct {
	t      *testing.T
	file   []byte
	config kubeconfig.Config
	token  string
	http   *http.Client
}

func newClient(t *testing.T, file []byte) *client {
	c := connect(t, kubeconfig.Parse(file))
	c.file = file
	return c
}

// connect makes a client of a server inside the cluster.
func connect(t *testing.T, config kubeconfig.Config) *client {
	return dialWith(t, theHost(t).dial, config)
}

func dialWith(t *testing.T, dial func(context.Context, string, string) (net.Conn, error), config kubeconfig.Config) *client {
	settings := &tls.Config{RootCAs: x509.NewCertPool()}
	settings.RootCAs.AppendCertsFromPEM(config.CA)
	if config.Cert != nil {
		settings.Certificates = []tls.Certificate{fixture.Must(tls.X509KeyPair(config.Cert, config.Key))}
	}
	transport := &http.Transport{DialContext: dial, TLSClientConfig: settings}
	t.Cleanup(transport.CloseIdleConnections)
	return &client{t: t, config: config, http: &http.Client{Transport: transport, Timeout: requestTimeout}}
}

func (c *client) withToken(token string) *client {
	bearer := connect(c.t, kubeconfig.Config{Server: c.config.Server, CA: c.config.CA})
	bearer.token = token
	return bearer
}

func (c *client) withCertificate(cert, key []byte) *client {
	config := c.config
	config.Cert, config.Key = cert, key
	return connect(c.t, config)
}

// asFrontProxy logs in with the front proxy's certificate from a root Secret.
func (c *client) asFrontProxy(root map[string][]byte) *client {
	proxy := c.withCertificate(root["front-proxy-client.crt"], root["front-proxy-client.key"])
	proxy.http.Transport = speaksForAMaster{proxy.http.Transport}
	return proxy
}

// speaksForAMaster sends the headers with which the API server vouches for an administrator.
type speaksForAMaster struct{ http.RoundTripper }

func (s speaksForAMaster) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("X-Remote-User", "someone")
	request.Header.Set("X-Remote-Group", "system:masters")
	return s.RoundTripper.RoundTrip(request)
}

type statusError struct {
	code       int
	message    string
	retryAfter time.Duration
}

func (e statusError) Error() string { return fmt.Sprintf("status %d: %s", e.code, e.message) }

// do sends body, which is JSON text or a value, and decodes a successful reply into reply. A *[]byte gets it as it is.
func (c *client) do(method, path string, body, reply any) error {
	encoded := fixture.Must(json.Marshal(body))
	if text, ok := body.(string); ok || body == nil {
		encoded = []byte(text)
	}
	request := fixture.Must(http.NewRequest(method, c.config.Server+path, bytes.NewReader(encoded)))
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= 300:
		status := struct{ Message string }{string(data)}
		_ = json.Unmarshal(data, &status)
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return statusError{code: response.StatusCode, message: status.Message, retryAfter: time.Duration(seconds) * time.Second}
	case reply == nil:
		return nil
	}
	if raw, ok := reply.(*[]byte); ok {
		*raw = data
		return nil
	}
	return json.Unmarshal(data, reply)
}

func hasStatus(err error, code int) bool {
	status, ok := errors.AsType[statusError](err)
	return ok && status.code == code
}

// create retries, and takes a conflict for an earlier try whose reply was lost.
func (c *client) create(path string, body any) {
	c.t.Helper()
	eventually(c.t, "creating in "+path, func() error {
		if err := c.do("POST", path, body, nil); !hasStatus(err, http.StatusConflict) {
			return err
		}
		return nil
	})
}

func (c *client) createNamespace(name string) {
	c.t.Helper()
	c.create("/api/v1/namespaces", `{"metadata":{"name":"`+name+`"}}`)
}

const secretsPath = "/api/v1/namespaces/default/secrets"

func plaintextOf(name string) string { return "plaintext of " + name }

func (c *client) store(name string) {
	c.t.Helper()
	c.create(secretsPath, `{"metadata":{"name":"`+name+`"},"stringData":{"value":"`+plaintextOf(name)+`"}}`)
}

func (c *client) find(name string) {
	c.t.Helper()
	var secret corev1.Secret
	eventually(c.t, "reading "+name, func() error { return c.do("GET", secretsPath+"/"+name, nil, &secret) })
	if got := string(secret.Data["value"]); got != plaintextOf(name) {
		c.t.Fatalf("%s holds %q", name, got)
	}
}

// newToken returns a token of the service account default/robot.
func (c *client) newToken() string {
	c.t.Helper()
	const accounts = "/api/v1/namespaces/default/serviceaccounts"
	c.create(accounts, `{"metadata":{"name":"robot"}}`)
	var request authenticationv1.TokenRequest
	eventually(c.t, "asking for a token", func() error { return c.do("POST", accounts+"/robot/token", `{"spec":{}}`, &request) })
	return request.Status.Token
}

const robot = "system:serviceaccount:default:robot"

func (c *client) is(user string) {
	c.t.Helper()
	var review authenticationv1.SelfSubjectReview
	const reviews = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
	eventually(c.t, "logging in as "+user, func() error { return c.do("POST", reviews, "{}", &review) })
	if got := review.Status.UserInfo.Username; got != user {
		c.t.Fatalf("logged in as %s, want %s", got, user)
	}
}

// etcdKeys reads all keys under a prefix, through etcd's JSON gateway.
func (c *client) etcdKeys(prefix string) map[string][]byte {
	c.t.Helper()
	var reply struct{ Kvs []struct{ Key, Value []byte } }
	eventually(c.t, "reading etcd", func() error {
		return c.do("POST", "/v3/kv/range", map[string][]byte{"key": []byte(prefix), "range_end": []byte(prefix + "\xff")}, &reply)
	})
	keys := map[string][]byte{}
	for _, kv := range reply.Kvs {
		keys[string(kv.Key)] = kv.Value
	}
	return keys
}

// forward relays a loopback port to the client's server, for a program that takes no proxy.
func (c *client) forward() (address string) {
	listener := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	c.t.Cleanup(func() { _ = listener.Close() })
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for outside, err := listener.Accept(); err == nil; outside, err = listener.Accept() {
			inside, err := theHost(c.t).dial(c.t.Context(), "tcp", fixture.Must(url.Parse(c.config.Server)).Host)
			if err != nil {
				_ = outside.Close()
				continue
			}
			go relay(inside, outside)
			go relay(outside, inside)
		}
	}()
	return listener.Addr().String()
}

// kubectl runs the real one with the client's kubeconfig.
func (c *client) kubectl(stdin []byte, command string, args ...string) outcome {
	c.t.Helper()
	file := writeFile(c.t, "kubeconfig", c.file)
	base := []string{"--kubeconfig", file, "--cache-dir", c.t.TempDir()}
	return theHost(c.t).execute(stdin, binary(c.t, "kubectl"), append(append(base, strings.Fields(command)...), args...)...)
}
