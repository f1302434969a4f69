//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

func TestTheTableIsAsTheGeneratorWritesIt(t *testing.T) {
	const file = "../../release/table.txt"
	if fixture.Must(readTable(file)).String() != string(fixture.Must(os.ReadFile(file))) {
		t.Error("table.txt was edited by hand")
	}
}

const (
	toyMain = `package main

import "example.test/library"

func flags(fs *pflag.FlagSet) {
	fs.DurationVar(&wait, "wait", 0, "")
	fs.IntVar(&old, "old", 0, "")
	fs.MarkDeprecated("old", "")
	hookServer.Register("/validate-toy", nil)
}

var gates = map[featuregate.Feature]featuregate.VersionedSpecs{library.Done: {{Default: false}, {Default: true, LockToDefault: true}}}
`
	toyLibrary = `package library

const Done featuregate.Feature = "Finished"

func used(fs *pflag.FlagSet)   { fs.Bool("log_to_file", false, "") }
func unused(fs *pflag.FlagSet) { fs.Bool("absent", false, ""); fs.MarkHidden("absent") }
`
	toyBinary = `#!/bin/sh
case $1 in --absent=*) echo "unknown flag: --absent"; exit 1;; esac
echo '      --wait duration   How long.
      --log_to_file     Whether.
      --feature-gates mapStringBool   Options are:
                        AllBeta=true|false (BETA - default=false)'
`
)

func TestAReleaseIsReadFromEitherSourceOrBoth(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module example.test/toy\n", "cmd/toy/main.go": toyMain, "vendor/example.test/library/a.go": toyLibrary, "bin/toy": toyBinary,
	} {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text), 0o755) != nil {
			t.Fatal("cannot write", name)
		}
	}
	projects["toy"] = []program{{name: "toy", main: "cmd/toy"}}
	file, binaries := filepath.Join(dir, "table.txt"), filepath.Join(dir, "bin")
	if err := update(file, "toy", "v1.1.0", sources{checkout: dir}); err == nil {
		t.Error("flags were estimated with nothing to go by")
	}
	for i, from := range []sources{{checkout: dir, binaries: binaries}, {checkout: dir}, {binaries: binaries}} {
		if err := update(file, "toy", []string{"v1.1.0", "v1.2.0", "v1.3.0"}[i], from); err != nil {
			t.Fatal(err)
		}
	}
	const want = `
[complete toy]
flag 1
gate 1-2
webhook 1-2

[flag toy]
feature-gates 1-3:mapStringBool
log-to-file 1-3:bool
old 1-2:int
wait 1-3:duration

[gate toy]
AllAlpha 1-3:off
AllBeta 1-3:off
Finished 1-3:always-on

[webhook toy]
/validate-toy 1-3

[read toy-project]
v1.1.0 1
v1.2.0 2
v1.3.0 3
`
	if got := strings.TrimPrefix(string(fixture.Must(os.ReadFile(file))), preamble); got != want {
		t.Errorf("got %s", got)
	}
}
