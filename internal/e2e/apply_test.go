//go:build linux

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// coreSpec is a spec of which only etcd and the API server have replicas.
func (ns *namespace) coreSpec(text string) *v1alpha1.Karmada {
	return withReplicasOnly(ns.spec(text), core...)
}

// versions change with every write to the namespace's Secrets, and to its workloads' specs.
func (ns *namespace) versions() string {
	return ns.kubectl(nil, "get secrets,services,configmaps -o jsonpath={.items[*].metadata.resourceVersion}").must(ns.t) +
		ns.kubectl(nil, "get statefulsets,deployments -o jsonpath={.items[*].metadata.generation}").must(ns.t)
}

func TestApplyCarriesAPlaneThroughItsLife(t *testing.T) {
	holdTurn(t)
	t.Parallel()
	ns := newNamespace(t)
	person := newOnCall(ns)
	k := ns.coreSpec(`kubernetesVersion: v1.34.3, components: {karmadaDescheduler: {}, etcd: {local: {` + claim + `}}}`)
	person.save("spec.yaml", k)

	untouched := ns.versions()
	person.fails("PATH=/nowhere "+binary(t, "karmadagen")+" apply -f spec.yaml", "kubectl is not on the PATH")
	person.fails(applyCommand+" --crds crds.tar.gz", "pass --init")
	person.fails(applyCommand+" --init", "pass --crds")
	person.fails("sed s/"+ns.name+"/absent/ spec.yaml | karmadagen apply --init --crds crds.tar.gz -f -", "kubectl create namespace absent")
	mustSay(t, person.must(installCommand+" --dry-run"), "issue a new root CA", "create StatefulSet", "in Karmada: create Namespace")
	if ns.versions() != untouched {
		t.Fatal("something was written")
	}

	printed := person.must(installCommand + " > first & " + installCommand + " > second && wait $! && cat first second")
	if strings.Count(printed, "create Secret "+ns.name+"/demo-karmada-cert\n") != 1 {
		t.Errorf("two runs at once must make one root Secret:\n%s", printed)
	}
	p := ns.plane(k)
	p.admin.store("kept")
	untouched = ns.versions()
	if printed := person.apply(k); !strings.Contains(printed, "nothing to do") || ns.versions() != untouched {
		t.Errorf("an idle run wrote, or gave:\n%s", printed)
	}

	k.Spec.KubernetesVersion, k.Spec.Components.KarmadaDescheduler = "v1.35.2", nil
	person.save("spec.yaml", k)
	mustSay(t, person.follow("upgrading.md", "Upgrading"), "so prune Deployment "+ns.name+"/demo-karmada-descheduler")
	mustSay(t, person.apply(k, "--prune"), "delete Deployment "+ns.name+"/demo-karmada-descheduler")

	old := p.admin
	k.Spec.KeyRotation = &v1alpha1.KeyRotation{ID: "2027-q1", Phase: v1alpha1.RotationTrust}
	person.save("spec.yaml", k)
	person.follow("rotation.md", "The phases")
	k.Spec.KeyRotation.Phase = v1alpha1.RotationSign
	person.apply(k)
	person.awaitStatus("", "2027-q1 is at the phase Sign")
	k.Spec.KeyRotation.Phase = v1alpha1.RotationRetire
	person.apply(k)
	p.wait(core...)
	ns.plane(k).admin.find("kept")
	if old.do("GET", secretsPath, nil, nil) == nil {
		t.Error("the retired CA's administrator can log in")
	}

	ns.plane(k).admin.kubectl(nil, "delete crd works.work.karmada.io").must(t)
	person.awaitStatus("CRDsMissing", "works.work.karmada.io")
	person.apply(k, "--crds crds.tar.gz")
	person.awaitStatus("")
}

// killer stands before kubectl. It notes the command line, and kills the run that started it after each write.
const killer = `#!/bin/bash
echo "$*" >> "$HOME/../commands"
[[ $1 == port-forward ]] && exec %[1]s "$@"
%[1]s "$@" || exit
[[ $1 == get ]] || kill -KILL $PPID
`

