//go:build linux

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

const (
	repository = "../.."
	goodToken  = "open-sesame"
)

// patience is how long a test waits for one thing. The cores may be oversubscribed, and the kubelet backs off.
const patience = 4 * time.Minute

// turns limits how many tests run at once. Each mostly waits, but more of them would starve one another's servers.
var turns = make(chan struct{}, 2*runtime.NumCPU()+1)

// takeTurn runs a test in parallel with others, as far as the cores allow.
func takeTurn(t *testing.T) {
	t.Parallel()
	turns <- struct{}{}
	t.Cleanup(func() { <-turns })
}

// holdTurn, before t.Parallel, puts a long test at the front of the queue. It never
// waits: no turn is given back until every test has reached its t.Parallel.
func holdTurn(t *testing.T) {
	select {
	case turns <- struct{}{}:
		t.Cleanup(func() { <-turns })
	default:
	}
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

func eventually(t *testing.T, what string, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(500 * time.Millisecond) {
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
