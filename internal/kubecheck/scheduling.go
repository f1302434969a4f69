package kubecheck

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	requiredField  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredField = "preferredDuringSchedulingIgnoredDuringExecution"
)

// Tolerations checks a pod's tolerations.
func (c *Checker) Tolerations(at *field.Path, tolerations []corev1.Toleration) {
	for i, t := range tolerations {
		at := at.Index(i)
		exists := t.Operator == corev1.TolerationOpExists
		if t.Key != "" {
			c.Format(at.Child("key"), t.Key, content.IsLabelKey)
		} else if !exists {
			c.Refuse(at.Child("operator"), "must be Exists when there is no key")
		}
		OneOf(c, at.Child("operator"), t.Operator, "", corev1.TolerationOpEqual, corev1.TolerationOpExists)
		if exists && t.Value != "" {
			c.Refuse(at.Child("value"), "must be empty with the operator Exists")
		}
		c.Format(at.Child("value"), t.Value, content.IsLabelValue)
		OneOf(c, at.Child("effect"), t.Effect,
			"", corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
		if t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
			c.Refuse(at.Child("effect"), "must be NoExecute when tolerationSeconds is set")
		}
	}
}

// Affinity checks a pod's affinity.
func (c *Checker) Affinity(at *field.Path, a *corev1.Affinity) {
	if a.NodeAffinity != nil {
		c.nodeAffinity(at.Child("nodeAffinity"), a.NodeAffinity)
	}
	if a.PodAffinity != nil {
		c.podAffinity(at.Child("podAffinity"), *a.PodAffinity)
	}
	if a.PodAntiAffinity != nil {
		c.podAffinity(at.Child("podAntiAffinity"), corev1.PodAffinity(*a.PodAntiAffinity))
	}
}

func (c *Checker) nodeAffinity(at *field.Path, a *corev1.NodeAffinity) {
	if required := a.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		at := at.Child(requiredField, "nodeSelectorTerms")
		if len(required.NodeSelectorTerms) == 0 {
			c.Add(field.Required(at, "add at least one term"))
		}
		for i, term := range required.NodeSelectorTerms {
			c.nodeTerm(at.Index(i), term, true)
		}
	}
	for i, term := range a.PreferredDuringSchedulingIgnoredDuringExecution {
		at := at.Child(preferredField).Index(i)
		c.Range(at.Child("weight"), int64(term.Weight), 1, 100)
		c.nodeTerm(at.Child("preference"), term.Preference, false)
	}
}

