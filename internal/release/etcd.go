package release

import "strings"

// ExposesLearners reports whether an image is of an etcd on which a learner passes /readyz, and so gets clients that it cannot serve.
func ExposesLearners(image string) bool {
	_, tag := SplitImage(image)
	v, named := Parse(tag)
	return named && v.Compare(Version{Major: 3, Minor: 5, Patch: 19}) < 0
}

// LacksEtcdutl reports whether an image is one of etcd's in registry.k8s.io that were built without that program.
func LacksEtcdutl(image string) bool {
	_, tag := SplitImage(image)
	v, named := Parse(tag)
	return named && strings.HasPrefix(image, "registry.k8s.io/etcd:") &&
		(v.Compare(Version{Major: 3, Minor: 5, Patch: 21}) <= 0 || v == Version{Major: 3, Minor: 6, Patch: 4})
}

// EtcdutlRemedy is what to do about an image that cannot restore.
const EtcdutlRemedy = "first apply a render with an image that has it, as those of registry.k8s.io do from 3.6.5-0, " +
	"and with restore as it was"
