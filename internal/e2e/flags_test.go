//go:build linux

package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

const (
	// quickSample is how many of the written settings each program gets. FLAG_SETTINGS gives
	// another number, or "all", and half of those then follow from the table of releases.
	quickSample = 24
	// batchSize is how many accepted settings share one start. A refused one always has its own.
	batchSize = 16
)

// TestFlagsAgreeWithTheRealPrograms shows that what validation accepts starts, and that what it refuses does not.
// FLAG_SEED draws another sample, and FLAG_MATCH keeps the settings that match a regular expression.
func TestFlagsAgreeWithTheRealPrograms(t *testing.T) {
	t.Parallel()
	for _, c := range withControllers {
		t.Run(naming.App(c), func(t *testing.T) {
			takeTurn(t)
			ns := newNamespace(t)
			k := ns.spec(fmt.Sprintf("kubernetesVersion: v%s, components: {etcd: {local: {imageTag: %s-0}}}",
				versionOf(t, "kube-apiserver"), versionOf(t, "etcd")))
			newBench(ns, k, c).compare()
		})
	}
}

func TestFlagsAgreeWithKarmadasPrograms(t *testing.T) {
	needKarmada(t)
	t.Parallel()
	text := karmadaVersion(t) + "components: {karmadaDescheduler: {}, karmadaMetricsAdapter: {replicas: 1}}"
	for _, c := range []v1alpha1.Component{
		v1alpha1.ComponentAggregatedAPIServer, v1alpha1.ComponentWebhook, v1alpha1.ComponentControllerManager,
		v1alpha1.ComponentScheduler, v1alpha1.ComponentDescheduler,
	} {
		t.Run(naming.App(c), func(t *testing.T) {
			takeTurn(t)
			ns := newNamespace(t)
			b := newBench(ns, ns.spec(text), c)
			b.plane.register(karmadaCRDs)
			if server := v1alpha1.ComponentAggregatedAPIServer; c != server {
				b.plane.apply(b.others, v1alpha1.ComponentAPIServer, server)
				b.plane.wait(server)
			}
			b.compare()
		})
	}
}

func versionOf(t *testing.T, name string) string {
	t.Helper()
	return regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(execute(nil, binary(t, name), "--version").must(t))
}

// bench starts one component over and over, beside those that it needs.
type bench struct {
	t         *testing.T
	plane     *controlPlane
	component v1alpha1.Component
	// workload is the component's, with no flag of the user's, and others are the rest of the plane.
	workload karmadagen.Object
	others   []karmadagen.Object
	// usual is how long a start takes on this machine.
	usual  time.Duration
	starts int
}

func newBench(ns *namespace, k *v1alpha1.Karmada, c v1alpha1.Component) *bench {
	t, k := ns.t, v1alpha1.Defaulted(k)
	files := mountTestFiles(k.Settings(c))
	b := &bench{t: t, component: c, others: []karmadagen.Object{files}}
	for _, object := range render(t, k, karmadagen.Options{}).Host {
		if templateOf(object) != nil && object.GetName() == naming.Name(k, c) {
			b.workload = object
		} else {
			b.others = append(b.others, object)
		}
	}
	needed := core
	if i := slices.Index(core, c); i >= 0 {
		needed = core[:i]
	}
	b.plane = boot(ns, k, b.others, needed...)
	return b
}

func templateOf(object runtime.Object) *corev1.PodTemplateSpec {
	switch workload := object.(type) {
	case *appsv1.Deployment:
		return &workload.Spec.Template
	case *appsv1.StatefulSet:
		return &workload.Spec.Template
	}
	return nil
}

func (b *bench) sample() []setting {
	p := plane.New(b.plane.spec)
	program := p.Program(b.component)
	seed, _ := strconv.ParseUint(os.Getenv("FLAG_SEED"), 10, 64)
	random := rand.New(rand.NewPCG(seed, 0))
	count, err := strconv.Atoi(os.Getenv("FLAG_SETTINGS"))
	if os.Getenv("FLAG_SETTINGS") == "all" {
		count, err = math.MaxInt, nil
	}
	sources := [][]setting{listedSettings(b.t, program.Container, err == nil), generatedSettings(p, program, random)}
	if err != nil {
		// The quick sample stays the same when our own flags change.
		count, sources, random = quickSample, sources[:1], rand.New(rand.NewPCG(seed, 0))
	}
	match := regexp.MustCompile(os.Getenv("FLAG_MATCH"))
	var all []setting
	for _, source := range sources {
		source = slices.DeleteFunc(source, func(s setting) bool { return !match.MatchString(s.String()) })
		random.Shuffle(len(source), func(i, j int) { source[i], source[j] = source[j], source[i] })
		all = append(all, source[:min(len(source), count/len(sources))]...)
	}
	return all
}

// judge returns validation's errors, and whether it warns that the program may exit.
func (b *bench) judge(s setting) (refusal error, undecided bool) {
	warnings, errs := validation.Validate(s.in(b.plane.spec, b.component))
	return errs.ToAggregate(), slices.ContainsFunc(warnings, func(warning string) bool { return strings.Contains(warning, "exits unless") })
}

