package main

import (
	"flag"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// images lists what a private registry must hold.
type images struct{}

func (images) declare(*flag.FlagSet)      {}
func (images) check(in *invocation) error { return in.needSpecs() }

func (images) run(in *invocation) {
	all := sets.New[string]()
	for _, s := range in.specs(in.files) {
		m, err := karmadagen.Render(s.Karmada, karmadagen.Options{OmitSecrets: true})
		if err != nil {
			in.failure(s, err)
			continue
		}
		local := v1alpha1.Defaulted(s.Karmada).Spec.Components.Etcd.Local
		if local != nil && local.Restore != nil && local.Restore.Downloader != nil {
			all.Insert(local.Restore.Downloader.Image) // Its Jobs come from etcd's steps.
		}
		for _, object := range m.Host {
			all.Insert(imagesOf(object)...)
		}
	}
	if in.errors == 0 {
		in.print(strings.Join(sets.List(all), "\n") + "\n")
	}
}

func imagesOf(object karmadagen.Object) (found []string) {
	var pod corev1.PodSpec
	switch object := object.(type) {
	case *appsv1.Deployment:
		pod = object.Spec.Template.Spec
	case *appsv1.StatefulSet:
		pod = object.Spec.Template.Spec
	case *batchv1.CronJob:
		pod = object.Spec.JobTemplate.Spec.Template.Spec
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		found = append(found, container.Image)
	}
	for _, volume := range pod.Volumes {
		if volume.Image != nil {
			found = append(found, volume.Image.Reference)
		}
	}
	return found
}
