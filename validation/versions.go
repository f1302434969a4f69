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
		v.Guard(at, finding.Waiver("old-release", at.String(), pinned.Version.Line()), "%s before %s has no %s: use a release from %s",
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
	v.Guard(at, finding.Waiver("skew", server.Version.Line(), manager.Version.Line()),
		"kube-controller-manager is of Kubernetes %s and %s, which is of %s: set spec.kubernetesVersion for both",
		manager.Version.Line(), fault, server.Version.Line())
}

// The grammar of an image reference, as container runtimes read it.
const (
	hostPart     = `[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?`
	registryHost = `(` + hostPart + `(\.` + hostPart + `)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?`
	pathPart     = `[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*`
	repository   = `(` + registryHost + `/)?` + pathPart + `(/` + pathPart + `)*`
	tag          = `\w[\w.-]*`
	digest       = `sha(256|512):[a-f0-9]+`

	maxRepository = 255
	maxTag        = 128
)

var (
	repositoryFormat = regexp.MustCompile(`^` + repository + `$`)
	versionFormat    = regexp.MustCompile(`^(` + tag + `|(` + tag + `@|@)?` + digest + `)$`)
)

func isRepository(text string) bool {
	return len(text) <= maxRepository && repositoryFormat.MatchString(text)
}

// isVersion holds for TAG, TAG@DIGEST and DIGEST.
func isVersion(text string) bool {
	name, _, _ := strings.Cut(text, "@")
	algorithm, hex, hasDigest := strings.Cut(text[strings.LastIndex(text, "@")+1:], ":")
	return versionFormat.MatchString(text) && (len(name) <= maxTag || strings.Contains(name, ":")) &&
		(!hasDigest || algorithm == "sha256" && len(hex) == 64 || algorithm == "sha512" && len(hex) == 128)
}

func (v *verdict) registry(at *field.Path, registry string) {
	if v.Require(at, registry) && !isRepository(strings.TrimRight(registry, "/")+"/karmada-aggregated-apiserver") {
		v.Refuse(at, "must be a host with an optional port and lower-case path, such as mirror.example.com:5000/platform, "+
			"with no scheme and no credentials")
	}
}

func (v *verdict) image(at *field.Path, program *plane.Program) {
	name, version := program.ImageRepository, program.ImageTag
	// The operator's users pin a digest by splitting it at its colon.
	if before, split := strings.CutSuffix(name, "@sha256"); split {
		name, version = before, "sha256:"+version
	}
	// A bad private registry is reported once, not for every image.
	mirror := v.plane.Spec.PrivateRegistry
	mirrored := mirror != nil && name == strings.TrimRight(mirror.Registry, "/")+"/"+program.Container
	if !mirrored && !isRepository(name) {
		v.Refuse(at.Child("imageRepository"), "must be a lower-case repository such as registry.example.com/team/%s, "+
			"with no scheme; a tag or a digest goes in imageTag", program.Container)
	}
	// So is a bad karmadaVersion or kubernetesVersion.
	if !isVersion(version) && version != v.plane.Spec.KarmadaVersion && version != v.plane.Spec.KubernetesVersion {
		v.Refuse(at.Child("imageTag"), "must be TAG, TAG@sha256:HEX or sha256:HEX, "+
			"where TAG is up to %d letters, digits, dots, hyphens and underscores", maxTag)
	}
	v.PullPolicy(at.Child("imagePullPolicy"), program.ImagePullPolicy)
}

// wholeImage checks a reference that is given in one piece.
func (v *verdict) wholeImage(at *field.Path, image string) {
	if image == "" || strings.TrimSpace(image) != image {
		return // reported with the container
	}
	name, version := release.SplitImage(image)
	if !isRepository(name) || name != image && !isVersion(version) {
		v.Refuse(at, "must be an image reference such as registry.example.com/team/plugin:v1")
	}
}
