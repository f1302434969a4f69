package pki

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/kubeconfig"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// identities lists a client certificate for each kubeconfig.
func (r *run) identities() []leaf {
	leaves := []leaf{{naming.RoleAdmin, "", rootCA, "system:admin", masters, client, nil}}
	for i := range r.plane.Programs {
		program := &r.plane.Programs[i]
		// Karmada's components manage resources of any kind, and start before any RBAC of ours exists.
		l := leaf{naming.KubeconfigRole(program.Component), "", rootCA, "system:karmada:" + program.Container, masters, client, nil}
		if program.Component == v1alpha1.ComponentKubeControllerManager {
			// Kubernetes' built-in role is enough while each controller has its own account.
			l.commonName = "system:kube-controller-manager"
			if accounts, _ := program.Flags.Get("use-service-account-credentials"); accounts == "true" {
				l.groups = nil
			}
		}
		if r.draft(l.secret) != nil {
			leaves = append(leaves, l)
		}
	}
	return leaves
}

func (r *run) serviceURL() string {
	k := r.plane.Karmada
	return "https://" + naming.Host(k, naming.Name(k, v1alpha1.ComponentAPIServer)) + ":" + strconv.Itoa(plane.APIServerPort)
}

func (r *run) kubeconfigs() error {
	inside, ca := r.serviceURL(), pemfile.OnlyCertificates(r.root.data["ca.crt"])
	var ours, others int
	for _, l := range r.identities() {
		d := r.draft(l.secret)
		file := d.data[naming.KubeconfigKey]
		old := kubeconfig.Parse(file)
		if bytes.Equal(old.CA, ca) {
			ours++
		} else if trusted, err := pemfile.Certificates(old.CA); err == nil && pemfile.Matches(trusted[0], r.issuers[rootCA].key) {
			ours++
		} else if err == nil {
			others++
		}
		if len(file) > 0 && old.Cert == nil {
			old.Cert = file // damaged, not new
		}
		kept, issued, err := r.ensure(d, naming.KubeconfigKey, l, pair{old.Cert, old.Key})
		if err != nil {
			return err
		}
		config := kubeconfig.Config{Server: inside, User: l.commonName, CA: ca, Cert: kept.cert, Key: kept.key}
		if l.secret == naming.RoleAdmin {
			// The operator's user name, so that scripts find their context.
			config.User, config.Server = "karmada-admin", cmp.Or(r.Server, inside)
			if outside, _, err := parseServer(old.Server); err == nil && r.Server == "" && outside != inside {
				r.warn("Server", "is not set, so the administrator's kubeconfig moves from %s to the Service's name, and the serving certificate may lose that address", outside)
			}
		}
		if issued {
			d.data[naming.KubeconfigKey] = config.Marshal()
		} else {
			r.set(d, naming.KubeconfigKey, config.Marshal())
		}
	}
	// One stray kubeconfig is damage. When all agree against the root, the root is the stray.
	if ours == 0 && others > 1 {
		return fmt.Errorf("%w: every surviving kubeconfig trusts another CA than ca.crt in the Secret %s, which may be from another install: restore the right one, or, to move to this CA, delete the other generated Secrets",
			ErrDamaged, r.root.slot)
	}
	return nil
}
