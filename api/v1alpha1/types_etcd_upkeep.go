package v1alpha1

import corev1 "k8s.io/api/core/v1"

// EtcdBackup takes a snapshot of a local etcd on a schedule. Its maps are behind
// pointers so that two backups can be compared with ==. karmadagen only.
type EtcdBackup struct {
	// Name tells the backups apart. The newest snapshot is the file NAME.db.
	Name string `json:"name"`
	// Schedule says when to run, in cron's five fields or as a word such as @daily.
	Schedule string `json:"schedule"`
	// ClaimName names the PersistentVolumeClaim, in the control plane's namespace,
	// that takes the file. You create it. With an uploader it may be left out.
	// +optional
	ClaimName string `json:"claimName"`
	// Keep says how many snapshots the claim holds, from 1 to 1000. With it, a run that finds
	// etcd empty or set back fails, and displaces none. Without it, each run replaces the one file.
	Keep *int32 `json:"keep,omitempty"`
	// Labels go on the CronJob, its Jobs and their pods.
	Labels *map[string]string `json:"labels,omitempty"`
	// Annotations go there too, such as one that keeps a service mesh's sidecar out.
	Annotations *map[string]string `json:"annotations,omitempty"`
	// Uploader runs after each good snapshot, to copy it elsewhere. It finds the file's path in the
	// variable BACKUP_FILE, and a name that no other run has in BACKUP_NAME. The default is none.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Uploader *corev1.Container `json:"uploader,omitempty"`
}

// EtcdRestore names the snapshot that a local etcd's data comes from. karmadagen only.
type EtcdRestore struct {
	// ID names the restore, and its folder on each member's volume. A new one begins a restore.
	ID string `json:"id"`
	// ClaimName names the PersistentVolumeClaim that holds the snapshot, unless there is a downloader.
	// +optional
	ClaimName string `json:"claimName"`
	// File is the snapshot's path within that claim, such as daily.db.
	// +optional
	File string `json:"file"`
	// Downloader fetches the snapshot, instead of ClaimName and File. It must write
	// it to the path in the variable BACKUP_FILE, and may be run more than once.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Downloader *corev1.Container `json:"downloader,omitempty"`
}
