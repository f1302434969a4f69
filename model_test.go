package karmadagen_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/release"
	"github.com/karmadagen/karmadagen/pki"
	"github.com/karmadagen/karmadagen/validation"
)

// life is one control plane's, in the hands of someone who edits, applies in part, reverts and loses things.
type life struct {
	*modelCluster
	random  *rand.Rand
	spec    *v1alpha1.Karmada
	history []*v1alpha1.Karmada
	// followed counts the advice that was taken.
	followed map[string]int
}

const modelRoot = "Secret demo-karmada-cert"

var phases = []v1alpha1.RotationPhase{v1alpha1.RotationTrust, v1alpha1.RotationSign, v1alpha1.RotationRetire}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (l *life) etcd() *v1alpha1.LocalEtcd { return l.spec.Spec.Components.Etcd.Local }

func (l *life) edit() {
	l.history = append(l.history, l.spec.DeepCopy())
	switch spec := &l.spec.Spec; l.random.IntN(9) {
	case 0, 1:
		spec.KubernetesVersion = fmt.Sprintf("v1.%d%s", 32+l.random.IntN(4), pick(l.random, ".1", ".1", brokenTag))
	case 2:
		l.etcd().ImageTag = pick(l.random, "3.5.30-0", "3.6.12-0", "3.6"+brokenTag+"-0", "3.7.0-0")
	case 3, 4:
		l.etcd().Annotations = map[string]string{"roll": strconv.Itoa(l.random.IntN(3))}
	case 5:
		l.etcd().Replicas = new(pick[int32](l.random, 3, 5))
	case 6, 7:
		spec.KeyRotation = &v1alpha1.KeyRotation{ID: pick(l.random, "a", "a", "b"), Phase: pick(l.random, phases...)}
	case 8:
		l.spec = pick(l.random, l.history...).DeepCopy()
	}
}

func (l *life) root() map[string][]byte {
	return cmp.Or(l.objects[modelRoot], l.lost[modelRoot]).(*corev1.Secret).Data
}

func (l *life) stored() *record.Record { return fixture.Must(record.Parse(l.root()[record.Key])) }

// render checks what it is given against what has run.
func (l *life) render() (*karmadagen.Manifests, error) {
	o := options(fixture.Secrets(l.all())...)
	o.Live, o.Seed = withoutSecrets(l.all()), pki.Seed{1, byte(l.random.Uint32()), byte(l.random.Uint32())}
	m, err := karmadagen.Render(l.spec, o)
	if err != nil {
		return nil, err
	}
	was, now := l.stored().Keys.Rotation, l.spec.Spec.KeyRotation
	asked := was.UnderWay() && now != nil && now.ID == was.ID && now.Phase != was.Phase && now.Phase != v1alpha1.RotationRetire
	if changes := !bytes.Equal(l.root()["ca.key"], fixture.Secrets(m.Host)[0].Data["ca.key"]); changes != asked {
		l.t.Fatalf("the CA changes: %t, from %+v to %+v", changes, was, now)
	}
	for name, container := range map[string]string{modelEtcd: "etcd", "Deployment demo-karmada-apiserver": "kube-apiserver"} {
		ran, wanted := l.settled[name].image, templates(m.Host)[container].Spec.Containers[0].Image
		if step := minorOf(wanted) - minorOf(ran); ran != "" && (step < 0 || step > 1) {
			l.t.Fatalf("%s is accepted after %s", wanted, ran)
		}
	}
	return m, nil
}

func minorOf(image string) int {
	_, tag := release.SplitImage(image)
	version, _ := release.Parse(tag)
	return version.Minor
}

func (l *life) setTag(field, tag string) {
	if strings.Contains(field, "etcd") {
		l.etcd().ImageTag = tag
	} else {
		l.spec.Spec.KubernetesVersion = "v" + strings.TrimPrefix(tag, "v")
	}
}

// finishPhase is "apply that phase, and wait". Images that cannot be pulled are mended first, as anyone would.
func (l *life) finishPhase([]string) {
	wanted, last := l.spec.Spec.KeyRotation, l.stored().Keys.Rotation
	l.spec.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: last.ID, Phase: last.Phase}
	l.setTag("etcd", strings.Replace(l.etcd().ImageTag, brokenTag, ".12", 1))
	l.setTag("", strings.Replace(l.spec.Spec.KubernetesVersion, brokenTag, ".1", 1))
	l.heal()
	l.apply(l.renderOrFollowAdvice().Host)
	l.heal()
	l.spec.Spec.KeyRotation = wanted
}

