package plane

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
)

// Inherited is what a live control plane adds to its spec. A new one inherits nothing.
type Inherited struct {
	// Server is the outside address, unless the spec names one.
	Server string
	// KeepsMasters means that the components stay administrators, unless the spec says otherwise.
	KeepsMasters bool
	// EtcdAsRoot means that root wrote etcd's data, as under Karmada's operator.
	EtcdAsRoot bool
	// EtcdShape stands in for the spec's, while etcd's steps work towards that. It may be nil.
	EtcdShape *EtcdShape
}

// EtcdShape is the part of a local etcd that only steps may change.
type EtcdShape struct {
	Members int32
	// Restore is the ID of the restore whose folder holds the data, if any.
	Restore string
	// ClaimSize is the request of the StatefulSet's claim template, while the spec asks for more.
	ClaimSize string
}

// Inheriting returns a copy of the plane that is described with what it inherits.
func (p *Plane) Inheriting(inherited Inherited) *Plane {
	heir := *p
	heir.Inherited = inherited
	if heir.Server() != p.Server() || inherited.EtcdAsRoot != p.Inherited.EtcdAsRoot || inherited.EtcdShape != p.Inherited.EtcdShape {
		heir.describe()
	}
	return &heir
}

// Server is the API server's outside address. It is empty if there is none.
func (p *Plane) Server() string {
	text := cmp.Or(p.Spec.Components.KarmadaAPIServer.ExternalURL, p.Inherited.Server)
	if text == "" {
		return ""
	}
	if server, _, _ := endpoint.Server(text); server != p.ServiceURL() {
		return server
	}
	return ""
}

// LeastPrivilege reports whether the components that can do without system:masters leave it.
func (p *Plane) LeastPrivilege() bool {
	if p.Spec.LeastPrivilege != nil {
		return *p.Spec.LeastPrivilege
	}
	return !p.Inherited.KeepsMasters
}

// WantedEtcdShape is the spec's own, which must have a local etcd.
func (p *Plane) WantedEtcdShape() EtcdShape {
	local := p.Spec.Components.Etcd.Local
	shape := EtcdShape{Members: *local.Replicas}
	if local.Restore != nil {
		shape.Restore = local.Restore.ID
	}
	return shape
}

// EtcdShape is the one that is rendered.
func (p *Plane) EtcdShape() EtcdShape {
	return *cmp.Or(p.Inherited.EtcdShape, new(p.WantedEtcdShape()))
}

// EtcdStorage is a copy of the volumeData that is rendered.
func (p *Plane) EtcdStorage() *v1alpha1.VolumeData {
	data := p.Etcd.Local.VolumeData.DeepCopy()
	if size, err := resource.ParseQuantity(p.EtcdShape().ClaimSize); err == nil {
		data.VolumeClaim.Spec.Resources.Requests[corev1.ResourceStorage] = size
	}
	return data
}

// keepShape gives etcd's program the size that is rendered.
func (p *Plane) keepShape(program *Program) {
	if shape := p.Inherited.EtcdShape; shape != nil && program.Component == v1alpha1.ComponentEtcd {
		program.CommonSettings = new(*program.CommonSettings)
		program.Replicas = new(shape.Members)
	}
}

// keepRoot lets etcd go on reading data that root wrote. Our usual user could read it only through fsGroup,
// which the kubelet does not apply to every volume: not on kind, k3s or NFS. Nor can root change owners on every NFS.
func (p *Plane) keepRoot(program *Program) {
	own := program.SecurityContext
	choosesUser := program.PodSecurityContext != nil || own != nil && (own.RunAsUser != nil || own.RunAsNonRoot != nil)
	if program.Component != v1alpha1.ComponentEtcd || choosesUser || !p.Inherited.EtcdAsRoot {
		return
	}
	settings := *program.CommonSettings
	settings.PodSecurityContext = p.PodSecurity(program)
	settings.PodSecurityContext.RunAsNonRoot = nil
	settings.PodSecurityContext.RunAsUser, settings.PodSecurityContext.RunAsGroup = new(int64(0)), new(int64(0))
	if own == nil {
		// The volume, or files in it, may belong to another user, which the operator's etcd could ignore too.
		settings.SecurityContext = program.Security()
		settings.SecurityContext.Capabilities.Add = []corev1.Capability{"DAC_OVERRIDE"}
	}
	program.CommonSettings = &settings
}
