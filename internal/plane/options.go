package plane

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// CheckManagedBy checks the option of that name.
func CheckManagedBy(manager string) error {
	if complaints := content.IsLabelValue(manager); len(complaints) > 0 {
		return fmt.Errorf("the option ManagedBy is not a label value: %s", strings.Join(complaints, "; "))
	}
	return nil
}

// CheckAdoption returns a *field.Error if the plane cannot take over the operator's etcd.
func (p *Plane) CheckAdoption() error {
	if local := p.Etcd.Local; local != nil && *local.Replicas > 1 && !local.PlaintextPeers {
		return field.Required(v1alpha1.ComponentEtcd.Path().Child("plaintextPeers"),
			"must be true to adopt more than one etcd member: the operator's members talk http, and changing that loses quorum")
	}
	return nil
}
