package etcd

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// updateRecord makes the root Secret's record follow the StatefulSet. A Secret
// with no sound record, or one that cannot change, is left for a render to report.
func (c *cluster) updateRecord(secrets []corev1.Secret) (step Step, behind bool) {
	slot, _ := c.plane.Secrets.Slot(naming.RoleRoot)
	root := live.Named(secrets, slot.Namespace(), slot.Name())
	if root == nil || root.Immutable != nil && *root.Immutable {
		return Step{}, false
	}
	remembered, err := record.Parse(root.Data[record.Key])
	if err != nil || remembered.LocalEtcd == nil {
		return Step{}, false
	}
	local, size, restore := remembered.LocalEtcd, int32(sizeOf(c.set)), shapeOf(c.set).restore
	if local.Members == size && local.Restore == restore {
		return Step{}, false
	}
	local.Members, local.Restore = size, restore
	local.DataDir = record.Folder(flags.List{{Name: "data-dir", Value: flagOf(&c.set.Spec.Template.Spec, "data-dir")}}, "data-dir")
	return Step{
		Action: ActionPatch,
		Reason: "record the members and their folder in the root Secret, so that no render undoes the change",
		Object: &corev1.Secret{TypeMeta: secretType, ObjectMeta: identity(root)},
		Patch: jsonPatch(
			operation{Op: "test", Path: "/metadata/resourceVersion", Value: root.ResourceVersion},
			operation{Op: "replace", Path: "/data/" + record.Key, Value: remembered.Marshal()},
		),
	}, true
}
