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
// grown means that the claims have the spec's size.
func (c *cluster) updateRecord(grown bool) (step Step, behind bool) {
	slot, _ := c.plane.Secrets.Slot(naming.RoleRoot)
	root := live.Named(c.seen.Secrets, slot.Namespace(), slot.Name())
	if root == nil || root.Immutable != nil && *root.Immutable {
		return Step{}, false
	}
	remembered, err := record.Parse(root.Data[record.Key])
	if err != nil || remembered.LocalEtcd == nil {
		return Step{}, false
	}
	local, size, restore := remembered.LocalEtcd, int32(sizeOf(c.set)), shapeOf(c.set).restore
	grown = grown && record.Growth(local.Storage, record.Storage(c.volumes)) > 0
	if local.Members == size && local.Restore == restore && !grown {
		return Step{}, false
	}
	if grown {
		local.Storage = record.Storage(c.volumes)
	}
	if local.HasData && local.Restore != "" && local.Restore != restore {
		remembered.EarlierRestores = append(remembered.EarlierRestores, local.Restore)
	}
	local.Members, local.Restore = size, restore
	local.DataDir = record.Folder(flags.List{{Name: "data-dir", Value: flagOf(&c.set.Spec.Template.Spec, "data-dir")}}, "data-dir")
	return Step{
		Action: ActionPatch,
		Reason: "record the members, their folder and their claims in the root Secret, so that no render undoes the change",
		Object: &corev1.Secret{TypeMeta: secretType, ObjectMeta: identity(root)},
		Patch: jsonPatch(
			unchanged(root),
			operation{Op: "replace", Path: "/data/" + record.Key, Value: remembered.Marshal()},
		),
	}, true
}