func TestApplyFinishesWhatAKilledRunBegan(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.coreSpec(`components: {etcd: {local: {`+claim+`}}}`)
	person.save("spec.yaml", k)
	person.must("mkdir home bin")
	person.write("bin/kubectl", fmt.Appendf(nil, killer, binary(t, "kubectl")))
	person.must("chmod +x bin/kubectl")
	command := `HOME=$PWD/home TMPDIR=$PWD/home PATH=$PWD/bin:$PATH ` + installCommand
	// The time limit kills it among the writes to the new API server, for which it runs no kubectl.
	command = "timeout --signal=KILL $((limit += 1)) env " + command
	var printed string
	kills := 0
	for ; ; kills++ {
		more, finished := person.paste(command)
		if printed += more; finished {
			break
		}
		if strings.Contains(more, "error:") || kills > 100 {
			t.Fatal(printed)
		}
	}
	if want := len(render(t, k, karmadagen.Options{}).Host); kills < want {
		t.Errorf("there were %d kills for %d objects", kills, want)
	}
	ns.plane(k).admin.store("works")
	ns.kubectl(nil, "get configmap demo-karmada-etcd-state").must(t)

	const anyKey = `PRIVATE KEY|LS0tLS1CRUdJT|client-key-data`
	if found, _ := person.paste("grep -rlE '" + anyKey + "' home commands"); found != "" || regexp.MustCompile(anyKey).MatchString(printed) {
		t.Errorf("a key is in the output, or in %s", found)
	}
}

// loginWith writes a kubeconfig that may do anything in the namespace, but only with some resources of the core group.
func (person onCall) loginWith(name, resources string) (flag string) {
	person.must(fmt.Sprintf(`kubectl create -n %[1]s -f - <<'END'
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: %[2]s}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: %[2]s}, rules: [
  {apiGroups: [apps, batch, policy, networking.k8s.io], resources: ["*"], verbs: ["*"]},
  {apiGroups: [""], resources: [configmaps, services, pods, persistentvolumeclaims, %[3]s], verbs: ["*"]}]}
END
kubectl create rolebinding -n %[1]s %[2]s --role=%[2]s --serviceaccount=%[1]s:%[2]s &&
  kubectl config view --minify --flatten > %[2]s.config &&
  kubectl config set-credentials --kubeconfig %[2]s.config %[2]s --token="$(kubectl create token -n %[1]s %[2]s)" &&
  kubectl config set-context --kubeconfig %[2]s.config --current --user=%[2]s`, person.ns.name, name, resources))
	return " --kubeconfig " + name + ".config"
}

func TestAReadThatIsForbiddenDecidesNothing(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, k := newOnCall(ns), ns.etcdAlone(claim)
	person.save("spec.yaml", k)
	person.must(installCommand + person.loginWith("enough", "secrets, pods/portforward"))
	blind, outside := person.loginWith("blind", "pods/portforward"), person.loginWith("outside", "secrets")
	untouched := ns.versions()

	person.fails(installCommand+blind, "secrets is forbidden")
	person.fails(statusCommand+blind, "secrets is forbidden")
	person.fails(statusCommand+outside, "etcd could not be asked", "pods/portforward")
	localEtcd(k).Replicas = new(int32(3))
	person.save("spec.yaml", k)
	person.fails(applyCommand+outside, "asking etcd for its members", "pods/portforward")
	if ns.versions() != untouched {
		t.Error("something was written")
	}
}

func TestOverlappingPipelinesKeepOneCA(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person := newOnCall(ns)
	person.save("spec.yaml", ns.spec(``))
	const export, send = "kubectl get secrets -o yaml > live.yaml -n ", "kubectl apply --server-side --force-conflicts -f "
	const renderTo = "karmadagen render --init --only-secrets -f spec.yaml --existing live.yaml > "
	person.must(export + ns.name + " && " + renderTo + "first && " + renderTo + "second && " + send + "first")
	untouched := ns.versions()
	person.fails(send+"second", "the object has been modified")
	if ns.versions() != untouched {
		t.Fatal("the later pipeline replaced a Secret")
	}
	// A render that has since become stale must not take a renewal back either.
	person.must(export + ns.name + " && " + renderTo + "stale && " + renderTo + "newer --server https://a.example.com && " + send + "newer")
	person.fails(send+"stale", "the object has been modified")
}

func TestApplyKeepsGoingPastABadTenant(t *testing.T) {
	takeTurn(t)
	ns := newNamespace(t)
	person, good, bad := newOnCall(ns), ns.etcdAlone(``), ns.etcdAlone(`replicas: -1`)
	bad.Name = "bad"
	person.save("spec.yaml", good)
	person.save("bad.yaml", bad)
	untouched := ns.versions()
	person.fails(installCommand+" -f bad.yaml", "replicas")
	if ns.versions() != untouched {
		t.Fatal("something was written")
	}
	person.fails(installCommand+" -f bad.yaml --keep-going", "replicas", ns.name+"/demo: is up to date")
}
