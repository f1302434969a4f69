package validation_test

import (
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

func local(fields string) string { return `components: {etcd: {local: {` + fields + `}}}` }

func external(host, fields, components string) string {
	return `components: {etcd: {external: {endpoints: ["https://` + host + `:2379"], ` + fields + `}}, ` + components + `}`
}

func claim(size, more string) string {
	return local(`volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: ` + size + `}}, ` + more +
		`}}}`)
}

func TestUpdate(t *testing.T) {
	const byFlag = `{extraArgs: {etcd-prefix: /a}}`
	balancer := func(class string) string {
		return `components: {karmadaAPIServer: {serviceType: LoadBalancer, loadBalancerClass: ` + class + `}}`
	}
	for _, tc := range []struct{ old, new, refused, warned string }{
		{``, local(`replicas: 1, imageTag: 3.6.7-0, volumeData: {emptyDir: {}}`) + `, hostCluster: {networking: {dnsDomain: Cluster.Local.}}`, "",
			""},
		{``, local(`replicas: 3`), "local.replicas", ""},
		{local(`replicas: 3`), ``, "local.replicas", ""},
		{``, claim("1Gi", ""), "volumeData", ""},
		{claim("1Gi", ""), claim("1024Mi", "volumeMode: Filesystem"), "", ""},
		{claim("1Gi", ""), claim("2Gi", ""), "", "storage]"},
		{claim("2Gi", ""), claim("1Gi", ""), "storage]", ""},
		{local(`volumeData: {hostPath: {path: /a}}`), local(`volumeData: {hostPath: {path: /a/, type: Directory}}`), "", ""},
		{local(`volumeData: {hostPath: {path: /a}}`), local(`volumeData: {hostPath: {path: /b}}`), "volumeData", ""},
		{``, local(`extraArgs: {data-dir: /var/lib/etcd/other}`), "data-dir", ""},
		{``, local(`extraArgs: {wal-dir: /var/lib/etcd/wal}`), "wal-dir", ""},
		{``, `components: {karmadaAPIServer: {extraArgs: {etcd-servers: "https://a:2379"}}}`, "etcd-servers", ""},
		{``, `components: {karmadaAPIServer: {extraArgs: {etcd-servers: "https://demo-karmada-etcd-client:2379"}}}`, "", ""},
		{`components: {karmadaAPIServer: {extraArgs: {etcd-servers-overrides: "/events#https://a:2379"}}}`, ``, "etcd-servers-overrides", ""},
		{local(`plaintextPeers: true`), ``, "", ""},
		{local(`replicas: 3, plaintextPeers: true`), local(`replicas: 3`), "plaintextPeers", ""},
		{``, external("a", "", ""), "components.etcd", ""},
		{`components: {etcd: {external: {endpoints: []}}}`, ``, "", ""},
		{local(`volumeData: {hostPath: {path: /a}}`), local(`volumeData: {hostPath: {path: /a}}, nodeSelector: {disk: a}`), "", ""},
		{local(`nodeSelector: {disk: a}`), local(`nodeSelector: {disk: b}`), "", ""},
		{external("a", "", ""), ``, "components.etcd", ""},
		{external("a", "", ""), external("a", "prefix: registry/", "karmadaSearch: {}"), "", ""},
		{external("a", "", ""), external("a", "prefix: /a", ""), "external.prefix", ""},
		{external("a", "", ""), external("b", "", ""), "external.endpoints", ""},
		{``, `components: {karmadaAPIServer: ` + byFlag + `}`, "etcd-prefix", ""},
		{external("a", "", "karmadaAPIServer: "+byFlag), external("a", "prefix: /a", ""), "external.prefix", ""},
		{external("a", "", "karmadaAPIServer: "+byFlag+", karmadaAggregatedAPIServer: "+byFlag), external("a", "prefix: /a", ""), "", ""},
		{``, `hostCluster: {networking: {dnsDomain: corp.test}}`, "dnsDomain", ""},
		{balancer("a"), balancer("b"), "loadBalancerClass", ""},
		{``, balancer("b"), "", ""},
		{``, `customCertificate: {apiServerCACert: {name: ca}}`, "", "apiServerCACert"},
		{``, `components: {karmadaWebhook: {replicas: -1}}`, "karmadaWebhook.replicas", ""},
	} {
		warnings, errs := validation.ValidateUpdate(fixture.Spec(tc.new), fixture.Spec(tc.old))
		if tc.refused == "" && len(errs) > 0 || tc.refused != "" && (len(errs) != 1 || !about(texts(errs), tc.refused)) ||
			tc.warned != "" && !about(warnings, tc.warned) {
			t.Errorf("%+v gave %v, %v", tc, errs, warnings)
		}
	}
}

func TestRenamingIsRefused(t *testing.T) {
	k := v1alpha1.Defaulted(fixture.Spec(``))
	k.Name, k.Namespace = "demo-karmada", "elsewhere"
	if _, errs := validation.ValidateUpdate(k, fixture.Spec(``)); len(errs) != 2 || errs[0].Field != "metadata.name" ||
		errs[1].Field != "metadata.namespace" {
		t.Error(errs)
	}
}
