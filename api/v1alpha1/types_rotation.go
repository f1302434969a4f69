package v1alpha1

// KeyRotation replaces CAs and the token key in three phases, while the control plane runs.
type KeyRotation struct {
	// ID names this rotation, such as 2027-q1. A new one begins a rotation.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	ID string `json:"id"`
	// Phase goes from Trust to Sign to Retire, each once the one before has rolled out.
	Phase RotationPhase `json:"phase"`
	// Keys are those to replace. The default is all that the control plane has,
	// except the CA of an etcd on an emptyDir.
	Keys []RotationKey `json:"keys,omitempty"`
}

// RotationPhase says which keys sign and which are trusted.
//
// +kubebuilder:validation:Enum=Trust;Sign;Retire
type RotationPhase string

// The phases, in order.
const (
	// RotationTrust adds the new keys to what is trusted. The old ones still sign.
	RotationTrust RotationPhase = "Trust"
	// RotationSign lets the new keys sign. The old ones are still trusted.
	RotationSign RotationPhase = "Sign"
	// RotationRetire drops the old keys for good.
	RotationRetire RotationPhase = "Retire"
)

// RotationKey names a key that a rotation can replace.
//
// +kubebuilder:validation:Enum=ca;frontProxyCA;etcdCA;serviceAccount
type RotationKey string

// The keys.
const (
	// RotateCA is the root CA.
	RotateCA RotationKey = "ca"
	// RotateFrontProxyCA is the CA of the API server's certificate towards the aggregated servers.
	RotateFrontProxyCA RotationKey = "frontProxyCA"
	// RotateEtcdCA is the CA of a local etcd.
	RotateEtcdCA RotationKey = "etcdCA"
	// RotateServiceAccount is the key that signs tokens.
	RotateServiceAccount RotationKey = "serviceAccount"
)
