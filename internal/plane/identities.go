package plane

import (
	"strconv"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/naming"
)

// Groups are those of a client certificate.
func (p *Plane) Groups(row *credential.Credential) []string {
	if row.Component == v1alpha1.ComponentKubeControllerManager {
		// Kubernetes' built-in role is enough while each controller has its own account.
		if p.Program(row.Component).IsOn("use-service-account-credentials") {
			return nil
		}
	}
	if row.Narrow && p.LeastPrivilege() {
		return nil
	}
	return row.Groups
}

// ServiceURL is the API server's address inside the host cluster.
func (p *Plane) ServiceURL() string {
	return "https://" + naming.Host(p.Karmada, naming.Name(p.Karmada, v1alpha1.ComponentAPIServer)) + ":" + strconv.Itoa(APIServerPort)
}
