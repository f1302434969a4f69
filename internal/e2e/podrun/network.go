//go:build linux

package podrun

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"runtime"
	"sync/atomic"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netns"
	"golang.org/x/sys/unix"
)

// Every cluster lives in the node's network namespace, so these counters keep
// their subnets and link names apart.
var networksCreated, linksCreated atomic.Uint32

// network is a cluster's bridge. The bridge holds the gateway address, which
// also serves DNS, and the address of every Service.
type network struct {
	serial  uint32
	bridge  *netlink.Bridge
	gateway netip.Prefix // With the length of the pod subnet.

	// Guarded by cluster.mu. No address is used twice.
	lastPod, lastService netip.Addr
}

func newNetwork(ipv6 bool) (*network, error) {
	serial := networksCreated.Add(1)
	subnet := uint8(serial)
	gateway, services := "10.%d.0.1/17", "10.%d.128.0"
	if ipv6 {
		gateway, services = "fd00:%d::1/64", "fd00:%d:1::"
	}
	n := &network{
		serial:      serial,
		gateway:     netip.MustParsePrefix(fmt.Sprintf(gateway, subnet)),
		lastService: netip.MustParseAddr(fmt.Sprintf(services, subnet)),
		bridge: &netlink.Bridge{
			LinkAttrs: netlink.NewLinkAttrs(),
			// Snooping can drop a new pod's neighbour discovery.
			MulticastSnooping: new(false),
		},
	}
	n.lastPod = n.gateway.Addr()
	// Named after the subnet, so that one still in use is never given out again.
	n.bridge.Name = fmt.Sprintf("cluster%d", subnet)
	n.bridge.Flags = net.FlagUp
	// Left unset, the address would change as pods come and go.
	n.bridge.HardwareAddr = net.HardwareAddr{2, 0, 0, 0, 0, subnet}
	if err := netlink.LinkAdd(n.bridge); err != nil {
		return nil, fmt.Errorf("create the bridge: %w", err)
	}
	if err := netlink.AddrAdd(n.bridge, linkAddress(n.gateway)); err != nil {
		return nil, errors.Join(fmt.Errorf("add the gateway address: %w", err), n.close())
	}
	return n, nil
}

func (n *network) close() error {
	return netlink.LinkDel(n.bridge)
}

func (n *network) nextPodAddress() netip.Addr {
	n.lastPod = n.lastPod.Next()
	return n.lastPod
}

func (n *network) addServiceAddress() (netip.Addr, error) {
	n.lastService = n.lastService.Next()
	return n.lastService, netlink.AddrAdd(n.bridge, linkAddress(netip.PrefixFrom(n.lastService, n.lastService.BitLen())))
}

// podLink is a pod's network namespace and the node's end of its cable.
type podLink struct {
	namespace *os.File
	veth      *netlink.Veth
	openings  []opening // Of the filter in force. Guarded by cluster.mu.
}

func (n *network) attach(address netip.Addr) (*podLink, error) {
	namespace, err := newNetworkNamespace()
	if err != nil {
		return nil, fmt.Errorf("create a network namespace: %w", err)
	}
	attributes := netlink.NewLinkAttrs()
	attributes.Name = fmt.Sprintf("pod%d", linksCreated.Add(1))
	attributes.MasterIndex = n.bridge.Index
	attributes.Flags = net.FlagUp
	link := &podLink{namespace: os.NewFile(uintptr(namespace), "network namespace"), veth: netlink.NewVeth(attributes)}
	link.veth.PeerName, link.veth.PeerNamespace = "eth0", netlink.NsFd(namespace)
	if err := netlink.LinkAdd(link.veth); err != nil {
		return nil, errors.Join(fmt.Errorf("create a veth pair: %w", err), link.namespace.Close())
	}
	if err := n.configurePod(namespace, address); err != nil {
		return nil, errors.Join(fmt.Errorf("configure the pod's network: %w", err), link.close())
	}
	return link, nil
}

func (n *network) configurePod(namespace netns.NsHandle, address netip.Addr) error {
	pod, err := netlink.NewHandleAt(namespace, unix.NETLINK_ROUTE)
	if err != nil {
		return err
	}
	defer pod.Close()
	eth0, err := pod.LinkByName("eth0")
	if err != nil {
		return err
	}
	return errors.Join(
		bringUpLoopback(pod),
		pod.LinkSetUp(eth0),
		pod.AddrAdd(eth0, linkAddress(netip.PrefixFrom(address, n.gateway.Bits()))),
		pod.RouteAdd(&netlink.Route{LinkIndex: eth0.Attrs().Index, Gw: n.gateway.Addr().AsSlice()}),
	)
}

func (l *podLink) close() error {
	return errors.Join(netlink.LinkDel(l.veth), l.namespace.Close())
}

func newNetworkNamespace() (netns.NsHandle, error) {
	runtime.LockOSThread()
	node, err := netns.Get()
	if err != nil {
		runtime.UnlockOSThread()
		return netns.None(), err
	}
	defer func() { _ = node.Close() }()
	created, err := netns.New() // This also moves the thread.
	if err := netns.Set(node); err != nil {
		return netns.None(), err // The thread stays locked, and so ends with its goroutine.
	}
	runtime.UnlockOSThread()
	return created, err
}

func bringUpLoopback(handle *netlink.Handle) error {
	loopback, err := handle.LinkByName("lo")
	if err != nil {
		return fmt.Errorf("find the loopback link: %w", err)
	}
	return handle.LinkSetUp(loopback)
}

// linkAddress skips duplicate detection, which would keep an IPv6 address
// unusable for a second.
func linkAddress(prefix netip.Prefix) *netlink.Addr {
	return &netlink.Addr{
		IPNet: &net.IPNet{IP: prefix.Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen())},
		Flags: unix.IFA_F_NODAD,
	}
}
