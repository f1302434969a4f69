package release

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/golden"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/internal/record"
)

// format1 is the commit of the release that stored format 1.
const format1 = "bc4f6cf"

// To go back to the release before loses nothing, and neither does coming forward again.
func TestTheToolOfFormat1RendersFromFormat2(t *testing.T) {
	repository, old := fixture.Must(filepath.Abs("../../..")), t.TempDir()
	shell{t: t, dir: repository}.run("git", "archive", "--output", filepath.Join(old, "source.tar"), format1)
	sh := shell{t: t, dir: old}
	sh.run("tar", "-xf", "source.tar")
	sh.run("go", "build", "-o", "tool", "./examples/karmadagen")

	stem := filepath.Join(repository, "testdata/stored/v2/plain")
	k := fixture.Must(v1alpha1.Decode(fixture.Must(os.ReadFile(stem + ".spec.yaml"))))[0]
	options := golden.Options()
	stored := fixture.Reveal(k, options.Seed, options.Now, fixture.Must(os.ReadFile(stem+".cluster.yaml"))).Secrets
	list := map[string]any{"apiVersion": "v1", "kind": "List", "items": stored}
	if err := os.WriteFile(filepath.Join(old, "live.json"), fixture.Must(json.Marshal(list)), 0o600); err != nil {
		t.Fatal(err)
	}
	output := sh.run("./tool", "render", "-f", stem+".spec.yaml", "--existing", "live.json", "--now", options.Now.Format(time.RFC3339), "-o",
		"json")

	var rendered corev1.SecretList
	if err := json.Unmarshal([]byte(output), &rendered); err != nil {
		t.Fatal(err)
	}
	options.Existing = rendered.Items[:len(stored)]
	again := fixture.Secrets(fixture.Must(karmadagen.Render(k, options)).Host)
	for name, root := range map[string]corev1.Secret{"format 1's tool": rendered.Items[0], "this release, after it": again[0]} {
		if !maps.EqualFunc(root.Data, stored[0].Data, bytes.Equal) || root.Data[record.Key] == nil {
			t.Errorf("%s changes the root Secret", name)
		}
	}
}
