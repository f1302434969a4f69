package record

// The annotations on the API server's Deployment. They tell a render what its
// flags do not, and are not on the pods, so a change of theirs restarts nothing.
const (
	// AnnotationDomain holds the host's DNS domain, where no local etcd shows it.
	AnnotationDomain = "karmadagen/dns-domain"
	// AnnotationServer holds the outside address.
	AnnotationServer = "karmadagen/outside-address"
	// AnnotationSigners holds a digest of each key that signs.
	AnnotationSigners = "karmadagen/signers"
)

// AnnotationNodes, on etcd's StatefulSet, holds [Nodes] of the spec. The pods' own
// selector would not do, since someone may have pinned them by a patch.
const AnnotationNodes = "karmadagen/etcd-nodes"
