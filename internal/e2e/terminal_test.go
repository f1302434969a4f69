//go:build linux

package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

// block is a fenced block of the manual. If a text block comes straight after it, that is its output.
type block struct{ heading, code, output string }

var headingOrBlock = regexp.MustCompile("(?ms)^#+ ([^\n]*)|^```(\\w*)\n(.*?)^```(?:\n\n```text\n(.*?)^```)?")

func blocksOf(page, language string) (blocks []block) {
	text := string(fixture.Must(os.ReadFile(fixture.Must(filepath.Glob(filepath.Join(repository, "docs", "*", page)))[0])))
	heading := ""
	for _, match := range headingOrBlock.FindAllStringSubmatch(text, -1) {
		heading = cmp.Or(match[1], heading)
		if match[2] == language {
			blocks = append(blocks, block{heading: heading, code: match[3], output: match[4]})
		}
	}
	return blocks
}

// blocksUnder are a page's shell blocks under one heading.
func blocksUnder(page, heading string) []block {
	blocks := slices.DeleteFunc(blocksOf(page, "sh"), func(b block) bool { return b.heading != heading })
	if len(blocks) == 0 {
		panic(page + " has no shell block under " + heading)
	}
	return blocks
}

// with replaces names of the manual by those of a test, given in pairs.
func (b block) with(pairs ...string) block {
	names := strings.NewReplacer(pairs...)
	return block{heading: b.heading, code: names.Replace(b.code), output: names.Replace(b.output)}
}

// longNumber matches a date's part, a size or a version in a quoted pattern. A single digit, as in a pod's name, is none.
var longNumber = regexp.MustCompile(`\d(\d|\\\.\d)+`)

// checkOutput looks for each line that the manual shows, in order. Spacing and long numbers may differ, and "..." stands for any text.
func (b block) checkOutput(t *testing.T, printed string) {
	t.Helper()
	rest := strings.Split(printed, "\n")
	for line := range strings.Lines(b.output) {
		shown := strings.Join(strings.Fields(line), " ")
		if shown == "..." {
			continue
		}
		pattern := strings.NewReplacer(`\.\.\.`, `.*`, " ", `\s+`).Replace(regexp.QuoteMeta(shown))
		pattern = `^\s*` + longNumber.ReplaceAllString(pattern, `[\d.]+`) + `\s*$`
		found := slices.IndexFunc(rest, regexp.MustCompile(pattern).MatchString)
		if found < 0 {
			t.Errorf("under %q the manual shows\n%sbut the commands printed:\n%s", b.heading, line, printed)
			return
		}
		rest = rest[found+1:]
	}
}

// terminal is one bash, into which blocks are pasted. As for a person, a line that fails does not stop the next.
type terminal struct {
	t      *testing.T
	folder string
	input  io.Writer
	pipe   *os.File
	output *bufio.Reader
}

func newTerminal(t *testing.T) *terminal {
	folder, programs := t.TempDir(), t.TempDir()
	shell := exec.Command("bash", "-o", "pipefail")
	shell.Dir = folder
	shell.Env = append(os.Environ(), "GOBIN="+programs, "PATH="+programs+":"+filepath.Dir(binary(t, "kubectl"))+":"+os.Getenv("PATH"))
	// What a block leaves running ends with the shell's process group.
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	fromShell, toTest, err := os.Pipe()
	check(t, err)
	shell.Stdout, shell.Stderr = toTest, toTest
	input := fixture.Must(shell.StdinPipe())
	check(t, shell.Start())
	t.Cleanup(func() { _, _, _ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL), shell.Wait(), fromShell.Close() })
	check(t, toTest.Close())
	session := &terminal{t: t, folder: folder, input: input, pipe: fromShell, output: bufio.NewReader(fromShell)}
	session.must(`trap 'failed=1' ERR`)
	return session
}

// paste returns what the code printed, and whether all of its lines succeeded.
func (s *terminal) paste(code string) (printed string, ok bool) {
	s.t.Helper()
	const marker = "end of the block: "
	_, err := fmt.Fprintf(s.input, "failed=0; {\n%s\n} </dev/null; echo \"%s$(($? | failed))\"\n", code, marker)
	check(s.t, cmp.Or(err, s.pipe.SetReadDeadline(time.Now().Add(2*patience))))
	for {
		line, err := s.output.ReadString('\n')
		if err != nil {
			s.t.Fatalf("%s\n%v after:\n%s", code, err, printed)
		}
		before, status, ended := strings.Cut(line, marker)
		printed += before
		if ended {
			return printed, status == "0\n"
		}
	}
}

func (s *terminal) must(code string) string {
	s.t.Helper()
	printed, ok := s.paste(code)
	if !ok {
		s.t.Fatalf("%s\nfailed:\n%s", code, printed)
	}
	return printed
}

// run pastes blocks that must succeed, and print what the manual shows.
func (s *terminal) run(blocks ...block) (printed string) {
	s.t.Helper()
	for _, next := range blocks {
		output := s.must(next.code)
		next.checkOutput(s.t, output)
		printed += output
	}
	return printed
}

func (s *terminal) write(name string, content []byte) {
	check(s.t, os.WriteFile(filepath.Join(s.folder, name), content, 0o600))
}

func (s *terminal) read(name string) []byte {
	return fixture.Must(os.ReadFile(filepath.Join(s.folder, name)))
}

// saveKubeconfig writes one with which the terminal's programs reach the client's server.
func (s *terminal) saveKubeconfig(name string, c *client) {
	s.write(name, []byte(strings.ReplaceAll(string(c.file), c.config.Server, "https://"+c.forward())))
}
