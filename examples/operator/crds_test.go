package main

import (
	"archive/tar"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/karmadagen/karmadagen/apiserver"
)

const widgetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
`

// release has one CRD, and all that must not be taken for another.
var release = fstest.MapFS{
	"bases/example/widgets.yaml": {Data: []byte(widgetCRD)},
	"patches/widgets.yaml":       {Data: []byte(widgetCRD)},
	"..2026_01_01/widgets.yaml":  {Data: []byte(widgetCRD)},
	"kustomization.yaml":         {Data: []byte("resources: [bases/example/widgets.yaml]")},
	"README.md":                  {Data: []byte("{")},
}

func TestReadCRDs(t *testing.T) {
	if crds, err := readCRDs(release); err != nil || len(crds) != 1 {
		t.Errorf("got %d CRDs and %v, want one", len(crds), err)
	}
	if _, err := readCRDs(fstest.MapFS{}); err == nil {
		t.Error("an empty folder was accepted")
	}
	if _, err := readCRDs(fstest.MapFS{"broken.yaml": {Data: []byte("{")}}); err == nil || !strings.Contains(err.Error(), "broken.yaml") {
		t.Errorf("the error does not name the broken file: %v", err)
	}
}

func (f *fixture) hasCRD(plural string) bool {
	return f.karmada.objects["CustomResourceDefinition /"+plural+".example.com"] != nil
}

func TestEachPlaneGetsTheCRDsOfItsRelease(t *testing.T) {
	byRelease := map[string][]*unstructured.Unstructured{}
	for release, plural := range map[string]string{"v1.1": "firsts", "v1.17": "olds", "v1.18": "lines", "v1.18.2": "patches"} {
		byRelease[release], _ = apiserver.DecodeCRDs(strings.NewReader(strings.ReplaceAll(widgetCRD, "widgets", plural)))
	}
	for version, want := range map[string]string{"v1.17.3": "olds", "v1.18.1": "lines", "v1.18.2": "patches", "v1.16.0": ""} {
		f := newFixture(t, `{karmadaVersion: `+version+`}`)
		if f.r.CRDs = byRelease; want == "" {
			f.wantRefused("NoCRDs", version)
			continue
		}
		f.settle()
		for _, plural := range []string{"firsts", "olds", "lines", "patches"} {
			f.equal(plural+" in "+version, f.hasCRD(plural), plural == want)
		}
	}
}

func TestACRDTarballIsHonouredOrRefused(t *testing.T) {
	var downloads, strays atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	defer other.Close()
	allowed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/crds.tar":
			downloads.Add(1)
			archive := tar.NewWriter(w)
			_, _ = archive.AddFS(release), archive.Close()
		case "/moved":
			http.Redirect(w, r, other.URL, http.StatusFound)
		case "/huge":
			_ = tar.NewWriter(w).WriteHeader(&tar.Header{Name: "huge.yaml", Size: 1 << 40})
		default:
			http.NotFound(w, r)
		}
	}))
	defer allowed.Close()

	f := newFixture(t)
	f.r.CRDHosts = []string{allowed.Listener.Addr().String()}
	for source, why := range map[string]string{
		`url: "` + other.URL + `/?signature=hidden"`:                                  "--crd-hosts does not allow",
		`url: "` + allowed.URL + `/moved"`:                                            "--crd-hosts does not allow",
		`url: "` + allowed.URL + `/crds.tar", proxy: {proxyURL: "` + other.URL + `"}`: "--crd-hosts does not allow",
		`url: "` + allowed.URL + `/huge"`:                                             "more than 64 MiB",
		`url: "` + allowed.URL + `/absent"`:                                           "status 404",
	} {
		f.change(`{crdTarball: null}`)
		f.change(`{crdTarball: {httpSource: {` + source + `}}}`)
		f.reconcile()
		f.wantCondition("Applied", "False", "NoCRDs", why)
		f.equal("a signature in the message", strings.Contains(f.condition("Applied").Message, "hidden"), false)
	}
	f.change(`{crdTarball: {httpSource: {url: "` + allowed.URL + `/crds.tar", proxy: null}}}`)
	f.settle()
	f.equal("the CRD, downloads, and requests to others", []any{f.hasCRD("widgets"), downloads.Load(), strays.Load()},
		[]any{true, int32(1), int32(0)})

	// After a restart the server is gone, and drift is still repaired.
	allowed.Close()
	f.r.Downloads = cache.NewLRUExpireCache(4)
	f.remove(deploymentKind, "demo-karmada-scheduler")
	f.reconcile()
	f.wantCondition("Ready", "False", "NoCRDs", "spec.crdTarball")
	f.equal("the scheduler's presence", f.get(deploymentKind, "demo-karmada-scheduler") != nil, true)
}
