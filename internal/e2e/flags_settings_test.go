//go:build linux

package e2e

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

// setting is one or more flags that a user adds together.
type setting []flags.Flag

func (s setting) String() string { return strings.Join(flags.List(s).Command("")[1:], " ") }

func (s setting) overlaps(other setting) bool {
	return slices.ContainsFunc(s, func(flag flags.Flag) bool {
		return slices.ContainsFunc(other, func(taken flags.Flag) bool { return flags.Normal(taken.Name) == flags.Normal(flag.Name) })
	})
}

// in returns a copy of a spec in which a component has the setting.
func (s setting) in(k *v1alpha1.Karmada, c v1alpha1.Component) *v1alpha1.Karmada {
	k = k.DeepCopy()
	settings := k.Settings(c)
	settings.ExtraArgs, settings.RepeatedArgs = map[string]string{}, map[string][]string{}
	for _, flag := range s {
		if values := flags.List(s).Values(flag.Name); len(values) > 1 {
			settings.RepeatedArgs[flag.Name] = values
		} else {
			settings.ExtraArgs[flag.Name] = flag.Value
		}
	}
	return k
}

// listedSettings reads a program's part of testdata/flags.txt.
func listedSettings(t *testing.T, program string, withSlow bool) (all []setting) {
	text, err := os.ReadFile("testdata/flags.txt")
	check(t, err)
	wanted := false
	for line := range strings.SplitSeq(string(text), "\n") {
		line, slow := strings.CutPrefix(line, "slow ")
		if strings.HasPrefix(line, "[") {
			wanted = slices.Contains(strings.Fields(strings.Trim(line, "[]")), program)
		}
		if !wanted || !strings.HasPrefix(line, "--") || slow && !withSlow {
			continue
		}
		var s setting
		for argument := range strings.SplitSeq(line[len("--"):], " --") {
			name, value, _ := strings.Cut(argument, "=")
			s = append(s, flags.Flag{Name: name, Value: value})
		}
		all = append(all, s)
	}
	return all
}

// trialValues are, for each type, ordinary values, those at the edge, and one that does not parse.
var trialValues = map[string][]string{
	"bool": {"true", "False", "yes"}, "duration": {"0s", "30s", "30"}, "quantity": {"0", "1Ki", "1KB"}, "ip": {"192.0.2.7", "host"},
	"int": {"0", "-1", "30", "3Gi"}, "int32": {"0", "-1", "30", "3000000000"}, "uint": {"0", "3000", "-1"}, "uint32": {"0", "3000", "-1"},
	"float": {"0", "-1", "0.01", "1%"}, "float32": {"0", "-1", "0.5", "1,5"}, "string": {"bogus"}, "strings": {"bogus"},
}

// generatedSettings tries each flag of the release that we do not set ourselves, and a misspelling of some.
func generatedSettings(p *plane.Plane, program *plane.Program, random *rand.Rand) (all []setting) {
	pinned := p.Release(program)
	for _, name := range pinned.Names(release.Flag) {
		kind, _ := pinned.Lookup(release.Flag, name)
		if _, ours := program.Managed.Get(name); ours || slices.Contains(judgedOtherwise, name) {
			continue
		}
		values := trialValues[kind]
		for i, value := range values {
			// The parsers are the same for every flag of a type, so a few will do.
			if i == 0 || i < len(values)-1 || random.IntN(8) == 0 {
				all = append(all, setting{{Name: name, Value: value}})
			}
		}
		if len(values) > 0 && len(name) > 8 && pinned.Complete(release.Flag) && random.IntN(12) == 0 {
			all = append(all, setting{{Name: name[:4] + name[5:], Value: values[0]}})
		}
	}
	return all
}

// judgedOtherwise are flags whose verdict is not about whether the program starts.
var judgedOtherwise = []string{
	// These would lose data.
	"config-file", "force-new-cluster", "wal-dir",
	// These name a host, which a trial does not run.
	"master", "etcd-servers-overrides", "service-account-signing-endpoint",
}

// mountTestFiles gives a component a folder to write, /scratch, and valid files of each kind in /files.
func mountTestFiles(settings *v1alpha1.CommonSettings) *corev1.Secret {
	settings.ExtraVolumes = []corev1.Volume{
		{Name: "files", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "files"}}},
		{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
	}
	settings.ExtraVolumeMounts = []corev1.VolumeMount{{Name: "files", MountPath: "/files"}, {Name: "scratch", MountPath: "/scratch"}}
	ca := fixture.CA("files", fixture.Key("files"))
	// The programs take a file that starts with a brace for JSON.
	return new(fixture.Secret("files", map[string][]byte{
		"tls.crt": ca.CertPEM(), "tls.key": ca.KeyPEM(),
		"audit.yaml": []byte(`---
{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: None}]}`),
		"authn.yaml": []byte(`---
{apiVersion: apiserver.config.k8s.io/v1alpha1, kind: AuthenticationConfiguration}`),
		"authz.yaml": []byte(`---
{apiVersion: apiserver.config.k8s.io/v1alpha1, kind: AuthorizationConfiguration,
authorizers: [{type: RBAC, name: rbac}]}`),
		"encryption.yaml": []byte(`---
{apiVersion: apiserver.config.k8s.io/v1, kind: EncryptionConfiguration,
resources: [{resources: [secrets], providers: [{identity: {}}]}]}`),
		"webhook.yaml": []byte(`---
{apiVersion: v1, kind: Config, current-context: c, users: [{name: u}],
clusters: [{name: s, cluster: {server: "http://127.0.0.1:9443"}}], contexts: [{name: c, context: {cluster: s, user: u}}]}`),
		"empty": {},
	}))
}
