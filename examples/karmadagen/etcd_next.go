package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/health"
	"github.com/karmadagen/karmadagen/internal/live"
)

// memberPKI holds a member's certificates. Its serving certificate is also good for a client.
const memberPKI = "/etc/karmada/pki/etcd"

type etcdNext struct{ members string }

func (n *etcdNext) declare(flags *flag.FlagSet) {
	flags.StringVar(&n.members, "members", "", "a `FILE` with the output of etcdctl member list -w json; empty if etcd gives none")
}

func (n *etcdNext) check(in *invocation) error {
	if len(in.existing) == 0 {
		return errors.New("give --existing the output of: " +
			"kubectl get statefulset,pod,pvc,configmap,job,cronjob,secret,storageclass -n NAMESPACE -o json")
	}
	if n.members == "" {
		return errors.New("give --members the output of etcdctl member list -w json, or an empty file if that fails")
	}
	return errors.Join(in.reserve(n.members), in.needSpecs())
}

func (n *etcdNext) run(in *invocation) {
	s, single := in.one(in.specs(in.files), "etcd next")
	held, ok := in.cluster()
	if !single || !ok {
		return
	}
	accepted, seen := in.accept(s), held.observe(in, s)
	list, err := in.read(n.members)
	if err == nil && len(bytes.TrimSpace(list)) > 0 {
		seen.Members, err = etcd.ParseMembers(list)
	}
	in.fileError(n.members, err)
	if in.errors > 0 {
		return
	}
	step, err := etcd.Next(accepted, seen)
	if err != nil {
		in.error(s, err.Error())
		return
	}
	commands, err := commandFor(step, s.Namespace)
	in.outputError(err)
	if err == nil {
		in.print(fmt.Sprintf("# %s: %s\n%s", step.Action, oneLine(step.Reason), commands))
	}
}

// observe reads the namespace's objects whatever their labels, which other tools may have rewritten.
func (c *cluster) observe(in *invocation, s *spec) etcd.Observed {
	seen := health.Seen{Observed: etcd.Observed{Secrets: c.secrets(s)}}
	for _, object := range othersAmong(c.from(s.Namespace, "", func(string) bool { return true })) {
		if live.KindOf(object) != "StorageClass" {
			object.SetNamespace(s.Namespace)
		}
		if err := seen.Add(object); err != nil {
			in.error(nil, "--existing: "+err.Error()+": give it as kubectl get writes it")
		}
	}
	return seen.Observed
}

// commandFor is a step for a POSIX shell. It is empty if there is nothing to do.
func commandFor(step etcd.Step, namespace string) (string, error) {
	member := strconv.FormatUint(step.Member, 16)
	etcdctl := func(args ...string) string {
		return shell("kubectl", "exec", "-n", namespace, step.Pod, "-c", "etcd", "--", "etcdctl") + " \\\n  " +
			shell("--cacert="+memberPKI+"/etcd-ca.crt", "--cert="+memberPKI+"/etcd-server.crt", "--key="+memberPKI+"/etcd-server.key") +
			" \\\n  " + shell(args...) + "\n"
	}
	var kind string
	if step.Object != nil {
		kind = strings.ToLower(step.Object.GetObjectKind().GroupVersionKind().Kind)
	}
	switch step.Action {
	case etcd.ActionAddLearner:
		// etcdctl wants a name, but only to print it.
		return etcdctl("member", "add", "learner", "--learner", "--peer-urls="+step.PeerURL), nil
	case etcd.ActionPromote:
		return etcdctl("member", "promote", member), nil
	case etcd.ActionRemoveMember:
		return etcdctl("member", "remove", member), nil
	case etcd.ActionUpdateMember:
		return etcdctl("member", "update", member, "--peer-urls="+step.PeerURL), nil
	case etcd.ActionCreate:
		// No value can end the document early: YAML indents every line of one.
		document, err := yaml.Marshal(step.Object)
		return "kubectl create -f - <<'EOF'\n" + string(document) + "EOF\n", err
	case etcd.ActionPatch:
		return shell("kubectl", "patch", "-n", namespace, kind, step.Object.GetName(), "--type=json", "-p", string(step.Patch)) + "\n", nil
	case etcd.ActionDelete, etcd.ActionOrphan:
		// Only in this form does kubectl send a UID.
		request, err := deletionFor(step)
		send := shell("kubectl", "delete", "--raw", request.path, "-f", "-")
		return shell("echo", string(request.body)) + " |\n  " + send + " > /dev/null\n", err
	}
	return "", nil
}
