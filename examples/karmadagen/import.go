package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// importer prints the spec and the Secrets of a new control plane that takes the place of Helm's or karmadactl's.
type importer struct {
	name, namespace        string
	noSecrets, onlySecrets bool
}

func (i *importer) declare(flags *flag.FlagSet) {
	flags.StringVar(&i.name, "name", "", "the `NAME` of the new control plane")
	flags.StringVar(&i.namespace, "n", "", "the `NAMESPACE` of the old one, if --existing holds several")
	flags.BoolVar(&i.noSecrets, "no-secrets", false, "print only the spec, which holds no key")
	flags.BoolVar(&i.onlySecrets, "only-secrets", false, "print only the Secrets")
}

func (i *importer) check(in *invocation) error {
	switch {
	case i.name == "":
		return errors.New("name the new control plane with --name")
	case len(in.existing) == 0:
		return errors.New("name an export of the old control plane's namespace with --existing")
	case i.noSecrets && i.onlySecrets:
		return errors.New("--only-secrets with --no-secrets leaves nothing")
	}
	return nil
}

func (i *importer) run(in *invocation) {
	in.usedNamespace = true
	held, ok := in.cluster()
	if !ok {
		return
	}
	old, err := findInstall(held, i.namespace)
	var m *migration
	if err == nil {
		m, err = planMigration(old, i.name)
	}
	if err != nil {
		in.error(nil, err.Error())
		return
	}
	var objects []karmadagen.Object
	if !i.onlySecrets {
		m.judge()
		in.findings(nil, m.Warnings, nil)
		in.note(nil, "before you apply, stop the old control plane: "+shell(old.stopCommand()...))
		objects = append(objects, m.k)
	}
	if !i.noSecrets {
		objects = append(objects, m.secrets...)
	}
	output, err := karmadagen.Marshal(objects)
	in.outputError(err)
	in.print(string(output))
}

// migration is the new control plane, with warnings of what it lacks.
type migration struct {
	finding.List
	old     *install
	k       *v1alpha1.Karmada
	secrets []karmadagen.Object
}

func planMigration(old *install, name string) (*migration, error) {
	m := &migration{old: old, k: &v1alpha1.Karmada{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.APIVersion, Kind: v1alpha1.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: old.namespace, Name: name},
	}}
	if _, errs := validation.Validate(m.k); len(errs) > 0 {
		return nil, fmt.Errorf("--name: %w", errs[0])
	}
	for _, object := range old.objects {
		if prefix := component.Prefix(name); strings.HasPrefix(object.name, prefix) {
			return nil, fmt.Errorf("--name: the new objects' names would start with %s, as that of the %s %s does: choose another name",
				prefix, object.kind, object.name)
		}
	}
	m.addComponents()
	if err := cmp.Or(m.carryRoots(), m.carryEtcd()); err != nil {
		return nil, err
	}
	m.carryAddress()
	m.carryReleases()
	for _, program := range old.programs {
		m.carryPods(program)
	}
	m.carryFlags()
	return m, nil
}

// addComponents gives the spec an entry for each program. One that did not run gets no replicas.
func (m *migration) addComponents() {
	all := &v1alpha1.KarmadaComponents{
		KarmadaAPIServer: &v1alpha1.KarmadaAPIServer{}, KarmadaAggregatedAPIServer: &v1alpha1.KarmadaAggregatedAPIServer{},
		KubeControllerManager: &v1alpha1.KubeControllerManager{}, KarmadaControllerManager: &v1alpha1.KarmadaControllerManager{},
		KarmadaScheduler: &v1alpha1.KarmadaScheduler{}, KarmadaWebhook: &v1alpha1.KarmadaWebhook{},
		KarmadaMetricsAdapter: &v1alpha1.KarmadaMetricsAdapter{},
	}
	if m.old.program(v1alpha1.ComponentSearch) != nil {
		all.KarmadaSearch = &v1alpha1.KarmadaSearch{}
	}
	if m.old.program(v1alpha1.ComponentDescheduler) != nil {
		all.KarmadaDescheduler = &v1alpha1.KarmadaDescheduler{}
	}
	m.k.Spec.Components = all
	for _, c := range m.k.Enabled() {
		if settings := m.k.Settings(c); settings != nil && m.old.program(c) == nil {
			settings.Replicas = new(int32(0))
			if c != v1alpha1.ComponentMetricsAdapter { // Both installers leave that out by default.
				m.Warn(c.Path(), "gets no replicas, since no Deployment in --existing has a command that starts with %s", naming.App(c))
			}
		}
	}
	for _, name := range m.old.estimators {
		m.Warn(v1alpha1.ComponentSchedulerEstimator.Path(), "the estimator %s is not carried over, and needs the old root Secret: "+
			"list its member here", name)
	}
}

// judge only warns of a spec that is refused, since the user needs its text to mend it.
func (m *migration) judge() {
	warnings, errs := validation.Validate(m.k)
	m.Warnings = append(m.Warnings, warnings...)
	for _, err := range errs {
		m.Warn(field.NewPath(err.Field), "must be changed before you apply: %s", err.ErrorBody())
	}
}
