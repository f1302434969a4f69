package mounted_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/validation"
)

// verdict is the refusal of a spec whose API server has the settings, or nothing.
func verdict(top, settings string, files map[string][]byte) string {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "other"}, Data: map[string]string{"other.yaml": "text"}}
	_, _, errs := validation.AcceptLive(fixture.Spec(top+`components: {karmadaAPIServer: {`+settings+`}}`), validation.Live{
		Secrets: []corev1.Secret{fixture.Secret("given", files)}, Objects: []live.Object{configMap}, OmitSecrets: true,
	})
	if errs == nil {
		return ""
	}
	return errs.ToAggregate().Error()
}

func reading(flag string) string {
	return `extraArgs: {` + flag + `: /f/file}, extraVolumes: [{name: f, secret: {secretName: given}}], ` +
		`extraVolumeMounts: [{name: f, mountPath: /f}]`
}

func TestWhatIsInAFile(t *testing.T) {
	var cases []struct{ Name, Flag, File, Says string }
	if err := yaml.UnmarshalStrict(fixture.Must(os.ReadFile("testdata/files.yaml")), &cases); err != nil {
		t.Fatal(err)
	}
	for _, tc := range cases {
		for _, file := range []string{tc.File, "\ufeff" + strings.ReplaceAll(tc.File, "\n", "\r\n")} {
			got := verdict(``, reading(tc.Flag), map[string][]byte{"file": []byte(file)})
			if (got == "") != (tc.Says == "") || !strings.Contains(got, tc.Says) || strings.Contains(got, "AAAA") || strings.Contains(got, "KEY") {
				t.Errorf("%s: got %q", tc.Name, got)
			}
		}
	}
}

func TestAFileIsJudgedForItsPlane(t *testing.T) {
	const head = "apiVersion: apiserver.config.k8s.io/v1\nkind: AuthenticationConfiguration\n"
	files := map[string][]byte{"file": []byte(head + "anonymous: {enabled: true, conditions: [{path: /livez}, {path: /readyz}]}")}
	for _, tc := range []struct{ top, more, says string }{
		{top: `kubernetesVersion: v1.34.0, `},
		{top: `kubernetesVersion: v1.33.0, `, says: "apiserver.config.k8s.io/v1beta1, or"},
		{more: `, externalURL: "https://a.test"`, says: "pull mode"},
	} {
		got := verdict(tc.top, reading("authentication-config")+tc.more, files)
		if (got == "") != (tc.says == "") || !strings.Contains(got, tc.says) {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestAMountIsFollowedToItsFile(t *testing.T) {
	const (
		reached, absent = "must have kind", "does not give"
		given, other    = `{secret: {name: given}}`, `{configMap: {name: other}}`
	)
	for _, tc := range []struct{ volume, mount, path, says string }{
		{`secret: {secretName: given}`, ``, "/f/key", reached},
		{`secret: {secretName: given}`, ``, "/f/../f//key", reached},
		{`secret: {secretName: given}`, ``, "/f/other", absent},
		{`secret: {secretName: unseen}`, ``, "/f/key", ""},
		{`secret: {secretName: given, items: [{key: key, path: a/b}]}`, ``, "/f/a/b", reached},
		{`secret: {secretName: given, items: [{key: key, path: a/b}]}`, ``, "/f/a", "names a folder"},
		{`secret: {secretName: given, items: [{key: none, path: a}]}`, ``, "/f/a", absent},
		{`secret: {secretName: unseen, items: [{key: key, path: a}]}`, ``, "/f/a", ""},
		{`secret: {secretName: given}`, `subPath: key`, "/f", reached},
		{`secret: {secretName: given}`, `subPath: none`, "/f", absent},
		{`secret: {secretName: given, items: [{key: key, path: a/b}]}`, `subPath: a`, "/f/b", reached},
		{`secret: {secretName: given}`, `subPathExpr: $(POD_IP)`, "/f", ""},
		{`configMap: {name: other}`, ``, "/f/other.yaml", "is not a YAML"},
		{`projected: {sources: [` + given + `, ` + other + `]}`, ``, "/f/key", reached},
		{`projected: {sources: [` + given + `, ` + other + `]}`, ``, "/f/none", absent},
		{`projected: {sources: [` + given + `, {secret: {name: unseen}}]}`, ``, "/f/none", ""},
		{`projected: {sources: [` + given + `, {serviceAccountToken: {path: token}}]}`, ``, "/f/key", reached},
		{`projected: {sources: [` + given + `, {serviceAccountToken: {path: token}}]}`, ``, "/f/token", ""},
		{`emptyDir: {}`, ``, "/f/key", ""},
	} {
		settings := fmt.Sprintf(`extraArgs: {audit-policy-file: %s}, extraVolumes: [{name: f, %s}], `+
			`extraVolumeMounts: [{name: f, mountPath: /f, %s}]`, tc.path, tc.volume, tc.mount)
		got := verdict(``, settings, map[string][]byte{"key": []byte("a: b")})
		if (got == "") != (tc.says == "") || !strings.Contains(got, tc.says) {
			t.Errorf("%+v: got %q", tc, got)
		}
	}
}

func TestEverySpellingOfAFlagIsFollowed(t *testing.T) {
	const (
		mounts = `, extraVolumes: [{name: f, secret: {secretName: given}}], extraVolumeMounts: [{name: f, mountPath: /f}]`
		oldKMS = "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\n" +
			"resources: [{resources: [secrets], providers: [{kms: {name: a, endpoint: 'unix:///a'}}]}]"
	)
	files := map[string][]byte{"key": {}, "kms": []byte(oldKMS)}
	for settings, faultAt := range map[string]string{
		`repeatedArgs: {audit_policy_file: [/f/none]}`:                                 "repeatedArgs[audit_policy_file]",
		`repeatedArgs: {service-account-key-file: [/f/none, /f/key]}`:                  "repeatedArgs[service-account-key-file]",
		`repeatedArgs: {service-account-key-file: [/f/key, /f/none]}`:                  "repeatedArgs[service-account-key-file]",
		`repeatedArgs: {service-account-key-file: [/f/key]}`:                           "",
		`extraArgs: {encryption_provider_config: /f/kms}`:                              "extraArgs[encryption_provider_config]",
		`extraArgs: {encryption-provider-config: /f/kms, feature-gates: KMSv1 = true}`: "",
		`extraArgs: {encryption-provider-config: /f/kms, feature-gates: kube:KMSv1=1}`: "",
	} {
		got := verdict(``, settings+mounts, files)
		if faultAt == "" && got != "" || faultAt != "" && strings.Count(got, faultAt) != 1 {
			t.Errorf("%s: got %q", settings, got)
		}
	}
}
