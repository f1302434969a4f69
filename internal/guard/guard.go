// Package guard refuses the changes to a live control plane that lose data, lock
// someone out or cannot be applied. The from_ files merge what the workloads, the
// root Secret and the old spec show into one [record.Previous]. The other files
// hold the rules, which [Run] applies once.
package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
)

// ErrDamaged is pki's error of that name. A record that cannot be read gives it too.
var ErrDamaged = errors.New("root material is damaged or lost")

var (
	namePath     = field.NewPath("metadata", "name")
	specPath     = field.NewPath("spec")
	etcdPath     = specPath.Child("components", "etcd")
	externalPath = etcdPath.Child("external")
	localPath    = v1alpha1.ComponentEtcd.Path()
	serverPath   = v1alpha1.ComponentAPIServer.Path()
)

// Old is the spec that was rendered last, with what is wrong with it.
type Old struct {
	*plane.Plane
	Faults field.ErrorList
}

// Options are the caller's, as karmadagen.Options has them.
type Options struct {
	// Old may be nil.
	Old                           *Old
	Server                        string
	Adopt, EtcdSteps, OmitSecrets bool
}

// change holds a spec together with the state that it would replace.
type change struct {
	*finding.List
	Options
	plane *plane.Plane
	live  *live.Snapshot
	was   *record.Previous
	now   *record.Record
	// moves means that the spec goes from a local etcd to an external one, or back.
	moves bool
	// said are the paths and waivers of the findings about stores, so that servers which share a field give one.
	said []string
	// noEtcd means that a local etcd is known to have no StatefulSet.
	noEtcd bool
	// disputed are the fields that fit the workloads, but not the root Secret.
	disputed []*field.Path
}

// Run describes a plane with what it inherits from the one that runs, and adds its findings
// about the change to a list. An error means that an input cannot be read.
func Run(findings *finding.List, p *plane.Plane, running *live.Snapshot, o Options) (*accepted.Spec, error) {
	if err := cmp.Or(checkServerOption(p, o.Server), checkInstallers(p, running, o)); err != nil {
		return nil, err
	}
	was, err := previous(p, running, o)
	if err != nil {
		return nil, err
	}
	p = p.Inheriting(inheritance(p, was, o))
	c := &change{List: findings, Options: o, plane: p, live: running, was: was, now: nextRecord(p, was, running)}
	c.noEtcd, c.now.Outgoing = findsNoEtcd(p, running, was, o), c.outgoing()

	before := len(c.Errs)
	c.compareSettings()
	c.encryptionKeys()
	c.etcdData()
	c.etcdUser()
	c.smallClaims()
	c.adoption()
	c.importedPlaneHasStopped()
	c.warnOfGaps()
	c.newCA()
	if len(c.Errs) == before {
		c.warnOfDisputes()
		c.lastPhaseHasRolledOut()
		c.secretsAreCurrent()
	}
	return &accepted.Spec{Plane: p, Live: running, Previous: was, Next: c.now}, nil
}

// Compare applies those rules that need only two specs.
func Compare(findings *finding.List, p *plane.Plane, old *Old) {
	was := &record.Previous{}
	addOldSpec(was, old)
	c := &change{List: findings, Options: Options{Old: old}, plane: p, live: &live.Snapshot{}, was: was, now: recordOf(p)}
	c.compareSettings()
}

func (c *change) compareSettings() {
	c.identity()
	if external, changes := changed(c, etcdPath, c.was.ExternalEtcd, c.now.ExternalEtcd); changes {
		c.guard(etcdPath, "etcd-kind", external, c.now.ExternalEtcd,
			"cannot change between local and external: the data would stay behind%s; "+moveRunbook, c.unreadable(v1alpha1.ComponentAPIServer))
		c.moves = true
	}
	c.localEtcd()
	c.stores()
	c.encryptionFlags()
	c.versions()
	c.rotation()
	c.customCAs()
	c.service()
	c.serviceSubnet()
	c.serviceAccountTokens()
	c.outsideAddress()
}

// changed gives the value of a fact, if the spec would change it. at is the field that sets it,
// and is noted as disputed if only the workloads agree with the spec.
func changed[T any](c *change, at *field.Path, fact record.Fact[T], now T) (was T, changes bool) {
	return changedPart(c, at, fact, now, func(whole T) T { return whole })
}

// changedPart is changed for one part of a fact.
func changedPart[T, Part any](c *change, at *field.Path, fact record.Fact[T], now T, part func(T) Part) (was T, changes bool) {
	isWanted := func(value T) bool { return equality.Semantic.DeepEqual(part(value), part(now)) }
	was, from, changes := fact.Unlike(isWanted)
	if stored, known := fact.From(record.RootSecret); known && !changes && !isWanted(stored) {
		c.disputed = append(c.disputed, at)
	}
	return was, changes && c.mayHaveRun(from, at)
}

// mayHaveRun is false for a value that the old spec was refused for, so that correcting it is allowed.
// A refusal with a waiver is another matter: it may have been let through.
func (c *change) mayHaveRun(from record.Source, at *field.Path) bool {
	if from != record.OldSpec {
		return true
	}
	return !slices.ContainsFunc(c.Old.Faults, func(fault *field.Error) bool {
		// With these faults the old spec had no usable storage, so any change to its storage is a correction.
		noStore := at.String() == localPath.Child("volumeData").String() ||
			fault.Field == externalPath.Child("endpoints").String() && fault.Type == field.ErrorTypeRequired
		return fault.Type != field.ErrorTypeForbidden && (under(at.String(), fault.Field) || noStore && under(fault.Field, at.String()))
	})
}

// under reports whether a path is parent, or lies inside it.
func under(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// guard refuses a change, with a waiver that stands for this control plane and these two values.
func (c *change) guard(at *field.Path, kind string, from, to any, format string, args ...any) {
	c.Guard(at, c.waiver(kind, from, to), format, args...)
}

func (c *change) waiver(kind string, from, to any) string {
	return waiverOf(c.now.Namespace, c.now.Name, kind, from, to)
}

func waiverOf(namespace, name, kind string, from, to any) string {
	values, _ := json.Marshal([]any{from, to}) // a record's values always encode
	return finding.Waiver(kind, namespace, name, string(values))
}

// warnOfGaps says what a live control plane's inputs are too few to check.
func (c *change) warnOfGaps() {
	const unnoticed = "so a change to etcd's members, storage or prefix would go unnoticed"
	_, hasRoot := c.was.StoredKeys()
	server, hasServer := c.was.Stores[v1alpha1.ComponentAPIServer].From(record.Workloads)
	_, hasEtcd := c.was.LocalEtcd.Get()
	switch {
	case c.was.Recorded:
	case hasRoot && !hasServer:
		c.Warn(specPath, "the control plane has no record of its settings yet, and its workloads were not given, %s: "+
			"pass the live workloads too", unnoticed)
	case server.Local && !hasEtcd && c.Old == nil:
		c.Warn(etcdPath, "the API server runs on a local etcd, but neither its StatefulSet nor a record was given, %s: "+
			"pass the StatefulSet too", unnoticed)
	}
}

// warnOfDisputes warns of a change that fits the workloads but not the record. The workloads win, but they may be an old export.
func (c *change) warnOfDisputes() {
	// A controller reads afresh, and its record lags after every resize.
	if c.EtcdSteps || !c.was.Recorded {
		return
	}
	for _, at := range c.disputed {
		c.Warn(at, "fits the workloads that were given, but not the record in the root Secret. If the workloads are an old export, "+
			"applying this would undo a later change: export them again")
	}
}
