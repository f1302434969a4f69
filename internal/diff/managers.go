package diff

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// fieldSet is one manager's fields, as managedFields writes them. A value that is replaced whole has no children.
type fieldSet = map[string]any

// manager is an entry of managedFields.
type manager struct {
	name, time string
	fields     fieldSet
	// applies means that it uses server-side apply, and renders that it has applied our label so.
	applies, renders bool
}

func (m manager) holds(at fieldPath) bool {
	keys, _ := follow(m.fields, at)
	return len(keys) == len(at)
}

// managedFields shares each set of fields with the object.
func managedFields(object map[string]any) (all []manager) {
	metadata, _ := object["metadata"].(map[string]any)
	entries, _ := metadata["managedFields"].([]any)
	for _, entry := range entries {
		entry, _ := entry.(map[string]any)
		name, _ := entry["manager"].(string)
		time, _ := entry["time"].(string)
		fields, _ := entry["fieldsV1"].(fieldSet)
		applies := entry["operation"] == string(metav1.ManagedFieldsOperationApply)
		all = append(all, manager{name: name, time: time, fields: fields, applies: applies, renders: applies && holdsOurLabel(fields)})
	}
	return all
}

// managers say who wrote a live object's fields.
type managers struct {
	all []manager
	// latest is the place of the last one to apply a render, or -1.
	latest int
	// ours is the one that will apply this render: the one that is named as its manager, or else the latest.
	ours int
	// undecoded is kubectl's copy of what it applied on the client's side, until lastApplied has turned it into decoded.
	undecoded string
	decoded   map[string]any
	// fromCluster is false for a rendered file, which nobody has applied yet.
	fromCluster bool
}

// managersOf reads the fields of the live copy of a rendered object.
func managersOf(object map[string]any, wanted live.Object) *managers {
	if live.KindOf(wanted) == "Secret" {
		object = nil // Secrets are written whole.
	}
	metadata, _ := object["metadata"].(map[string]any)
	m := &managers{all: managedFields(object), latest: -1, ours: -1, fromCluster: metadata["uid"] != nil}
	m.undecoded, _, _ = unstructured.NestedString(metadata, "annotations", corev1.LastAppliedConfigAnnotation)
	for i, manager := range m.all {
		if manager.renders && (m.latest < 0 || manager.time >= m.all[m.latest].time) {
			m.latest = i
		}
		if manager.renders && manager.name == live.ManagerOf(wanted) {
			m.ours = i
		}
	}
	if m.ours < 0 {
		m.ours = m.latest
	}
	return m
}

// lastApplied decodes kubectl's copy when it is first needed, since a CRD's is large and most comparisons do without.
func (m *managers) lastApplied() map[string]any {
	if m.undecoded != "" {
		_ = kubejson.Unmarshal([]byte(m.undecoded), &m.decoded) // A damaged one is as good as none.
		m.undecoded = ""
	}
	return m.decoded
}

// holdsOurLabel takes either of the two, since a GitOps tool may rewrite the usual one, and so take it from us.
func holdsOurLabel(fields fieldSet) bool {
	_, labels := follow(fields, fieldPath{{name: "metadata"}, {name: "labels"}})
	return labels["f:"+naming.LabelManagedBy] != nil || labels["f:"+record.LabelManager] != nil
}

func (m *managers) neverApplied() bool { return len(m.all) > 0 && m.ours < 0 }

// cannotTell holds for an object in a cluster that does not show what we applied.
func (m *managers) cannotTell() bool { return m.fromCluster && m.ours < 0 && m.lastApplied() == nil }

// weApplied reports whether a field that only the live object has is from an earlier render, and not someone else's.
func (m *managers) weApplied(at fieldPath, rendered int) bool {
	parent, name := at.lastNames()
	switch {
	case m.ours < 0 && m.lastApplied() != nil:
		return wasApplied(m.lastApplied(), at)
	case m.ours < 0:
		// Controllers and tools add labels and annotations of their own.
		return parent != "labels" && parent != "annotations" || strings.HasPrefix(name, "karmadagen/")
	}
	inOurs, inOthers, inWholeValue := false, false, false
	for i, manager := range m.all {
		keys, inner := follow(manager.fields, at)
		has, isOurs := len(keys) == len(at), i == m.ours || i == m.latest
		inOurs, inOthers = inOurs || has && isOurs, inOthers || has && !isOurs
		// If someone has replaced an atomic value that we render, the next apply replaces all of it again.
		inWholeValue = inWholeValue || len(keys) > 0 && len(inner) == 0 && (isOurs || len(keys) <= rendered)
	}
	return inOurs || !inOthers && (inWholeValue || m.isOrphanedAccount(at))
}

