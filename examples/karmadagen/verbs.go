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
	reads    inputs
	// keepsGoing gives it --keep-going.
	keepsGoing bool
	build      func() command
}

// inputs say which of the common flags a verb takes.
type inputs int

const (
	specsAndExport inputs = iota // also --existing and --now, which stand in for a cluster and its clock
	specsOnly
	exportOnly
	nothing
)

// verbs are in the order of the help.
var verbs = []verb{
	{
		name:    "apply",
		summary: "bring each control plane on the cluster to its spec, and wait until it is there",
		examples: []string{
			"karmadagen apply --init --crds crds.tar.gz -f spec.yaml",
			"karmadagen apply --dry-run -f spec.yaml",
			"karmadagen apply --keep-going --prune -R -f tenants",
		},
		reads:      specsOnly,
		keepsGoing: true,
		build:      func() command { return &apply{} },
	},
	{
		name:     "status",
		summary:  "say whether each control plane is healthy and, if not, why",
		examples: []string{"karmadagen status -f spec.yaml", "karmadagen status -o json -R -f tenants"},
		reads:    specsOnly,
		build:    func() command { return &status{} },
	},
	{
		name:    "import",
		summary: "print a spec and Secrets that take over from Helm or karmadactl init",
		examples: []string{
			"karmadagen import --name demo --existing old.yaml --no-secrets > spec.yaml",
			"karmadagen import --name demo --existing old.yaml --only-secrets | kubectl create -f -",
		},
		reads: exportOnly,
		build: func() command { return &importer{} },
	},
	{
		name:    "render",
		summary: "print the objects of each control plane",
		examples: []string{
			"karmadagen render --init -f spec.yaml --existing live.yaml > host.yaml",
			"karmadagen render -R -f tenants --existing live.yaml --out-dir rendered",
		},
		keepsGoing: true,
		build:      func() command { return &render{} },
	},
	{
		name:    "diff",
		summary: "show what a render would create, update, roll, issue and leave to prune",
		examples: []string{
			"karmadagen diff -f spec.yaml --existing live.yaml",
			"karmadagen diff --target karmada --crds crds.tar.gz -f spec.yaml --existing live.yaml live-karmada.yaml",
		},
		keepsGoing: true,
		build:      func() command { return &diff{} },
	},
	{
		name:    "validate",
		summary: "check specs, alone, as a fleet and as an update",
		examples: []string{
			"karmadagen validate --strict -f tenants/*.yaml",
			"karmadagen validate -f spec.yaml --old previous-spec.yaml --existing live.yaml",
		},
		keepsGoing: true,
		build:      func() command { return &validate{} },
	},
	{
		name:     "images",
		summary:  "list the images that the specs need",
		examples: []string{"karmadagen images -R -f tenants"},
		reads:    specsOnly,
		build:    func() command { return images{} },
	},
	{
		name:    "certs",
		summary: "list the certificates in --existing",
		examples: []string{
			"kubectl get secrets -n tenant-a -o yaml | karmadagen certs --existing -",
			"karmadagen certs --check -o json -f spec.yaml --existing live.yaml",
		},
		build: func() command { return &certs{} },
	},
	{
		name:    "kubeconfig",
		summary: "issue a short-lived kubeconfig for a person or a program",
		examples: []string{
			"karmadagen kubeconfig -f spec.yaml --existing live.yaml --user ada --group developers --ttl 8h > ada.config",
		},
		build: func() command { return &login{} },
	},
	{
		name:     "fn",
		summary:  "turn each Karmada of a ResourceList into its objects, for kustomize and kpt",
		examples: []string{"karmadagen fn < resource-list.yaml"},
		build:    func() command { return &function{} },
	},
	{
		name:     "preflight",
		summary:  "ask an external etcd for its version and health",
		examples: []string{"karmadagen preflight -f spec.yaml --existing live.yaml"},
		build:    func() command { return &preflight{} },
	},
	{
		name:     "etcd next",
		summary:  "print the next step of resizing, repairing or restoring a local etcd",
		examples: []string{"karmadagen etcd next -f spec.yaml --existing live.json --members members.json"},
		build:    func() command { return &etcdNext{} },
	},
	{
		name:     "etcd grants",
		summary:  "print the user and role that confine a control plane to its prefix",
		examples: []string{"karmadagen etcd grants -f spec.yaml --existing client-secret.yaml"},
		build:    func() command { return etcdGrants{} },
	},
	{
		name:     "version",
		summary:  "print the tool's version, and the releases that it supports",
		examples: []string{"karmadagen version"},
		reads:    nothing,
		build:    func() command { return version{} },
	},
}
