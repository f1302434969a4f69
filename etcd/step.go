package etcd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
)

// Observed is what [Next] decides from. Read it afresh for each step, and not
// from a cache. The lists may hold a whole namespace: Next picks by name.
type Observed struct {
	// Members is etcd's linearizable member list. It is nil if etcd gave none.
	Members []Member
	// StatefulSets holds etcd's.
	StatefulSets []appsv1.StatefulSet
	// Pods holds the members' and the Jobs', with their status.
	Pods []corev1.Pod
	// Claims holds the members'. Steps annotate them after a restore, and grow them.
	Claims []corev1.PersistentVolumeClaim
	// ConfigMaps holds the one in which earlier steps left their notes.
	ConfigMaps []corev1.ConfigMap
	// Jobs holds those that earlier steps created, with their status.
	Jobs []batchv1.Job
	// CronJobs holds the backups, which a restore suspends. Without them, that is left to the caller.
	CronJobs []batchv1.CronJob
	// StorageClasses may hold those of the claims, so that one which cannot expand is named before any claim is patched.
	// Without them, a claim that is smaller than the StatefulSet's own template stays so.
	StorageClasses []storagev1.StorageClass
	// Secrets may hold the root Secret. Steps then keep its record up to date, so that
	// a render that sees only Secrets does not undo them. A caller that renders with
	// the live StatefulSet between steps can leave it out.
	Secrets []corev1.Secret
}

// Member is an entry of etcd's member list.
type Member struct {
	// ID is the number that etcdctl prints in hexadecimal.
	ID uint64
	// Name is empty until the member has started.
	Name string
	// PeerURLs are where the other members reach it.
	PeerURLs []string
	// IsLearner means that it has no vote yet.
	IsLearner bool
}

// ParseMembers reads a member list as "etcdctl member list -w json" prints it,
// or as etcd's JSON gateway answers.
func ParseMembers(list []byte) ([]Member, error) {
	var reply struct {
		Members []struct {
			Member
			// The gateway quotes its numbers, and etcdctl does not.
			ID json.Number
		}
	}
	malformed := errors.New("not a member list: give the output of etcdctl member list -w json")
	if json.Unmarshal(list, &reply) != nil || len(reply.Members) == 0 {
		return nil, malformed
	}
	members := make([]Member, len(reply.Members))
	for i, entry := range reply.Members {
		id, err := strconv.ParseUint(entry.ID.String(), 10, 64)
		if err != nil {
			return nil, malformed
		}
		members[i] = entry.Member
		members[i].ID = id
	}
	return members, nil
}

// Action is the kind of a [Step].
type Action string

const (
	// ActionDone means that etcd is as the spec says.
	ActionDone Action = "done"
	// ActionWait means that there is nothing to do but look again.
	ActionWait Action = "wait"

	// ActionAddLearner asks etcd to add a learner at Step.PeerURL.
	ActionAddLearner Action = "add learner"
	// ActionPromote asks etcd to give Step.Member a vote.
	ActionPromote Action = "promote"
	// ActionRemoveMember asks etcd to remove Step.Member.
	ActionRemoveMember Action = "remove member"
	// ActionUpdateMember asks etcd to move Step.Member to Step.PeerURL.
	ActionUpdateMember Action = "update member"

	// ActionCreate creates Step.Object. It must not replace one that exists.
	ActionCreate Action = "create"
	// ActionPatch applies Step.Patch to Step.Object.
	ActionPatch Action = "patch"
	// ActionDelete deletes Step.Object, with its UID as a precondition.
	ActionDelete Action = "delete"
	// ActionOrphan is ActionDelete with the propagation policy Orphan, which leaves the pods of
	// a StatefulSet running. Apply a render next. It comes only after the spec's claims have grown.
	ActionOrphan Action = "orphan"
)

// Step is one thing to do. If it fails, look again and ask for the next step:
// etcd refuses changes for some seconds after a member joins.
type Step struct {
	// Action says what to do, and which of the other fields are set.
	Action Action
	// Reason says why, for a person.
	Reason string
	// Member is the ID of the member to promote, remove or update.
	Member uint64
	// PeerURL is the address of the member to add or update.
	PeerURL string
	// Pod names a healthy member to send a change of membership to.
	Pod string
	// Call is that change, ready to be sent. Its URL is empty in any other step.
	Call Call
	// Object has its TypeMeta set. To patch or delete, it holds only what identifies it.
	Object interface {
		metav1.Object
		runtime.Object
	}
	// Patch is a JSON patch. It fails if the object has changed since it was observed.
	Patch []byte
}

func wait(format string, args ...any) Step {
	return Step{Action: ActionWait, Reason: fmt.Sprintf(format, args...)}
}

var (
	statefulSetType = metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"}
	configMapType   = metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}
	secretType      = metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}
	podType         = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
	jobType         = metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}
	cronJobType     = metav1.TypeMeta{APIVersion: "batch/v1", Kind: "CronJob"}
	claimType       = metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"}
)

func identity(object metav1.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID()}
}

func deletePod(pod *corev1.Pod, why string) Step {
	if pod.DeletionTimestamp != nil {
		return wait("the pod %s is stopping", pod.Name)
	}
	return Step{
		Action: ActionDelete,
		Object: &corev1.Pod{TypeMeta: podType, ObjectMeta: identity(pod)},
		Reason: "delete the pod " + pod.Name + ", since " + why,
	}
}

// operation is one entry of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

func jsonPatch(operations ...operation) []byte {
	patch, _ := json.Marshal(operations) // Strings, numbers and API types always encode.
	return patch
}

// unchanged fails a patch if the object has been written since it was observed.
func unchanged(object metav1.Object) operation {
	return operation{Op: "test", Path: "/metadata/resourceVersion", Value: object.GetResourceVersion()}
}

// setAnnotations replaces them all, so it must follow [unchanged]. An empty value removes its key.
func setAnnotations(object metav1.Object, changes map[string]string) operation {
	annotations := labels.Merge(object.GetAnnotations(), changes)
	maps.DeleteFunc(annotations, func(key, value string) bool { return value == "" && labels.Set(changes).Has(key) })
	return operation{Op: "add", Path: "/metadata/annotations", Value: annotations}
}

func patchClaim(claim *corev1.PersistentVolumeClaim, change operation, reason string) Step {
	object := &corev1.PersistentVolumeClaim{TypeMeta: claimType, ObjectMeta: identity(claim)}
	return Step{Action: ActionPatch, Object: object, Patch: jsonPatch(unchanged(claim), change), Reason: reason}
}
