//go:build linux

package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// TestPodSettingsReachTheProgram boots an API server with a native sidecar, two issuers, and variables in its flags.
func TestPodSettingsReachTheProgram(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	k := ns.spec(`priorityClassName: none, components: {karmadaAPIServer: {}}`)
	p := boot(ns, k, render(t, k, karmadagen.Options{}).Host, core...)
	oldToken := p.admin.newToken()

	k = ns.spec(`priorityClassName: none, components: {karmadaAPIServer: {
		serviceAccountName: reviewer,
		initContainers: [{name: token-reviewer, image: "` + testpodImage + `", restartPolicy: Always, args: ["--listen=127.0.0.1:9443"]}],
		env: [{name: GOMEMLIMIT, value: 2GiB}, {name: VERSION, value: v1}],
		envFrom: [{secretRef: {name: settings}}],
		repeatedArgs: {service-account-issuer: ["$(ISSUER)", "https://kubernetes.default.svc.cluster.local"]},
		extraArgs: {authentication-token-webhook-config-file: /etc/webhook/config, authentication-token-webhook-version: $(VERSION)},
		extraVolumes: [{name: webhook, secret: {secretName: settings}}], extraVolumeMounts: [{name: webhook, mountPath: /etc/webhook}]}}`)
	const issuer = "https://issuer.example.com"
	ns.apply(new(fixture.Secret("settings", map[string][]byte{
		"ISSUER": []byte(issuer),
		"config": []byte(`apiVersion: v1
kind: Config
current-context: c
clusters: [{name: s, cluster: {server: "http://127.0.0.1:9443"}}]
contexts: [{name: c, context: {cluster: s, user: u}}]
users: [{name: u}]`),
	})))
	ns.apply(&corev1.ServiceAccount{ObjectMeta: named("reviewer")})
	p = boot(ns, k, render(t, k, karmadagen.Options{Existing: p.secrets}).Host, core...)

	p.admin.withToken(goodToken).is("webhook-user")
	p.admin.withToken(oldToken).is(robot)
	var discovery struct{ Issuer string }
	check(t, p.admin.do("GET", "/.well-known/openid-configuration", nil, &discovery))
	if discovery.Issuer != issuer {
		t.Errorf("tokens are issued by %q", discovery.Issuer)
	}
}

// All nodes share the rule's domain, so the new pod has no place while the old one runs.
func TestARollGetsPastAnOldPodThatRepelsTheNewOne(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person := newOnCall(ns)
	k := ns.coreSpec(`components: {etcd: {local: {}}, karmadaAPIServer: {affinity: {podAntiAffinity: {
	  requiredDuringSchedulingIgnoredDuringExecution: [
	  {topologyKey: kubernetes.io/os, labelSelector: {matchLabels: {app.kubernetes.io/name: karmada-apiserver}}}]}}}}`)
	person.install(k)
	k.Spec.Components.KarmadaAPIServer.Affinity = nil
	person.apply(k)
	const surge = "get deployment demo-karmada-apiserver -o jsonpath={.spec.strategy.rollingUpdate.maxSurge}"
	if got := ns.kubectl(nil, surge).must(t); got != "25%" {
		t.Errorf("later rolls would have a maxSurge of %s", got)
	}
}
