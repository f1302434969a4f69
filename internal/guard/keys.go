package guard

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// customCAs warns of a reference that only a render with Secrets can judge.
func (c *change) customCAs() {
	for _, ca := range credential.Roots {
		if c.Old == nil || ca.Rotating(c.plane.Karmada) {
			continue
		}
		if !equality.Semantic.DeepEqual(ca.SuppliedBy(c.plane.Karmada), ca.SuppliedBy(c.Old.Karmada)) {
			c.Warn(ca.SuppliedAt, "changes: a render is refused unless the Secret holds the same CA, or spec.keyRotation moves to it")
		}
	}
}

// newCA refuses a render that would make a CA beside workloads that have one.
func (c *change) newCA() {
	root, _ := c.plane.Secrets.Slot(naming.RoleRoot)
	switch {
	case c.OmitSecrets || c.live.Secrets.DataOf(root.Namespace(), root.Name()) != nil:
	case c.was.HasWorkloads:
		c.Guard(namePath, c.newCAWaiver(), "this control plane's workloads exist, but the Secret %s was not given: "+
			"a new CA would lock out every kubeconfig, service-account token and member cluster%s; "+
			"pass the live Secrets, or restore that one", root, c.etcdUnderANewCA())
	case c.Old != nil:
		c.Warn(namePath, "there is an old spec, but the Secret %s was not given, so this makes a new CA: "+
			"if the control plane has ever run, pass the live Secrets", root)
	}
}

// etcdUnderANewCA says what a person must do for etcd, which reads its CA only at start. A lone member on a volume rolls by itself.
func (c *change) etcdUnderANewCA() string {
	switch etcd, runs := c.was.LocalEtcd.From(record.Workloads); {
	case !runs:
	case etcd.Storage.EmptyDir != nil:
		return ", and the API server too until you restart etcd by ending its processes (deleting a pod would lose its data)"
	case etcd.Members > 1:
		return ", and the API server too until you restart etcd by deleting all its pods together (one alone could not rejoin the others)"
	}
	return ""
}

// newCAWaiver changes once the workloads have run or been restarted, so that one which
// let new Secrets through does not let a later loss through as well.
func (c *change) newCAWaiver() string {
	details := []string{c.plane.Namespace, c.plane.Name}
	for _, component := range c.plane.Enabled() {
		workload := c.live.Workload(naming.Name(c.plane.Karmada, component))
		if workload == nil {
			continue
		}
		details = append(details, string(workload.Object.GetUID()))
		if workload.StatefulSet() == nil {
			sum, hasRun := workload.Pods.Annotations[naming.AnnotationChecksum], workload.Ready > 0
			details = append(details, sum, strconv.FormatBool(hasRun), strconv.FormatInt(workload.Object.GetGeneration(), 10))
		}
	}
	return finding.Waiver("new-ca", details...)
}

// secretsAreCurrent catches an export from before a renewal or a rotation, or from another install.
func (c *change) secretsAreCurrent() {
	stored, server := checksum.After(c.plane, c.live), c.live.Workload(c.plane.Program(v1alpha1.ComponentAPIServer).Name)
	if stored.Root() == nil || server == nil {
		return
	}
	if !c.OmitSecrets && stored.Compare(server) == checksum.GeneratedDiffer {
		c.Warn(field.NewPath("Secrets"), "the API server does not run on those that were given. Either its pods have yet to roll, or "+
			"the Secrets are an old copy, and applying this would bring old keys back: if in doubt, export them again")
	}
	if lost := c.lostSigners(stored.Root()); len(lost) > 0 && c.was.Signers != c.was.Supersedes {
		root, _ := c.plane.Secrets.Slot(naming.RoleRoot)
		c.Guard(namePath, finding.Waiver("other-keys", c.plane.Namespace, c.plane.Name, c.was.Signers),
			"the Secret %s would not hold the %s that the live API server was given, so every client that depends on it would be locked "+
				"out. The Secret or the Deployment is an old copy, or from another install: export both again", root, strings.Join(lost, ", "))
	}
}

// lostSigners names the keys that the live API server signs with, and that the root Secret will not trust.
func (c *change) lostSigners(root map[string][]byte) (lost []string) {
	keys, _ := c.was.StoredKeys()
	was, next := keys.Rotation, c.now.Keys.Rotation
	// Whether Retire comes too early is for awaitPhase to say.
	calledOff := was.UnderWay() && (next == nil || next.ID != was.ID) && !c.OmitSecrets
	for _, row := range credential.Roots {
		signer, signs := record.SignerIn(c.was.Signers, row)
		trusted := record.TrustedKeys(root, row)
		if calledOff && len(trusted) > 1 && was.PhaseOf(row.RotationKey) != "" {
			const standby = 1 // It follows the signer, and is dropped with the rotation.
			trusted = slices.Delete(trusted, standby, standby+1)
		}
		if signs && len(trusted) > 0 && !slices.Contains(trusted, signer) {
			lost = append(lost, row.KeyFile())
		}
	}
	return lost
}
