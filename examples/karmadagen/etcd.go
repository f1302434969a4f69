package main

import (
	"flag"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/validation"
)

type etcdGrants struct{}

func (etcdGrants) declare(*flag.FlagSet)      {}
func (etcdGrants) check(in *invocation) error { return in.needSpecs() }

func (etcdGrants) run(in *invocation) {
	specs := in.specs(in.files)
	held, ok := in.cluster()
	if !ok {
		return
	}
	in.fleet(specs, held.referenced(specs)...)
	var script strings.Builder
	for _, s := range specs {
		accepted := in.accept(s)
		if accepted == nil {
			continue
		}
		grant, err := etcd.Grants(accepted, held.secrets(s))
		if err != nil {
			in.error(s, err.Error())
			continue
		}
		in.findings(s, grant.Warnings, nil)
		// The two dashes keep a name that starts with one from being a flag.
		script.WriteString("# " + oneLine(s.id()) + "\n")
		script.WriteString(shell("etcdctl", "user", "add", "--no-password", "--", grant.User) + "\n")
		script.WriteString(shell("etcdctl", "role", "add", "--", grant.Role) + "\n")
		for _, prefix := range grant.Prefixes {
			script.WriteString(shell("etcdctl", "role", "grant-permission", "--prefix=true", "--", grant.Role, "readwrite", prefix) + "\n")
		}
		script.WriteString(shell("etcdctl", "user", "grant-role", "--", grant.User, grant.Role) + "\n")
	}
	if in.errors == 0 {
		in.print(script.String())
	}
}

// accept is nil for an invalid spec. It leaves the spec's warnings to validate and render.
func (in *invocation) accept(s *spec) *validation.Spec {
	accepted, _, errs := validation.Accept(s.Karmada)
	in.findings(s, nil, errs)
	return accepted
}

// etcdCA returns the ConfigMap that the spec's caRef names, if it is there.
func (c *cluster) etcdCA(s *spec) []corev1.ConfigMap {
	external := s.ExternalEtcd()
	if external == nil || external.CARef == nil {
		return nil
	}
	found := objectsOf[corev1.ConfigMap](c.called(s.Namespace, external.CARef.Name), "ConfigMap")
	if len(found) == 0 {
		return nil
	}
	return []corev1.ConfigMap{*found[0]}
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shell joins words into a command, so that a POSIX shell reads each as it is.
func shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
