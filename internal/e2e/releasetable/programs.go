package main

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/karmadagen/karmadagen/internal/release"
)

// program says where a checkout keeps what a program knows.
type program struct {
	name string
	// main is the folder of its main package.
	main string
	// gatePackages are prefixes of the import paths whose gates it registers. None means all that it links.
	gatePackages []string
	// flagFiles, if set, define all its flags and no others.
	flagFiles []string
	// crds is the folder of the CRDs that it needs.
	crds string
}

var (
	karmadaGates = []string{"github.com/karmada-io/karmada/pkg/features"}
	libraryGates = []string{"k8s.io/apiserver/", "k8s.io/component-base/"}
)

var projects = map[string][]program{
	"etcd": {{name: "etcd", main: "etcdmain", flagFiles: []string{"etcdmain/config.go", "embed/config.go"}}},
	"kubernetes": {
		{name: "kube-apiserver", main: "cmd/kube-apiserver"},
		{name: "kube-controller-manager", main: "cmd/kube-controller-manager"},
	},
	"karmada": {
		{name: "karmada-aggregated-apiserver", main: "cmd/aggregated-apiserver", gatePackages: slices.Concat(karmadaGates, libraryGates)},
		{name: "karmada-controller-manager", main: "cmd/controller-manager", gatePackages: karmadaGates, crds: "charts/karmada/_crds/bases"},
		{name: "karmada-descheduler", main: "cmd/descheduler", gatePackages: karmadaGates},
		{name: "karmada-metrics-adapter", main: "cmd/metrics-adapter", gatePackages: libraryGates},
		{name: "karmada-scheduler", main: "cmd/scheduler", gatePackages: karmadaGates},
		{name: "karmada-scheduler-estimator", main: "cmd/scheduler-estimator", gatePackages: karmadaGates},
		{name: "karmada-search", main: "cmd/karmada-search", gatePackages: libraryGates},
		{name: "karmada-webhook", main: "cmd/webhook", gatePackages: karmadaGates},
	},
}

// listFlags are the flags that take names of each kind.
var listFlags = map[release.Kind]string{
	release.Gate:       "feature-gates",
	release.Plugin:     "enable-admission-plugins",
	release.Controller: "controllers",
	release.API:        "runtime-config",
}

// binaryIn finds the program under its own name, or the one that go build gives it. It returns nothing if it is not there.
func (p program) binaryIn(folder string) string {
	for _, name := range []string{p.name, path.Base(p.main)} {
		binary, _ := filepath.Abs(filepath.Join(folder, name))
		if _, err := os.Stat(binary); folder != "" && err == nil {
			return binary
		}
	}
	return ""
}
