package main

import (
	"cmp"
	"flag"
	"fmt"
	"strings"

	"github.com/karmadagen/karmadagen/internal/suggest"
)

// longNames are kubectl's other names for the flags of one letter.
var longNames = map[string]string{"f": "filename", "n": "namespace", "o": "output", "R": "recursive"}

// textList is a flag that may be repeated. Of any other flag, the last value counts.
type textList []string

func (l *textList) String() string { return strings.Join(*l, ", ") }

func (l *textList) Set(value string) error {
	*l = append(*l, value)
	return nil
}

// fileList is a flag that may be repeated, and that also takes the words after
// its value, as a shell's glob gives them.
type fileList []string

func (l *fileList) String() string        { return (*textList)(l).String() }
func (l *fileList) Set(name string) error { return (*textList)(l).Set(name) }

// setFlags reads flags as kubectl does, and also long names after one dash, as package flag does.
func (in *invocation) setFlags(flags *flag.FlagSet, args []string) error {
	in.given = map[string]string{}
	var takesFiles *flag.Flag
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		if word == "--" {
			continue
		}
		option, value := takesFiles, word
		if len(word) > 1 && word[0] == '-' {
			var err error
			if option, value, args, err = readFlag(flags, word, args); err != nil {
				return err
			}
		}
		if option == nil {
			return fmt.Errorf("unexpected argument %q: name files with -f", word)
		}
		if err := in.set(option, value); err != nil {
			return err
		}
		takesFiles = nil
		if _, files := option.Value.(*fileList); files {
			takesFiles = option
		}
	}
	return nil
}

// readFlag reads one flag, whose value is in word or is the first of args.
func readFlag(flags *flag.FlagSet, word string, args []string) (option *flag.Flag, value string, rest []string, err error) {
	name, value, hasValue := strings.Cut(strings.TrimPrefix(word[1:], "-"), "=")
	if name == "h" || name == "help" {
		return nil, "", nil, flag.ErrHelp
	}
	option, known := lookup(flags, name)
	if option == nil {
		// A mistyped -no-secrets must not pass for -n o-secrets.
		if meant, _ := suggest.Nearest(name, known); meant != "" {
			return nil, "", nil, fmt.Errorf("unknown flag %s: did you mean %s?", dashed(name), dashed(meant))
		}
		// The value of a letter may be joined to it, as in -ojson, and so may another letter, as in -Rf.
		option = flags.Lookup(word[1:2])
		switch {
		case option == nil:
			return nil, "", nil, fmt.Errorf("%s has no flag %s", flags.Name(), dashed(name))
		case isSwitch(option):
			return option, "true", append([]string{"-" + word[2:]}, args...), nil
		}
		return option, word[2:], args, nil
	}
	switch {
	case hasValue:
		return option, value, args, nil
	case isSwitch(option):
		return option, "true", args, nil
	case len(args) == 0:
		return nil, "", nil, fmt.Errorf("%s needs a value", dashed(name))
	}
	return option, args[0], args[1:], nil
}

// lookup finds a flag by either of its names, and lists the long names of all.
func lookup(flags *flag.FlagSet, name string) (found *flag.Flag, known []string) {
	flags.VisitAll(func(option *flag.Flag) {
		long := cmp.Or(longNames[option.Name], option.Name)
		known = append(known, long)
		if name == option.Name || name == long {
			found = option
		}
	})
	return found, known
}

func (in *invocation) set(option *flag.Flag, value string) error {
	if _, files := option.Value.(*fileList); files {
		if err := in.reserve(value); err != nil {
			return err
		}
	}
	in.given[option.Name] = value
	if err := option.Value.Set(value); err != nil {
		return fmt.Errorf("%s cannot be %q: %w", dashed(option.Name), value, err)
	}
	return nil
}

func isSwitch(option *flag.Flag) bool {
	value, ok := option.Value.(interface{ IsBoolFlag() bool })
	return ok && value.IsBoolFlag()
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
