package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	tries      = 3
	retryPause = 250 * time.Millisecond
	// maxDials keeps a fleet from flooding the etcd that it shares.
	maxDials = 64

	externalPath = "spec.components.etcd.external"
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

// dial is one check of one endpoint of one plane.
type dial struct {
	spec     *spec
	endpoint string
	ask      func() etcd.Verdict
	verdict  etcd.Verdict
}

// checks are a plane's probes, and the reads that follow them.
type checks struct{ probes, reads []*dial }

func (p *preflight) run(in *invocation) {
	specs := in.specs(in.files)
	held, ok := in.cluster()
	if !ok {
		return
	}
	planes := make([]checks, len(specs))
	var probes, reads []*dial
	for i, s := range specs {
		planes[i] = p.plan(in, s, held)
		probes = append(probes, planes[i].probes...)
	}
	runAll(probes)
	for i := range planes {
		planes[i].dropUselessReads()
		reads = append(reads, planes[i].reads...)
	}
	runAll(reads)
	for _, plane := range planes {
		plane.report(in)
	}
}

func (p *preflight) plan(in *invocation, s *spec, held *cluster) (planned checks) {
	secrets, configMaps, before := held.secrets(s), held.etcdCA(s), in.errors
	accepted, warnings, errs := validation.Accept(s.Karmada)
	in.findings(s, warnings, errs)
	warnings, errs = validation.ValidateSecrets(s.Karmada, secrets, in.now)
	in.findings(s, warnings, errs)
	warnings, errs = validation.ValidateConfigMaps(s.Karmada, configMaps, in.now)
	in.findings(s, warnings, errs)
	if in.errors > before {
		return checks{}
	}
	if s.ExternalEtcd() == nil {
		in.warning(s, "spec.components.etcd: is local, so there is nothing to ask before it runs")
		return checks{}
	}
	config, noCredentials := etcd.TLSConfigWith(accepted, secrets, configMaps)
	client := etcdClient{tls: config, timeout: p.timeout}
	for _, probe := range etcd.Probes(accepted) {
		if noCredentials != nil && strings.HasPrefix(probe.Endpoint, "https:") {
			in.error(s, noCredentials.Error())
			return checks{}
		}
		ask := func() etcd.Verdict { return client.probe(probe) }
		planned.probes = append(planned.probes, &dial{spec: s, endpoint: probe.Endpoint, ask: ask})
	}
	if noCredentials != nil {
		in.warning(s, externalPath+".endpoints: rights went unchecked: "+noCredentials.Error())
		return planned
	}
	for _, read := range etcd.Reads(accepted) {
		ask := func() etcd.Verdict { return client.read(read) }
		planned.reads = append(planned.reads, &dial{spec: s, endpoint: read.Endpoint, ask: ask})
	}
	return planned
}

func runAll(dials []*dial) {
	var running sync.WaitGroup
	slots := make(chan struct{}, maxDials)
	for _, d := range dials {
		slots <- struct{}{}
		running.Go(func() {
			d.verdict = d.ask()
			for try := 1; try < tries && d.verdict.Retry; try++ {
				time.Sleep(retryPause)
				d.verdict = d.ask()
			}
			<-slots
		})
	}
	running.Wait()
}

func (d *dial) failed() bool { return d.verdict.Cause != "" }
func (d *dial) passed() bool { return !d.failed() }

// dropUselessReads spares an endpoint that has failed already, and all if none has passed.
func (c *checks) dropUselessReads() {
	c.reads = slices.DeleteFunc(c.reads, func(read *dial) bool {
		return !slices.ContainsFunc(c.probes, (*dial).passed) ||
			slices.ContainsFunc(c.probes, func(probe *dial) bool { return probe.endpoint == read.endpoint && probe.failed() })
	})
}

func (c checks) report(in *invocation) {
	for _, d := range slices.Concat(c.probes, c.reads) {
		isProbe, at := slices.Contains(c.probes, d), externalPath+".endpoints: "+d.endpoint
		if isProbe && len(d.spec.ExternalEtcd().HTTPEndpoints) > 0 {
			at = externalPath + ".httpEndpoints: " + d.endpoint
		}
		if d.verdict.Warning != "" {
			in.warning(d.spec, at+": "+d.verdict.Warning)
		}
		if d.failed() {
			in.error(d.spec, fmt.Sprintf("%s: %s: %s", at, d.verdict.Cause, d.verdict.Detail))
		} else if isProbe && !slices.ContainsFunc(c.reads, (*dial).failed) {
			in.print(fmt.Sprintf("ok: %s: %s: etcd %s, healthy\n", oneLine(d.spec.String()), d.endpoint, d.verdict.Version))
		}
	}
}
