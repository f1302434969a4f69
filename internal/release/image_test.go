package release

import "testing"

func TestAnImageIsPartedAtItsTagOrDigestAndNotAtAPort(t *testing.T) {
	for _, tc := range []struct{ image, repository, version string }{
		{"", "", ""},
		{"etcd", "etcd", ""},
		{"etcd:3.6.6-0", "etcd", "3.6.6-0"},
		{"mirror.test:5000/etcd", "mirror.test:5000/etcd", ""},
		{"mirror.test:5000/k8s/etcd:3.6.6-0", "mirror.test:5000/k8s/etcd", "3.6.6-0"},
		{"mirror.test/etcd@sha256:0123", "mirror.test/etcd", "sha256:0123"},
		{"mirror.test:5000/etcd:3.6.6-0@sha256:0123", "mirror.test:5000/etcd", "3.6.6-0@sha256:0123"},
	} {
		if repository, version := SplitImage(tc.image); repository != tc.repository || version != tc.version {
			t.Errorf("%s: got %q and %q", tc.image, repository, version)
		}
	}
}