// resize leaves the StatefulSet as etcd's steps do.
func (l *life) resize([]string) {
	spec, _, _ := validation.Accept(l.spec)
	set, wanted := l.objects[modelEtcd].(*appsv1.StatefulSet), etcd.StatefulSet(spec)
	isList := func(arg string) bool { return strings.HasPrefix(arg, "--initial-cluster=") }
	command, wantedCommand := set.Spec.Template.Spec.Containers[0].Command, wanted.Spec.Template.Spec.Containers[0].Command
	command[slices.IndexFunc(command, isList)] = wantedCommand[slices.IndexFunc(wantedCommand, isList)]
	set.Spec.Replicas, set.Spec.UpdateStrategy = wanted.Spec.Replicas, wanted.Spec.UpdateStrategy
	l.heal()
}

// advice does what a message says, and never takes a token. The first pattern that matches counts.
func (l *life) advice() []struct {
	pattern string
	follow  func(match []string)
} {
	toPhase := func(phase v1alpha1.RotationPhase) func([]string) {
		return func([]string) { l.spec.Spec.KeyRotation.Phase = phase }
	}
	restoreSecrets := func([]string) {
		l.apply(slices.DeleteFunc(slices.Collect(maps.Values(l.lost)), func(o karmadagen.Object) bool { return live.KindOf(o) != "Secret" }))
	}
	return []struct {
		pattern string
		follow  func(match []string)
	}{
		{`restore that one|restore it from a backup`, restoreSecrets},
		{`first apply the spec with replicas: (\d)`, func(m []string) { l.etcd().Replicas = new(int32(m[1][0] - '0')) }},
		{`carry the change out with karmadagen apply`, l.resize},
		{`(spec\S+): Forbidden: goes [^;]*(?:go|keep) to (\d\.\d+)(?: first|;)`, func(m []string) { l.setTag(m[1], m[2]+".30") }},
		{`(spec\S+): Forbidden: goes [^;]*(?:stay on|go back to) ([\w.-]+)`, func(m []string) { l.setTag(m[1], m[2]) }},
		{`"(\w)" is at the phase Sign: go on to Retire`, func(m []string) {
			l.spec.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: m[1], Phase: v1alpha1.RotationRetire}
		}},
		{`remove spec.keyRotation`, func([]string) { l.spec.Spec.KeyRotation = nil }},
		{`a new id begins at the phase Trust`, toPhase(v1alpha1.RotationTrust)},
		{`cannot skip Sign`, toPhase(v1alpha1.RotationSign)},
		{`apply that phase|apply Trust again`, l.finishPhase},
	}
}

func (l *life) renderOrFollowAdvice() *karmadagen.Manifests {
	var refusals []string
	for range 8 {
		m, err := l.render()
		if err == nil {
			return m
		}
		refusals = append(refusals, err.Error())
		if !l.followAdvice(err.Error()) {
			l.t.Fatalf("this names no step: %v", err)
		}
	}
	l.t.Fatalf("the advice goes in a circle:\n%s", strings.Join(refusals, "\n"))
	return nil
}

func (l *life) followAdvice(refusal string) bool {
	for _, advice := range l.advice() {
		if match := regexp.MustCompile(advice.pattern).FindStringSubmatch(refusal); match != nil {
			l.followed[advice.pattern]++
			advice.follow(match)
			return true
		}
	}
	return false
}

func (l *life) step() {
	switch l.random.IntN(10) {
	case 0:
		l.lose(pick(l.random, modelRoot, modelEtcd, "Deployment demo-karmada-apiserver", pick(l.random, l.names()...)))
	case 1, 2:
		l.failMember(l.random.IntN(3))
	case 3:
		l.heal()
	default:
		l.edit()
		host := l.renderOrFollowAdvice().Host
		l.apply(host[:pick(l.random, len(host), len(host), l.random.IntN(len(host)))])
		l.control(pick(l.random, 0, 1, plane.MaxMembers, plane.MaxMembers))
	}
}

var lives = flag.Int("lives", 12, "how many seeds TestSequences tries")

// The CA never changes unasked, no release is skipped, no rollout takes the quorum, and each refusal names a step that leads on.
func TestSequences(t *testing.T) {
	followed := map[string]int{}
	for seed := range uint64(*lives) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l := &life{modelCluster: newModelCluster(t), random: rand.New(rand.NewPCG(seed, 0)), followed: followed}
			l.spec = fixture.Spec(`kubernetesVersion: v1.32.1, ` + localEtcd(`replicas: 3, imageTag: 3.5.30-0, `+onClaim))
			l.apply(render(t, l.spec, options()).Host)
			l.heal()
			for range 40 {
				l.step()
			}
		})
	}
	for _, advice := range new(life).advice() {
		if followed[advice.pattern] == 0 {
			t.Errorf("no sequence reaches %q", advice.pattern)
		}
	}
}
