package main

import (
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	tries      = 3
	retryPause = 250 * time.Millisecond
	// maxDials keeps a fleet from flooding the etcd that it shares.
	maxDials = 64
	maxReply = 1 << 16
)

type preflight struct{ timeout time.Duration }

func (p *preflight) declare(flags *flag.FlagSet) {
	flags.DurationVar(&p.timeout, "timeout", 10*time.Second, "how long each request may take; an endpoint gets three tries")
}

func (p *preflight) check(in *invocation) error {
	if p.timeout <= 0 {
		return errors.New("--timeout must be above zero")
	}
	return in.needSpecs()
}

// dial is one endpoint of one plane.
type dial struct {
	spec    *spec
	probe   etcd.Probe
	tls     *tls.Config
	verdict etcd.Verdict
}

func (p *preflight) run(in *invocation) {
	specs := in.specs(in.files)
	secrets, ok := in.secrets()
	if !ok {
		return
	}
	var dials []*dial
	for _, s := range specs {
		dials = append(dials, planDials(in, s, secrets)...)
	}

	var running sync.WaitGroup
	slots := make(chan struct{}, maxDials)
	for _, d := range dials {
		slots <- struct{}{}
		running.Go(func() {
			d.verdict = p.ask(d)
			<-slots
		})
	}
	running.Wait()

	for _, d := range dials {
		list := "endpoints"
		if len(d.spec.ExternalEtcd().HTTPEndpoints) > 0 {
			list = "httpEndpoints"
		}
		if v := d.verdict; v.Cause != "" {
			in.error(d.spec, fmt.Sprintf("spec.components.etcd.external.%s: %s: %s: %s", list, d.probe.Endpoint, v.Cause, v.Detail))
		} else {
			_, _ = fmt.Fprintf(in.stdout, "ok: %s: %s: etcd %s, healthy\n", oneLine(d.spec.String()), d.probe.Endpoint, v.Version)
		}
	}
}

func planDials(in *invocation, s *spec, secrets secretIndex) []*dial {
	have, before := secrets.of(s), in.errors
	accepted, warnings, errs := validation.Accept(s.Karmada)
	in.findings(s, warnings, errs)
	warnings, errs = validation.ValidateSecrets(s.Karmada, have, in.now)
	if in.findings(s, warnings, errs); in.errors > before {
		return nil
	}
	if s.ExternalEtcd() == nil {
		in.warning(s, "spec.components.etcd: is local, so there is nothing to ask before it runs")
		return nil
	}
	config, err := etcd.TLSConfig(accepted, have)
	var dials []*dial
	for _, probe := range etcd.Probes(accepted) {
		if err != nil && strings.HasPrefix(probe.Endpoint, "https:") {
			in.error(s, err.Error())
			return nil
		}
		dials = append(dials, &dial{spec: s, probe: probe, tls: config})
	}
	return dials
}

func (p *preflight) ask(d *dial) etcd.Verdict {
	// No proxy and no redirects: the credentials go to the endpoint and nowhere else.
	client := &http.Client{
		Timeout:       p.timeout,
		Transport:     &http.Transport{TLSClientConfig: d.tls, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	for try := 1; ; try++ {
		var health etcd.Reply
		version := get(client, d.probe.VersionURL)
		if version.Err == nil {
			health = get(client, d.probe.HealthURL)
		}
		if verdict := d.probe.Verdict(version, health); !verdict.Retry || try == tries {
			return verdict
		}
		time.Sleep(retryPause)
	}
}

func get(client *http.Client, url string) etcd.Reply {
	var secured atomic.Bool
	trace := &httptrace.ClientTrace{TLSHandshakeDone: func(_ tls.ConnectionState, err error) { secured.Store(err == nil) }}
	request, err := http.NewRequestWithContext(httptrace.WithClientTrace(context.Background(), trace), http.MethodGet, url, nil)
	if err != nil {
		return etcd.Reply{Err: err}
	}
	response, err := client.Do(request)
	if err != nil {
		return etcd.Reply{Err: err, Secured: secured.Load()}
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	return etcd.Reply{Err: err, Status: response.StatusCode, Body: body}
}
