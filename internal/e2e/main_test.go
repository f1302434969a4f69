//go:build linux

package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/karmadagen/karmadagen/internal/e2e/podrun"
)

const (
	repository = "../.."
	goodToken  = "open-sesame"
)

func TestMain(m *testing.M) {
	podrun.Main(m, map[string]func(){"token-reviewer": reviewTokens})
}

// reviewTokens plays the sidecar of the authentication-webhook example.
func reviewTokens() {
	panic(http.ListenAndServe(strings.TrimPrefix(os.Args[1], "--listen="), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review authenticationv1.TokenReview
		if json.NewDecoder(r.Body).Decode(&review) == nil && review.Spec.Token == goodToken {
			review.Status.Authenticated, review.Status.User.Username = true, "webhook-user"
		}
		_ = json.NewEncoder(w).Encode(review)
	})))
}

// binary fails the test when a program is missing: a skip would look like a pass.
func binary(t *testing.T, name string) string {
	t.Helper()
	file := filepath.Join(os.Getenv("KARMADAGEN_BIN"), name)
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		t.Fatalf("%s is not in the absolute folder $KARMADAGEN_BIN: run these tests with .ci/e2e", name)
	}
	return file
}

type outcome struct {
	stdout, stderr string
	err            error
}

func execute(stdin []byte, program string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	return outcome{stdout.String(), stderr.String(), err}
}

func (o outcome) must(t *testing.T) string {
	t.Helper()
	if o.err != nil {
		t.Fatalf("%v\n%s", o.err, o.stderr)
	}
	return o.stdout
}

// buildTool compiles the tool from the checkout.
func buildTool(t *testing.T) string {
	t.Helper()
	tool := filepath.Join(t.TempDir(), "karmadagen")
	execute(nil, "go", "build", "-C", repository, "-o", tool, "./examples/karmadagen").must(t)
	return tool
}

// eventually polls for two minutes, since the cores may be oversubscribed.
func eventually(t *testing.T, what string, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		err := try()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s: %v", what, err)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name string, data []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(file, data, 0o600))
	return file
}
