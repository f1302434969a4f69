package guard

import (
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

func (c *change) versions() {
	to, _ := version.ParseGeneric(c.now.Versions[v1alpha1.ComponentEtcd])
	from, _ := version.ParseGeneric(c.was.Versions[v1alpha1.ComponentEtcd])
	if to != nil && from != nil && (to.Minor() < from.Minor() || to.Minor() > from.Minor()+1) {
		c.Warn(localPath.Child("imageTag"),
			"goes from %s to %s: etcd upgrades one minor release at a time, and a downgrade needs its own procedure", from, to)
	}
}