// cameWithARender reports whether some tool has applied a field with a render, on either side.
func (m *managers) cameWithARender(at fieldPath) bool {
	rendered := func(manager manager) bool { return manager.renders && manager.holds(at) }
	return slices.ContainsFunc(m.all, rendered) || wasApplied(m.lastApplied(), at)
}

// isOrphanedAccount holds for a pod's account that nobody manages. An API server copies each of
// the two fields into the other, so one that was applied alone comes back when it is dropped.
func (m *managers) isOrphanedAccount(at fieldPath) bool {
	if _, name := at.lastNames(); name != "serviceAccountName" && name != "serviceAccount" {
		return false
	}
	named := append(slices.Clone(at[:len(at)-1]), step{name: "serviceAccountName"})
	for i, manager := range m.all {
		if i != m.ours && manager.holds(named) {
			return false
		}
	}
	return true
}

// outlivesAnApply reports whether a dropped field would stay: because a tool that once wrote the whole object holds it too, or nobody does.
func (m *managers) outlivesAnApply(at fieldPath) bool {
	if m.ours < 0 {
		return false
	}
	if !m.all[m.ours].holds(at) {
		return m.isOrphanedAccount(at)
	}
	for i := range m.all {
		if m.shares(i, at) {
			return true
		}
	}
	// The tool that came after us may apply again, and cannot remove what we hold.
	return m.ours != m.latest
}

// shares reports whether another manager holds a field with us. One that applies something other than a render means to keep it.
func (m *managers) shares(i int, at fieldPath) bool {
	other := m.all[i]
	ourKeys, ours := follow(m.all[m.ours].fields, at)
	keys, theirs := follow(other.fields, at)
	return i != m.ours && (!other.applies || other.renders) && len(keys) == len(at) && len(ourKeys) == len(at) && overlap(ours, theirs)
}

func overlap(a, b fieldSet) bool {
	for key, inner := range a {
		innerA, _ := inner.(fieldSet)
		if innerB, has := b[key].(fieldSet); has && key != "." && overlap(innerA, innerB) {
			return true
		}
	}
	return len(a)+len(b) == 0
}

// Release edits the managedFields of a copy of the live object, so that the next apply
// removes all that the render has dropped. It reports whether there was anything to do.
func (r Result) Release(copied *unstructured.Unstructured) bool {
	edited := managedFields(copied.Object)
	for _, at := range r.shared {
		last := len(at) - 1
		for i, other := range r.managers.all {
			if r.managers.shares(i, at) {
				keys, _ := follow(other.fields, at)
				if parents, parent := follow(edited[i].fields, at[:last]); len(parents) == last {
					delete(parent, keys[last])
				}
			}
		}
		if parents, parent := follow(edited[r.managers.ours].fields, at[:last]); len(parents) == last && r.managers.isOrphanedAccount(at) {
			parent["f:"+at[last].name] = fieldSet{}
		}
	}
	return len(r.shared) > 0
}

// follow goes along a path as far as a set has it, and returns the keys that it took.
func follow(set fieldSet, at fieldPath) (keys []string, inner fieldSet) {
	for _, s := range at {
		key := "f:" + s.name
		if s.isItem {
			key = itemKey(set, s.item)
		}
		next, has := set[key].(fieldSet)
		if !has {
			break
		}
		keys, set = append(keys, key), next
	}
	return keys, set
}

// itemKey finds a list's item in a set, where it stands as some of its fields, as in k:{"name":"etcd"}.
func itemKey(set fieldSet, item any) string {
	fields, _ := item.(map[string]any)
	if byName, _ := json.Marshal(map[string]any{"name": fields["name"]}); set["k:"+string(byName)] != nil {
		return "k:" + string(byName)
	}
	for key := range set {
		var identity map[string]any
		matches := strings.HasPrefix(key, "k:") && json.Unmarshal([]byte(key[len("k:"):]), &identity) == nil
		for name, value := range identity {
			matches = matches && sameValue(value, fields[name])
		}
		if matches {
			return key
		}
	}
	return ""
}

// mergedLists are those in which a client-side apply leaves other people's items.
var mergedLists = []string{"containers", "initContainers", "env", "volumes", "volumeMounts", "ports", "imagePullSecrets", "webhooks"}

// wasApplied looks a path up in kubectl's copy.
func wasApplied(value any, at fieldPath) bool {
	for i, s := range at {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		if !s.isItem {
			value = fields[s.name]
		} else if !slices.Contains(mergedLists, at[i-1].name) {
			return true
		} else if place := slices.Index(at[:i].itemSteps(items), step{name: s.name, isItem: true, repeat: s.repeat}); place >= 0 {
			value = items[place]
		} else {
			return false
		}
	}
	return value != nil
}
