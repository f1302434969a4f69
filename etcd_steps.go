package karmadagen

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/etcd"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/naming"
	"github.com/karmadagen/karmadagen/validation"
)

// renderBetweenSteps renders etcd's size and restore as they run, and so leaves any change of those to [etcd.Next].
func renderBetweenSteps(k *v1alpha1.Karmada, o Options) (*Manifests, error) {
	// What runs must not hide a fault in what is wanted.
	if _, _, errs := validation.Accept(k); len(errs) > 0 {
		return nil, invalid(k, errs)
	}
	objects, _ := live.Sort(k.Namespace, o.Live) // Render reports the faults.
	set := objects.StatefulSets[naming.Name(k, v1alpha1.ComponentEtcd)]
	running, held := etcd.Running(k, set)
	o.Old, _ = etcd.Running(o.Old, set)
	m, err := render(running, o)
	if err != nil {
		return nil, err
	}
	m.EtcdChanging = held || !equality.Semantic.DeepEqual(running, k)
	if held {
		m.leaveOut(newRef("StatefulSet", k.Namespace, set.Name))
	}
	return m, nil
}

func (m *Manifests) leaveOut(ref Ref) {
	matches := func(object Object) bool { return refOf(object) == ref }
	m.Host = slices.DeleteFunc(m.Host, matches)
	for i := range m.Stages {
		m.Stages[i].Objects = slices.DeleteFunc(m.Stages[i].Objects, matches)
	}
}
