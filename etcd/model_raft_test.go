package etcd_test

import (
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/etcd"
)

// This file models etcd itself. Each rule is what the real program does.

// raft is one cluster.
type raft struct {
	members []etcd.Member
	// founders are the members that it began with. Their IDs follow from --initial-cluster alone.
	founders []etcd.Member
	writes   int
	// second means that an empty member began it when there was a cluster already.
	second bool
}

// store is a data folder that a member has used.
type store struct {
	cluster *raft
	id      uint64
	writes  int
	// amnesiac means that it started empty as a member that once had data.
	amnesiac bool
}

func (r *raft) member(id uint64) *etcd.Member {
	if i := slices.IndexFunc(r.members, func(m etcd.Member) bool { return m.ID == id }); i >= 0 {
		return &r.members[i]
	}
	return nil
}

func (r *raft) voters() (n int) {
	for _, m := range r.members {
		if !m.IsLearner {
			n++
		}
	}
	return n
}

// votersUp counts the running voters of a cluster.
func (w *world) votersUp(r *raft) (n int) {
	for _, p := range w.pods {
		if p != nil && p.serves != nil && p.serves.cluster == r {
			if m := r.member(p.serves.id); m != nil && !m.IsLearner {
				n++
			}
		}
	}
	return n
}

func (w *world) hasQuorum(r *raft) bool { return w.votersUp(r) > r.voters()/2 }

// serving lists the clusters that would answer a client.
func (w *world) serving() (clusters []*raft) {
	for _, p := range w.pods {
		if p != nil && p.serves != nil && w.hasQuorum(p.serves.cluster) && !slices.Contains(clusters, p.serves.cluster) {
			clusters = append(clusters, p.serves.cluster)
		}
	}
	return clusters
}

// parseMembers reads --initial-cluster.
func (w *world) parseMembers(list string) (members []etcd.Member) {
	for entry := range strings.SplitSeq(list, ",") {
		_, url, _ := strings.Cut(entry, "=")
		members = append(members, etcd.Member{ID: w.newID(), PeerURLs: []string{url}})
	}
	return members
}

func urls(members []etcd.Member) (all []string) {
	for _, m := range members {
		all = append(all, m.PeerURLs[0])
	}
	slices.Sort(all)
	return all
}

// start runs etcd in a pod. It returns etcd's last words if it exits.
func (w *world) start(p *pod, state string) (lastWords string) {
	folder := p.flag("data-dir")
	data := p.volume.folders[folder]
	if data == nil {
		data, lastWords = w.bootstrap(p, state)
		if data == nil {
			return lastWords
		}
		p.volume.folders[folder] = data
	}
	m := data.cluster.member(data.id)
	switch {
	case m == nil:
		return "" // A removed member exits quietly.
	case data.amnesiac && w.hasQuorum(data.cluster):
		return "panic: tocommit(10) is out of range [lastIndex(0)]"
	}
	m.Name, p.serves = p.Name, data
	return ""
}

// bootstrap is the start of a member with no data.
func (w *world) bootstrap(p *pod, state string) (*store, string) {
	list := p.flag("initial-cluster")
	listed, own := w.parseMembers(list), strings.ReplaceAll(p.flag("initial-advertise-peer-urls"), "$(KARMADA_ETCD_NAME)", p.Name)
	if !slices.Contains(urls(listed), own) {
		return nil, "couldn't find local name in the initial cluster configuration"
	}
	var known *raft
	for _, peer := range w.pods {
		if peer != nil && peer.serves != nil && strings.Contains(list, peer.Name+"=") {
			known = peer.serves.cluster
		}
	}
	isOwn := func(m etcd.Member) bool { return m.PeerURLs[0] == own }
	switch {
	case state == "existing" && known == nil:
		return nil, "cannot fetch cluster info from peer urls"
	case state == "existing" && !slices.Equal(urls(known.members), urls(listed)):
		return nil, "error validating peerURLs: member count is unequal"
	case state == "existing":
		m := known.members[slices.IndexFunc(known.members, isOwn)]
		return &store{cluster: known, id: m.ID, amnesiac: m.Name != ""}, ""
	case len(w.founded) > 0 && !w.notesWereLost && (w.founded[list] == nil || w.founded[list].writes > 0 && w.notes != nil):
		w.fail("%s founded a second cluster", p.Name)
	case known != nil && slices.ContainsFunc(known.members, func(m etcd.Member) bool { return m.Name == p.Name }):
		return nil, "member has already been bootstrapped"
	}
	if w.founded[list] == nil {
		w.founded[list] = &raft{members: listed, founders: slices.Clone(listed), second: len(w.founded) > 0}
	}
	cluster := w.founded[list]
	id := cluster.founders[slices.IndexFunc(cluster.founders, isOwn)].ID
	return &store{cluster: cluster, id: id, amnesiac: cluster.member(id) != nil && cluster.member(id).Name != ""}, ""
}

// replicate lets a client write, and checks what a client would read.
func (w *world) replicate() {
	serving := w.serving()
	if len(serving) > 1 || len(serving) == 1 && serving[0].second {
		w.fail("a second cluster serves")
	}
	for _, cluster := range serving {
		var stores []*store
		newest := 0
		for _, p := range w.pods {
			if p != nil && p.serves != nil && p.serves.cluster == cluster {
				stores, newest = append(stores, p.serves), max(newest, p.serves.writes)
			}
		}
		if newest < cluster.writes {
			w.fail("%d writes were acknowledged, and %d are left", cluster.writes, newest)
		}
		cluster.writes++
		for _, data := range stores {
			data.writes, data.amnesiac = cluster.writes, false
		}
	}
}

// changeMembers is etcd's answer to a step, with the checks of --strict-reconfig-check left out where they would cover for the planner.
func (w *world) changeMembers(step etcd.Step) {
	asked := w.podNamed(step.Pod)
	if asked == nil || asked.serves == nil || !w.hasQuorum(asked.serves.cluster) {
		return
	}
	cluster := asked.serves.cluster
	m := cluster.member(step.Member)
	running := slices.IndexFunc(w.pods[:], func(p *pod) bool { return p != nil && p.serves != nil && p.serves.id == step.Member })
	switch {
	case step.Action == etcd.ActionAddLearner:
		if cluster.voters() == len(cluster.members) && w.votersUp(cluster) == cluster.voters() &&
			!slices.Contains(urls(cluster.members), step.PeerURL) {
			cluster.members = append(cluster.members, etcd.Member{ID: w.newID(), PeerURLs: []string{step.PeerURL}, IsLearner: true})
		}
	case m == nil:
	case step.Action == etcd.ActionPromote:
		if running >= 0 && w.pods[running].serves.writes == cluster.writes {
			m.IsLearner = false
		}
	case step.Action == etcd.ActionRemoveMember:
		w.replicate() // The removal is itself a write.
		cluster.members = slices.DeleteFunc(cluster.members, func(m etcd.Member) bool { return m.ID == step.Member })
		if running >= 0 {
			w.pods[running].serves = nil
		}
	}
}
