package validation

import (
	"path"
	"regexp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

func (v *verdict) etcd() {
	etcd := v.plane.Spec.Components.Etcd
	if etcd.External == nil {
		v.localEtcd(etcd.Local)
		return
	}
	if etcd.Local != nil {
		v.Refuse(etcdPath, "has both local and external: keep one")
	}
	v.externalEtcd(etcd.External)
}

func (v *verdict) localEtcd(local *v1alpha1.LocalEtcd) {
	members, at := *local.Replicas, localPath.Child("replicas")
	v.Range(at, int64(members), 1, plane.MaxMembers)
	if members > 0 && members < plane.MaxMembers && members%2 == 0 {
		v.Warn(at, "%d members survive no more failures than %d: use an odd number", members, members-1)
	}
	v.sans(localPath.Child("serverCertSANs"), local.ServerCertSANs)
	v.sans(localPath.Child("peerCertSANs"), local.PeerCertSANs)
	if local.PlaintextPeers {
		v.Warn(localPath.Child("plaintextPeers"),
			"members exchange all data unencrypted and unauthenticated: guard port 2380 with a NetworkPolicy")
	}

	data := local.VolumeData
	switch *data {
	case v1alpha1.VolumeData{EmptyDir: data.EmptyDir}:
		v.EmptyDir(storagePath.Child("emptyDir"), data.EmptyDir)
		v.Warn(storagePath, "is an emptyDir, so a member's data is lost with its pod: set volumeClaim for anything but a trial")
	case v1alpha1.VolumeData{HostPath: data.HostPath}:
		v.hostPathStorage(storagePath.Child("hostPath"), data.HostPath, members)
	case v1alpha1.VolumeData{VolumeClaim: data.VolumeClaim}:
		v.claimStorage(storagePath.Child("volumeClaim"), data.VolumeClaim, members)
	default:
		v.Refuse(storagePath, "set only one of volumeClaim, hostPath and emptyDir")
	}
	v.dataOwner(data)
	v.room(local)
	v.etcdUpkeep(local)
}

func (v *verdict) hostPathStorage(at *field.Path, h *corev1.HostPathVolumeSource, members int32) {
	v.HostPath(at, h)
	if !path.IsAbs(h.Path) || len(h.Path) > kubecheck.MaxPath {
		v.Add(field.Invalid(at.Child("path"), h.Path, "must be an absolute path on the node, of at most 4096 bytes"))
	}
	if h.Type != nil && slices.Contains([]corev1.HostPathType{"File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice"}, *h.Type) {
		v.Add(field.Invalid(at.Child("type"), *h.Type, "etcd needs a folder: use DirectoryOrCreate"))
	}
	v.Warn(at, "fails Pod Security baseline and restricted, and the data stays behind if a pod moves: pin etcd to its nodes")
	if members > 1 {
		v.Warn(at, "two members on one node would share this folder: give etcd a required podAntiAffinity")
	}
}

func (v *verdict) claimStorage(at *field.Path, claim *corev1.PersistentVolumeClaimTemplate, members int32) {
	v.Claim(at, claim)
	meta := claim.ObjectMeta
	if meta.Name == plane.DataVolume {
		meta.Name = ""
	}
	if !kubecheck.OnlyLabelled(meta) {
		v.Warn(at.Child("metadata"),
			"only labels and annotations are used: the template is always named %s, so that existing claims are found", plane.DataVolume)
	}
	spec, at := &claim.Spec, at.Child("spec")
	if spec.VolumeMode != nil && *spec.VolumeMode == corev1.PersistentVolumeBlock {
		v.Refuse(at.Child("volumeMode"), "etcd needs a file system: use Filesystem")
	}
	if len(spec.AccessModes) == 1 && spec.AccessModes[0] == corev1.ReadOnlyMany {
		v.Refuse(at.Child("accessModes"), "etcd writes: use ReadWriteOnce")
	}
	if spec.VolumeName != "" && members > 1 {
		v.Refuse(at.Child("volumeName"), "one volume cannot serve %d members: use a selector or a storage class", members)
	}
}

// dataOwner warns of security contexts under which etcd may not write its folder.
func (v *verdict) dataOwner(data *v1alpha1.VolumeData) {
	program := v.plane.Program(v1alpha1.ComponentEtcd)
	if program.PodSecurityContext == nil && program.SecurityContext == nil {
		return
	}
	pod := v.plane.PodSecurity(program)
	switch user, _ := plane.RunsAs(pod, program.Security()); {
	case user == nil || *user == 0:
	case data.HostPath != nil:
		v.Warn(storagePath.Child("hostPath"),
			"etcd runs as user %d, and the kubelet creates folders for root: create this one for that user on each node", *user)
	case data.VolumeClaim != nil && pod.FSGroup == nil:
		v.Warn(localPath.Child("podSecurityContext", "fsGroup"),
			"is not set, so user %d cannot write a new claim unless the platform assigns a group", *user)
	}
}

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

	at := program.FlagPath("force-new-cluster")
	if program.IsOn("force-new-cluster") && *program.Replicas > 1 {
		v.Refuse(at, "makes each of the %d members a cluster of its own, and their data drifts apart: remove it", *program.Replicas)
	} else if program.IsOn("force-new-cluster") {
		v.Warn(at, "drops every other member at each start: remove it once the rescue is over")
	} else if value, _ := program.Flags.Get("force-new-cluster"); followsVariable(record.Expand(value, program.Env)) && *program.Replicas > 1 {
		v.Warn(at,
			"follows a variable, and whenever that is true each of the %d members becomes a cluster of its own: remove it", *program.Replicas)
	}
	if program.IsOn("unsafe-no-fsync") {
		v.Warn(program.FlagPath("unsafe-no-fsync"), "loses acknowledged writes, and may corrupt the data, when a node fails")
	}
}

