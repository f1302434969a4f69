package main

import (
	"flag"
	"fmt"
	"runtime/debug"

	"github.com/karmadagen/karmadagen/internal/release"
)

type version struct{}

func (version) declare(*flag.FlagSet)   {}
func (version) check(*invocation) error { return nil }

func (version) run(in *invocation) {
	// The go command stamps the module's version, or in a clone its commit.
	text := "karmadagen (unknown version)\n"
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		text = fmt.Sprintf("karmadagen %s, built with %s\n", build.Main.Version, build.GoVersion)
	}
	for _, project := range []*release.Project{release.Karmada, release.Kubernetes, release.Etcd} {
		text += fmt.Sprintf("%s: %s are supported; the default is %s\n", project.Name, project.Supported(), project.Default)
	}
	in.print(text)
}
