// Package record is what a control plane remembers of itself: the settings that
// cannot change freely, its versions, its outside address and the state of a
// rotation. It is stored as JSON in the root Secret.
//
// A record holds no password and no flag's free text. Where such text matters, it
// holds a digest. [Previous] merges a record with the other sources that show what runs.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

const (
	// Key is where the root Secret holds the record.
	Key = "plane.json"
	// Format is the version of what this release stores. Format 1 had no record.
	Format = 2
)

// Record describes a control plane.
type Record struct {
	Format    int    `json:"format"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	DNSDomain string `json:"dnsDomain,omitempty"`

	// ExternalEtcd and LocalEtcd exclude each other.
	ExternalEtcd bool  `json:"externalEtcd,omitempty"`
	LocalEtcd    *Etcd `json:"localEtcd,omitempty"`
	// EarlierRestores are the IDs of those that etcd ran on before the present one, on any cluster.
	EarlierRestores []string `json:"earlierRestores,omitempty"`
	// Stores say where each API server keeps its objects.
	Stores map[v1alpha1.Component]Store `json:"stores,omitempty"`
	// Versions are the image tags.
	Versions map[v1alpha1.Component]string `json:"versions,omitempty"`
	// Outgoing are the tags of an earlier minor release, until the change from it is seen to have
	// rolled out. Each is followed by a space and the workload's revision that ran it, if that is known.
	Outgoing map[v1alpha1.Component]string `json:"outgoing,omitempty"`

	// Service is the one in front of the API server.
	Service       *Service `json:"service,omitempty"`
	ServiceSubnet string   `json:"serviceSubnet,omitempty"`
	// Tokens is never stored, since it is free text. Only the workloads and the old spec tell it.
	Tokens *Tokens `json:"-"`
	// Server is the API server's outside address.
	Server string `json:"server,omitempty"`

	// Adopted means that Karmada's operator made the control plane.
	Adopted        bool  `json:"adopted,omitempty"`
	LeastPrivilege *bool `json:"leastPrivilege,omitempty"`
	Keys           *Keys `json:"keys,omitempty"`
	// Supersedes is what [AnnotationSigners] was when a render last dropped keys on purpose. Workloads
	// that still show it are older than the root Secret, and not the other way round.
	Supersedes string `json:"supersedes,omitempty"`
}

// Service holds what cannot change on a LoadBalancer Service.
type Service struct {
	Type              corev1.ServiceType `json:"type"`
	LoadBalancerClass string             `json:"loadBalancerClass,omitempty"`
}

// Keys is the state of the CAs and of the token key.
type Keys struct {
	Rotation *Rotation `json:"rotation,omitempty"`
	// EtcdTrustChanged means that etcd's CA file is no longer the one that its members
	// first started with. Until then its pods carry no checksum, and so are never
	// restarted for nothing.
	EtcdTrustChanged bool `json:"etcdTrustChanged,omitempty"`
	// RestartEtcdBy is when members on an emptyDir, which no render restarts, stop trusting their CA.
	RestartEtcdBy time.Time `json:"restartEtcdBy,omitzero"`
}

// Parse reads a stored record. Its errors do not quote the data.
func Parse(data []byte) (*Record, error) {
	var r Record
	if err := json.Unmarshal(data, &r); err != nil || r.Format < Format || r.Name == "" {
		return nil, errors.New("is damaged: restore it from a backup")
	}
	if r.Format > Format {
		return nil, fmt.Errorf("has format %d, and this release reads up to format %d: use a later release", r.Format, Format)
	}
	if r.Keys == nil {
		r.Keys = &Keys{}
	}
	return &r, nil
}

// Marshal writes the record as it is stored.
func (r *Record) Marshal() []byte {
	data, _ := json.Marshal(r) // plain data always encodes
	return append(data, '\n')
}

// Digest stands for text that may not be stored. The digest of nothing is empty.
func Digest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Subnet is a list of CIDRs without spaces or host bits. Whatever else the list holds is left out.
func Subnet(list string) string {
	var subnets []string
	for text := range strings.SplitSeq(list, ",") {
		if subnet, err := netip.ParsePrefix(strings.TrimSpace(text)); err == nil {
			subnets = append(subnets, subnet.Masked().String())
		}
	}
	return strings.Join(subnets, ",")
}