// fixedPlace refuses a flag that says where data is, if its value can differ from one start to the next.
func (v *verdict) fixedPlace(program *plane.Program, flag string) {
	if value, _ := program.Flags.Get(flag); followsVariable(value) {
		waiver := finding.Waiver("moving-"+flag, record.Expand(value, program.Env))
		v.Guard(program.FlagPath(flag), waiver,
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
			v.Guard(at.Child("subPathExpr"), finding.Waiver("moving-mount", mount.MountPath, record.Expand(mount.SubPathExpr, program.Env)),
				"follows a variable, so etcd's data is left behind as soon as that changes: write a fixed subPath")
		} else if fleeting && durable {
			v.Guard(at, finding.Waiver("fleeting-mount", mount.MountPath),
				"puts etcd's data on a volume that is lost with the pod, and not on volumeData: mount it elsewhere")
		}
	}
}

// room compares etcd's volume with what etcd will write there.
func (v *verdict) room(local *v1alpha1.LocalEtcd) {
	// etcd reserves two files of 64 MB for its log as it starts.
	logSize := resource.MustParse("128Mi")
	size, at := record.ClaimSize(local.VolumeData), storagePath.Child("volumeClaim", "spec", "resources", "requests").Key("storage")
	scratch := local.VolumeData.EmptyDir
	if scratch != nil && scratch.SizeLimit != nil {
		size, at = scratch.SizeLimit, storagePath.Child("emptyDir", "sizeLimit")
	}
	if memory := local.Resources.Limits.Memory(); scratch != nil && scratch.Medium == corev1.StorageMediumMemory && memory.Sign() > 0 &&
		(size.Sign() <= 0 || memory.Cmp(*size) < 0) {
		size, at = memory, localPath.Child("resources", "limits").Key("memory")
	}
	if size.Sign() <= 0 {
		return
	}
	program := v.plane.Program(v1alpha1.ComponentEtcd)
	const tooSmall = "is too small for etcd's log, which reserves 128Mi at once: raise it to 1Gi or more"
	switch {
	case size.Cmp(logSize) >= 0 || program.Overrides("wal-dir"):
	case scratch != nil:
		v.Guard(at, finding.Waiver("etcd-room", size.String()), tooSmall)
	default:
		v.Warn(at, tooSmall) // The volume may be larger than the claim asks.
	}
	const flag = "quota-backend-bytes"
	text, _ := program.Flags.Get(flag)
	if quota, err := strconv.ParseInt(record.Expand(text, local.Env), 0, 64); err == nil && size.CmpInt64(quota) < 0 {
		v.Warn(program.OverrideAt(flag), "is more than the %s of etcd's volume, so a full disk would stop etcd before its alarm does: "+
			"keep it under half of the volume, since a defragmentation needs a second copy", size)
	}
}
