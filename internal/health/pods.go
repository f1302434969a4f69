package health

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/checksum"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// workload is nil if the program has none.
func (c *checkup) workload(program *plane.Program) *live.Workload {
	var object live.Object = live.Named(c.Deployments, c.plane.Namespace, program.Name)
	if program.Component == v1alpha1.ComponentEtcd {
		object = live.Named(c.StatefulSets, c.plane.Namespace, program.Name)
	}
	if live.IsNil(object) {
		return nil
	}
	workload, _ := live.AsWorkload(object) // It is typed already.
	return workload
}

// programs counts the pods of each, and gives the fault of the first that has one.
func (c *checkup) programs() (first *Fault) {
	for i := range c.plane.Programs {
		program := &c.plane.Programs[i]
		counted := Workload{Name: program.Name, Wanted: *program.Replicas}
		if workload := c.workload(program); workload != nil {
			counted.Ready = workload.Ready
		}
		c.report.Workloads, first = append(c.report.Workloads, counted), cmp.Or(first, c.program(program))
	}
	return first
}

func (c *checkup) program(program *plane.Program) *Fault {
	workload := c.workload(program)
	if workload == nil {
		return fault("WorkloadMissing", runApply, "%s does not exist", program.Name)
	}
	if found := c.podsOf(program); found != nil {
		return found
	}
	switch object := strings.ToLower(live.KindOf(workload.Object)) + "/" + program.Name; {
	case workload.WaitsFor != "":
		return fault("NotReady", "if it stays so, see kubectl describe "+c.inNamespace(object)+", and its logs",
			"%s is not ready: %s%s", program.Name, workload.WaitsFor, c.lastWarningOfPods(program))
	case workload.Wanted < *program.Replicas:
		return fault("ScaledDown", runApply, "%s is scaled to %d, and the spec asks for %d", program.Name, workload.Wanted, *program.Replicas)
	}
	return nil
}

// podsOf finds what stops a program's pods, or will once they restart.
func (c *checkup) podsOf(program *plane.Program) *Fault {
	workload := c.workload(program)
	if workload == nil || workload.Wanted == 0 {
		return nil
	}
	first := c.missingSource(program.Name, &workload.Pods.Spec)
	pods := c.pods(program)
	for _, pod := range pods {
		if !live.PodIsReady(pod) {
			first = cmp.Or(first, c.unplaced(pod), c.stoppedContainer(program, pod))
		}
	}
	if said := c.lastWarning(workload.Object); first == nil && len(pods) < int(workload.Wanted) && said != "" {
		return fault("PodsRefused", "change the spec, or the quota or admission policy that refuses them",
			"the pods of %s cannot be made%s", program.Name, said)
	}
	return first
}

// pods leaves out those that are stopping, and those that have ended for good, as evicted ones have.
func (c *checkup) pods(program *plane.Program) (pods []*corev1.Pod) {
	selector := labels.SelectorFromValidatedSet(program.Selector)
	for i := range c.Pods {
		pod := &c.Pods[i]
		ours := pod.Namespace == c.plane.Namespace && selector.Matches(labels.Set(pod.Labels))
		if ours && pod.DeletionTimestamp == nil && !live.PodHasEnded(pod) {
			pods = append(pods, pod)
		}
	}
	return pods
}

func (c *checkup) missingSource(workload string, pod *corev1.PodSpec) *Fault {
	for _, source := range checksum.Sources(pod) {
		kind, data := "Secret", c.dataOf(source)
		if source.ConfigMap {
			kind = "ConfigMap"
		}
		next := "create it, or take it out of the spec"
		if c.isGenerated(source) {
			next = runApply
		}
		absent := slices.IndexFunc(source.Keys, func(key string) bool { _, has := data[key]; return !has })
		switch {
		case source.Optional:
		case data == nil:
			return fault(kind+"Missing", next, "the pods of %s need the %s %s, which does not exist", workload, kind, source.Name)
		case absent >= 0:
			return fault(kind+"Missing", next, "the pods of %s need the key %s, which the %s %s lacks",
				workload, source.Keys[absent], kind, source.Name)
		}
	}
	return nil
}

