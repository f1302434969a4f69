package guard

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// This file is about a control plane that Helm or karmadactl init has put into the same namespace.

// checkInstallers refuses to take such a plane over in place.
func checkInstallers(p *plane.Plane, running *live.Snapshot, o Options) error {
	rootName := p.SecretName(naming.RoleRoot)
	root := running.Secrets.DataOf(p.Namespace, rootName)
	if root[record.Key] != nil {
		return nil
	}
	var met []live.Object
	for _, secret := range installersRoots(running) {
		if secret.Name == rootName || o.Adopt && root == nil {
			met = append(met, secret)
		}
	}
	for i := range p.Programs {
		if theirs := running.Get(live.NewRef("Deployment", "", p.Programs[i].Name)); theirs != nil && running.Owner(theirs) == live.Foreign {
			met = append(met, theirs)
		}
	}
	for _, object := range met {
		if installer := live.InstallerOf(object); installer != "" {
			return fmt.Errorf("the %s is %w, but belongs to one that %s made, which cannot be taken over in place: "+
				"leave its objects as they are, and move it with karmadagen import", live.RefOf(object), live.ErrNotOwned, installer)
		}
	}
	return nil
}

func installersRoots(running *live.Snapshot) (roots []*corev1.Secret) {
	for secret := range running.Secrets.All() {
		if secret.Namespace == running.Namespace && live.InstallersCAKey(secret) != nil {
			roots = append(roots, secret)
		}
	}
	slices.SortFunc(roots, func(a, b *corev1.Secret) int { return strings.Compare(a.Name, b.Name) })
	return roots
}

// importedPlaneHasStopped refuses to run on an installer's CA while its API server still takes writes.
func (c *change) importedPlaneHasStopped() {
	root := c.live.Secrets.DataOf(c.plane.Namespace, c.plane.SecretName(naming.RoleRoot))
	if root == nil {
		return
	}
	for _, theirs := range installersRoots(c.live) {
		if !bytes.Equal(pemfile.TidyKey(live.InstallersCAKey(theirs)), pemfile.TidyKey(root[credential.RootCA.KeyFile()])) {
			continue
		}
		if name := runningAPIServer(c.live, theirs.Name); name != "" {
			c.guard(specPath, "old-plane-runs", name, nil, "this control plane takes the place of one whose API server, the Deployment %s, "+
				"still runs, so later writes there would be lost and both would manage the members: scale the old Deployments to 0 first. "+
				"If you had gone back to that one, also give restore a new id, or its writes since then are left behind", name)
		}
	}
}

// runningAPIServer names a Deployment that has pods of kube-apiserver on a root Secret.
func runningAPIServer(running *live.Snapshot, rootSecret string) (name string) {
	mountsRoot := func(volume corev1.Volume) bool { return volume.Secret != nil && volume.Secret.SecretName == rootSecret }
	for ref, object := range running.All() {
		workload, _ := live.AsWorkload(object) // The snapshot has refused a malformed one.
		if workload == nil || ref.Namespace != running.Namespace || workload.Wanted+workload.Ready == 0 {
			continue
		}
		isServer := func(c corev1.Container) bool {
			return flags.Parse(slices.Concat(c.Command, c.Args)).Values("service-account-issuer") != nil
		}
		if pod := workload.Pods.Spec; slices.ContainsFunc(pod.Volumes, mountsRoot) && slices.ContainsFunc(pod.Containers, isServer) {
			name = max(name, ref.Name)
		}
	}
	return name
}
