package validation

import (
	"cmp"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// variable matches the kubelet's $(NAME), and the $$ that escapes it.
var variable = regexp.MustCompile(`\$\$|\$\(([^)]*)\)`)

// dataPlace refuses settings under which a control plane starts, and later loses its data.
func (v *verdict) dataPlace() {
	for i := range v.plane.Programs {
		program := &v.plane.Programs[i]
		if _, stores := program.Flags.Get("etcd-servers"); stores {
			v.fixedPlace(program, "etcd-prefix")
		}
	}
	program := v.plane.Program(v1alpha1.ComponentEtcd)
	if program == nil {
		return
	}
	v.fixedPlace(program, "data-dir")
	v.fixedPlace(program, "wal-dir")
	v.mountsOverData(program)

	at := program.Path.Child("extraArgs")
	key := cmp.Or(program.Overrides("force-new-cluster"), "force-new-cluster")
	if program.IsOn("force-new-cluster") && *program.Replicas > 1 {
		v.Refuse(at.Key(key), "makes each of the %d members a cluster of its own, and their data drifts apart: remove it", *program.Replicas)
	} else if program.IsOn("force-new-cluster") {
		v.Warn(at.Key(key), "drops every other member at each start: remove it once the rescue is over")
	} else if value, _ := program.Flags.Get("force-new-cluster"); followsVariable(record.Expand(value, program.Env)) && *program.Replicas > 1 {
		v.Warn(at.Key(key),
			"follows a variable, and whenever that is true each of the %d members becomes a cluster of its own: remove it", *program.Replicas)
	}
	if program.IsOn("unsafe-no-fsync") {
		v.Warn(at.Key(program.Overrides("unsafe-no-fsync")), "loses acknowledged writes, and may corrupt the data, when a node fails")
	}
}

// fixedPlace refuses a flag that says where data is, if its value can differ from one start to the next.
func (v *verdict) fixedPlace(program *plane.Program, flag string) {
	if value, _ := program.Flags.Get(flag); followsVariable(value) {
		token := finding.Token("moving-"+flag, record.Expand(value, program.Env))
		v.Guard(program.Path.Child("extraArgs").Key(cmp.Or(program.Overrides(flag), flag)), token,
			"follows a variable, so the data is left behind as soon as that changes: write a fixed value")
	}
}

// followsVariable lets an etcd member's name through, which never changes.
func followsVariable(text string) bool {
	return slices.ContainsFunc(variable.FindAllStringSubmatch(text, -1), func(match []string) bool {
		return match[0] != "$$" && match[1] != plane.MemberVariable
	})
}

func (v *verdict) mountsOverData(program *plane.Program) {
	durable := v.plane.Etcd.Local.VolumeData.EmptyDir == nil
	for _, i := range record.MountsOverData(program.Flags, program.Data, program.ExtraVolumeMounts) {
		mount, at := program.ExtraVolumeMounts[i], program.Path.Child("extraVolumeMounts").Index(i)
		fleeting := slices.ContainsFunc(program.ExtraVolumes, func(volume corev1.Volume) bool {
			unset := volume.VolumeSource == corev1.VolumeSource{}
			return volume.Name == mount.Name && (unset || volume.EmptyDir != nil || volume.Ephemeral != nil)
		})
		if followsVariable(mount.SubPathExpr) {
			v.Guard(at.Child("subPathExpr"), finding.Token("moving-mount", mount.MountPath, record.Expand(mount.SubPathExpr, program.Env)),
				"follows a variable, so etcd's data is left behind as soon as that changes: write a fixed subPath")
		} else if fleeting && durable {
			v.Guard(at, finding.Token("fleeting-mount", mount.MountPath),
				"puts etcd's data on a volume that is lost with the pod, and not on volumeData: mount it elsewhere")
		}
	}
}
