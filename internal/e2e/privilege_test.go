//go:build linux

package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/naming"
)

// audited are the settings of an API server that logs each request to its output, given auditPolicy.
const audited = `extraArgs: {audit-log-path: "-", audit-policy-file: /etc/audit/policy.yaml},
	extraVolumes: [{name: audit, configMap: {name: audit}}], extraVolumeMounts: [{name: audit, mountPath: /etc/audit}]`

var auditPolicy = &corev1.ConfigMap{
	ObjectMeta: metav1.ObjectMeta{Namespace: fixture.Namespace, Name: "audit"},
	Data: map[string]string{
		"policy.yaml": `{"apiVersion":"audit.k8s.io/v1","kind":"Policy","omitStages":["RequestReceived"],"rules":[{"level":"Metadata"}]}`,
	},
}

var narrowed = []v1alpha1.Component{
	v1alpha1.ComponentAggregatedAPIServer, v1alpha1.ComponentMetricsAdapter, v1alpha1.ComponentWebhook,
	v1alpha1.ComponentScheduler, v1alpha1.ComponentDescheduler,
}

type auditEvent struct {
	Verb, RequestURI string
	User             struct{ Username string }
	Annotations      map[string]string
}

func (p *controlPlane) auditLog() (events []auditEvent) {
	for line := range strings.Lines(p.pods(v1alpha1.ComponentAPIServer)[0].Logs("kube-apiserver")) {
		var event auditEvent
		if strings.HasPrefix(line, `{"kind":"Event"`) && json.Unmarshal([]byte(line), &event) == nil {
			events = append(events, event)
		}
	}
	return events
}

// nobodyWasDenied also checks that the events hold requests of the given components, and that our roles allowed them.
func (p *controlPlane) nobodyWasDenied(events []auditEvent, components ...v1alpha1.Component) {
	p.t.Helper()
	denied, reasons := map[string]bool{}, map[string]bool{}
	for _, event := range events {
		request := event.User.Username + " " + event.Verb + " " + event.RequestURI
		if event.Annotations["authorization.k8s.io/decision"] == "forbid" && !denied[request] {
			denied[request] = true
			p.t.Errorf("denied: %s", request)
		}
		_, rest, _ := strings.Cut(event.Annotations["authorization.k8s.io/reason"], `ClusterRoleBinding "karmadagen:`)
		binding, _, _ := strings.Cut(rest, `"`)
		reasons[binding] = true
	}
	for _, c := range components {
		if !reasons[naming.App(c)] {
			p.t.Errorf("no request was allowed by the role of %s", naming.App(c))
		}
	}
	p.t.Logf("%d requests audited, %d denied", len(events), len(denied))
}

func TestNarrowIdentitiesSuffice(t *testing.T) {
	text := karmadaVersion(t) + `leastPrivilege: true, networkPolicy: {},
		components: {karmadaAPIServer: {` + audited + `}, karmadaSearch: {}, karmadaDescheduler: {}, karmadaMetricsAdapter: {replicas: 1}}`
	k := fixture.Spec(text)
	c := newCluster(t, podrun.Config{Binaries: karmadaBinaries(t, karmadaFolder(t), k)})
	c.Apply(auditPolicy)

	// As in a first install by hand, every pod starts before its roles exist.
	p := &controlPlane{t: t, cluster: c, spec: k}
	p.apply(render(t, k, karmadagen.Options{}).Host, k.Enabled()...)
	p.wait(core...)
	eventually(t, "a denial for want of a role", func() error {
		return contains(p.pods(v1alpha1.ComponentAggregatedAPIServer)[0].Logs("karmada-aggregated-apiserver"), "is forbidden")
	})
	p.register(writeFile(t, "spec.yaml", []byte(fixture.Document(text))), "--crds", karmadaCRDs())
	p.wait(k.Enabled()...)

	// Restarting them puts all that they ask for at start into the part of the log that counts.
	before := len(p.auditLog())
	for _, component := range narrowed {
		c.DeletePod(p.pods(component)[0])
	}
	p.wait(k.Enabled()...)
	p.aggregatedAPIsAnswer()
	p.schedules()
	p.admin.create("/apis/config.karmada.io/v1alpha1/resourceinterpretercustomizations", `{
		"apiVersion":"config.karmada.io/v1alpha1","kind":"ResourceInterpreterCustomization","metadata":{"name":"widgets"},
		"spec":{"target":{"apiVersion":"example.com/v1","kind":"Widget"},"customizations":{}}}`)
	eventually(t, "the descheduler's lease", func() error {
		return contains(p.pods(v1alpha1.ComponentDescheduler)[0].Logs("karmada-descheduler"), "Starting karmada descheduler")
	})
	p.nobodyWasDenied(p.auditLog()[before:], narrowed...)

	p.admin.store("private")
	for _, component := range []v1alpha1.Component{v1alpha1.ComponentScheduler, v1alpha1.ComponentDescheduler, v1alpha1.ComponentWebhook} {
		own := newClient(t, c, p.secret(naming.KubeconfigRole(component))[naming.KubeconfigKey])
		if err := own.do("GET", secretsPath+"/private", nil, nil); !hasStatus(err, http.StatusForbidden) {
			t.Errorf("reading a Secret as %s gave %v", component, err)
		}
	}
}
