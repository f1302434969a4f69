package v1alpha1

import corev1 "k8s.io/api/core/v1"

// EtcdBackup takes a snapshot of a local etcd on a schedule. karmadagen only.
type EtcdBackup struct {
	// Name tells the backups apart. Each run replaces the file NAME.db, so
	// several backups with different schedules keep several generations.
	Name string `json:"name"`
	// Schedule says when to run, in cron's five fields or as a word such as @daily.
	Schedule string `json:"schedule"`
	// ClaimName names the PersistentVolumeClaim, in the control plane's
	// namespace, that takes the file. You create it.
	ClaimName string `json:"claimName"`
	// Uploader runs after each good snapshot, to copy it elsewhere. It finds the
	// file's path in the variable BACKUP_FILE. The default is none.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Uploader *corev1.Container `json:"uploader,omitempty"`
}

// EtcdRestore names the snapshot that a local etcd's data comes from. karmadagen only.
type EtcdRestore struct {
	// ID names the restore, and its folder on each member's volume. A new one begins a restore.
	ID string `json:"id"`
	// ClaimName names the PersistentVolumeClaim that holds the snapshot.
	ClaimName string `json:"claimName"`
	// File is the snapshot's path within that claim, such as daily.db.
	File string `json:"file"`
}
