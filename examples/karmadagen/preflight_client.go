package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/karmadagen/karmadagen/etcd"
)

const maxReply = 1 << 16

// etcdClient makes preflight's requests with one plane's credentials.
type etcdClient struct {
	tls     *tls.Config
	timeout time.Duration
}

func (c etcdClient) probe(probe etcd.Probe) etcd.Verdict {
	var health etcd.Reply
	version := c.send(probe.VersionURL, nil)
	if version.Err == nil {
		health = c.send(probe.HealthURL, nil)
	}
	return probe.Verdict(version, health)
}

func (c etcdClient) read(read etcd.Read) etcd.Verdict {
	return read.Verdict(c.send(read.URL, read.Body))
}

// send makes a GET request, or with a message a gRPC call.
func (c etcdClient) send(url string, message []byte) etcd.Reply {
	// No proxy and no redirects: the credentials go to the endpoint and nowhere else.
	transport := &http.Transport{TLSClientConfig: c.tls.Clone(), DisableKeepAlives: true}
	client := &http.Client{
		Timeout:       c.timeout,
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	var secured atomic.Bool
	trace := &httptrace.ClientTrace{TLSHandshakeDone: func(_ tls.ConnectionState, err error) { secured.Store(err == nil) }}
	request, err := http.NewRequestWithContext(httptrace.WithClientTrace(context.Background(), trace), http.MethodGet, url, nil)
	if err != nil {
		return etcd.Reply{Err: err}
	}
	if message != nil {
		transport.Protocols = &http.Protocols{}
		transport.Protocols.SetHTTP2(true)
		transport.Protocols.SetUnencryptedHTTP2(true)
		request.Method, request.Body = http.MethodPost, io.NopCloser(bytes.NewReader(message))
		request.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}}
	}
	response, err := client.Do(request)
	if err != nil {
		return etcd.Reply{Err: err, Secured: secured.Load()}
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	// A call that fails at once has its status in the headers.
	field := func(name string) string { return cmp.Or(response.Trailer.Get(name), response.Header.Get(name)) }
	return etcd.Reply{Err: err, Status: response.StatusCode, Body: body, GRPCStatus: field("Grpc-Status"),
		GRPCMessage: field("Grpc-Message")}
}
