package etcd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// notes are what one step must leave for later ones. They live in a ConfigMap
// that no render writes, so no render can undo them. recall.go deals with its loss.
type notes struct {
	// founded means that the cluster has existed. An empty member then joins it or
	// refuses to start, and never founds another.
	founded bool
	// members are the ordinals in the last member list, for when etcd gives none.
	members []int
	// restores are the IDs of the finished restores, oldest first.
	restores []string
	// abandoned are the IDs of restores that were given up once their Job had begun to fill a folder.
	abandoned []string
	// retired are the UIDs of the claims and pods of members that were removed. No other claim is ever deleted.
	retired []string
	// kept are the UIDs of the claims that hold data from before a restore. They count until the claims are marked.
	kept []string
}

// superseded is no valid cluster state, so etcd exits on it. That stops a pod that
// would start on the data from before a restore.
const superseded = "superseded-by-a-restore"

func readNotes(stored *corev1.ConfigMap) (notes, error) {
	if stored == nil {
		return notes{}, nil
	}
	read := notes{
		founded:   stored.Data[plane.EtcdStateKey("")] != "",
		restores:  strings.Fields(stored.Data[plane.EtcdRestoresKey]),
		abandoned: strings.Fields(stored.Data["abandoned"]),
		retired:   strings.Fields(stored.Data["retired"]),
		kept:      strings.Fields(stored.Data["kept"]),
	}
	for text := range strings.FieldsSeq(stored.Data["members"]) {
		ordinal, err := strconv.Atoi(text)
		if err != nil || ordinal < 0 || ordinal >= plane.MaxMembers {
			read.members = nil
			break
		}
		read.members = append(read.members, ordinal)
	}
	if len(read.members) == 0 {
		return notes{}, fmt.Errorf("the ConfigMap %s lists no members: it is damaged, or it belongs to something else", stored.Name)
	}
	slices.Sort(read.members)
	return read, nil
}

// restore is the ID of the restore whose data is in use, if any.
func (n notes) restore() string {
	if len(n.restores) == 0 {
		return ""
	}
	return n.restores[len(n.restores)-1]
}

func (n notes) data() map[string]string {
	ordinals := make([]string, len(n.members))
	for i, ordinal := range n.members {
		ordinals[i] = strconv.Itoa(ordinal)
	}
	data := map[string]string{}
	lists := map[string][]string{
		"members": ordinals, plane.EtcdRestoresKey: n.restores, "abandoned": n.abandoned, "retired": n.retired, "kept": n.kept,
	}
	for key, words := range lists {
		if len(words) > 0 {
			data[key] = strings.Join(words, " ")
		}
	}
	if n.founded {
		// The second key is the first unless there was a restore.
		data[plane.EtcdStateKey("")] = superseded
		data[plane.EtcdStateKey(n.restore())] = plane.EtcdExists
	}
	return data
}

// note is the step that stores changed notes.
func (c *cluster) note(changed notes, reason string) Step {
	if c.stored != nil {
		return Step{
			Action: ActionPatch,
			Reason: reason,
			Object: &corev1.ConfigMap{TypeMeta: configMapType, ObjectMeta: identity(c.stored)},
			Patch:  jsonPatch(unchanged(c.stored), operation{Op: "add", Path: "/data", Value: changed.data()}),
		}
	}
	object := &corev1.ConfigMap{
		TypeMeta: configMapType,
		ObjectMeta: metav1.ObjectMeta{
			Namespace: c.plane.Namespace,
			Name:      c.plane.EtcdStateName(),
			Labels:    map[string]string{naming.LabelName: naming.App(c.program.Component), naming.LabelInstance: c.plane.Name},
			// Argo CD would otherwise take the instance label to mean that it may delete this.
			Annotations: record.KeepOutOfGit(),
		},
		Data: changed.data(),
	}
	// The notes last as long as the data, and an emptyDir goes with its StatefulSet.
	if c.volumes.EmptyDir != nil && c.set.UID != "" {
		object.OwnerReferences = []metav1.OwnerReference{
			{APIVersion: statefulSetType.APIVersion, Kind: statefulSetType.Kind, Name: c.set.Name, UID: c.set.UID},
		}
	}
	return Step{Action: ActionCreate, Object: object, Reason: reason}
}
