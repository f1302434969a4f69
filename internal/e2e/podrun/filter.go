//go:build linux

package podrun

import (
	"encoding/binary"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"golang.org/x/sys/unix"
)

// Where the fields that the filter reads lie in a packet, and what they hold.
const (
	sourceOffsetIPv4      = 12
	sourceOffsetIPv6      = 8
	destinationPortOffset = 2
	tcpFlagsOffset        = 13
	flagSYN               = 0x02
	flagACK               = 0x10
)

// filter makes the kernel refuse new TCP connections to the pod, except through
// the openings. With none, it refuses nothing. The change is atomic.
func (l *podLink) filter(openings []opening) error {
	l.openings = openings
	conn, err := nftables.New(nftables.WithNetNSFd(int(l.namespace.Fd())))
	if err != nil {
		return err
	}
	conn.FlushRuleset()
	if len(openings) == 0 {
		return conn.Flush()
	}
	table := conn.AddTable(&nftables.Table{Family: nftables.TableFamilyINet, Name: "policies"})
	chain := conn.AddChain(&nftables.Chain{
		Table: table, Name: "input", Type: nftables.ChainTypeFilter,
		Hooknum: nftables.ChainHookInput, Priority: nftables.ChainPriorityFilter,
	})
	add := func(expressions ...expr.Any) {
		conn.AddRule(&nftables.Rule{Table: table, Chain: chain, Exprs: expressions})
	}
	accept := &expr.Verdict{Kind: expr.VerdictAccept}

	add(&expr.Meta{Key: expr.MetaKeyIIFNAME, Register: 1}, equals([]byte("lo\x00")), accept)
	add(&expr.Meta{Key: expr.MetaKeyL4PROTO, Register: 1}, differs([]byte{unix.IPPROTO_TCP}), accept)
	// Only the first packet of a connection has SYN without ACK.
	add(load(expr.PayloadBaseTransportHeader, tcpFlagsOffset, 1),
		&expr.Bitwise{SourceRegister: 1, DestRegister: 1, Len: 1, Mask: []byte{flagSYN | flagACK}, Xor: []byte{0}},
		differs([]byte{flagSYN}), accept)
	for _, o := range openings {
		add(append(o.match(), accept)...)
	}
	add(&expr.Reject{Type: unix.NFT_REJECT_TCP_RST})
	return conn.Flush()
}

func (o opening) match() (expressions []expr.Any) {
	if o.from.IsValid() {
		offset := uint32(sourceOffsetIPv6)
		if o.from.Is4() {
			offset = sourceOffsetIPv4
		}
		address := o.from.AsSlice()
		expressions = append(expressions, load(expr.PayloadBaseNetworkHeader, offset, len(address)), equals(address))
	}
	if o.port != 0 {
		port := binary.BigEndian.AppendUint16(nil, uint16(o.port))
		expressions = append(expressions, load(expr.PayloadBaseTransportHeader, destinationPortOffset, len(port)), equals(port))
	}
	return expressions
}

func load(base expr.PayloadBase, offset uint32, length int) expr.Any {
	return &expr.Payload{DestRegister: 1, Base: base, Offset: offset, Len: uint32(length)}
}

func equals(data []byte) expr.Any  { return &expr.Cmp{Op: expr.CmpOpEq, Register: 1, Data: data} }
func differs(data []byte) expr.Any { return &expr.Cmp{Op: expr.CmpOpNeq, Register: 1, Data: data} }
