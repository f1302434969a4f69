//go:build linux

package e2e

import (
	"crypto/tls"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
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
	for line := range strings.Lines(p.logs(v1alpha1.ComponentAPIServer)) {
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
		// The first probes come before the API server has made its own roles.
		probe := event.User.Username == "system:anonymous"
		if event.Annotations["authorization.k8s.io/decision"] == "forbid" && !probe && !denied[request] {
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
	needKarmada(t)
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(karmadaVersion(t) + `leastPrivilege: true, networkPolicy: {},
		components: {karmadaAPIServer: {` + audited + `}, karmadaSearch: {}, karmadaDescheduler: {}, karmadaMetricsAdapter: {replicas: 1}}`)
	ns.apply(auditPolicy)

	// As in a first install by hand, every pod starts before its roles exist.
	objects := render(t, k, karmadagen.Options{}).Host
	p := boot(ns, k, objects, core...)
	p.apply(objects, k.Enabled()...)
	eventually(t, "a denial for want of a role", func() error {
		return contains(p.logs(v1alpha1.ComponentAggregatedAPIServer), "is forbidden")
	})
	p.register(karmadaCRDs)
	p.wait(k.Enabled()...)

	// Restarting them puts all that they ask for at start into the part of the log that counts.
	before := len(p.auditLog())
	ns.deletePods(p.pods(narrowed...)...)
	p.wait(k.Enabled()...)
	p.aggregatedAPIsAnswer()
	p.schedules()
	p.admin.create("/apis/config.karmada.io/v1alpha1/resourceinterpretercustomizations", `{
		"apiVersion":"config.karmada.io/v1alpha1","kind":"ResourceInterpreterCustomization","metadata":{"name":"widgets"},
		"spec":{"target":{"apiVersion":"example.com/v1","kind":"Widget"},"customizations":{}}}`)
	eventually(t, "the descheduler's lease", func() error {
		return contains(p.logs(v1alpha1.ComponentDescheduler), "Starting karmada descheduler")
	})
	p.nobodyWasDenied(p.auditLog()[before:], narrowed...)

	p.monitoringMayScrape()

	p.admin.store("private")
	for _, component := range []v1alpha1.Component{v1alpha1.ComponentScheduler, v1alpha1.ComponentDescheduler, v1alpha1.ComponentWebhook} {
		own := newClient(t, p.secret(naming.KubeconfigRole(component))[naming.KubeconfigKey])
		if err := own.do("GET", secretsPath+"/private", nil, nil); !hasStatus(err, http.StatusForbidden) {
			t.Errorf("reading a Secret as %s gave %v", component, err)
		}
	}
}

// monitoringMayScrape tries the table of metrics ports in docs/tasks/alerts.md, each with the login that it names.
func (p *controlPlane) monitoringMayScrape() {
	p.t.Helper()
	spec, _, _ := validation.Accept(p.spec)
	o := pki.Options{Now: time.Now(), Seed: pki.Seed{1}, Existing: p.secrets}
	login := kubeconfig.Parse(fixture.Must(pki.Kubeconfig(spec, pki.Identity{User: "scraper", Groups: []string{"system:monitoring"}}, o)))
	// Pods are scraped by their addresses, which no certificate names.
	settings := &tls.Config{InsecureSkipVerify: true, Certificates: []tls.Certificate{fixture.Must(tls.X509KeyPair(login.Cert, login.Key))}}
	for c, listener := range map[v1alpha1.Component]string{
		v1alpha1.ComponentEtcd:                  "http:2381",
		v1alpha1.ComponentAPIServer:             "https:5443",
		v1alpha1.ComponentAggregatedAPIServer:   "https:8443",
		v1alpha1.ComponentSearch:                "https:8443",
		v1alpha1.ComponentKubeControllerManager: "https:10257",
		v1alpha1.ComponentControllerManager:     "http:8080",
		v1alpha1.ComponentScheduler:             "http:8080",
		v1alpha1.ComponentDescheduler:           "http:8080",
		v1alpha1.ComponentWebhook:               "http:8080",
		v1alpha1.ComponentMetricsAdapter:        "http:8080",
	} {
		eventually(p.t, "the metrics of "+string(c), func() error {
			scheme, port, _ := strings.Cut(listener, ":")
			return contains(scrape(p.t, scheme, p.pods(c)[0], port, settings), "# TYPE")
		})
	}
}
