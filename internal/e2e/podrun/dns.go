//go:build linux

package podrun

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/miekg/dns"
)

// record ties a name, with its final dot, to an address.
type record struct {
	name    string
	address netip.Addr
	reverse bool // The address has a PTR record for this name.
}

// records returns the zone that CoreDNS would serve now.
func (c *Cluster) records() []record {
	c.mu.Lock()
	defer c.mu.Unlock()
	var records []record
	for _, s := range c.services {
		name := c.serviceDomain(s.key.Namespace, s.key.Name) + "."
		if !s.headless() {
			records = append(records, record{name, s.address, true})
		}
		for _, p := range c.endpoints(s) {
			if s.headless() {
				records = append(records, record{name, p.address, false})
			}
			// Only the governing Service knows a pod by name.
			label := strings.NewReplacer(".", "-", ":", "-").Replace(p.IP)
			if p.workload.fixed.ServiceName == s.key.Name {
				label = p.Name
			}
			records = append(records, record{label + "." + name, p.address, true})
		}
	}
	slices.SortStableFunc(records, func(a, b record) int { return strings.Compare(a.name, b.name) })
	return records
}

func (c *Cluster) serviceDomain(namespace, name string) string {
	return name + "." + namespace + ".svc." + c.config.Domain
}

func (c *Cluster) serveDNS() error {
	address := netip.AddrPortFrom(c.network.gateway.Addr(), 53).String()
	packets, err := net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	context.AfterFunc(c.ctx, func() { _ = packets.Close() })
	streams, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	context.AfterFunc(c.ctx, func() { _ = streams.Close() })

	for _, server := range []*dns.Server{{PacketConn: packets}, {Listener: streams}} {
		server.Handler = dns.HandlerFunc(c.answerDNS)
		c.tasks.Go(func() {
			if err := server.ActivateAndServe(); c.ctx.Err() == nil {
				c.t.Errorf("podrun: the DNS server stopped: %v", err)
			}
		})
	}
	return nil
}

func (c *Cluster) answerDNS(w dns.ResponseWriter, query *dns.Msg) {
	question := query.Question[0] // The server admits only queries with one.
	header := dns.RR_Header{Name: question.Name, Rrtype: question.Qtype, Class: dns.ClassINET}
	reply := new(dns.Msg).SetRcode(query, dns.RcodeNameError)
	reply.Authoritative, reply.RecursionAvailable = true, true
	for _, r := range c.records() {
		reverseName, _ := dns.ReverseAddr(r.address.String()) // The address is valid.
		switch {
		case strings.EqualFold(question.Name, r.name):
			reply.Rcode = dns.RcodeSuccess
			if question.Qtype == dns.TypeA && r.address.Is4() {
				reply.Answer = append(reply.Answer, &dns.A{Hdr: header, A: r.address.AsSlice()})
			} else if question.Qtype == dns.TypeAAAA && r.address.Is6() {
				reply.Answer = append(reply.Answer, &dns.AAAA{Hdr: header, AAAA: r.address.AsSlice()})
			}
		case r.reverse && question.Qtype == dns.TypePTR && strings.EqualFold(question.Name, reverseName):
			reply.Rcode = dns.RcodeSuccess
			reply.Answer = append(reply.Answer, &dns.PTR{Hdr: header, Ptr: r.name})
		}
	}
	if w.LocalAddr().Network() == "udp" {
		reply.Truncate(dns.MinMsgSize)
	}
	_ = w.WriteMsg(reply) // A client that gets no answer asks again.
}

// resolverFiles returns the files that configure name lookups in a container.
func (p *Pod) resolverFiles() map[string]string {
	c := p.cluster
	names := p.Name
	if subdomain := p.workload.fixed.ServiceName; subdomain != "" {
		names = p.Name + "." + c.serviceDomain(p.Namespace, subdomain) + "\t" + p.Name
	}
	return map[string]string{
		"/etc/hostname":      p.Name + "\n",
		"/etc/nsswitch.conf": "hosts: files dns\n",
		"/etc/hosts":         "127.0.0.1\tlocalhost\n::1\tlocalhost ip6-localhost ip6-loopback\n" + p.IP + "\t" + names + "\n",
		"/etc/resolv.conf": fmt.Sprintf("search %[1]s.svc.%[2]s svc.%[2]s %[2]s\nnameserver %[3]s\noptions ndots:5\n",
			p.Namespace, c.config.Domain, c.network.gateway.Addr()),
	}
}
