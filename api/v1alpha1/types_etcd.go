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
// members, from 1 to 9, and is fixed once the cluster exists.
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
}

// VolumeData takes at most one of its three fields.
type VolumeData struct {
	// VolumeClaim gives each member a PersistentVolumeClaim.
	VolumeClaim *corev1.PersistentVolumeClaimTemplate `json:"volumeClaim,omitempty"`
	// HostPath keeps the data in a folder on the node. etcd then runs as root.
	HostPath *corev1.HostPathVolumeSource `json:"hostPath,omitempty"`
	// EmptyDir keeps the data only as long as the pod lives.
	EmptyDir *corev1.EmptyDirVolumeSource `json:"emptyDir,omitempty"`
}

// ExternalEtcd points the API servers at an existing etcd.
type ExternalEtcd struct {
	// Endpoints are the members' client URLs, each with a port, all http or all https.
	Endpoints []string `json:"endpoints"`
	// HTTPEndpoints are where /version and /health answer when etcd runs with
	// --listen-client-http-urls. Only preflight uses them. karmadagen only.
	HTTPEndpoints []string `json:"httpEndpoints,omitempty"`
	// Prefix keeps this control plane's keys apart from others on the same
	// etcd. The default is /registry. karmadagen only.
	Prefix string `json:"prefix,omitempty"`
	// SecretRef names a Secret with ca.crt, tls.crt and tls.key in the control
	// plane's namespace. Any name that is not generated will do.
	SecretRef *LocalSecretReference `json:"secretRef,omitempty"`
	// CAData is etcd's CA in PEM, inline. SecretRef wins over it.
	CAData []byte `json:"caData,omitempty"`
	// CertData is the client certificate in PEM, inline. SecretRef wins over it.
	CertData []byte `json:"certData,omitempty"`
	// KeyData is the client key in PEM, inline. Prefer SecretRef, which keeps it out of the spec.
	KeyData []byte `json:"keyData,omitempty"`
}
