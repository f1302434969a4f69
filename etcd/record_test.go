package etcd_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/golden"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestStepsByHandKeepAnEarlierRestoreOnRecord(t *testing.T) {
	a, b := restoreA+", "+onClaims, strings.Replace(restoreA, "id: a", "id: b", 1)+", "+onClaims
	render := func(local string, o karmadagen.Options) (*karmadagen.Manifests, error) {
		return karmadagen.Render(fixture.Spec("components: {etcd: {local: {"+local+"}}}"), o)
	}
	o := golden.Options()
	o.Existing, o.Live = fixture.Secrets(fixture.Must(render(a, o)).Host), []karmadagen.Object{&running(t, a).ConfigMaps[0]}
	root := fixture.Find[*corev1.Secret](fixture.Must(render(a, o)).Host, "demo-karmada-cert")
	root.ResourceVersion = "1"

	seen := running(t, b)
	seen.ConfigMaps[0].Data["restores"], seen.Secrets = "a b", []corev1.Secret{*root}
	root, _ = patch(root, fixture.Must(etcd.Next(accept(t, "local: {"+b+"}"), seen)).Patch)

	o.Existing, o.Live, o.EtcdSteps = []corev1.Secret{*root}, nil, true // A new host cluster, and an old spec.
	if _, err := render(a, o); err == nil {
		t.Error("the spent restore a is accepted again")
	}
}
