package etcd_test

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/etcd"
)

// This file models etcd itself. Each rule is what the real program does.

// raft is one cluster.
type raft struct {
	members []etcd.Member
	// founders is the --initial-cluster that it began with. Members that start with the same one meet in it.
	founders string
	writes   int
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
	var cluster *raft
	if state == "existing" {
		for _, peer := range w.pods {
			if peer != nil && peer.serves != nil && strings.Contains(list, peer.Name+"=") {
				cluster = peer.serves.cluster
			}
		}
		if cluster == nil {
			return nil, "cannot fetch cluster info from peer urls"
		}
		if !slices.Equal(urls(cluster.members), urls(listed)) {
			return nil, "error validating peerURLs: member count is unequal"
		}
	} else {
		w.founded = cmp.Or(w.founded, &raft{members: listed, founders: list})
		cluster = w.founded
		if cluster.founders != list || cluster.writes > 0 && w.notes != nil {
			w.fail("%s founded a second cluster", p.Name)
		}
	}
	m := cluster.members[slices.IndexFunc(cluster.members, func(m etcd.Member) bool { return m.PeerURLs[0] == own })]
	return &store{cluster: cluster, id: m.ID, amnesiac: m.Name != ""}, ""
}

// replicate lets a client write, and checks what a client would read.
func (w *world) replicate() {
	serving := w.serving()
	if len(serving) > 1 {
		w.fail("two clusters serve")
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
