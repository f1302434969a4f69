package main

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

const (
	turnItOn = "write {} to turn it on"
	fillItIn = "check the indentation of its fields"
)

// switches are the blocks whose mere presence changes a control plane.
var switches = []struct{ path, advice string }{
	{"spec.components.karmadaSearch", turnItOn},
	{"spec.components.karmadaDescheduler", turnItOn},
	{"spec.networkPolicy", turnItOn},
	{"spec.components.etcd.external", fillItIn},
	{"spec.components.etcd.local.volumeData", fillItIn},
	{"spec.components.etcd.local.volumeData.volumeClaim", fillItIn},
	{"spec.components.etcd.local.volumeData.hostPath", fillItIn},
	{"spec.components.etcd.local.restore", fillItIn},
	{"spec.keyRotation", fillItIn},
	{"spec.privateRegistry", fillItIn},
}

// warnOfBareBlocks reads the specs' text again, since a key with no value decodes as if it were absent.
func (in *invocation) warnOfBareBlocks(text []byte, specs []*spec) {
	objects, _ := v1alpha1.DecodeObjects(text, v1alpha1.Kind) // Its faults have been reported.
	for _, object := range objects {
		for _, block := range switches {
			if value, present, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(block.path, ".")...); !present || value != nil {
				continue
			}
			isIt := func(s *spec) bool {
				return s.Name == object.GetName() && s.Namespace == cmp.Or(object.GetNamespace(), s.Namespace)
			}
			if i := slices.IndexFunc(specs, isIt); i >= 0 {
				in.warning(specs[i], block.path+": has no value, which is the same as leaving it out: "+block.advice)
			}
		}
	}
}
