package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/karmadagen/karmadagen/internal/health"
)

const formatText = "text"

// status reports on control planes as they run. It writes nothing to any cluster.
type status struct {
	host   kubectl
	format string
}

func (s *status) declare(flags *flag.FlagSet) {
	s.host.declare(flags)
	flags.StringVar(&s.format, "o", formatText, "the format: `text|json`")
}

func (s *status) check(in *invocation) error {
	if s.format != formatText && s.format != formatJSON {
		return errors.New("-o must be text or json")
	}
	return cmp.Or(s.host.check(in), in.needSpecs())
}

func (s *status) run(in *invocation) {
	specs := in.specs(in.files)
	if !s.host.connect(in) {
		return
	}
	sites := map[*spec]*site{}
	for _, next := range specs {
		sites[next] = s.host.visit(in, next)
	}
	specs = slices.DeleteFunc(specs, func(next *spec) bool { return sites[next] == nil })
	reports := eachSpec(in.stderr, specs, func(next *spec) health.Report { return sites[next].examine(context.Background()) })
	for i, report := range reports {
		if !report.Healthy {
			in.errors++ // The report says why.
		}
		if s.format == formatText && i > 0 {
			in.print("\n")
		}
		if s.format == formatText {
			in.print(statusText(report, in.now))
		}
	}
	if s.format == formatJSON {
		in.printJSON(reports)
	}
}

func (s *site) examine(ctx context.Context) health.Report {
	defer s.leave()
	r, err := s.read(ctx)
	if err != nil {
		return health.Unread(s.accepted, err)
	}
	s.readEvents(ctx, r)
	return s.prober(ctx, r).Examine()
}

func statusText(report health.Report, now time.Time) string {
	var text strings.Builder
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %-13s %s\n", label, oneLine(value))
		}
	}
	verdict := "healthy"
	if !report.Healthy {
		verdict = "not healthy"
	}
	fmt.Fprintf(&text, "%s/%s: %s\n", report.Namespace, report.Name, verdict)
	if report.Fault != nil {
		row("cause", report.Fault.Cause)
		row("next", report.Fault.Next)
	}
	label := "workloads"
	for _, workload := range report.Workloads {
		row(label, fmt.Sprintf("%d/%d %s", workload.Ready, workload.Wanted, workload.Name))
		label = ""
	}
	if report.Etcd != nil {
		row("etcd", etcdText(report.Etcd))
		row("members", membersText(report.Etcd.Members))
	}
	row("APIServices", apiServicesText(report.APIServices))
	if due := report.RenewAt; due.After(now) {
		row("next renewal", due.Format(time.DateOnly)+", in "+duration.HumanDuration(due.Sub(now)))
	} else if !due.IsZero() {
		row("next renewal", "due since "+due.Format(time.DateOnly)+": run karmadagen apply")
	}
	row("rotation", report.Rotation)
	row("restore", report.Restore)
	for _, backup := range report.Backups {
		age := "none has succeeded yet"
		if !backup.LastGood.IsZero() {
			age = "the last good one is " + duration.HumanDuration(max(0, now.Sub(backup.LastGood))) + " old"
		}
		row("backup", backup.Name+": "+age)
	}
	return text.String()
}

func etcdText(state *health.Etcd) string {
	text := map[health.Quorum]string{
		health.QuorumYes: "has a quorum", health.QuorumNo: "has no quorum", health.QuorumUnknown: "could not be asked",
	}[state.Quorum]
	if state.QuotaBytes == 0 {
		return text
	}
	const mebibyte = 1 << 20
	return fmt.Sprintf("%s; alarms: %s; %.1f MiB of %.0f MiB", text, cmp.Or(strings.Join(state.Alarms, ", "), "none"),
		float64(state.SizeBytes)/mebibyte, float64(state.QuotaBytes)/mebibyte)
}

func membersText(members []health.Member) string {
	states := make([]string, len(members))
	for i, member := range members {
		state := "not ready"
		switch {
		case member.Learner:
			state = "learner"
		case member.Leader:
			state = "leader"
		case member.Ready:
			state = "ready"
		}
		states[i] = fmt.Sprintf("etcd-%d %s", i, state)
	}
	return strings.Join(states, ", ")
}

func apiServicesText(services []health.APIService) string {
	var down []string
	for _, service := range services {
		if !service.Available {
			down = append(down, service.Name)
		}
	}
	switch {
	case len(services) == 0:
		return ""
	case len(down) == 0:
		return fmt.Sprintf("%d of %[1]d available", len(services))
	}
	return fmt.Sprintf("%d of %d available; not %s", len(services)-len(down), len(services), strings.Join(down, ", "))
}
