//go:build linux

package podrun

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const hostTimeout = 30 * time.Second

// Host is a real API server, and an administrator's credentials for it.
type Host struct {
	// Server is its URL, by a name that pods can resolve too.
	Server string
	// CA, Cert and Key are PEM.
	CA, Cert, Key []byte
}

// hostClient speaks JSON to a Host.
type hostClient struct {
	Host
	http *http.Client
}

func newHostClient(host Host, dial dialFunc) (*hostClient, error) {
	certificate, err := tls.X509KeyPair(host.Cert, host.Key)
	if err != nil {
		return nil, err
	}
	settings := &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{certificate}}
	if !settings.RootCAs.AppendCertsFromPEM(host.CA) {
		return nil, errors.New("the CA holds no certificate")
	}
	return &hostClient{Host: host, http: &http.Client{Transport: &http.Transport{DialContext: dial, TLSClientConfig: settings}}}, nil
}

// do sends body, and decodes a successful answer into reply. Either may be nil. A PATCH is a JSON patch.
func (h *hostClient) do(ctx context.Context, method, path string, body, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, hostTimeout)
	defer cancel()
	answer, err := h.open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer func() { _ = answer.Close() }()
	data, err := io.ReadAll(answer)
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(data, reply)
}

func (h *hostClient) open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, h.Server+path, &encoded)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/json-patch+json")
	}
	response, err := h.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer func() { _ = response.Body.Close() }()
	status := metav1.Status{Code: int32(response.StatusCode), Message: response.Status}
	_ = json.NewDecoder(response.Body).Decode(&status) // The code is enough.
	return nil, fmt.Errorf("%s %s: %w", method, path, &apierrors.StatusError{ErrStatus: status})
}

func (h *hostClient) list(ctx context.Context, k kind) ([]Object, error) {
	var list struct{ Items []json.RawMessage }
	if err := h.do(ctx, http.MethodGet, k.path(""), nil, &list); err != nil {
		return nil, err
	}
	objects := make([]Object, len(list.Items))
	for i, item := range list.Items {
		objects[i] = k.sample.DeepCopyObject().(Object)
		if err := json.Unmarshal(item, objects[i]); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// watch calls changed whenever an object of the kind may have changed, until ctx ends.
func (h *hostClient) watch(ctx context.Context, k kind, changed func()) {
	for ; ctx.Err() == nil; sleep(ctx, time.Second) {
		events, err := h.open(ctx, http.MethodGet, k.path("")+"?watch=true", nil)
		if err != nil {
			continue
		}
		for lines := bufio.NewReader(events); err == nil; _, err = lines.ReadBytes('\n') {
			changed()
		}
		_ = events.Close()
	}
}

// replace sets one field of the very object given, not of one that has taken its name.
func (h *hostClient) replace(ctx context.Context, object Object, subresource, field string, value any) error {
	patch := []map[string]any{
		{"op": "test", "path": "/metadata/uid", "value": object.GetUID()},
		{"op": "add", "path": field, "value": value},
	}
	return h.do(ctx, http.MethodPatch, pathOf(object)+subresource, patch, nil)
}

func (h *hostClient) create(ctx context.Context, object Object) error {
	k, _ := kindOf(object)
	object.SetUID("")
	return h.do(ctx, http.MethodPost, k.path(object.GetNamespace()), object, object)
}

func pathOf(object Object) string {
	k, _ := kindOf(object)
	return k.path(object.GetNamespace()) + "/" + object.GetName()
}
