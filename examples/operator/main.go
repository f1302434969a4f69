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
	"regexp"
	"strings"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/karmadagen/karmadagen"
)

func main() {
	namespace := cmp.Or(os.Getenv("POD_NAMESPACE"), operatorName)
	r := &Reconciler{Now: time.Now, Connect: client.New, Diagnose: karmadagen.Diagnose, Pods: []networkingv1.NetworkPolicyPeer{{
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": namespace}},
		PodSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{"app.kubernetes.io/name": operatorName}},
	}}}
	flag.BoolVar(&r.Adopt, "adopt", false, "take over the control planes of Karmada's operator, which must be stopped")
	r.CRDs = map[string][]*unstructured.Unstructured{}
	flag.Func("crds", "`[RELEASE=]FOLDER` with Karmada's CRDs, as unpacked from crds.tar.gz; repeatable", func(value string) (err error) {
		parts := regexp.MustCompile(`^(?:(v[^=/]+)=)?(.*)`).FindStringSubmatch(value)
		r.CRDs[parts[1]], err = readCRDs(os.DirFS(parts[2]))
		return err
	})
	flag.Func("crd-hosts", "comma-separated `hosts` that a spec's crdTarball may come from", appendTo(&r.CRDHosts))
	flag.Func("ca-namespaces", "comma-separated `namespaces` whose CAs, with their keys, every tenant may use", appendTo(&r.CANamespaces))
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

func appendTo(list *[]string) func(string) error {
	return func(items string) error {
		*list = append(*list, strings.Split(items, ",")...)
		return nil
	}
}

// run connects r to the manager's cluster, and reconciles until ctx ends.
func run(ctx context.Context, mgr ctrl.Manager, r *Reconciler) (err error) {
	// The manager's own client would cache every Secret in the cluster.
	r.Client, err = client.New(mgr.GetConfig(), client.Options{Mapper: mgr.GetRESTMapper(), FieldOwner: operatorName})
	if err != nil {
		return err
	}
	r.Events, r.Downloads = mgr.GetEventRecorder(operatorName), cache.NewLRUExpireCache(16)
	err = errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping), watch(mgr, r))
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}
