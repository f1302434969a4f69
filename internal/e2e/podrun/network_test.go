//go:build linux

package podrun

import (
	"net"
	"net/netip"
	"testing"
)

// inBothFamilies runs two clusters at once, with the same object names.
func inBothFamilies(t *testing.T, test func(*testing.T, *Cluster)) {
	t.Parallel()
	for name, config := range map[string]Config{"IPv4": {}, "IPv6": {IPv6: true, Domain: "example.test"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, New(t, config))
		})
	}
}

func TestHeadlessService(t *testing.T) {
	inBothFamilies(t, func(t *testing.T, c *Cluster) {
		c.Apply(serviceFor("db", "clusterIP: None"), statefulSet("db", 2, "", gatedProbe))
		pods := c.Pods(ns, "db")
		first, second := pods[0], pods[1]
		if netip.MustParseAddr(first.IP).Is6() != c.config.IPv6 {
			t.Errorf("address %s is of the wrong family", first.IP)
		}
		secondName := "db-1.db.test.svc." + c.config.Domain
		expect(second, "lookup", secondName, second.IP) // From /etc/hosts.
		expectPart(first, "lookup", secondName, "no such host")
		expectPart(first, "lookup", "db", "no such host")
		expectPart(first, "reverse", second.IP, "error: ")

		expect(second, "write", "/tmp/ready", "ok")
		eventually(t, "the second pod is ready", second.Ready)
		expect(first, "lookup", "db", second.IP)
		expect(first, "reverse", second.IP, secondName+".")

		c.Apply(serviceFor("db", "{clusterIP: None, publishNotReadyAddresses: true}"))
		expect(first, "lookup", "db.test.svc", first.IP+" "+second.IP)
		expect(second, "get", "http://db-0.db:8080/hostname", "db-0")
	})
}

func TestClusterIPService(t *testing.T) {
	inBothFamilies(t, func(t *testing.T, c *Cluster) {
		client := deployment("web", "", "") // Its labels match, but not its namespace.
		client.Namespace = "other"
		c.Apply(client, statefulSet("web", 3, "", gatedProbe), serviceFor("web", "ports: [{port: 80, targetPort: http}, {port: 8080}]"))
		c.WaitReady("other", "web")
		if answer, err := get(c, "http://web.test.svc/hostname"); err == nil {
			t.Errorf("%s answered while no pod was ready", answer)
		}

		pods := c.Pods(ns, "web")
		expect(pods[0], "write", "/tmp/ready", "ok")
		expect(pods[2], "write", "/tmp/ready", "ok")
		eventually(t, "two pods are ready", func() bool { return c.Ready(ns, "web") == 2 })
		answers := map[string]int{}
		for range 4 {
			answer, err := get(c, "http://web.test.svc."+c.config.Domain+"/hostname")
			if err != nil {
				t.Fatal(err)
			}
			answers[answer]++
		}
		if answers["web-0"] != 2 || answers["web-2"] != 2 {
			t.Errorf("answers = %v, want two from each ready pod", answers)
		}

		expect(pods[0], "remove", "/tmp/ready", "ok")
		eventually(t, "one pod is ready", func() bool { return c.Ready(ns, "web") == 1 })
		outsider := c.Pods("other", "web")[0]
		expect(outsider, "get", "http://web.test/hostname", "web-2")
		expect(outsider, "get", "http://web.test:8080/hostname", "web-2")
		expect(outsider, "reverse", ask(outsider, "lookup", "web.test"), "web.test.svc."+c.config.Domain+".")

		c.Apply(serviceFor("web", "ports: [{port: 81, targetPort: 8080}]"))
		expect(outsider, "get", "http://web.test:81/hostname", "web-2")
		expectPart(outsider, "get", "http://web.test/hostname", "connection refused")
	})
}

func TestNodeHasLoopback(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	conn, err := New(t, Config{}).DialContext(t.Context(), "tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.Close()
}
