package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/release"
)

// etcdSteppingStones maps a minor release of etcd to the patch that its upgrade notes ask for before the next.
var etcdSteppingStones = map[int]int{5: 26, 6: 11}

// stepwise are the programs that must go one minor release at a time, and never back.
// kube-controller-manager stores nothing, and is held to the API server's release.
var stepwise = map[v1alpha1.Component]struct{ kind, whyNotSkip, whyNotBack, otherWayBack string }{
	v1alpha1.ComponentAPIServer: {
		kind:       "kubernetes-version",
		whyNotSkip: "an API server is only sure to read what the minor release before it stored",
		whyNotBack: "may not read what the newer API server stored, and drops the fields that it does not know",
	},
	v1alpha1.ComponentEtcd: {
		kind:         "etcd-version",
		whyNotSkip:   "etcd upgrades one minor release at a time",
		whyNotBack:   "does not start on the newer data",
		otherWayBack: ", or take a snapshot and prepare the cluster with etcdctl downgrade",
	},
}

// upgrade is a change of a program's release.
type upgrade struct {
	program *plane.Program
	project *release.Project
	// from was asked for last, and fromTag is its tag.
	from, to release.Version
	fromTag  string
}

// versions holds each program to its project's upgrade notes. A tag that names no release cannot be judged.
func (c *change) versions() {
	karmadaWarned := false
	for i := range c.plane.Programs {
		program := &c.plane.Programs[i]
		_, isStepwise := stepwise[program.Component]
		fact := c.was.Versions[program.Component]
		// If the sources disagree, prefer one that makes this a skip or a downgrade, so that it is refused.
		tag, source, changes := fact.Unlike(func(tag string) bool { return slices.Contains([]int{-1, 0}, minorsAhead(program, tag)) })
		if !changes {
			tag, source, changes = fact.Unlike(func(tag string) bool { return tag == program.ImageTag })
		}
		if stored, known := fact.From(record.RootSecret); known && !changes && isStepwise && minorsAhead(program, stored) > 0 {
			c.disputed = append(c.disputed, c.plane.TagPath(program))
		}
		if !changes || !c.mayHaveRun(source, c.plane.TagPath(program)) {
			continue
		}
		from, to := releaseOf(program, tag), c.plane.Release(program)
		u := upgrade{program: program, project: to.Project, from: from.Version, to: to.Version, fromTag: tag}
		switch {
		case !to.Named || !from.Named:
		case isStepwise && u.to.Minor >= u.from.Minor:
			c.forward(u)
		case isStepwise:
			c.backward(u)
		case to.Project == release.Karmada && !karmadaWarned:
			karmadaWarned = c.karmadaVersion(u)
		}
	}
}

func releaseOf(program *plane.Program, tag string) release.Release {
	return release.Of(program.Container, program.ImageRepository, tag, false)
}

// minorsAhead is how far a tag's release is ahead of the program's own, or 0 if either names none.
func minorsAhead(program *plane.Program, tag string) int {
	other, own := releaseOf(program, tag), releaseOf(program, program.ImageTag)
	if !other.Named || !own.Named {
		return 0
	}
	return other.Version.Minor - own.Version.Minor
}

// lastRolledOut is the tag that a live workload's status shows to have run, and the revision at which it did.
// It is not known without a status, nor if the template has not rolled out and nothing remembers the one before.
func (c *change) lastRolledOut(program *plane.Program) (tag, revision string, known bool) {
	workload := c.live.Workload(program.Name)
	if workload == nil || !workload.HasStatus {
		return "", "", false
	}
	if workload.HasRolled {
		tag, known = c.was.Versions[program.Component].From(record.Workloads)
		return tag, workload.Revision, known
	}
	// A note that no render has cleared must not count in a later rollout.
	note, noted := c.was.Outgoing[program.Component].Get()
	if tag, revision, _ = strings.Cut(note, " "); !noted || !workload.NoneRolledSince(revision) {
		return "", "", false
	}
	return tag, revision, true
}

