// Package release knows which releases of Karmada, Kubernetes and etcd are
// supported, and what each of their programs has: flags, gates, admission
// plugins, controllers, webhook paths and CRDs.
//
// The facts are in table.txt, which internal/e2e/releasetable writes.
package release

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Project is a set of programs that are released together.
type Project struct {
	// Name is for messages.
	Name string
	// Default is the tag of an image that the spec does not pin.
	Default string
	// Oldest and Newest are the first and the last minor release in the table.
	Oldest, Newest Version
}

// The projects whose programs make up a control plane.
var (
	Karmada    = newProject("Karmada", "v1.18.2")
	Kubernetes = newProject("Kubernetes", "v1.35.2")
	Etcd       = newProject("etcd", "3.6.6-0")
)

func newProject(name, defaultTag string) *Project {
	project := &Project{Name: name, Default: defaultTag}
	for _, tag := range sections[section{kind: read, program: strings.ToLower(name) + "-project"}] {
		version, _ := Parse(tag.name)
		version.Patch = 0
		if project.Oldest == (Version{}) || version.Compare(project.Oldest) < 0 {
			project.Oldest = version
		}
		if version.Compare(project.Newest) > 0 {
			project.Newest = version
		}
	}
	return project
}

// Supported names the releases in the table, as in "1.29 to 1.36".
func (p *Project) Supported() string { return p.Oldest.Line() + " to " + p.Newest.Line() }

// Version is the number of a release.
type Version struct {
	// Major, Minor and Patch are its three parts.
	Major, Minor, Patch int
}

// Line names the minor release, as in "1.35".
func (v Version) Line() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// String names the release, as in "1.35.2".
func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }

// Compare orders versions, the older first.
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor), cmp.Compare(v.Patch, other.Patch))
}

// Parse reads the version at the start of an image's tag, such as v1.18.2, 3.6.6-0 or v1.31-acme@sha256:HEX.
func Parse(tag string) (Version, bool) {
	var parts [3]int
	rest, count := strings.TrimPrefix(tag, "v"), 0
	for more := true; more && count < len(parts); count++ {
		after := strings.TrimLeft(rest, "0123456789")
		number, err := strconv.Atoi(rest[:len(rest)-len(after)])
		if err != nil {
			break
		}
		parts[count] = number
		rest, more = strings.CutPrefix(after, ".")
	}
	if count < 2 {
		return Version{}, false
	}
	return Version{Major: parts[0], Minor: parts[1], Patch: parts[2]}, true
}

// Release is one program, at the release that its image names.
type Release struct {
	// Program is the name of its official image, such as kube-apiserver.
	Program string
	// Project releases it.
	Project *Project
	// Version is what the tag names, or the newest release if it names none.
	Version Version
	// Named is false for a tag such as "latest", and for a bare digest.
	Named bool
	// Exact is true for the project's own image of a release in the table.
	Exact bool
	// Private is true for someone's own build, which may take flags and values that the release does not.
	Private bool
}

// releaseTag matches a tag as the projects write it. etcd's images count their rebuilds after a hyphen.
var releaseTag = regexp.MustCompile(`^v?\d+\.\d+\.\d+(-\d+)?(@|$)`)

// Of judges an image. It is official if the repository is the project's own, or the plane's mirror of it.
func Of(program, repository, tag string, official bool) Release {
	release := Release{Program: program, Project: projectOf(program)}
	sameName := path.Base(repository) == program
	release.Version, release.Named = Parse(tag)
	// A build under another name may count its own versions, and a date is no version.
	ownCount := release.Version.Major != release.Project.Newest.Major || release.Project == Karmada && release.TooOld()
	if !release.Named || ownCount && !sameName || release.Version.Major > release.Project.Newest.Major+1 {
		release.Version, release.Named = release.Project.Newest, false
	}
	plainTag := release.Named && releaseTag.MatchString(tag)
	release.Exact = official && plainTag && !release.TooOld() && !release.TooNew()
	release.Private = !official && (!sameName || !plainTag)
	return release
}

func projectOf(program string) *Project {
	switch {
	case program == "etcd":
		return Etcd
	case strings.HasPrefix(program, "kube-"):
		return Kubernetes
	}
	return Karmada
}

// Before reports whether the release is older than the minor release major.minor.
func (r Release) Before(major, minor int) bool {
	return r.Version.Compare(Version{Major: major, Minor: minor}) < 0
}

// TooOld reports whether the release is older than all in the table.
func (r Release) TooOld() bool { return r.Version.Compare(r.Project.Oldest) < 0 }

// TooNew reports whether the release is newer than all in the table.
func (r Release) TooNew() bool { return !r.Before(r.Project.Newest.Major, r.Project.Newest.Minor+1) }

// String names the program and the release that stands for it in the table, as in "kube-apiserver 1.35".
func (r Release) String() string {
	return r.Program + " " + Version{Major: r.Project.Newest.Major, Minor: r.minor()}.Line()
}

// minor is the nearest minor release in the table.
func (r Release) minor() int {
	switch {
	case r.TooOld():
		return r.Project.Oldest.Minor
	case r.TooNew():
		return r.Project.Newest.Minor
	}
	return r.Version.Minor
}

// SplitImage parts an image's reference. version is what imageTag would hold: a tag, a digest, both, or nothing.
func SplitImage(image string) (repository, version string) {
	lastPart := strings.LastIndex(image, "/") + 1
	end := strings.IndexAny(image[lastPart:], ":@")
	if end < 0 {
		return image, ""
	}
	return image[:lastPart+end], image[lastPart+end+1:]
}
