package health

import (
	"cmp"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen/internal/live"
)

func (c *checkup) backups() (first *Fault) {
	if c.plane.Etcd.Local == nil {
		return nil
	}
	for _, wanted := range c.plane.Etcd.Local.Backups {
		backup, name := Backup{Name: wanted.Name}, c.plane.EtcdBackupName(wanted.Name)
		cronJob := live.Named(c.CronJobs, c.plane.Namespace, name)
		if cronJob == nil {
			first = cmp.Or(first, fault("BackupMissing", runApply, "the CronJob %s does not exist", name))
		} else {
			var failed *batchv1.Job
			if backup.LastGood, failed = c.runsOf(cronJob); failed != nil {
				first = cmp.Or(first, fault("BackupFailed", "read why, with kubectl describe "+c.inNamespace("job/"+failed.Name)+" and its pods' logs",
					"the last run of the backup %s failed", wanted.Name))
			}
		}
		c.report.Backups = append(c.report.Backups, backup)
	}
	return first
}

// runsOf also counts the runs that were started by hand. failed is one that began after the last good one ended.
func (c *checkup) runsOf(cronJob *batchv1.CronJob) (lastGood time.Time, failed *batchv1.Job) {
	if at := cronJob.Status.LastSuccessfulTime; at != nil {
		lastGood = at.UTC()
	}
	for i := range c.Jobs {
		switch job := &c.Jobs[i]; {
		case !metav1.IsControlledBy(job, cronJob):
		case job.Status.CompletionTime != nil && job.Status.CompletionTime.After(lastGood):
			lastGood = job.Status.CompletionTime.UTC()
		case live.JobOutcome(job) == batchv1.JobFailed && (failed == nil || job.CreationTimestamp.After(failed.CreationTimestamp.Time)):
			failed = job
		}
	}
	if failed != nil && failed.CreationTimestamp.Time.Before(lastGood) {
		failed = nil
	}
	return lastGood, failed
}
