package main

import "flag"

// command is what one verb of the tool does.
type command interface {
	// declare adds the flags that only this command has.
	declare(*flag.FlagSet)
	// check returns wrong usage, before anything is read.
	check(*invocation) error
	// run reports through the invocation.
	run(*invocation)
}

// verb is a command's name and its help.
type verb struct {
	name     string   // one word, or two
	summary  string   // what it does, for the list of commands
	examples []string // whole command lines
	build    func() command
}

// verbs are in the order of the help.
var verbs = []verb{
	{
		name:    "render",
		summary: "print the objects of each control plane",
		build:   func() command { return &render{} },
	},
	{
		name:    "validate",
		summary: "check specs, alone, as a fleet and as an update",
		build:   func() command { return &validate{} },
	},
	{
		name:    "preflight",
		summary: "ask an external etcd for its version and health",
		build:   func() command { return &preflight{} },
	},
	{
		name:    "certs",
		summary: "list the certificates in --existing",
		build:   func() command { return certs{} },
	},
}
