package validation

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

// floors are the first releases that our pods can run on at all, and what came with them.
var floors = map[*release.Project]struct {
	first release.Version
	lacks string
}{
	release.Karmada:    {first: release.Karmada.Oldest, lacks: "--health-probe-bind-address, so its scheduler and controller manager exit"},
	release.Kubernetes: {first: release.Version{Major: 1, Minor: 16}, lacks: "/livez and /readyz, so its probes fail"},
	release.Etcd:       {first: release.Version{Major: 3, Minor: 3}, lacks: "--listen-metrics-urls, so it exits"},
}

// shortVersion matches a version that is no tag of Karmada's or Kubernetes', since it lacks the v or the third number.
var shortVersion = regexp.MustCompile(`^(\d+\.\d+\.\d+|v?\d+\.\d+)$`)

// versions checks each program's release, and the releases against each other.
func (v *verdict) versions() {
	v.sharedVersion("karmadaVersion", v.plane.Spec.KarmadaVersion)
	v.sharedVersion("kubernetesVersion", v.plane.Spec.KubernetesVersion)
	var karmadas []*plane.Program
	checked := map[string]bool{}
	for i := range v.plane.Programs {
		program := &v.plane.Programs[i]
		pinned := v.plane.Release(program)
		if !pinned.Named {
			continue
		}
		if pinned.Project == release.Karmada {
			karmadas = append(karmadas, program)
		}
		if pinned.Exact && !shortVersion.MatchString(program.ImageTag) {
			continue
		}
		// A fault of karmadaVersion is reported once, not for every image.
		if at := v.plane.TagPath(program); !checked[at.String()] {
			checked[at.String()] = true
			v.supported(at, program, pinned)
		}
	}
	v.mixedKarmadas(karmadas)
	v.skew()
}

func (v *verdict) sharedVersion(name, tag string) {
	if tag == "" {
		return
	}
	at := specPath.Child(name)
	if !isVersion(tag) || strings.Contains(tag, ":") {
		v.Refuse(at, "must be an image tag such as v1.18.2, with no digest: a digest names one image, and goes in that component's imageTag")
	}
	if !slices.ContainsFunc(v.plane.Programs, func(program plane.Program) bool { return v.plane.TagPath(&program).String() == at.String() }) {
		v.Warn(at, "has no effect, because every component that it is for sets another imageTag: remove those")
	}
}

func (v *verdict) supported(at *field.Path, program *plane.Program, pinned release.Release) {
	project, floor := pinned.Project, floors[pinned.Project]
	switch {
	case pinned.Version.Compare(floor.first) < 0:
		v.Guard(at, finding.Token("old-release", at.String(), pinned.Version.Line()), "%s before %s has no %s: use a release from %s",
			project.Name, floor.first.Line(), floor.lacks, project.Supported())
	case pinned.TooOld():
		v.Warn(at, "%s %s is older than the supported releases, %s, and is taken as the oldest of them",
			project.Name, pinned.Version.Line(), project.Supported())
	case project != release.Etcd && !pinned.Private && shortVersion.MatchString(program.ImageTag):
		v.Warn(at, "is not how %s tags its images, so the pull will probably fail: write v%s", project.Name, pinned.Version)
	}
}

// mixedKarmadas warns once if Karmada's components are not all of one minor release.
func (v *verdict) mixedKarmadas(programs []*plane.Program) {
	if len(programs) == 0 {
		return
	}
	first := v.plane.Release(programs[0])
	for _, program := range programs[1:] {
		other := v.plane.Release(program)
		if other.Version.Minor == first.Version.Minor {
			continue
		}
		// Of the two, blame one that sets its own tag.
		if program.ImageTag == v.plane.Spec.KarmadaVersion || program.ImageTag == release.Karmada.Default {
			program = programs[0]
		}
		v.Warn(program.Path.Child("imageTag"),
			"%s is of Karmada %s and %s of %s, but they share their APIs and are only tested together: set spec.karmadaVersion for all",
			first.Program, first.Version.Line(), other.Program, other.Version.Line())
		return
	}
}

// skew applies Kubernetes' policy: the controller manager is of the API server's minor release, or of the one before.
func (v *verdict) skew() {
	serverProgram, managerProgram := v.plane.Program(v1alpha1.ComponentAPIServer), v.plane.Program(v1alpha1.ComponentKubeControllerManager)
	server, manager := v.plane.Release(serverProgram), v.plane.Release(managerProgram)
	behind := server.Version.Minor - manager.Version.Minor
	if !server.Named || !manager.Named || behind == 0 || behind == 1 {
		return
	}
	fault := "may not be ahead of the API server"
	if behind > 0 {
		fault = "may be at most one minor release behind the API server"
	}
	at := managerProgram.Path.Child("imageTag")
	if managerProgram.ImageTag == v.plane.Spec.KubernetesVersion {
		at = serverProgram.Path.Child("imageTag")
	}
	v.Guard(at, finding.Token("skew", server.Version.Line(), manager.Version.Line()),
		"kube-controller-manager is of Kubernetes %s and %s, which is of %s: set spec.kubernetesVersion for both",
		manager.Version.Line(), fault, server.Version.Line())
}
