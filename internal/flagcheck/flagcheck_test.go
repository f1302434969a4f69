package flagcheck

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
)

var programs = strings.Fields(`etcd kube-apiserver kube-controller-manager karmada-aggregated-apiserver karmada-controller-manager
	karmada-descheduler karmada-metrics-adapter karmada-scheduler karmada-scheduler-estimator karmada-search karmada-webhook`)

func official(program, tag string) release.Release {
	if tag == "" {
		tag = release.Of(program, program, "", true).Project.Default
	}
	return release.Of(program, program, tag, true)
}

// needed are the flags without which kube-apiserver is at fault whatever else it gets.
var needed = flags.List{{Name: "service-account-key-file", Value: "a"}, {Name: "service-account-signing-key-file", Value: "a"}}

func TestFaults(t *testing.T) {
	for _, tc := range []struct {
		// image is a program, with a tag if it is not the default. says is empty for a command line that starts.
		image, args, says string
	}{
		{image: "kube-apiserver", args: "goaway-chance=0.02 event-ttl=0 http2-max-streams-per-connection=0x10"},
		{image: "kube-apiserver", args: "goaway-chance=0.1", says: "from 0 to 0.02"},
		{image: "kube-apiserver", args: "audit-log-format=yaml"},
		{image: "kube-apiserver", args: "audit-log-format=yaml audit-log-path=-", says: "one of json, legacy"},
		{image: "kube-apiserver", args: "oidc-groups-claim=g", says: "needs both"},
		{image: "kube-apiserver", args: "runtime-config=batch/v2alpha1", says: `has no API "batch/v2alpha1"`},
		{image: "kube-apiserver", args: "runtime-config=api/ga=false,api/all=true", says: "turns off v1"},
		{image: "kube-apiserver", args: "feature-gates=MutatingAdmissionPolicy=true", says: "never turns ready"},
		{image: "kube-apiserver", args: "feature-gates=MutatingAdmissionPolicy=true runtime-config=api/beta=true"},
		{image: "kube-apiserver", args: "feature-gates=SidecarContainers=false emulated-version=1.32"},
		{image: "kube-apiserver", args: "emulated-version=1.31", says: "from 1.32 to 1.35"},
		{image: "kube-apiserver:v1.29.4", args: "authentication-config=a", says: "needs the feature gate"},
		{image: "kube-apiserver:v1.30.3", args: "authentication-config=a"},
		{image: "kube-controller-manager", args: "leader-elect-retry-period=9s", says: "longer than 1.2 times"},
		{image: "kube-controller-manager", args: "leader-elect-retry-period=9s leader-elect=false"},
		{image: "kube-controller-manager", args: "tls-cipher-suites=TLS_AES_128_GCM_SHA256", says: "HTTP/2"},
		{image: "karmada-webhook", args: "tls-min-version=1.2"},
		{image: "karmada-search", args: "tls-min-version=1.2", says: "one of VersionTLS10"},
		{image: "karmada-controller-manager", args: "skipped-propagating-namespaces=(kube", says: "a regular expression"},
		{image: "etcd", args: "heartbeat-interval=200"},
		{image: "etcd", args: "heartbeat-interval=201", says: "at least five times"},
		{image: "etcd", args: "experimental-initial-corrupt-check=true feature-gates=InitialCorruptCheck=true", says: "keep the gate"},
		{image: "etcd:3.7.0-0", args: "experimental-initial-corrupt-check=true", says: "the last release with it is 3.6"},
	} {
		program, tag, _ := strings.Cut(tc.image, ":")
		var list flags.List
		if program == "kube-apiserver" {
			list = slices.Clone(needed)
		}
		for argument := range strings.FieldsSeq(tc.args) {
			name, value, _ := strings.Cut(argument, "=")
			list = append(list, flags.Flag{Name: name, Value: value})
		}
		faults := check(official(program, tag), list, nil, nil)
		if tc.says == "" && len(faults) > 0 ||
			tc.says != "" && (len(faults) != 1 || faults[0].Grade != Refused || !strings.Contains(faults[0].Text, tc.says)) {
			t.Errorf("%+v: got %+v", tc, faults)
		}
	}
}

func TestEveryRuleIsAboutARealFlag(t *testing.T) {
	names := slices.Concat(slices.Collect(maps.Keys(gatedFlags)), slices.Collect(maps.Keys(experimentGates)))
	for _, r := range slices.Concat(sharedRules, serverRules, auditRules, apiServerRules, controllerRules, etcdRules) {
		names = append(names, strings.Fields(r.flags)...)
	}
	for _, name := range names {
		if !slices.ContainsFunc(programs, func(program string) bool {
			first, _ := official(program, "").Lifetime(release.Flag, name)
			return first != release.Version{}
		}) {
			t.Errorf("no release has --%s", name)
		}
	}
}

func TestNoValueIsQuotedAndNoneIsJudgedUnseen(t *testing.T) {
	const secret = "hunter2!"
	pieces := []string{secret, ",", "=", "/", ":", "-", `"`, " ", "0", "true", "1s", "api/all", "v1", "kube:", "https://", "#", "\n"}
	random := rand.New(rand.NewPCG(1, 1))
	for _, program := range programs {
		pinned := official(program, "")
		for range 20 {
			var list flags.List
			names := pinned.Names(release.Flag)
			for _, name := range names {
				value := ""
				for range random.IntN(5) {
					value += pieces[random.IntN(len(pieces))]
				}
				list = append(list, flags.Flag{Name: name, Value: value})
			}
			for _, fault := range check(pinned, list, nil, nil) {
				if strings.Contains(fault.Text, secret) {
					t.Errorf("%s: %+v", program, fault)
				}
			}
			if faults := check(pinned, list, names, nil); len(faults) > 0 {
				t.Fatalf("%s: values that only the kubelet knows give %+v", program, faults)
			}
		}
	}
}