func (c *Checker) nodeTerm(at *field.Path, term corev1.NodeSelectorTerm, required bool) {
	for i, e := range term.MatchExpressions {
		at := at.Child("matchExpressions").Index(i)
		c.Format(at.Child("key"), e.Key, content.IsLabelKey)
		OneOf(c, at.Child("operator"), e.Operator, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
		switch n := len(e.Values); {
		case n == 0 && (e.Operator == "In" || e.Operator == "NotIn"):
			c.Add(field.Required(at.Child("values"), "In and NotIn need at least one value"))
		case n > 0 && (e.Operator == "Exists" || e.Operator == "DoesNotExist"):
			c.Refuse(at.Child("values"), "Exists and DoesNotExist take no values")
		case n != 1 && (e.Operator == "Gt" || e.Operator == "Lt"):
			c.Refuse(at.Child("values"), "Gt and Lt take exactly one value")
		}
		for j, value := range e.Values {
			if required {
				c.Format(at.Child("values").Index(j), value, content.IsLabelValue)
			}
		}
	}
	for i, e := range term.MatchFields {
		at := at.Child("matchFields").Index(i)
		OneOf(c, at.Child("key"), e.Key, metav1.ObjectNameField)
		OneOf(c, at.Child("operator"), e.Operator, "In", "NotIn")
		if len(e.Values) == 1 {
			c.ObjectName(at.Child("values").Index(0), e.Values[0])
		} else {
			c.Refuse(at.Child("values"), "must hold exactly one node name")
		}
	}
}

func (c *Checker) podAffinity(at *field.Path, a corev1.PodAffinity) {
	for i, term := range a.RequiredDuringSchedulingIgnoredDuringExecution {
		c.podTerm(at.Child(requiredField).Index(i), term)
	}
	for i, term := range a.PreferredDuringSchedulingIgnoredDuringExecution {
		at := at.Child(preferredField).Index(i)
		c.Range(at.Child("weight"), int64(term.Weight), 1, 100)
		c.podTerm(at.Child("podAffinityTerm"), term.PodAffinityTerm)
	}
}

func (c *Checker) podTerm(at *field.Path, term corev1.PodAffinityTerm) {
	c.selector(at.Child("labelSelector"), term.LabelSelector)
	c.selector(at.Child("namespaceSelector"), term.NamespaceSelector)
	for i, namespace := range term.Namespaces {
		c.Format(at.Child("namespaces").Index(i), namespace, content.IsDNS1123Label)
	}
	c.RequireFormat(at.Child("topologyKey"), term.TopologyKey, content.IsLabelKey)
	c.matchKeys(at.Child("matchLabelKeys"), term.MatchLabelKeys, term.LabelSelector)
	c.labelKeys(at.Child("mismatchLabelKeys"), term.MismatchLabelKeys, term.LabelSelector)
	for i, key := range term.MatchLabelKeys {
		if slices.Contains(term.MismatchLabelKeys, key) {
			c.Add(field.Invalid(at.Child("matchLabelKeys").Index(i), key, "is in mismatchLabelKeys too: keep one"))
		}
	}
}

func (c *Checker) labelKeys(at *field.Path, keys []string, s *metav1.LabelSelector) {
	if len(keys) > 0 && s == nil {
		c.Refuse(at, "needs a labelSelector")
	}
	for i, key := range keys {
		c.Format(at.Index(i), key, content.IsLabelKey)
	}
}

// matchKeys are merged into the selector when a pod is made, and must not repeat a key there.
func (c *Checker) matchKeys(at *field.Path, keys []string, s *metav1.LabelSelector) {
	c.labelKeys(at, keys, s)
	if s == nil || len(keys) == 0 {
		return
	}
	used := map[string]bool{}
	for key := range s.MatchLabels {
		used[key] = true
	}
	for _, e := range s.MatchExpressions {
		used[e.Key] = true
	}
	for i, key := range keys {
		if used[key] {
			c.Add(field.Invalid(at.Index(i), key, "is already in the labelSelector or in this list: keep one"))
		}
		used[key] = true
	}
}

// Spread checks spread constraints. One without a selector gets own.
func (c *Checker) Spread(at *field.Path, constraints []corev1.TopologySpreadConstraint, own *metav1.LabelSelector) {
	seen := map[string]bool{}
	for i, s := range constraints {
		at := at.Index(i)
		c.Range(at.Child("maxSkew"), int64(s.MaxSkew), 1, math.MaxInt32)
		c.Require(at.Child("topologyKey"), s.TopologyKey)
		OneOf(c, at.Child("whenUnsatisfiable"), s.WhenUnsatisfiable, corev1.DoNotSchedule, corev1.ScheduleAnyway)
		c.unique(at, s.TopologyKey+" with "+string(s.WhenUnsatisfiable), seen)
		optionalRange(c, at.Child("minDomains"), s.MinDomains, 1, math.MaxInt32)
		if s.MinDomains != nil && s.WhenUnsatisfiable != corev1.DoNotSchedule {
			c.Refuse(at.Child("minDomains"), "needs whenUnsatisfiable: DoNotSchedule")
		}
		optionalOneOf(c, at.Child("nodeAffinityPolicy"), s.NodeAffinityPolicy, "Honor", "Ignore")
		optionalOneOf(c, at.Child("nodeTaintsPolicy"), s.NodeTaintsPolicy, "Honor", "Ignore")
		c.selector(at.Child("labelSelector"), s.LabelSelector)
		if s.LabelSelector == nil {
			s.LabelSelector = own
		}
		c.matchKeys(at.Child("matchLabelKeys"), s.MatchLabelKeys, s.LabelSelector)
	}
}
