package flagcheck

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"regexp"
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/naming"
)

// peers is what a program's settings must fit: the certificates that we issue, and the rest of the plane.
type peers struct {
	replicas int32
	// servesOurs means that the program shows a certificate of ours, whose key is ECDSA.
	servesOurs bool
	// frontProxy is the name with which the API server calls this program, or publishes for the others. It is empty if that is not known.
	frontProxy string
	// etcdPeer holds the names of the certificate that etcd's members show each other, or is nil.
	etcdPeer *x509.Certificate
	// ourEtcdClients means that the API server shows etcd a certificate of ours.
	ourEtcdClients bool
}

func (v checker) peersOf(line *commandLine) *peers {
	p, server := v.plane, v.plane.Program(v1alpha1.ComponentAPIServer)
	found := &peers{
		replicas:       *line.Replicas,
		servesOurs:     !line.Overrides("tls-cert-file") && line.Managed.Values("tls-cert-file") != nil,
		ourEtcdClients: !server.Overrides("etcd-certfile") && !server.Overrides("etcd-servers"),
	}
	// With a front-proxy CA of the user's, the aggregated servers have flags of their own, and ignore the API server's.
	callsIt := slices.Contains(component.Keys[v1alpha1.Component](component.Aggregated), line.Component) &&
		line.Flags.Values("requestheader-client-ca-file") != nil
	publishes := line.Component == v1alpha1.ComponentAPIServer && !credential.OwnFrontProxy(p.Karmada)
	if (callsIt || publishes) && !server.Overrides("proxy-client-cert-file") {
		found.frontProxy = credential.FrontProxyClient.CommonName
	}
	if line.Component == v1alpha1.ComponentEtcd {
		hasPeers := !p.Etcd.Local.PlaintextPeers && !line.Overrides("peer-cert-file")
		found.servesOurs = !line.Overrides("cert-file") || hasPeers && found.replicas > 1
		if row := credential.EtcdPeer; hasPeers {
			hosts := row.Hosts(p.Karmada, credential.Names{Domain: naming.Domain(p.Karmada)})
			found.etcdPeer = &x509.Certificate{Subject: pkix.Name{CommonName: row.CommonName}, DNSNames: hosts}
			for _, host := range hosts {
				if address := net.ParseIP(host); address != nil {
					found.etcdPeer.IPAddresses = append(found.etcdPeer.IPAddresses, address)
				}
			}
		}
	}
	return found
}

func (c *command) checkTLS(others *peers) {
	if c.Project == release.Etcd {
		c.checkCiphers(others, "cipher-suites", c.text("tls-min-version") != "TLS1.3", c.text("tls-max-version") == "TLS1.2")
		c.checkEtcdNames(others)
		return
	}
	c.checkCiphers(others, "tls-cipher-suites", c.text("tls-min-version") != "VersionTLS13", false)
	const names = "requestheader-allowed-names"
	allowed := c.items(names)
	c.refuseIf(others.frontProxy != "" && len(allowed) > 0 && !slices.Contains(allowed, others.frontProxy),
		"must include "+others.frontProxy+", the name with which the API server calls the aggregated servers, "+
			"or they turn every request away", names)
}

// fitsOurKeys matches the suites for an ECDSA key that HTTP/2 takes.
var fitsOurKeys = regexp.MustCompile(`^TLS_ECDHE_ECDSA_.*_(GCM|POLY1305)`)

// checkCiphers concerns TLS 1.2 alone, since the suites of 1.3 cannot be chosen.
func (c *command) checkCiphers(others *peers, flag string, offersTLS12, onlyTLS12 bool) {
	suites := c.items(flag)
	if !others.servesOurs || !offersTLS12 || len(suites) == 0 || slices.ContainsFunc(suites, fitsOurKeys.MatchString) {
		return
	}
	const fault, cure = "has no suite for the ECDSA keys that we issue, so ", ": add TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"
	c.refuseIf(onlyTLS12, fault+"no client can connect"+cure, flag)
	c.warnIf(!onlyTLS12, fault+"only clients with TLS 1.3 can connect"+cure, flag)
}

func (c *command) checkEtcdNames(others *peers) {
	const client, name, host = "client-cert-allowed-hostname", "peer-cert-allowed-cn", "peer-cert-allowed-hostname"
	c.refuseIf(c.set(client) && others.ourEtcdClients,
		"would shut the API servers out, since the client certificate that we issue names no host: remove it", client)
	if others.etcdPeer == nil {
		return
	}
	c.refuseIf(c.set(name) && c.set(host), "--"+name+" cannot stand beside --"+host+": keep one", name, host)
	ours := others.etcdPeer.Subject.CommonName
	turnsAway := func(flag string, holds bool, cure string) {
		holds = holds && c.set(flag)
		c.refuseIf(holds && others.replicas > 1, "would have the members turn each other away: "+cure, flag)
		c.warnIf(holds && others.replicas <= 1, "would turn a second member away: "+cure, flag)
	}
	turnsAway(name, !slices.Contains(c.items(name), ours), "their certificate's name is "+ours)
	turnsAway(host, !slices.ContainsFunc(c.items(host), func(host string) bool { return others.etcdPeer.VerifyHostname(host) == nil }),
		"add the host to peerCertSANs")
}
