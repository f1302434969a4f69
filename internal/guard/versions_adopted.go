package guard

import (
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// etcdUser speaks up when etcd's claim holds data that root wrote: once when the plane is adopted, and when etcd leaves root.
func (c *change) etcdUser() {
	if !c.plane.InheritsRoot() {
		return
	}
	at, program := localPath.Child("podSecurityContext"), c.plane.Program(v1alpha1.ComponentEtcd)
	switch {
	case !plane.RunsAsRoot(c.plane.PodSecurity(program), program.Security()):
		c.Warn(at, "etcd ran as root and no longer does: it starts only if the kubelet applies fsGroup to its claim, "+
			"which it does not on kind, k3s or NFS, or if you have handed the files to the new user")
	case c.was.Adopted && c.was.Format < record.Format && c.plane.Etcd.Local.PodSecurityContext == nil:
		c.Warn(at, "is not set, so etcd goes on running as root, which wrote its data, and fails Pod Security restricted. "+
			"A render that sees neither plane.json nor the workloads cannot know that: set runAsUser: 0 here")
	}
}
