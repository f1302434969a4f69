//go:build linux

package podrun

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// claim is a PersistentVolumeClaim and its volume. Any number of pods can share it.
type claim struct {
	object *corev1.PersistentVolumeClaim
	dir    string
	// followed says that the claim belongs on the host, and published that it is there.
	followed, published bool
}

// ClaimDir returns the directory behind a claim, which it creates if need be.
// What a test writes there belongs to root.
func (c *Cluster) ClaimDir(namespace, name string) string {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	key := types.NamespacedName{Namespace: namespace, Name: name}
	if c.claims[key] == nil {
		object := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
		object.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
		object.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
		if err := c.createClaim(object, c.host != nil); err != nil {
			c.t.Fatalf("podrun: claim %s: %v", key, err)
		}
	}
	return c.claims[key].dir
}

// WipeClaim empties a claim's volume, as the loss of its disk would. Stop the
// pods that write to it first.
func (c *Cluster) WipeClaim(namespace, name string) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	err := errors.New("there is none")
	if claim := c.claims[types.NamespacedName{Namespace: namespace, Name: name}]; claim != nil {
		err = claim.wipe()
	}
	if err != nil {
		c.t.Fatalf("podrun: wipe the claim %s/%s: %v", namespace, name, err)
	}
}

func (c *claim) wipe() error {
	entries, err := os.ReadDir(c.dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(c.dir, entry.Name())))
	}
	return err
}

func (c *Cluster) storeClaim(object *corev1.PersistentVolumeClaim) error {
	if err := checkFields(&object.Spec, claimFields); err != nil {
		return err
	}
	if old := c.claims[keyOf(object)]; old != nil {
		object.UID, object.DeletionTimestamp = old.object.UID, old.object.DeletionTimestamp
		old.object = object
		return nil
	}
	return c.addClaim(&claim{object: object})
}

func (c *Cluster) createClaim(object *corev1.PersistentVolumeClaim, followed bool) error {
	c.admit(object)
	return c.addClaim(&claim{object: object, followed: followed})
}

func (c *Cluster) addClaim(claim *claim) error {
	key := keyOf(claim.object)
	claim.dir = filepath.Join(c.dir, "claims", key.Namespace, key.Name)
	c.claims[key] = claim
	mode := fs.FileMode(0o755)
	if c.config.ClaimsIgnoreFSGroup {
		mode = 0o777 // As the provisioner of kind and k3s makes it.
	}
	return makeDir(claim.dir, mode)
}

// createMemberClaims makes the claims of a StatefulSet's pod, and reports whether none of them is being deleted.
func (c *Cluster) createMemberClaims(w *workload, podName string) (usable bool) {
	for _, template := range w.fixed.Claims {
		key := types.NamespacedName{Namespace: w.key.Namespace, Name: template.Name + "-" + podName}
		if c.claims[key] == nil {
			object := template.DeepCopy()
			object.Namespace, object.Name = key.Namespace, key.Name
			object.Labels = labels.Merge(object.Labels, w.fixed.Selector.MatchLabels)
			if err := c.createClaim(object, w.followed); err != nil {
				c.t.Errorf("podrun: claim %s: %v", key, err)
			}
		}
		if c.claims[key].object.DeletionTimestamp != nil {
			return false
		}
	}
	return true
}

// releaseClaims removes the deleted claims that no pod has. As in Kubernetes, a finished pod still counts.
func (c *Cluster) releaseClaims() {
	for key, claim := range c.claims {
		holds := func(p *Pod) bool {
			return p.Namespace == key.Namespace && p.volumes != nil && slices.ContainsFunc(p.spec.Volumes, func(v corev1.Volume) bool {
				return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == key.Name
			})
		}
		if claim.object.DeletionTimestamp == nil || slices.ContainsFunc(c.livePods(), holds) {
			continue
		}
		delete(c.claims, key)
		if err := os.RemoveAll(claim.dir); err != nil {
			c.t.Errorf("podrun: claim %s: %v", key, err)
		}
	}
}

func (p *Pod) setUpClaim(source *corev1.PersistentVolumeClaimVolumeSource) (*volume, error) {
	claim := p.cluster.claims[types.NamespacedName{Namespace: p.Namespace, Name: source.ClaimName}]
	if claim == nil || claim.object.DeletionTimestamp != nil {
		return nil, fmt.Errorf("claim %q not found", source.ClaimName)
	}
	v, security := &volume{dir: claim.dir, readOnly: source.ReadOnly}, p.securityContext()
	onlyOnMismatch := ptr.Deref(security.FSGroupChangePolicy, "") == corev1.FSGroupChangeOnRootMismatch
	if p.cluster.config.ClaimsIgnoreFSGroup || v.readOnly || onlyOnMismatch && grantedToGroup(v.dir, security.FSGroup) {
		return v, nil
	}
	return v, grantToGroup(v.dir, security.FSGroup, groupReadWrite)
}

func (c *claim) withStatus() *corev1.PersistentVolumeClaim {
	object := c.object.DeepCopy()
	object.Status = corev1.PersistentVolumeClaimStatus{
		Phase:       corev1.ClaimBound,
		AccessModes: object.Spec.AccessModes,
		Capacity:    object.Spec.Resources.Requests,
	}
	return object
}
