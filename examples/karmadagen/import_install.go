package main

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/supplied"
	"github.com/karmadagen/karmadagen/naming"
)

// install is a control plane that Helm or karmadactl init made.
type install struct {
	namespace string
	// objects are all that the export holds in that namespace.
	objects    []*stored
	programs   []*oldProgram
	estimators []string
}

// oldProgram is one of its workloads.
type oldProgram struct {
	*live.Workload
	component v1alpha1.Component
	container *corev1.Container
	flags     flags.List
}

// findInstall knows the programs by their commands, since the names of workloads and containers vary. namespace may be empty.
func findInstall(held *cluster, namespace string) (*install, error) {
	var all, servers []*oldProgram
	for _, object := range held.sorted {
		if object.kind != "Deployment" && object.kind != "StatefulSet" || namespace != "" && object.namespace != namespace {
			continue
		}
		workload, err := live.AsWorkload(object.object())
		if err != nil {
			return nil, err
		}
		if program := recognise(workload); program != nil {
			all = append(all, program)
			if program.component == v1alpha1.ComponentAPIServer {
				servers = append(servers, program)
			}
		}
	}
	switch {
	case len(servers) == 0:
		return nil, errors.New("--existing has no API server that Helm or karmadactl init made: export the namespace's " +
			"Deployments, StatefulSets, Services and Secrets; for a control plane of Karmada's operator, use apply --adopt")
	case len(servers) > 1:
		return nil, fmt.Errorf("--existing has several control planes, such as those of the %s and the %s: "+
			"pick a namespace with -n, or export only one", servers[0], servers[1])
	}
	old := &install{namespace: servers[0].Object.GetNamespace()}
	old.objects = distinct(held.inNamespace(old.namespace))
	for _, program := range all {
		switch twin := old.program(program.component); {
		case program.Object.GetNamespace() != old.namespace:
		case program.component == v1alpha1.ComponentSchedulerEstimator:
			old.estimators = append(old.estimators, program.Object.GetName())
		case twin != nil:
			return nil, fmt.Errorf("the %s and the %s run the same program: leave one out of --existing", twin, program)
		default:
			old.programs = append(old.programs, program)
		}
	}
	return old, nil
}

// recognise is nil for any other workload, and for one of ours or the operator's.
func recognise(workload *live.Workload) *oldProgram {
	if workload == nil || workload.Object.GetLabels()[record.LabelPlane] != "" || live.ManagerOf(workload.Object) == record.OperatorManager {
		return nil
	}
	byBinary := map[string]v1alpha1.Component{
		"kube-apiserver": v1alpha1.ComponentAPIServer, "karmada-scheduler-estimator": v1alpha1.ComponentSchedulerEstimator,
	}
	for _, row := range component.All {
		byBinary[row.App] = v1alpha1.Component(row.Key)
	}
	for i, container := range workload.Pods.Spec.Containers {
		words := slices.Concat(container.Command, container.Args)
		if len(words) == 0 || byBinary[path.Base(words[0])] == "" {
			continue
		}
		program := &oldProgram{Workload: workload, component: byBinary[path.Base(words[0])], container: &workload.Pods.Spec.Containers[i]}
		for _, flag := range flags.Parse(words) {
			if flag.Value == "" && slices.Contains(words, "--"+flag.Name) {
				flag.Value = "true"
			}
			program.flags = append(program.flags, flag)
		}
		return program
	}
	return nil
}

func (p *oldProgram) String() string { return live.RefOf(p.Object).String() }

func (p *oldProgram) flag(name string) string {
	value, _ := p.flags.Get(name)
	return value
}

// program is nil for one that the install lacks.
func (old *install) program(c v1alpha1.Component) *oldProgram {
	for _, program := range old.programs {
		if program.component == c {
			return program
		}
	}
	return nil
}

// stopCommand leaves etcd running, since the new control plane takes its snapshot from there.
func (old *install) stopCommand() []string {
	words := []string{"kubectl", "scale", "deployment", "-n", old.namespace, "--replicas=0"}
	for _, program := range old.programs {
		if program.component != v1alpha1.ComponentEtcd {
			words = append(words, program.Object.GetName())
		}
	}
	return words
}

// secretFile is a key of a Secret.
type secretFile struct {
	secret, key string
	content     []byte
}

// file follows a flag through the program's mounts to a Secret.
func (old *install) file(program *oldProgram, flag string) (secretFile, error) {
	var file secretFile
	for _, mount := range program.container.VolumeMounts {
		rest, inside := below(program.flag(flag), mount.MountPath)
		i := slices.IndexFunc(program.Pods.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name && v.Secret != nil })
		if !inside || i < 0 {
			continue
		}
		source, name := program.Pods.Spec.Volumes[i].Secret, path.Join(mount.SubPath, rest)
		file = secretFile{secret: source.SecretName, key: name}
		for _, item := range source.Items {
			if item.Path == name {
				file.key = item.Key
			}
		}
	}
	if file.secret == "" {
		return file, fmt.Errorf("the flag --%s of the %s names no file of a Secret, so it cannot be carried over", flag, program)
	}
	file.content = supplied.NewIndex(secretsAmong(slices.Clone(old.objects)), old.namespace).DataOf(old.namespace, file.secret)[file.key]
	if len(file.content) == 0 {
		return file, fmt.Errorf("--existing lacks the key %s of the Secret %s, which the %s reads: export the Secrets too",
			file.key, file.secret, program)
	}
	return file, nil
}

// below gives what is left of a path inside a folder.
func below(name, folder string) (rest string, inside bool) {
	rest, inside = strings.CutPrefix(name+"/", path.Clean(folder)+"/")
	return strings.TrimSuffix(rest, "/"), inside
}

// domain is the host cluster's, which both installers put into etcd's address and the tokens' issuer.
func (old *install) domain() string {
	server := old.program(v1alpha1.ComponentAPIServer)
	_, ofEtcd, _ := strings.Cut(server.flag("etcd-servers"), "."+old.namespace+".svc.")
	ofEtcd, _, _ = strings.Cut(ofEtcd, ":")
	_, ofIssuer, _ := strings.Cut(server.flag("service-account-issuer"), "://kubernetes.default.svc.")
	return cmp.Or(ofEtcd, ofIssuer, naming.Domain(&v1alpha1.Karmada{}))
}
