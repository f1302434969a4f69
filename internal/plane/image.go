package plane

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
)

// officialFolders are where the projects publish their images.
var officialFolders = []string{"registry.k8s.io/", "docker.io/karmada/", "karmada/"}

// Release is the release that a program's image names.
func (p *Plane) Release(program *Program) release.Release {
	folder, sameName := strings.CutSuffix(strings.TrimSuffix(program.ImageRepository, "@sha256"), program.Container)
	mirror := p.Spec.PrivateRegistry
	mirrored := mirror != nil && strings.TrimRight(folder, "/") == strings.TrimRight(mirror.Registry, "/")
	official := sameName && (mirrored || slices.Contains(officialFolders, folder))
	return release.Of(program.Container, program.ImageRepository, program.ImageTag, official)
}

// failoverFlags are what Karmada's operator set in the releases that have these flags.
// At their defaults of five minutes each, a failover would take ten minutes instead of one.
var failoverFlags = map[v1alpha1.Component]flags.List{
	v1alpha1.ComponentControllerManager: pairs("failover-eviction-timeout", "30s"),
	v1alpha1.ComponentWebhook:           pairs("default-not-ready-toleration-seconds", "30", "default-unreachable-toleration-seconds", "30"),
}

// fitRelease drops those of our flags that only other releases have.
func (p *Plane) fitRelease(program *Program) {
	pinned := p.Release(program)
	program.Managed = slices.DeleteFunc(append(program.Managed, failoverFlags[program.Component]...), func(flag flags.Flag) bool {
		return pinned.Lacks(release.Flag, flag.Name)
	})
}

// TagPath is the field that sets a program's tag.
func (p *Plane) TagPath(program *Program) *field.Path {
	switch project := p.Release(program).Project; {
	case project == release.Karmada && program.ImageTag == p.Spec.KarmadaVersion:
		return field.NewPath("spec", "karmadaVersion")
	case project == release.Kubernetes && program.ImageTag == p.Spec.KubernetesVersion:
		return field.NewPath("spec", "kubernetesVersion")
	}
	return program.Path.Child("imageTag")
}

// Reference is the image as a container names it.
func (program *Program) Reference() string {
	tag := strings.TrimPrefix(program.ImageTag, "@")
	if strings.HasPrefix(tag, "sha256:") || strings.HasPrefix(tag, "sha512:") {
		return program.ImageRepository + "@" + tag
	}
	return program.ImageRepository + ":" + program.ImageTag
}
