package etcd

import (
	"encoding/binary"
	"fmt"
	"net/url"
	"strings"

	"github.com/karmadagen/karmadagen/internal/accepted"
	"github.com/karmadagen/karmadagen/validation"
)

// Read is a gRPC call that shows whether a control plane may use its prefix. It
// counts one key that does not exist. The caller POSTs Body to URL over HTTP/2,
// as application/grpc, and gives the reply to [Read.Verdict].
//
// etcd's JSON gateway cannot serve here: with authentication on, it turns away
// every client certificate that has a name.
type Read struct {
	// Endpoint is one of the spec's endpoints, and Prefix where the read looks.
	Endpoint, Prefix string
	// URL is the method's address.
	URL string
	// Body is the framed request.
	Body []byte
}

// Reads lists one for each endpoint and prefix. There are none with a local etcd.
func Reads(s *validation.Spec) []Read {
	p := accepted.Plane(s)
	if p == nil || p.Etcd.Local != nil {
		return nil
	}
	var reads []Read
	for _, u := range p.Etcd.Endpoints {
		for _, prefix := range p.ExternalPrefixes() {
			reads = append(reads, Read{
				Endpoint: u.String(),
				Prefix:   prefix,
				URL:      u.String() + "/etcdserverpb.KV/Range",
				Body:     countRequest(prefix + "karmadagen-preflight"),
			})
		}
	}
	return reads
}

// countRequest is etcd's RangeRequest for one key, with count_only set.
func countRequest(key string) []byte {
	// A protobuf tag is the field's number, then three bits for its encoding.
	const keyTag, countOnlyTag = 1<<3 | 2, 9 << 3
	message := binary.AppendUvarint([]byte{keyTag}, uint64(len(key)))
	message = append(append(message, key...), countOnlyTag, 1)
	const uncompressed = 0
	return append(binary.BigEndian.AppendUint32([]byte{uncompressed}, uint32(len(message))), message...)
}

// Verdict judges the reply. Where that does not settle the matter, the verdict
// passes with a warning that the rights went unchecked.
func (r Read) Verdict(reply Reply) Verdict {
	const ok, permissionDenied, unavailable, unauthenticated = "0", "7", "14", "16"
	message, _ := url.PathUnescape(reply.GRPCMessage)
	var why string
	switch status := reply.GRPCStatus; {
	case reply.Err != nil:
		why = innermost(reply.Err)
	case status == ok:
		return Verdict{}
	case strings.Contains(message, "user name is empty"):
		return Verdict{Cause: CauseNoRights, Detail: "etcd's authentication is on, and it takes the user from the client certificate: " +
			"supply one with a common name, and see karmadagen etcd grants"}
	case status == permissionDenied, status == unauthenticated, strings.Contains(message, "user name not found"):
		return Verdict{Cause: CauseNoRights,
			Detail: fmt.Sprintf("etcd's authentication is on, and the client certificate's user may not read %q: "+
				"create the user and role that karmadagen etcd grants prints", r.Prefix)}
	case status == "":
		why = fmt.Sprintf("status %d, and no gRPC reply", reply.Status)
	default:
		why = fmt.Sprintf("gRPC status %.3q, %q", status, clip(message))
	}
	return Verdict{
		Retry:   reply.Err == nil && reply.GRPCStatus == unavailable,
		Warning: fmt.Sprintf("rights went unchecked: a read under %q gave %s", r.Prefix, why),
	}
}