// dataOf is nil only if the object does not exist.
func (c *checkup) dataOf(source checksum.Source) map[string][]byte {
	if source.ConfigMap {
		return live.DataOf(live.Named(c.ConfigMaps, c.plane.Namespace, source.Name))
	}
	if secret := live.Named(c.Secrets, c.plane.Namespace, source.Name); secret != nil {
		return supplied.Data(secret)
	}
	return nil
}

func (c *checkup) isGenerated(source checksum.Source) bool {
	if source.ConfigMap {
		return source.Name == c.plane.EtcdStateName()
	}
	return slices.ContainsFunc(c.plane.Secrets.Generated(), func(slot naming.Slot) bool { return slot.Name() == source.Name })
}

// unplaced says why a pod has no node.
func (c *checkup) unplaced(pod *corev1.Pod) *Fault {
	var scheduler string
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			scheduler = condition.Message
		}
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		name := volume.PersistentVolumeClaim.ClaimName
		claim := live.Named(c.Claims, pod.Namespace, name)
		// A claim may also be pending because it waits for its pod to get a node.
		if claim != nil && claim.Status.Phase != corev1.ClaimBound && (strings.Contains(scheduler, "unbound") || c.lastWarning(claim) != "") {
			return fault("ClaimUnbound", "give the cluster that storage class or a fitting volume; see kubectl describe "+c.inNamespace("pvc/"+name),
				"the claim %s has no volume%s", name, c.lastWarning(claim))
		}
	}
	if scheduler != "" {
		return fault("Unschedulable", "make room on a node, or relax the requests, node selector or affinity in the spec",
			"the pod %s fits no node: %s", pod.Name, clip(scheduler))
	}
	return nil
}

func (c *checkup) stoppedContainer(program *plane.Program, pod *corev1.Pod) *Fault {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := cmp.Or(status.State.Waiting, &corev1.ContainerStateWaiting{})
		exit := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
		switch {
		case status.Ready:
		case strings.Contains(waiting.Reason, "Image"):
			return fault("ImagePull", "correct the image under "+program.Path.String()+", or give the nodes access to it",
				"the pod %s cannot pull the image %s: %s", pod.Name, status.Image, clip(waiting.Message))
		case strings.HasPrefix(waiting.Reason, "Create"):
			return fault("CannotStart", "correct that under "+program.Path.String()+", and "+runApply,
				"the pod %s cannot start: %s", pod.Name, clip(waiting.Message))
		case exit == nil:
		case status.State.Running != nil && c.Now.Sub(exit.FinishedAt.Time) > longAgo:
		case exit.Reason == "OOMKilled":
			return fault("OutOfMemory", "raise the memory limit in "+program.Path.Child("resources").String()+", and "+runApply,
				"the pod %s runs out of memory", pod.Name)
		default:
			next := "if a setting under " + program.Path.String() + " is the cause, correct it and " + runApply +
				"; the whole log is in kubectl logs --previous " + c.inNamespace(pod.Name)
			return fault("Crashing", next, "the pod %s exits with code %d: %s", pod.Name, exit.ExitCode, lastWords(exit.Message))
		}
	}
	return nil
}

// longAgo is after the kubelet would have restarted a container that never got through its start.
const longAgo = 10 * time.Minute

var soundsFatal = regexp.MustCompile(`(?i)^(error|panic)\b|^[EF]\d{4} |"level":"(fatal|panic)"|not defined|unknown flag|invalid value`)

// lastWords picks the line of a log that most likely says why the program ended.
func lastWords(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	for _, line := range slices.Backward(lines) {
		if soundsFatal.MatchString(line) {
			return clip(line)
		}
	}
	return cmp.Or(clip(lines[len(lines)-1]), "it left no message")
}

func clip(text string) string {
	const longest = 300
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// lastWarning is an object's latest event after a colon, or nothing.
func (c *checkup) lastWarning(object metav1.Object) (said string) {
	var latest time.Time
	for _, event := range c.Events {
		if event.InvolvedObject.UID == object.GetUID() && !event.LastTimestamp.Time.Before(latest) {
			said, latest = ": "+clip(event.Message), event.LastTimestamp.Time
		}
	}
	return said
}

func (c *checkup) lastWarningOfPods(program *plane.Program) string {
	for _, pod := range c.pods(program) {
		if said := c.lastWarning(pod); said != "" && !live.PodIsReady(pod) {
			return "; " + pod.Name + said
		}
	}
	return ""
}
