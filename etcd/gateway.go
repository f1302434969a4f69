package etcd

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/validation"
)

// Call is a request to the JSON gateway of a local etcd's member, which spares a
// controller a gRPC client. POST Body to URL, with the credentials of [TLSConfig].
// Any status but 200 is a refusal.
type Call struct {
	// URL names the member's pod, so it resolves only inside the host cluster.
	URL string
	// Body is JSON.
	Body []byte
}

// MemberLists gives the calls that ask for Observed.Members: one for each member
// that is ready among the pods. Try them in turn, and give the first good reply to
// [ParseMembers]. A member answers only while it has a quorum behind it.
func MemberLists(s *validation.Spec, pods []corev1.Pod) []Call {
	p, program := member(s)
	if program == nil {
		return nil
	}
	var calls []Call
	c := observe(p, program, Observed{Pods: pods})
	for _, asked := range c.seats {
		if asked.ready() && asked.pod.Status.PodIP != "" {
			calls = append(calls, c.call(asked.name, "list", memberRequest{Linearizable: true}))
		}
	}
	return calls
}

// memberRequest has the fields of all the gateway's requests about members.
type memberRequest struct {
	ID           uint64   `json:"ID,omitempty,string"`
	PeerURLs     []string `json:"peerURLs,omitempty"`
	IsLearner    bool     `json:"isLearner,omitempty"`
	Linearizable bool     `json:"linearizable,omitempty"`
}

var memberMethods = map[Action]string{
	ActionAddLearner: "add", ActionPromote: "promote", ActionRemoveMember: "remove", ActionUpdateMember: "update",
}

func (c *cluster) call(pod, method string, request memberRequest) Call {
	body, _ := json.Marshal(request) // It has only plain fields.
	return Call{URL: c.plane.EtcdClientURL(pod) + "/v3/cluster/member/" + method, Body: body}
}
