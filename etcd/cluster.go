package etcd

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// cluster holds a spec together with what is observed of its etcd.
type cluster struct {
	plane   *plane.Plane
	program *plane.Program
	volumes *v1alpha1.VolumeData
	// size and restoreID are what the spec wants.
	size      int
	restoreID string

	set    *appsv1.StatefulSet
	stored *corev1.ConfigMap
	notes  notes
	seen   Observed
	seats  []seat
}

// seat is one ordinal of the StatefulSet, with its member, its pod and its claim. Each may be nil.
type seat struct {
	ordinal int
	name    string
	member  *Member
	pod     *corev1.Pod
	claim   *corev1.PersistentVolumeClaim
}

func observe(p *plane.Plane, program *plane.Program, seen Observed) *cluster {
	c := &cluster{
		plane:     p,
		program:   program,
		volumes:   p.Etcd.Local.VolumeData,
		size:      int(p.WantedEtcdShape().Members),
		restoreID: p.WantedEtcdShape().Restore,
		set:       live.Named(seen.StatefulSets, p.Namespace, program.Name),
		stored:    live.Named(seen.ConfigMaps, p.Namespace, p.EtcdStateName()),
		seen:      seen,
		seats:     make([]seat, plane.MaxMembers),
	}
	for i := range c.seats {
		name := p.EtcdMemberName(i)
		c.seats[i] = seat{
			ordinal: i,
			name:    name,
			pod:     live.Named(seen.Pods, p.Namespace, name),
			claim:   live.Named(seen.Claims, p.Namespace, p.EtcdClaimName(i)),
		}
	}
	return c
}

// seatMembers matches members to seats by their peer URL, since one that has not started has no name.
func (c *cluster) seatMembers(members []Member) error {
	domain := "." + naming.Host(c.plane.Karmada, c.program.Name)
	for i := range members {
		member, host := &members[i], ""
		if len(member.PeerURLs) == 1 {
			host = hostOf(member.PeerURLs[0])
		}
		at := slices.IndexFunc(c.seats, func(s seat) bool { return s.name+domain == host })
		if at < 0 || c.seats[at].member != nil {
			return fmt.Errorf("the member %x is not a pod of the StatefulSet %s: check that the member list is this control plane's",
				member.ID, c.set.Name)
		}
		c.seats[at].member = member
	}
	return nil
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

// first finds the lowest seat that matches, or nil.
func (c *cluster) first(matches func(seat) bool) *seat {
	if i := slices.IndexFunc(c.seats, matches); i >= 0 {
		return &c.seats[i]
	}
	return nil
}

func (c *cluster) ordinals(matches func(seat) bool) (ordinals []int) {
	for _, s := range c.seats {
		if matches(s) {
			ordinals = append(ordinals, s.ordinal)
		}
	}
	return ordinals
}

func (s seat) taken() bool   { return s.member != nil }
func (s seat) learns() bool  { return s.taken() && s.member.IsLearner }
func (s seat) votes() bool   { return s.taken() && !s.member.IsLearner }
func (s seat) healthy() bool { return s.votes() && s.ready() }
func (s seat) ailing() bool  { return s.votes() && !s.ready() }

func (s seat) ready() bool { return s.pod != nil && live.PodIsReady(s.pod) }

// wrongList is what etcd says when --initial-cluster is not the member list.
const wrongList = "error validating peerURLs"

// What etcd says as it exits, by which a pod's status shows an empty volume.
var (
	// forgotItsLog is the panic of a member that holds less than its leader knows it had.
	forgotItsLog = []string{"tocommit(", "(*raftLog).commitTo"}
	// cannotJoin comes only from a member that starts with no data.
	cannotJoin = []string{
		"has already been bootstrapped", wrongList, "cannot fetch cluster info from peer urls", "couldn't find local name",
	}
)

// exitedWith reports whether etcd is down, and last said one of the phrases.
func (s seat) exitedWith(phrases ...string) bool {
	return s.status().State.Running == nil && s.lastSaid(phrases...)
}

// lastSaid reports whether etcd said one of the phrases when it last exited, even if it has started again.
func (s seat) lastSaid(phrases ...string) bool {
	status := s.status()
	exit := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
	return exit != nil && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(exit.Message, phrase) })
}

// status is that of etcd's container, or empty.
func (s seat) status() corev1.ContainerStatus {
	for i := 0; s.pod != nil && i < len(s.pod.Status.ContainerStatuses); i++ {
		if status := s.pod.Status.ContainerStatuses[i]; status.Name == containerName {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

// lost reports whether a member once had data, and has it no more.
func (s seat) lost() bool {
	if !s.taken() || s.ready() {
		return false
	}
	return s.exitedWith(forgotItsLog...) || s.votes() && s.member.Name != "" && s.exitedWith(cannotJoin...) ||
		s.claim != nil && s.claim.Status.Phase == corev1.ClaimLost
}

// uids are those of the seat's claim and pod.
func (s seat) uids() (uids []string) {
	if s.claim != nil {
		uids = append(uids, string(s.claim.UID))
	}
	if s.pod != nil {
		uids = append(uids, string(s.pod.UID))
	}
	return uids
}
