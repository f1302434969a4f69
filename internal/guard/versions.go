package guard

import (
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

// etcdSteppingStones maps a minor release of etcd to the patch that its upgrade notes ask for before the next.
var etcdSteppingStones = map[int]int{5: 26, 6: 11}

// versions holds each program to its project's upgrade notes. A tag that names no release cannot be judged.
func (c *change) versions() {
	c.etcdUser()
	karmadaWarned := false
	for i := range c.plane.Programs {
		program := &c.plane.Programs[i]
		tag := c.was.Versions[program.Component]
		if tag == program.ImageTag {
			continue
		}
		to, from := c.plane.Release(program), release.Of(program.Container, program.ImageRepository, tag, false)
		if !to.Named || !from.Named {
			continue
		}
		// kube-controller-manager stores nothing, and is held to the API server's release.
		switch {
		case program.Component == v1alpha1.ComponentAPIServer:
			c.kubernetesVersion(program, from.Version, to.Version)
		case to.Project == release.Etcd:
			c.etcdVersion(program, from.Version, to.Version)
		case to.Project == release.Karmada && !karmadaWarned:
			karmadaWarned = c.karmadaVersion(program, from.Version, to.Version)
		}
	}
}

func next(from release.Version) string {
	return release.Version{Major: from.Major, Minor: from.Minor + 1}.Line()
}

// leftToDefault explains a jump that the user did not write.
func leftToDefault(program *plane.Program, project *release.Project) string {
	if program.ImageTag != project.Default {
		return ""
	}
	return " (the default)"
}

func (c *change) kubernetesVersion(program *plane.Program, from, to release.Version) {
	at, note := c.plane.TagPath(program), leftToDefault(program, release.Kubernetes)
	switch {
	case to.Minor > from.Minor+1:
		c.guard(at, "kubernetes-version", from.Line(), to.Line(),
			"goes from Kubernetes %s to %s%s, but an API server is only sure to read what the minor release before it stored: go to %s first",
			from.Line(), to.Line(), note, next(from))
	case to.Minor < from.Minor:
		c.guard(at, "kubernetes-version", from.Line(), to.Line(),
			"goes back from Kubernetes %s to %s%s, which may not read what the newer API server stored, and drops the fields that it "+
				"does not know: stay on v%s", from.Line(), to.Line(), note, from)
	}
}

func (c *change) etcdVersion(program *plane.Program, from, to release.Version) {
	at, note := c.plane.TagPath(program), leftToDefault(program, release.Etcd)
	switch patch := etcdSteppingStones[from.Minor]; {
	case to.Minor > from.Minor+1:
		c.guard(at, "etcd-version", from.Line(), to.Line(),
			"goes from etcd %s to %s%s, but etcd upgrades one minor release at a time: go to %s first", from.Line(), to.Line(), note, next(from))
	case to.Minor < from.Minor:
		c.guard(at, "etcd-version", from.Line(), to.Line(),
			"goes back from etcd %s to %s%s, which does not start on the newer data: stay on %s, or take a snapshot and "+
				"prepare the cluster with etcdctl downgrade", from.Line(), to.Line(), note, from)
	case to.Minor > from.Minor && from.Patch < patch:
		c.Warn(at, "goes from etcd %s to %s%s, but etcd's upgrade notes ask for %s.%d or later first, which repairs what can block the upgrade",
			from, to.Line(), note, from.Line(), patch)
	}
}

// karmadaVersion only warns: Karmada's notes advise against skipping a release, but do not rule it out.
func (c *change) karmadaVersion(program *plane.Program, from, to release.Version) (warned bool) {
	at, note := c.plane.TagPath(program), leftToDefault(program, release.Karmada)
	switch {
	case to.Minor > from.Minor+1:
		c.Warn(at, "goes from Karmada %s to %s%s, and Karmada advises against skipping a minor release: go to %s first",
			from.Line(), to.Line(), note, next(from))
	case to.Minor < from.Minor:
		c.Warn(at, "goes back from Karmada %s to %s%s, for which Karmada has no procedure: the older release ignores newer fields, "+
			"and its CRDs would drop them", from.Line(), to.Line(), note)
	default:
		return false
	}
	return true
}