func (b *bench) compare() {
	began := time.Now()
	if started, why := b.start(nil, 5*time.Minute); !started {
		b.t.Fatalf("does not start with our own flags: %s", why)
	}
	b.usual = time.Since(began)

	var batches [][]setting
	var accepted, refused int
	for _, s := range b.sample() {
		refusal, undecided := b.judge(s)
		switch {
		case refusal != nil:
			refused++
			if started, _ := b.start(s, 10*time.Second+2*b.usual); started {
				b.t.Errorf("%s starts, but was refused: %v", s, refusal)
			}
		case !undecided:
			accepted++
			batches = b.addToBatch(batches, s)
		}
	}
	for _, batch := range batches {
		b.mustStart(batch)
	}
	b.t.Logf("%d settings accepted and %d refused, in %d starts", accepted, refused, b.starts)
	if os.Getenv("FLAG_MATCH") == "" && (accepted == 0 || refused == 0) {
		b.t.Error("the sample shows only one side")
	}
}

// addToBatch puts a setting with others that leave its flags alone, and beside which it is still accepted.
func (b *bench) addToBatch(batches [][]setting, s setting) [][]setting {
	for i, batch := range batches {
		if len(batch) == batchSize || s.overlaps(slices.Concat(batch...)) {
			continue
		}
		if refusal, _ := b.judge(append(slices.Concat(batch...), s...)); refusal == nil {
			batches[i] = append(batch, s)
			return batches
		}
	}
	return append(batches, []setting{s})
}

// mustStart halves a batch that fails, until it has the settings to blame.
func (b *bench) mustStart(batch []setting) (ok bool) {
	joined := slices.Concat(batch...)
	if refusal, _ := b.judge(joined); refusal != nil {
		// These were accepted only beside the other half.
		return !slices.ContainsFunc(batch, func(s setting) bool { return !b.mustStart([]setting{s}) })
	}
	started, why := b.start(joined, time.Minute+4*b.usual)
	if started {
		return true
	}
	if half := len(batch) / 2; half > 0 {
		b.t.Logf("halving %d settings, which gave %s", len(batch), why)
		first, second := b.mustStart(batch[:half]), b.mustStart(batch[half:])
		if !first || !second {
			return false
		}
	}
	b.t.Errorf("%s was accepted, but does not start: %s", joined, why)
	return false
}

// start reports whether the component turns ready with a setting, and is still running a moment later.
func (b *bench) start(s setting, patience time.Duration) (started bool, why string) {
	b.starts++
	program := plane.New(s.in(b.plane.spec, b.component)).Program(b.component)
	pod := podOf(b.workload)
	pod.Spec.RestartPolicy, pod.Spec.Containers[0].Command = corev1.RestartPolicyNever, program.Flags.Command(program.Binary)
	// etcd's member has this name in DNS.
	pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, b.workload.GetName()
	ns := b.plane.ns
	check(b.t, ns.api.do("POST", ns.path("pods"), pod, pod))
	defer b.stop(pod)
	now := ns.waitPod(pod.Name, "has started", func(pod corev1.Pod) bool { return pod.Status.Phase != corev1.PodPending })

	// The kubelet takes a second or two to see an exit. Controllers pass their probes before they hold their lease and begin to work.
	settling := 5 * time.Second
	if slices.Contains(core, b.component) {
		settling = 2 * time.Second
	}
	var readySince time.Time
	for deadline := time.Now().Add(patience); !hasEnded(now) && time.Now().Before(deadline); time.Sleep(300 * time.Millisecond) {
		now = ns.waitPod(pod.Name, "exists", func(corev1.Pod) bool { return true })
		switch {
		case !isReady(now):
			readySince = time.Time{}
		case readySince.IsZero():
			readySince = time.Now()
		case time.Since(readySince) > settling:
			return true, ""
		}
	}
	logs := ns.logs(now)
	if exit := lastExit(now); exit.ExitCode != 0 && logs != "" && exit.Message == "" {
		b.t.Errorf("with %s it crashed, and its status does not say why", s)
	}
	return false, string(now.Status.Phase) + "\n" + lastWords(logs)
}

func (b *bench) stop(pod *corev1.Pod) {
	ns := b.plane.ns
	check(b.t, ns.api.do("DELETE", ns.path("pods/"+pod.Name+"?gracePeriodSeconds=1"), nil, nil))
	ns.waitGone("pods", pod)
	if !slices.Contains(core, b.component) {
		// The next pod need not wait for this one's lease to run out.
		for _, namespace := range []string{"kube-system", naming.SystemNamespace} {
			check(b.t, b.plane.admin.do("DELETE", "/apis/coordination.k8s.io/v1/namespaces/"+namespace+"/leases", nil, nil))
		}
	}
}

var complaint = regexp.MustCompile(`(?m)^(panic: |Error: |invalid |F\d{4} |E\d{4} .*command failed|\{"level":"(fatal|panic)).{0,300}`)

// lastWords picks from a log the line that says why the program gave up, or else its end.
func lastWords(log string) string {
	if line := complaint.FindString(log); line != "" {
		return line
	}
	return log[max(0, len(log)-600):]
}
