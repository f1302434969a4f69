package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/suggest"
)

// help is the text for someone who asked, and a short one to follow wrong usage.
type help struct{ long, short string }

// findVerb returns the verb that args start with, and its own arguments. A
// request for help on a verb becomes that verb with --help.
func findVerb(args []string) (verb, []string, error) {
	asksHelp := func(word string) bool { return slices.Contains([]string{"help", "-h", "-help", "--help"}, word) }
	switch {
	case len(args) == 0:
		return verb{}, nil, errors.New("no command given")
	case asksHelp(args[0]) && (len(args) == 1 || asksHelp(args[1])):
		return verb{}, nil, flag.ErrHelp
	case asksHelp(args[0]):
		return findVerb(append(slices.Clone(args[1:]), "--help"))
	case args[0] == "--version", args[0] == "-version":
		return findVerb(append([]string{"version"}, args[1:]...))
	case strings.HasPrefix(args[0], "-"):
		return verb{}, nil, errors.New("the command comes first, and its flags after it")
	}
	var names, family []string
	for _, candidate := range verbs {
		words := strings.Fields(candidate.name)
		if len(args) >= len(words) && slices.Equal(args[:len(words)], words) {
			return candidate, args[len(words):], nil
		}
		names = append(names, candidate.name, words[0])
		if words[0] == args[0] {
			family = append(family, candidate.name)
		}
	}
	switch meant, _ := suggest.Nearest(args[0], names); {
	case family != nil && slices.ContainsFunc(args, asksHelp):
		return verb{}, nil, flag.ErrHelp
	case family != nil:
		return verb{}, nil, fmt.Errorf("unknown command: write %s", strings.Join(family, " or "))
	case meant != "":
		return verb{}, nil, fmt.Errorf("unknown command %q: did you mean %s?", args[0], meant)
	}
	return verb{}, nil, fmt.Errorf("unknown command %q", args[0])
}

func toolHelp() help {
	text := "Usage: karmadagen COMMAND [FLAGS]\n\nCommands:\n"
	for _, listed := range verbs {
		text += fmt.Sprintf("  %-12s %s\n", listed.name, listed.summary)
	}
	text += "\nRun karmadagen help COMMAND for a command's flags and examples.\n"
	return help{long: text, short: text}
}

func verbHelp(about verb, flags *flag.FlagSet) help {
	usage := "Usage: karmadagen " + about.name + " [FLAGS]\n"
	text := usage + "\n" + strings.ToUpper(about.summary[:1]) + about.summary[1:] + ".\n\nExamples:\n"
	for _, example := range about.examples {
		text += "  " + example + "\n"
	}
	heading := "\nFlags:\n"
	flags.VisitAll(func(option *flag.Flag) {
		text += heading + flagHelp(option)
		heading = ""
	})
	return help{long: text, short: usage + "Run karmadagen help " + about.name + " for its flags and examples.\n"}
}

func flagHelp(option *flag.Flag) string {
	names := dashed(option.Name)
	if long := longNames[option.Name]; long != "" {
		names += ", " + dashed(long)
	}
	placeholder, meaning := flag.UnquoteUsage(option)
	if option.DefValue != "" && !isSwitch(option) {
		meaning += " (default " + option.DefValue + ")"
	}
	return "  " + strings.TrimSpace(names+" "+placeholder) + "\n      " + meaning + "\n"
}
