// Operator keeps a control plane running for each Karmada resource in a
// cluster. It is an example to copy: start reading at reconciler.go.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
)

func main() {
	namespace := cmp.Or(os.Getenv("POD_NAMESPACE"), operatorName)
	r := &Reconciler{Now: time.Now, Connect: client.New, Pods: []networkingv1.NetworkPolicyPeer{{
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": namespace}},
		PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{"app.kubernetes.io/name": operatorName}},
	}}}
	flag.Func("crds", "`folder` with Karmada's CRDs, as unpacked from a release's crds.tar.gz", func(folder string) (err error) {
		r.CRDs, err = readCRDs(os.DirFS(folder))
		return err
	})
	flag.Func("ca-namespaces", "comma-separated `namespaces` whose CAs, with their keys, every tenant may use", func(list string) error {
		r.CANamespaces = append(r.CANamespaces, strings.Split(list, ",")...)
		return nil
	})
	// The process ends with the manager, so it can hand the lease over at once.
	options := ctrl.Options{LeaderElectionID: operatorName, LeaderElectionReleaseOnCancel: true}
	flag.BoolVar(&options.LeaderElection, "leader-elect", false, "reconcile only while holding a lease in the pod's namespace")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-bind-address", "0", "`address` that serves metrics; 0 is none")
	flag.StringVar(&options.HealthProbeBindAddress, "health-probe-bind-address", "0", "`address` that serves the probes; 0 is none")
	flag.Parse()

	ctrl.SetLogger(zap.New())
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), options)
	if err == nil {
		err = run(ctrl.SetupSignalHandler(), mgr, r)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// run connects r to the manager's cluster, and reconciles until ctx ends.
func run(ctx context.Context, mgr ctrl.Manager, r *Reconciler) (err error) {
	// The manager's own client would cache every Secret in the cluster.
	r.Client, err = client.New(mgr.GetConfig(), client.Options{Mapper: mgr.GetRESTMapper(), FieldOwner: operatorName})
	if err != nil {
		return err
	}
	r.Events = mgr.GetEventRecorder(operatorName)
	err = errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping), watch(mgr, r))
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}
