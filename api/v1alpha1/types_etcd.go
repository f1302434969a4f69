package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Etcd takes at most one of its two fields.
type Etcd struct {
	// Local runs etcd as a StatefulSet beside the other components.
	Local *LocalEtcd `json:"local,omitempty"`
	// External uses an etcd that someone else runs.
	External *ExternalEtcd `json:"external,omitempty"`
}

// LocalEtcd configures the generated etcd cluster. Replicas is its number of
// members, from 1 to 9. Once the cluster exists, a render refuses another number
// until the steps of "karmadagen apply" have resized it.
type LocalEtcd struct {
	CommonSettings `json:",inline"`

	// VolumeData says where the data lives. The default, an emptyDir, is lost with the pod.
	VolumeData *VolumeData `json:"volumeData,omitempty"`
	// ServerCertSANs are more host names and addresses for the certificate that clients see.
	ServerCertSANs []string `json:"serverCertSANs,omitempty"`
	// PeerCertSANs are more host names and addresses for the certificate that members show each other.
	PeerCertSANs []string `json:"peerCertSANs,omitempty"`
	// PlaintextPeers lets members talk over http, as a cluster made by the
	// operator must go on doing. karmadagen only.
	PlaintextPeers bool `json:"plaintextPeers,omitempty"`
	// Backups each become a CronJob that saves a snapshot. The default is none. karmadagen only.
	Backups []EtcdBackup `json:"backups,omitempty"`
	// DefragSchedule says when a CronJob gives the members' free space back, one
	// member at a time. The default is never. karmadagen only.
	DefragSchedule string `json:"defragSchedule,omitempty"`
	// Restore replaces the data with a snapshot, through the steps of "karmadagen
	// apply". It stays in the spec afterwards, since it names the data's
	// folder. karmadagen only.
	Restore *EtcdRestore `json:"restore,omitempty"`
}

// VolumeData takes at most one of its three fields.
type VolumeData struct {
	// VolumeClaim gives each member a PersistentVolumeClaim.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	VolumeClaim *corev1.PersistentVolumeClaimTemplate `json:"volumeClaim,omitempty"`
	// HostPath keeps the data in a folder on the node. etcd then runs as root.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	HostPath *corev1.HostPathVolumeSource `json:"hostPath,omitempty"`
	// EmptyDir keeps the data only as long as the pod lives.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	EmptyDir *corev1.EmptyDirVolumeSource `json:"emptyDir,omitempty"`
}

// ExternalEtcd points the API servers at an existing etcd.
type ExternalEtcd struct {
	// Endpoints are the members' client URLs, each with a port, all http or all https.
	// +kubebuilder:validation:MinItems=1
	Endpoints []string `json:"endpoints"`
	// HTTPEndpoints are where /version and /health answer when etcd runs with
	// --listen-client-http-urls. Only preflight uses them. karmadagen only.
	HTTPEndpoints []string `json:"httpEndpoints,omitempty"`
	// Prefix keeps this control plane's keys apart from others on the same
	// etcd. The default is /registry. karmadagen only.
	Prefix string `json:"prefix,omitempty"`
	// CompactionInterval says how often each of the three servers that store has
	// etcd drop old revisions, such as 10m. 0s leaves that to etcd. The default
	// is the servers' own, 5m. karmadagen only.
	CompactionInterval string `json:"compactionInterval,omitempty"`
	// SecretRef names a Secret with the CA, the client certificate and its key, in
	// the control plane's namespace. Any name that is not generated will do.
	SecretRef *LocalSecretReference `json:"secretRef,omitempty"`
	// SecretKeys says under which keys that Secret holds them. The defaults are
	// ca.crt, tls.crt and tls.key. karmadagen only.
	SecretKeys *EtcdSecretKeys `json:"secretKeys,omitempty"`
	// CARef takes the CA from another Secret or a ConfigMap. Alone, it means no
	// client certificate. karmadagen only.
	CARef *EtcdCAReference `json:"caRef,omitempty"`
	// CAData is etcd's CA in PEM, inline. SecretRef wins over it.
	CAData []byte `json:"caData,omitempty"`
	// CertData is the client certificate in PEM, inline. SecretRef wins over it.
	CertData []byte `json:"certData,omitempty"`
	// KeyData is the client key in PEM, inline. Prefer SecretRef, which keeps it out of the spec.
	KeyData []byte `json:"keyData,omitempty"`
}

// EtcdSecretKeys are keys of the Secret that secretRef names. karmadagen only.
type EtcdSecretKeys struct {
	// CA holds the certificate of etcd's CA. The default is ca.crt.
	CA string `json:"ca,omitempty"`
	// Cert holds the client certificate. The default is tls.crt.
	Cert string `json:"cert,omitempty"`
	// Key holds the client's private key. The default is tls.key.
	Key string `json:"key,omitempty"`
}

// EtcdCAReference names the certificate of etcd's CA, in the control plane's namespace. karmadagen only.
type EtcdCAReference struct {
	// Kind is Secret or ConfigMap. The default is Secret.
	Kind string `json:"kind,omitempty"`
	// Name is the object's.
	Name string `json:"name"`
	// Key holds the certificate, and is all of the object that pods get. The default is ca.crt.
	Key string `json:"key,omitempty"`
}
