// Releasetable reads one release of Karmada, Kubernetes or etcd into
// internal/release/table.txt, in place of what the table knew of that minor release.
//
//	go run -C internal/e2e ./releasetable -checkout DIR [-binaries DIR] PROJECT TAG
//
// A checkout gives the gates, admission plugins, controllers, APIs, webhook paths
// and CRDs, and etcd's flags. The other programs assemble their flags from many
// libraries, so a checkout gives only a close estimate of them. Binaries give the
// flags of --help, and with a checkout the hidden ones too: only then is a list
// of flags marked complete. Without a checkout, all that --help does not show is
// carried over from the release before. Nothing is built, and a binary runs only
// with --help.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/karmadagen/karmadagen/internal/release"
)

func main() {
	var from sources
	file := flag.String("table", "../release/table.txt", "the table to update")
	flag.StringVar(&from.checkout, "checkout", "", "a checkout of the release, with its vendor or staging folder")
	flag.StringVar(&from.binaries, "binaries", "", "a folder of the release's binaries")
	flag.Parse()
	if flag.NArg() != 2 || from == (sources{}) {
		fmt.Fprintln(os.Stderr, "usage: releasetable [-checkout DIR] [-binaries DIR] karmada|kubernetes|etcd TAG")
		os.Exit(2)
	}
	if err := update(*file, flag.Arg(0), flag.Arg(1), from); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// sources are folders, of which one may be empty.
type sources struct{ checkout, binaries string }

// facts are what one release of a program knows: for each kind, its names and their values.
type facts map[release.Kind]map[string]string

const (
	completeKind release.Kind = "complete"
	readKind     release.Kind = "read"
)

func (f facts) set(kind release.Kind, names map[string]string, complete bool) {
	f[kind] = names
	if complete && len(names) > 0 {
		f[completeKind][string(kind)] = ""
	}
}

func update(file, project, tag string, from sources) error {
	version, ok := release.Parse(tag)
	if !ok || projects[project] == nil {
		return fmt.Errorf("%s %s is not a release of karmada, kubernetes or etcd", project, tag)
	}
	all, err := readTable(file)
	if err != nil {
		return err
	}
	var source *checkout
	if from.checkout != "" {
		if source, err = openCheckout(from.checkout); err != nil {
			return err
		}
	}
	for _, p := range projects[project] {
		found, err := p.read(source, from.binaries, all.nearestFlags(p.name, version.Minor))
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		if source == nil {
			all.carryOver(p.name, version.Minor, found)
		}
		all.replace(p.name, version.Minor, found)
	}
	all.replace(project+"-project", version.Minor, facts{readKind: {tag: ""}})
	return os.WriteFile(file, []byte(all.String()), 0o644)
}

// read gathers a program's facts. nearest are its flags in a neighbouring release.
func (p program) read(source *checkout, binaries string, nearest map[string]string) (facts, error) {
	found := facts{completeKind: {}}
	var code []*file
	if source != nil {
		if code = source.linked(p.main); len(code) == 0 {
			return nil, fmt.Errorf("the checkout has no Go files in %s", p.main)
		}
	}
	switch binary := p.binaryIn(binaries); {
	case p.flagFiles != nil && code != nil:
		found.set(release.Flag, listedFlags(code, p.flagFiles), true)
	case binary != "":
		if err := readBinary(binary, code, found); err != nil {
			return nil, err
		}
	case code != nil && nearest != nil:
		found.set(release.Flag, estimatedFlags(code, p.main, nearest), false)
	default:
		return nil, errors.New("no binary was found, and a checkout alone serves only once another release has been read with its binaries")
	}
	if len(found[release.Flag]) == 0 {
		return nil, errors.New("found no flags")
	}
	if code == nil {
		return found, nil
	}
	return found, p.readNames(source, code, found)
}

// readNames adds all but the flags. What --help shows must be among what the source gives, or the source has changed its form.
func (p program) readNames(source *checkout, code []*file, found facts) error {
	readers := map[release.Kind]func() map[string]string{
		release.Gate:       func() map[string]string { return gates(code, p.gatePackages) },
		release.Plugin:     func() map[string]string { return plugins(code) },
		release.Controller: func() map[string]string { return controllers(code) },
		release.API:        func() map[string]string { return apis(code) },
	}
	for kind, reader := range readers {
		if _, takes := found[release.Flag][listFlags[kind]]; !takes {
			continue
		}
		names := reader()
		for _, shown := range slices.Sorted(maps.Keys(found[kind])) {
			if _, read := names[shown]; !read {
				return fmt.Errorf("--help shows the %s %s, which was not found in the source", kind, shown)
			}
		}
		found.set(kind, names, true)
	}
	found.set(release.Webhook, webhooks(code, p.main), true)
	if p.crds == "" {
		return nil
	}
	names, err := crds(source.root, p.crds)
	found.set(release.CRD, names, true)
	return err
}
