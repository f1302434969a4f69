package flagcheck

import (
	"maps"
	"math"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/karmadagen/karmadagen/internal/release"
)

var webhookVersion = oneOf("v1", "v1beta1")

// apiServerRules are for kube-apiserver alone.
var apiServerRules = []rule{
	{flags: "authorization-mode", want: oneOf("RBAC", "Node", "Webhook", "ABAC", "AlwaysAllow", "AlwaysDeny")},
	// At 0 every request runs out at once, those with which the server sets itself up too.
	{flags: "request-timeout", want: positive},
	{flags: "authorization-webhook-version", want: webhookVersion, when: whenSet("authorization-webhook-config-file")},
	{flags: "authentication-token-webhook-version", want: webhookVersion, when: whenSet("authentication-token-webhook-config-file")},
	{flags: "oidc-issuer-url", want: format{words: "an https URL with no user, query or fragment", holds: isIssuer}.orEmpty()},
	{flags: "oidc-signing-algs", want: oneOf("RS256", "RS384", "RS512", "ES256", "ES384", "ES512", "PS256", "PS384", "PS512")},
	{flags: "oidc-username-claim service-account-issuer", want: notEmpty},
	{flags: "service-account-issuer", want: format{words: "a URL, if it has a colon", holds: func(value string) bool {
		_, err := url.Parse(value)
		return err == nil || !strings.Contains(value, ":")
	}}},
	{flags: "service-account-jwks-uri", want: matches("an https URL", `(?i)https:\S*`).orEmpty()},
	{flags: "service-account-max-token-expiration", want: numeric("at least 1h", func(seconds float64) bool {
		return seconds == 0 || seconds >= 3600 && seconds <= math.MaxUint32+1
	})},
}

func isIssuer(text string) bool {
	issuer, err := url.Parse(text)
	return err == nil && issuer.Scheme == "https" && issuer.User == nil && issuer.RawQuery == "" && issuer.Fragment == ""
}

func (c *command) checkAPIServer() {
	c.apply(apiServerRules)
	c.checkAuthentication()
	c.checkAuthorization()
	c.checkAdmission()
	c.checkRuntimeConfig()
	c.checkServiceRange()
	const nodePort, nodePorts = "kubernetes-service-node-port", "service-node-port-range"
	ports := &utilnet.PortRange{Base: 30000, Size: 2768}
	if c.set(nodePorts) && !c.unread[nodePorts] {
		ports = utilnet.ParsePortRangeOrDie(c.text(nodePorts))
	}
	port := int(c.number(nodePort, 0))
	c.refuseIf(port > 0 && !ports.Contains(port), "--"+nodePort+" must lie within --"+nodePorts, nodePort, nodePorts)
}

// checkServiceRange bounds the range while the API server still keeps its addresses in a bitmap.
func (c *command) checkServiceRange() {
	const flag, maxHostBits = "service-cluster-ip-range", 20
	if !c.isOff("MultiCIDRServiceAllocator") && !c.isOff("DisableAllocatorDualWrite") {
		return
	}
	tooWide := slices.ContainsFunc(strings.Split(c.text(flag), ","), func(text string) bool {
		subnet, err := netip.ParsePrefix(text)
		return err == nil && subnet.Addr().BitLen()-subnet.Bits() > maxHostBits
	})
	c.refuseIf(tooWide, "is too large for "+c.String()+": use /12 or longer for IPv4, and /108 or longer for IPv6", flag)
}

// firstWith returns the first flag that is given and starts with a prefix.
func (c *command) firstWith(prefix string) string {
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		if strings.HasPrefix(name, prefix) && c.Has(release.Flag, name) {
			return name
		}
	}
	return ""
}

func (c *command) checkAuthentication() {
	const issuer, client, tokenIssuer = "oidc-issuer-url", "oidc-client-id", "service-account-issuer"
	switch oidc := c.firstWith("oidc-"); {
	case oidc == "":
	case c.set("authentication-config"):
		c.apart("authentication-config", oidc)
	default:
		c.refuseIf(!c.set(issuer) || !c.set(client), "every --oidc-* flag needs both --"+issuer+" and --"+client, oidc)
		c.refuseIf(!c.Before(1, 30) && slices.Contains(c.values[tokenIssuer], c.text(issuer)),
			"--"+issuer+" must differ from --"+tokenIssuer, issuer, tokenIssuer)
	}
	c.refuseIf(hasRepeats(c.values[tokenIssuer]), "names an issuer twice", tokenIssuer)

	const endpoint = "service-account-signing-endpoint"
	for _, key := range []string{"service-account-key-file", "service-account-signing-key-file"} {
		c.refuseIf(c.set(key) == c.set(endpoint), "the API server needs exactly one of --"+key+" and --"+endpoint, key, endpoint)
	}
}

func hasRepeats(items []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(items)))) < len(items)
}

func (c *command) checkAuthorization() {
	const mode = "authorization-mode"
	if c.set("authorization-config") {
		c.apart(mode, "authorization-config")
		c.apart(c.firstWith("authorization-webhook-"), "authorization-config")
		return
	}
	modes := c.items(mode)
	c.refuseIf(hasRepeats(modes), "names a mode twice", mode)
	for _, pair := range [][2]string{{"ABAC", "authorization-policy-file"}, {"Webhook", "authorization-webhook-config-file"}} {
		name, file := pair[0], pair[1]
		c.refuseIf(slices.Contains(modes, name) != c.set(file),
			"the mode "+name+" in --"+mode+" and --"+file+" only work together: set both or neither", file, mode)
	}
}

func (c *command) checkAdmission() {
	const on, off, only, config = "enable-admission-plugins", "disable-admission-plugins", "admission-control", "admission-control-config-file"
	c.apart(on, only)
	c.apart(off, only)
	disabled := c.items(off)
	for _, flag := range []string{on, off, only} {
		for _, plugin := range slices.Compact(slices.Sorted(slices.Values(c.items(flag)))) {
			if c.unread[flag] || !c.knows(release.Plugin, plugin, flag) || flag == off {
				continue
			}
			c.refuseIf(flag == on && slices.Contains(disabled, plugin), plugin+" is in both --"+on+" and --"+off+": keep one", on, off)
			c.refuseIf((plugin == "EventRateLimit" || plugin == "ImagePolicyWebhook") && !c.set(config),
				"the admission plugin "+plugin+" needs its settings in --"+config, flag, config)
		}
	}
}
