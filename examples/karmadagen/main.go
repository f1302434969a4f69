// Karmadagen applies, renders and inspects Karmada control planes. It is a
// thin shell around the library, and the only part that touches files, the
// clock, randomness and the network. Run it with -h for its commands.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"slices"
	"time"

	"github.com/karmadagen/karmadagen/naming"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// invocation is what every command has: the streams and the common flags.
type invocation struct {
	report
	stdin     io.Reader
	stdout    io.Writer
	stdinUsed bool

	files, existing fileList
	recursive       bool
	namespace       string
	now             time.Time
	keepGoing       bool

	// given holds the flags on the command line, with their last values.
	given map[string]string
	// readFolder and usedNamespace show whether -R and -n had anything to do.
	readFolder, usedNamespace bool
}

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	in := &invocation{report: report{stderr: stderr}, stdin: stdin, stdout: stdout, now: time.Now()}
	cmd, help, err := in.parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		in.print(help.long)
	case err != nil:
		in.error(nil, err.Error())
		_, _ = io.WriteString(stderr, help.short)
		return exitUsage
	default:
		cmd.run(in)
		in.reportIdleFlags()
	}
	if in.errors > 0 {
		return exitFailure
	}
	return 0
}

func (in *invocation) parse(args []string) (command, help, error) {
	chosen, args, err := findVerb(args)
	if err != nil {
		return nil, toolHelp(), err
	}
	cmd := chosen.build()
	flags := flag.NewFlagSet(chosen.name, flag.ContinueOnError)
	switch chosen.reads {
	case specsAndExport:
		in.declareSpecs(flags)
		in.declareExport(flags)
		in.declareClock(flags)
	case specsOnly:
		in.declareSpecs(flags)
	case exportOnly:
		in.declareExport(flags)
	}
	if chosen.keepsGoing {
		flags.BoolVar(&in.keepGoing, "keep-going", false, "do the good control planes even if others are bad; the exit code is still 1")
	}
	cmd.declare(flags)
	help := verbHelp(chosen, flags)
	if err := in.setFlags(flags, args); err != nil {
		return nil, help, err
	}
	return cmd, help, cmd.check(in)
}

func (in *invocation) declareSpecs(flags *flag.FlagSet) {
	flags.Var(&in.files, "f", "specs: `FILES` or folders; - is standard input")
	flags.BoolVar(&in.recursive, "R", false, "read the folders inside folders too")
	flags.StringVar(&in.namespace, "n", naming.SystemNamespace, "the `NAMESPACE` of specs without one")
}

func (in *invocation) declareExport(flags *flag.FlagSet) {
	flags.Var(&in.existing, "existing", "what the cluster holds: `FILES` of Secrets, workloads and Services, as kubectl get writes them")
}

func (in *invocation) declareClock(flags *flag.FlagSet) {
	flags.Func("now", "the time, in `RFC3339`, instead of the clock's", func(text string) (err error) {
		in.now, err = time.Parse(time.RFC3339, text)
		if err != nil {
			return errors.New("write it like 2030-01-31T12:00:00Z")
		}
		return nil
	})
}

func (in *invocation) reportIdleFlags() {
	if in.errors > 0 {
		return
	}
	if !in.readFolder {
		in.idle("R", "no folder is named")
	}
	if !in.usedNamespace {
		in.idle("n", "it is only for specs without a namespace")
	}
}

// idle says that a flag does nothing, if it was given. That is no finding, so --strict lets it pass.
func (in *invocation) idle(name, why string) {
	if value, given := in.given[name]; given && value != "false" {
		in.line("warning", nil, dashed(name)+": does nothing here: "+why)
	}
}

// withoutEmpty drops the empty names of an optional flag, as an unset variable in a script gives them.
func (in *invocation) withoutEmpty(flagName string, names []string) []string {
	if slices.Contains(names, "") {
		in.idle(flagName, "its value is empty")
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// reserve claims standard input, if that is what file names.
func (in *invocation) reserve(file string) error {
	if file == "-" && in.stdinUsed {
		return errors.New("standard input can be read only once")
	}
	in.stdinUsed = in.stdinUsed || file == "-"
	return nil
}

func (in *invocation) needSpecs() error {
	if len(in.files) == 0 {
		return errors.New("name at least one spec with -f")
	}
	return nil
}

// print writes to standard output, and fails the command if it cannot.
func (in *invocation) print(text string) {
	_, err := io.WriteString(in.stdout, text)
	in.outputError(err)
}

func (in *invocation) printJSON(value any) {
	encoder := json.NewEncoder(in.stdout)
	encoder.SetIndent("", "  ")
	in.outputError(encoder.Encode(value))
}

func (in *invocation) outputError(err error) {
	if err != nil {
		in.error(nil, "writing the output: "+err.Error())
	}
}

// stopped reports whether an error so far keeps even the good control planes from being done.
func (in *invocation) stopped() bool { return in.errors > 0 && !in.keepGoing }
