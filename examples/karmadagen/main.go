// Karmadagen renders, validates and inspects Karmada control planes. It is a
// thin shell around the library, and the only part that touches files, the
// clock, randomness and the network. Run it with -h for its commands.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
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

	files, existing []string
	namespace       string
	now             time.Time
}

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	in := &invocation{report: report{stderr: stderr}, stdin: stdin, stdout: stdout, now: time.Now()}
	cmd, help, err := in.parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		help(stdout)
		return 0
	case err != nil:
		in.error(nil, err.Error())
		help(stderr)
		return exitUsage
	}
	if cmd.run(in); in.errors > 0 {
		return exitFailure
	}
	return 0
}

func (in *invocation) parse(args []string) (cmd command, help func(io.Writer), err error) {
	help = func(w io.Writer) {
		_, _ = io.WriteString(w, "Usage: karmadagen COMMAND [FLAGS]\n\nCommands:\n")
		for _, v := range verbs {
			_, _ = fmt.Fprintf(w, "  %-12s %s\n", v.name, v.summary)
		}
	}
	if len(args) == 0 {
		return nil, help, errors.New("no command given")
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		return nil, help, flag.ErrHelp
	}
	at := slices.IndexFunc(verbs, func(v verb) bool { return strings.HasPrefix(strings.Join(args, " ")+" ", v.name+" ") })
	if at < 0 {
		return nil, help, fmt.Errorf("unknown command %q", args[0])
	}
	cmd = verbs[at].build()
	args = append([]string{verbs[at].name}, args[len(strings.Fields(verbs[at].name)):]...)

	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("f", "a `FILE` of specs; - is standard input (repeatable)", in.addFile(&in.files))
	flags.Func("existing", "a `FILE` of the cluster's Secrets, as documents or a List (repeatable)", in.addFile(&in.existing))
	flags.StringVar(&in.namespace, "n", naming.SystemNamespace, "the `NAMESPACE` of specs without one")
	flags.Func("now", "the time, in `RFC3339`, instead of the clock's", func(text string) (err error) {
		if in.now, err = time.Parse(time.RFC3339, text); err != nil {
			return errors.New("write it like 2030-01-31T12:00:00Z")
		}
		return nil
	})
	cmd.declare(flags)
	help = func(w io.Writer) {
		_, _ = fmt.Fprintf(w, "Usage: karmadagen %s [FLAGS]\n", args[0])
		flags.SetOutput(w)
		flags.PrintDefaults()
	}
	if err := flags.Parse(args[1:]); err != nil {
		return nil, help, err
	}
	if flags.NArg() > 0 {
		return nil, help, fmt.Errorf("unexpected argument %q: name files with -f", flags.Arg(0))
	}
	return cmd, help, cmd.check(in)
}

func (in *invocation) addFile(list *[]string) func(string) error {
	return func(name string) error {
		*list = append(*list, name)
		return in.reserve(name)
	}
}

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