// outgoing remembers the releases that run, until this render's have rolled out.
func (c *change) outgoing() map[v1alpha1.Component]string {
	notes := map[v1alpha1.Component]string{}
	for component := range stepwise {
		if program := c.plane.Program(component); program != nil {
			if tag, revision, known := c.lastRolledOut(program); known && minorsAhead(program, tag) < 0 {
				notes[component] = strings.TrimSpace(tag + " " + revision)
			}
		}
	}
	return notes
}

func (c *change) forward(u upgrade) {
	at, rule, workload := c.plane.TagPath(u.program), stepwise[u.program.Component], c.live.Workload(u.program.Name)
	tag, _, known := c.lastRolledOut(u.program)
	ran := u.from
	if older := releaseOf(u.program, tag); older.Named && older.Version.Minor < ran.Minor {
		ran = older.Version
	}
	switch patch := etcdSteppingStones[u.from.Minor]; {
	case u.to.Minor == u.from.Minor:
	case u.to.Minor > ran.Minor+1 && ran != u.from:
		c.guard(at, rule.kind, ran.Line(), u.to.Line(), "goes to %s, but %s has not rolled out, so %s still counts, and %s: "+
			"first get %s running, or go back to %s", u.target(), u.fromTag, ran.Line(), rule.whyNotSkip, minorAfter(ran), tag)
	case u.to.Minor > ran.Minor+1:
		c.guard(at, rule.kind, ran.Line(), u.to.Line(), "goes from %s, but %s: go to %s first", u, rule.whyNotSkip, minorAfter(ran))
	case workload != nil && !workload.HasStatus:
		c.Warn(at, "goes from %s. %s was given without its status, so this assumes that %s has rolled out", u, u.program.Name, u.fromTag)
	case workload != nil && !known:
		c.Warn(at, "goes from %s, but %s has not rolled out: if pods of an earlier release still run, wait for that first", u, u.program.Name)
	case u.project == release.Etcd && u.from.Patch < patch:
		c.Warn(at, "goes from etcd %s to %s, but etcd's upgrade notes ask for %s.%d or later first, which repairs what can block the upgrade",
			u.from, u.target(), u.from.Line(), patch)
	}
}

func (c *change) backward(u upgrade) {
	at, rule, workload := c.plane.TagPath(u.program), stepwise[u.program.Component], c.live.Workload(u.program.Name)
	tag, _, known := c.lastRolledOut(u.program)
	advice := "stay on " + cmp.Or(tag, u.fromTag) + rule.otherWayBack
	switch ran := releaseOf(u.program, tag); {
	case ran.Named && ran.Version.Minor <= u.to.Minor:
		c.Warn(at, "goes back from %s, which is allowed because %s has not rolled out", u, u.fromTag)
		return
	case workload != nil && workload.HasStatus && !known:
		advice = u.program.Name + " has not rolled out, and nothing shows what it ran before: if no pod has ever started on " + u.fromTag +
			", the change is safe. Otherwise keep to " + u.from.Line()
	}
	c.guard(at, rule.kind, u.from.Line(), u.to.Line(), "goes back from %s, which %s: %s", u, rule.whyNotBack, advice)
}

// karmadaVersion only warns: Karmada's notes advise against skipping a release, but do not rule it out.
func (c *change) karmadaVersion(u upgrade) (warned bool) {
	switch at := c.plane.TagPath(u.program); {
	case u.to.Minor > u.from.Minor+1:
		c.Warn(at, "goes from %s, and Karmada advises against skipping a minor release: go to %s first", u, minorAfter(u.from))
	case u.to.Minor < u.from.Minor:
		c.Warn(at, "goes back from %s, for which Karmada has no procedure: the older release ignores newer fields, "+
			"and its CRDs would drop them", u)
	default:
		return false
	}
	return true
}

// String reads like "Kubernetes 1.33 to 1.35".
func (u upgrade) String() string { return u.project.Name + " " + u.from.Line() + " to " + u.target() }

// target explains a release that the user did not write.
func (u upgrade) target() string {
	if u.program.ImageTag == u.project.Default {
		return u.to.Line() + " (the default)"
	}
	return u.to.Line()
}

func minorAfter(v release.Version) string {
	return release.Version{Major: v.Major, Minor: v.Minor + 1}.Line()
}
