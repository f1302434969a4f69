package main

import (
	"strings"
	"testing"
	"testing/fstest"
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
