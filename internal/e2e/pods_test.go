//go:build linux

package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// pods lists those that match a label selector, by name.
func (ns *namespace) pods(selector string) []corev1.Pod {
	ns.t.Helper()
	var list corev1.PodList
	check(ns.t, ns.api.do("GET", ns.path("pods?labelSelector="+url.QueryEscape(selector)), nil, &list))
	return list.Items
}

// current is pods, less those that are stopping.
func (ns *namespace) current(selector string) []corev1.Pod {
	return slices.DeleteFunc(ns.pods(selector), func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// waitPod returns a pod once it is as wanted.
func (ns *namespace) waitPod(name, what string, wanted func(corev1.Pod) bool) (pod corev1.Pod) {
	ns.t.Helper()
	eventually(ns.t, "waiting until "+name+" "+what, func() error {
		pod = corev1.Pod{}
		if err := ns.api.do("GET", ns.path("pods/"+name), nil, &pod); err != nil || wanted(pod) {
			return err
		}
		return fmt.Errorf("it is %s", pod.Status.Phase)
	})
	return pod
}

func isReady(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func hasEnded(pod corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func restarts(pod corev1.Pod) (count int32) {
	for _, status := range pod.Status.ContainerStatuses {
		count += status.RestartCount
	}
	return count
}

// lastExit is that of the pod's first container to have had one, or empty.
func lastExit(pod corev1.Pod) corev1.ContainerStateTerminated {
	for _, status := range pod.Status.ContainerStatuses {
		if exit := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); exit != nil {
			return *exit
		}
	}
	return corev1.ContainerStateTerminated{}
}

// logs are those of all the pod's containers.
func (ns *namespace) logs(pod corev1.Pod) (text string) {
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		var part []byte
		_ = ns.api.do("GET", ns.path("pods/"+pod.Name+"/log?container="+container.Name), nil, &part) // It may not have started.
		text += string(part)
	}
	return text
}

// stopPods keeps each pod's program down until the pod is deleted, by giving it an image that lacks the program.
func (ns *namespace) stopPods(pods ...corev1.Pod) {
	ns.t.Helper()
	for _, pod := range pods {
		ns.kubectl(nil, "set image pod/"+pod.Name, pod.Spec.Containers[0].Name+"="+testpodImage).must(ns.t)
	}
	for _, pod := range pods {
		ns.waitPod(pod.Name, "has stopped", func(now corev1.Pod) bool { return restarts(now) > restarts(pod) })
	}
}

func (ns *namespace) deletePods(pods ...corev1.Pod) {
	ns.t.Helper()
	for _, pod := range pods {
		check(ns.t, ns.api.do("DELETE", ns.path("pods/"+pod.Name), nil, nil))
	}
	for _, pod := range pods {
		ns.waitGone("pods", &pod)
	}
}

// forbidRestarts watches every pod from now on. The function that it returns fails the test if any has restarted.
func (ns *namespace) forbidRestarts() (verify func()) {
	before, crashes := map[string]int32{}, map[string]string{}
	for _, pod := range ns.pods("") {
		before[string(pod.UID)] = restarts(pod)
	}
	look := func() {
		var list corev1.PodList
		_ = ns.api.do("GET", ns.path("pods"), nil, &list) // The next look makes up for one that fails.
		for _, pod := range list.Items {
			if exit := lastExit(pod); restarts(pod) > before[string(pod.UID)] {
				crashes[pod.Name] = fmt.Sprintf("exit code %d, %s", exit.ExitCode, lastWords(exit.Message))
			}
		}
	}
	stop := repeat(ns.t, 3*time.Second, look)
	return func() {
		ns.t.Helper()
		stop()
		look()
		for _, name := range slices.Sorted(maps.Keys(crashes)) {
			ns.t.Errorf("%s restarted: %s", name, crashes[name])
		}
	}
}

// onClaim runs a script as root in a claim's folder, and returns what it printed.
func (ns *namespace) onClaim(claim, script string) string {
	ns.t.Helper()
	source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}}
	pod := corev1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: "on-claim-"}, Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Volumes:       []corev1.Volume{{Name: "claim", VolumeSource: source}},
		Containers: []corev1.Container{{
			Name: "script", Image: testpodImage, Command: []string{"sh", "-ec", script}, WorkingDir: "/claim",
			VolumeMounts: []corev1.VolumeMount{{Name: "claim", MountPath: "/claim"}},
		}},
	}}
	check(ns.t, ns.api.do("POST", ns.path("pods"), pod, &pod))
	pod = ns.waitPod(pod.Name, "has ended", hasEnded)
	printed := ns.logs(pod)
	if pod.Status.Phase != corev1.PodSucceeded {
		ns.t.Fatalf("%s failed on %s:\n%s", script, claim, printed)
	}
	ns.deletePods(pod)
	return printed
}

// runCronJob starts a CronJob's Job now, and waits for its end.
func (ns *namespace) runCronJob(name string) (succeeded bool, logs string) {
	ns.t.Helper()
	var cronJob batchv1.CronJob
	jobs := "/apis/batch/v1/namespaces/" + ns.name + "/"
	check(ns.t, ns.api.do("GET", jobs+"cronjobs/"+name, nil, &cronJob))
	job := batchv1.Job{ObjectMeta: metav1.ObjectMeta{GenerateName: "run-"}, Spec: cronJob.Spec.JobTemplate.Spec}
	check(ns.t, ns.api.do("POST", jobs+"jobs", job, &job))
	eventually(ns.t, "the run of "+name, func() error {
		err := ns.api.do("GET", jobs+"jobs/"+job.Name, nil, &job)
		if slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed
		}) {
			return nil
		}
		return errors.Join(errors.New("it has not ended"), err)
	})
	for _, pod := range ns.pods(batchv1.JobNameLabel + "=" + job.Name) {
		if job.Status.Succeeded == 0 || pod.Status.Phase == corev1.PodSucceeded {
			logs += ns.logs(pod)
		}
	}
	return job.Status.Succeeded > 0, logs
}
