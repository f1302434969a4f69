package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// The host cluster that all tests share, each in its own namespace. It is an
// API server alone: no pod runs, and nothing collects garbage.
var (
	hostConfig *rest.Config
	cluster    client.Client
)

func TestMain(m *testing.M) {
	if err := withHost(m); err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
}

func withHost(m *testing.M) (err error) {
	if os.Getenv("KARMADAGEN_BIN") == "" {
		return errors.New("KARMADAGEN_BIN must name a folder with etcd and kube-apiserver: run .ci/e2e, which installs them")
	}
	ctrl.SetLogger(logr.Discard())
	host := &envtest.Environment{
		UseExistingCluster: new(false), ControlPlane: controlPlane(),
		ControlPlaneStartTimeout: startTimeout, ControlPlaneStopTimeout: startTimeout,
		CRDDirectoryPaths: []string{"config/crd.yaml"}, ErrorIfCRDPathMissing: true,
	}
	host.ControlPlane.APIServer.Configure().
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("service-cluster-ip-range", "10.0.0.0/16")
	defer func() { _ = host.Stop() }()
	if hostConfig, err = host.Start(); err != nil {
		return err
	}
	if cluster, err = client.New(hostConfig, client.Options{}); err != nil {
		return err
	}
	m.Run()
	return nil
}

const startTimeout = 2 * time.Minute

// controlPlane is an etcd and a kube-apiserver on loopback.
func controlPlane() envtest.ControlPlane {
	bin := os.Getenv("KARMADAGEN_BIN")
	return envtest.ControlPlane{
		Etcd:      &envtest.Etcd{Path: filepath.Join(bin, "etcd"), StartTimeout: startTimeout},
		APIServer: &envtest.APIServer{Path: filepath.Join(bin, "kube-apiserver"), StartTimeout: startTimeout},
	}
}
