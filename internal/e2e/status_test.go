//go:build linux

package e2e

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// awaitStatus waits until status gives a reason, which is empty for a healthy plane, and says the texts.
func (person onCall) awaitStatus(reason string, texts ...string) (printed string) {
	person.t.Helper()
	eventually(person.t, "the status "+reason, func() error {
		var reports []struct{ Fault struct{ Reason string } }
		asJSON, healthy := person.paste(statusCommand + " -o json")
		if json.Unmarshal([]byte(asJSON), &reports) != nil || reports[0].Fault.Reason != reason || healthy != (reason == "") {
			time.Sleep(2 * time.Second) // Each try runs several programs.
			return errors.New(asJSON)
		}
		printed, _ = person.paste(statusCommand)
		for _, text := range texts {
			if err := contains(printed, text); err != nil {
				return err
			}
		}
		return nil
	})
	return printed
}

func TestStatusNamesWhatStopsAnInstall(t *testing.T) {
	t.Parallel()
	for reason, tc := range map[string]struct{ spec, says string }{
		"ClaimUnbound": {
			spec: `etcd: {local: {` + strings.Replace(claim, "accessModes", "storageClassName: absent, accessModes", 1) + `}}`,
			says: "the claim etcd-data-demo-karmada-etcd-0 has no volume",
		},
		"ImagePull":     {spec: `etcd: {local: {imageTag: 3.6.99-0}}`, says: "cannot pull the image registry.k8s.io/etcd:3.6.99-0"},
		"SecretMissing": {spec: `karmadaAPIServer: {envFrom: [{secretRef: {name: proxy}}]}`, says: "need the Secret proxy"},
		"Crashing":      {spec: `karmadaAPIServer: {extraArgs: {no-such-flag: "1"}}`, says: "unknown flag: --no-such-flag"},
	} {
		t.Run(reason, func(t *testing.T) {
			takeTurn(t)
			ns := newNamespace(t)
			person, k := newOnCall(ns), ns.coreSpec(`components: {`+tc.spec+`}`)
			if _, err := karmadagen.Render(k, karmadagen.Options{OmitSecrets: true}); err != nil {
				k.Annotations = map[string]string{finding.AllowAnnotation: fixture.Waivers(err)}
			}
			person.save("spec.yaml", k)
			person.awaitStatus("NotInstalled")
			eventually(t, "a timeout that says why", func() error {
				printed, _ := person.paste(installCommand + " --timeout 20s | grep -v ': create '")
				_, timeout, _ := strings.Cut(printed, "timed out after 20s, waiting for ")
				return contains(timeout, tc.says)
			})
			t.Log(person.awaitStatus(reason, tc.says))
			if reason == "SecretMissing" {
				shown := person.under("troubleshooting.md", "Troubleshooting")[0]
				printed, _ := person.paste(shown.code) // It fails, since the control plane is ill.
				shown.checkOutput(t, printed)
			}
		})
	}
}

func TestStatusSeesPastTheSymptomsOfALostQuorum(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person := newOnCall(ns)
	p := person.install(ns.coreSpec(`components: {etcd: {local: {replicas: 3, ` + claim + `}}}`))
	person.awaitStatus("", "has a quorum", "leader")
	ns.stopPods(p.pods(v1alpha1.ComponentEtcd)[1:]...)
	t.Log(person.awaitStatus("Crashing", "etcd has no quorum: the pod demo-karmada-etcd-1 exits"))
}

func TestApplyRevivesAPlaneWhoseCertificatesHaveExpired(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.coreSpec(`components: {etcd: {local: {`+claim+`}}}`)
	boot(ns, k, render(t, k, karmadagen.Options{Now: time.Now().AddDate(-2, 0, 0)}).Host, v1alpha1.ComponentEtcd).
		apply(render(t, k, karmadagen.Options{Now: time.Now().AddDate(-2, 0, 0), Existing: ns.secrets()}).Host, k.Enabled()...)
	person.save("spec.yaml", k)
	t.Log(person.awaitStatus("CertificateExpired", "karmadagen apply, which renews it"))
	t.Log(person.apply(k, "--crds crds.tar.gz"))
	person.awaitStatus("")
}
