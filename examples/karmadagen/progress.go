package main

import (
	"fmt"
	"io"
	"time"

	"github.com/karmadagen/karmadagen/internal/health"
)

// progress prints one control plane's changes and waits. On a terminal it also shows how long the present wait has lasted.
type progress struct {
	in    *invocation
	plane string
	// shown are the waits that were printed since the last change.
	shown map[string]bool
	since time.Time
	drawn bool
}

func (p *progress) say(text string) {
	p.shown = nil
	p.print(text)
}

func (p *progress) print(text string) {
	p.wipe()
	p.in.print(oneLine(p.plane+": "+text) + "\n")
	p.since = time.Now()
}

// showWait prints a wait once, and again only if a cause shows. fault may be nil.
func (p *progress) showWait(wait *waiting, fault *health.Fault) {
	key, why := wait.subject, wait.why
	if fault != nil {
		key, why = key+fault.Reason, fault.Cause
	}
	if p.shown == nil {
		p.shown = map[string]bool{}
	}
	if !p.shown[key] {
		p.shown[key] = true
		p.print("waiting for " + wait.subject + ": " + why)
	}
	if isTerminal(p.in.stderr) {
		p.wipe()
		_, _ = fmt.Fprintf(p.in.stderr, "%s: %.68s", time.Since(p.since).Round(time.Second), oneLine(wait.why))
		p.drawn = true
	}
}

func (p *progress) wipe() {
	if p.drawn {
		_, _ = io.WriteString(p.in.stderr, wipeLine)
	}
	p.drawn = false
}
