package validation

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/internal/plane"
)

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
	lastPart := strings.LastIndex(image, "/") + 1
	name, version := image, "latest"
	if end := strings.IndexAny(image[lastPart:], ":@"); end >= 0 {
		name, version = image[:lastPart+end], strings.TrimPrefix(image[lastPart+end:], ":")
	}
	if !isRepository(name) || !isVersion(version) {
		v.Refuse(at, "must be an image reference such as registry.example.com/team/plugin:v1")
	}
}
