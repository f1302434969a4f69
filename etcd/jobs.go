package etcd

import (
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/workload"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	// commandTimeout ends an etcdctl that would otherwise wait for ever on an etcd that is down.
	commandTimeout = "10m"
	// runSeconds bounds a whole run, with its retries and its upload, since the next waits for it.
	runSeconds = 3600
)

// CronJobs take a local etcd's backups, and defragment it. There are none unless the spec asks for them.
func CronJobs(s *validation.Spec) []*batchv1.CronJob {
	p, program := member(s)
	if program == nil {
		return nil
	}
	var jobs []*batchv1.CronJob
	for _, backup := range p.Etcd.Local.Backups {
		jobs = append(jobs, backupCronJob(p, program, backup))
	}
	if schedule := p.Etcd.Local.DefragSchedule; schedule != "" {
		// All members advertise one Service, so --cluster would not reach each. etcdctl takes them in turn.
		members := make([]string, *program.Replicas)
		for i := range members {
			members[i] = p.EtcdClientURL(p.EtcdMemberName(i))
		}
		jobs = append(jobs, cronJob(p, p.EtcdDefragName(), schedule, etcdctlPod(p, program, strings.Join(members, ","), "defrag")))
	}
	return jobs
}

func cronJob(p *plane.Plane, name, schedule string, pod corev1.PodTemplateSpec) *batchv1.CronJob {
	labels := p.EtcdJobLabels()
	labels[naming.LabelManagedBy] = naming.DefaultManagedBy
	return &batchv1.CronJob{
		TypeMeta:   metav1.TypeMeta{APIVersion: "batch/v1", Kind: "CronJob"},
		ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: name, Labels: labels},
		Spec: batchv1.CronJobSpec{
			Schedule:          schedule,
			ConcurrencyPolicy: batchv1.ForbidConcurrent,
			JobTemplate: batchv1.JobTemplateSpec{
				Spec: batchv1.JobSpec{ActiveDeadlineSeconds: new(int64(runSeconds)), BackoffLimit: new(int32(2)), Template: pod},
			},
		},
	}
}

// etcdctlPod runs one etcdctl command, under the jobs' own identity.
func etcdctlPod(p *plane.Plane, program *plane.Program, endpoints string, command ...string) corev1.PodTemplateSpec {
	mounts, files := p.CredentialsOf(credential.EtcdJobs, "")
	argv := slices.Concat(files.Command(plane.Etcdctl), []string{"--endpoints=" + endpoints, "--command-timeout=" + commandTimeout},
		command)
	member := workload.Template(p, program).Spec
	member.SecurityContext, member.Containers[0].SecurityContext = p.EtcdJobSecurity()
	template := jobPod(p, &member, command[0], argv...)
	template.Spec.Volumes, template.Spec.Containers[0].VolumeMounts = workload.Mounts(mounts, member.SecurityContext.FSGroup != nil)
	return template
}

// jobPod runs one program of etcd's image, on the nodes and as the user of a member.
func jobPod(p *plane.Plane, member *corev1.PodSpec, name string, command ...string) corev1.PodTemplateSpec {
	member = member.DeepCopy()
	_, server := etcdContainer(member)
	pod := corev1.PodSpec{
		AutomountServiceAccountToken: new(false),
		DNSConfig:                    member.DNSConfig,
		HostAliases:                  member.HostAliases,
		ImagePullSecrets:             member.ImagePullSecrets,
		NodeSelector:                 member.NodeSelector,
		PriorityClassName:            member.PriorityClassName,
		RestartPolicy:                corev1.RestartPolicyNever,
		SecurityContext:              member.SecurityContext,
		ServiceAccountName:           member.ServiceAccountName,
		Tolerations:                  member.Tolerations,
		Containers: []corev1.Container{{
			Name:                     name,
			Image:                    server.Image,
			ImagePullPolicy:          server.ImagePullPolicy,
			Command:                  command,
			Resources:                jobResources(server.Resources),
			SecurityContext:          server.SecurityContext,
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		}},
	}
	if member.Affinity != nil && member.Affinity.NodeAffinity != nil {
		pod.Affinity = &corev1.Affinity{NodeAffinity: member.Affinity.NodeAffinity}
	}
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: p.EtcdJobLabels()}, Spec: pod}
}

// jobResources ask for little, and keep a member's limits, which a quota may demand.
func jobResources(member corev1.ResourceRequirements) corev1.ResourceRequirements {
	job := corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi")},
		Limits:   member.Limits,
	}
	for name, request := range job.Requests {
		if limit, limited := job.Limits[name]; limited && limit.Cmp(request) < 0 {
			job.Requests[name] = limit
		}
	}
	return job
}
