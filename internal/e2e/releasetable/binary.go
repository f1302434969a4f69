package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/release"
)

var (
	// helpFlag matches a flag's name and its type. A boolean shows none.
	helpFlag        = regexp.MustCompile(`(?m)^(?: {6}|  -\w, )--([\w.-]+)(?: ([^\s\[]+))?`)
	helpGate        = regexp.MustCompile(`(\w+)=true\|false \(\w+ - default=(true|false)\)`)
	helpPlugins     = regexp.MustCompile(`Comma-delimited list of admission plugins: ([\w, ]+)\.`)
	helpControllers = regexp.MustCompile(`All controllers: ([\w, -]+)`)
)

// help runs a program with --help last, so that it never starts.
func help(binary string, args ...string) (string, error) {
	command := exec.Command(binary, append(args, "--help")...)
	command.Env = []string{}
	output, err := command.CombinedOutput()
	return string(output), err
}

// readBinary notes what --help shows, and tries the flags that the source, if any, suggests may be hidden.
func readBinary(binary string, code []*file, found facts) error {
	text, err := help(binary)
	if err != nil {
		return fmt.Errorf("%s --help: %w", binary, err)
	}
	parseHelp(text, found)
	known := found[release.Flag]
	for name, kind := range hiddenCandidates(code, known) {
		if answer, _ := help(binary, "--"+name+"=0"); !strings.Contains(answer, "unknown flag: --") {
			known[name] = kind
		}
	}
	found.set(release.Flag, known, code != nil)
	return nil
}

// parseHelp marks nothing complete: --help leaves out hidden flags, finished gates and controllers' aliases.
func parseHelp(text string, found facts) {
	types, gates := map[string]string{}, map[string]string{}
	for _, match := range helpFlag.FindAllStringSubmatch(text, -1) {
		types[flags.Normal(match[1])] = cmp.Or(match[2], "bool")
	}
	for _, match := range helpGate.FindAllStringSubmatch(text, -1) {
		gates[match[1]] = gateState(match[2] == "true", false)
	}
	found.set(release.Flag, types, false)
	found.set(release.Gate, gates, false)
	for kind, list := range map[release.Kind]*regexp.Regexp{release.Plugin: helpPlugins, release.Controller: helpControllers} {
		names := map[string]string{}
		if match := list.FindStringSubmatch(text); match != nil {
			for name := range strings.SplitSeq(match[1], ",") {
				names[strings.TrimSpace(name)] = ""
			}
		}
		found.set(kind, names, false)
	}
}
