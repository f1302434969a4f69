package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/plane"
)

// wiring matches the flags that tie the old programs to their addresses, their etcd and each other. A render has its own.
var wiring = regexp.MustCompile(`^(.*bind-address|secure-port|etcd-(servers|cafile|certfile|keyfile)|apiserver-count|` +
	`leader-elect-resource-namespace|name|data-dir|initial-(cluster.*|advertise-peer-urls)|(listen|advertise)-.*-urls|` +
	`peer-(client-cert-auth|trusted-ca-file|cert-file|key-file))$`)

// installersDefault matches those flags, with their values, that an installer sets and a render leaves at the program's default.
var installersDefault = regexp.MustCompile(
	`^(runtime-config=|leader-elect=true|log-level=info|cipher-suites=TLS_RSA_WITH_AES_128_CBC_SHA,.*)$`)

// carryFlags compares each command line with the one that the spec would give.
func (m *migration) carryFlags() {
	for _, old := range m.old.programs {
		old.flags = m.moveToFields(old)
	}
	described := plane.New(m.k)
	for _, old := range m.old.programs {
		ours, settings := described.Program(old.component).Flags, m.k.Settings(old.component)
		settings.ExtraArgs, settings.RepeatedArgs = map[string]string{}, map[string][]string{}
		for _, flag := range old.flags {
			values, ourValues := old.flags.Values(flag.Name), ours.Values(flag.Name)
			switch {
			case wiring.MatchString(flag.Name), installersDefault.MatchString(flag.Name + "=" + flag.Value), slices.Equal(values, ourValues):
			case namesInstallersFile(flag.Value, settings.ExtraVolumeMounts):
				if ourValues == nil || len(values) > 1 {
					m.warnOfLostFile(old, flag.Name)
				}
			case len(values) > 1:
				settings.RepeatedArgs[flag.Name] = values
			default:
				settings.ExtraArgs[flag.Name] = flag.Value
			}
		}
		const estimators = "enable-scheduler-estimator"
		if ours.Bool(estimators) && !old.flags.Bool(estimators) {
			settings.ExtraArgs[estimators] = "false"
		}
	}
}

func (m *migration) warnOfLostFile(old *oldProgram, flag string) {
	m.Warn(old.component.Path(), "the flag --%s is not carried over, since its file is in a volume of the installer's: "+
		"put the file into a Secret of your own, and mount that", flag)
}

func namesInstallersFile(value string, usersMounts []corev1.VolumeMount) bool {
	holds := func(folder string) bool { _, inside := below(value, folder); return inside }
	return slices.ContainsFunc(installersFolders, holds) &&
		!slices.ContainsFunc(usersMounts, func(mount corev1.VolumeMount) bool { return holds(mount.MountPath) })
}

// moveToFields sets those fields of the spec that stand for a flag, and returns the other flags.
func (m *migration) moveToFields(old *oldProgram) flags.List {
	all, rest := m.k.Spec.Components, old.flags
	var gates *map[string]bool
	var controllers *[]string
	switch old.component {
	case v1alpha1.ComponentAPIServer:
		gates = &all.KarmadaAPIServer.FeatureGates
		if subnet := old.flag("service-cluster-ip-range"); subnet != "" {
			all.KarmadaAPIServer.ServiceSubnet = &subnet
		}
	case v1alpha1.ComponentAggregatedAPIServer:
		gates = &all.KarmadaAggregatedAPIServer.FeatureGates
	case v1alpha1.ComponentKubeControllerManager:
		gates, controllers = &all.KubeControllerManager.FeatureGates, &all.KubeControllerManager.Controllers
	case v1alpha1.ComponentControllerManager:
		gates, controllers = &all.KarmadaControllerManager.FeatureGates, &all.KarmadaControllerManager.Controllers
	case v1alpha1.ComponentScheduler:
		gates = &all.KarmadaScheduler.FeatureGates
	}
	if controllers != nil {
		*controllers, rest = rest.Items("controllers"), rest.Without("controllers")
	}
	if gates == nil {
		return rest
	}
	parsed := map[string]bool{}
	for _, item := range rest.Items("feature-gates") {
		name, text, _ := strings.Cut(item, "=")
		on, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			return rest // It may hold a variable, and so stays a flag.
		}
		parsed[strings.TrimSpace(name)] = on
	}
	*gates = parsed
	return rest.Without("feature-gates")
}
