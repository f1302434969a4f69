package health

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// MemberStatus is what a member says of itself. It answers even without a quorum.
type MemberStatus struct {
	Header struct {
		ID uint64 `json:"member_id,string"`
	}
	Leader    uint64 `json:",string"`
	IsLearner bool
	Size      int64 `json:"dbSize,string"`
	// Quota is told from etcd 3.6 on.
	Quota  int64 `json:"dbSizeQuota,string"`
	Errors []string
}

const defaultQuota = 2 << 30

// Quorum says whether most members agree.
type Quorum string

// The answers.
const (
	QuorumYes     Quorum = "yes"
	QuorumNo      Quorum = "no"
	QuorumUnknown Quorum = "unknown"
)

// Etcd is the state of a local etcd.
type Etcd struct {
	Quorum  Quorum   `json:"quorum"`
	Members []Member `json:"members,omitempty"`
	Alarms  []string `json:"alarms,omitempty"`
	// SizeBytes is that of the largest database. Both are zero if no member answered.
	SizeBytes  int64 `json:"sizeBytes,omitempty"`
	QuotaBytes int64 `json:"quotaBytes,omitempty"`
}

// Member is one pod of etcd.
type Member struct {
	Name    string `json:"name"`
	Ready   bool   `json:"ready"`
	Leader  bool   `json:"leader,omitempty"`
	Learner bool   `json:"learner,omitempty"`
}

func (c *checkup) etcd() *Fault {
	program := c.plane.Program(v1alpha1.ComponentEtcd)
	if program == nil || c.workload(program) == nil {
		return c.withoutLocalEtcd(program)
	}
	set := c.workload(program).StatefulSet()
	state := c.etcdState(program)
	c.report.Etcd = state
	step, needsAPerson := etcd.Next(c.spec, c.Observed)
	changing, wanted := set.Annotations[plane.EtcdHeldAnnotation] != "", c.plane.WantedEtcdShape().Restore
	if c.awaitsSnapshot() || changing && wanted != "" && wanted == set.Annotations[plane.EtcdRestoredAnnotation] {
		c.report.Restore = wanted + " has not finished"
	}

	inPods := c.podsOf(program)
	switch {
	// The steps' verdict cannot be trusted if it lacks a member list that a ready member could have given.
	case needsAPerson != nil && (state.Quorum != QuorumUnknown || !state.anyReady()):
		return fault("EtcdNeedsAPerson", "do as that says, and "+runApply, "etcd's steps cannot go on: %v", needsAPerson)
	case c.report.Restore != "":
		return fault("Restoring", runApply+", unless it is running", "the restore %s: %s", c.report.Restore, step.Reason)
	case state.Quorum == QuorumNo:
		return c.noQuorum(state, inPods)
	case slices.Contains(state.Alarms, "NOSPACE"):
		return fault("DatabaseFull", `follow the runbook "Recover from a full database"`,
			"etcd's database has reached its quota, and takes only reads and deletions")
	case len(state.Alarms) > 0:
		return fault("EtcdAlarm", "take a backup, then replace the member that etcd's log names",
			"etcd has raised the alarm %s", state.Alarms[0])
	case inPods != nil:
		return inPods
	case state.Quorum == QuorumUnknown:
		return c.couldNotAsk("etcd", cmp.Or(c.EtcdErr, errors.New("no member gave a member list")))
	case changing:
		return fault("EtcdChanging", runApply+", unless it is running", "a change of etcd's members has not finished: %s", step.Reason)
	}
	return c.program(program)
}

// awaitsSnapshot holds until the spec's restore is noted. Members that are made for its folder cannot start before then.
func (c *checkup) awaitsSnapshot() bool {
	wanted, notes := c.plane.WantedEtcdShape().Restore, live.Named(c.ConfigMaps, c.plane.Namespace, c.plane.EtcdStateName())
	return wanted != "" && (notes == nil || notes.Data[plane.EtcdStateKey(wanted)] == "")
}

// withoutLocalEtcd takes the API server's word for an external etcd, which may be out of the caller's reach.
func (c *checkup) withoutLocalEtcd(program *plane.Program) *Fault {
	if program != nil {
		return c.program(program)
	}
	if strings.Contains(c.Readyz, "[-]etcd") {
		return fault("EtcdUnreachable", "run karmadagen preflight from where the pods run", "the API server cannot use the external etcd")
	}
	return nil
}

func (c *checkup) etcdState(program *plane.Program) *Etcd {
	state := &Etcd{Quorum: QuorumUnknown}
	workload := c.workload(program)
	running, leaderless := 0, false
	for ordinal := range int(workload.Wanted) {
		member := Member{Name: c.plane.EtcdMemberName(ordinal)}
		if pod := live.Named(c.Pods, c.plane.Namespace, member.Name); pod != nil {
			member.Ready = live.PodIsReady(pod)
			if live.PodRuns(pod) {
				running++
			}
		}
		if status, answered := c.Statuses[member.Name]; answered {
			member.Leader, member.Learner = status.Leader == status.Header.ID, status.IsLearner
			leaderless = leaderless || status.Leader == 0
			state.add(status, workload.Pods)
		}
		state.Members = append(state.Members, member)
	}
	switch {
	case len(c.Members) > 0:
		state.Quorum = QuorumYes
	case c.EtcdErr != nil && state.anyReady():
	case running <= len(state.Members)/2, leaderless && c.EtcdErr == nil:
		state.Quorum = QuorumNo
	}
	return state
}

func (e *Etcd) anyReady() bool {
	return slices.ContainsFunc(e.Members, func(member Member) bool { return member.Ready })
}

func (e *Etcd) add(status MemberStatus, pods *corev1.PodTemplateSpec) {
	var flag string
	if containers := pods.Spec.Containers; len(containers) > 0 {
		flag, _ = flags.Parse(containers[0].Command).Get("quota-backend-bytes")
	}
	fromFlag, _ := strconv.ParseInt(flag, 10, 64)
	e.SizeBytes, e.QuotaBytes = max(e.SizeBytes, status.Size), cmp.Or(status.Quota, fromFlag, defaultQuota)
	for _, text := range status.Errors {
		if _, alarm, isAlarm := strings.Cut(strings.TrimSpace(text), "alarm:"); isAlarm && !slices.Contains(e.Alarms, alarm) {
			e.Alarms = append(e.Alarms, alarm)
		}
	}
}

// noQuorum names what keeps the members down, if that is known.
func (c *checkup) noQuorum(state *Etcd, inPods *Fault) *Fault {
	switch {
	case len(state.Members) == 0:
		return fault("NoQuorum", runApply, "etcd has no quorum: its StatefulSet is scaled to 0")
	case inPods != nil:
		return fault(inPods.Reason, inPods.Next, "etcd has no quorum: %s", inPods.Cause)
	}
	return fault("NoQuorum", "bring the other members' pods or their network back; if their data is lost, restore a snapshot",
		"etcd has no quorum: %d of its %d members answer, and have no leader", len(c.Statuses), len(state.Members))
}

func (c *checkup) couldNotAsk(whom string, err error) *Fault {
	return fault("CouldNotAsk", "check that you may forward ports in the namespace "+c.plane.Namespace+", and that the nodes are reachable",
		"%s could not be asked, so its health is not known: %s", whom, clip(err.Error()))
}
