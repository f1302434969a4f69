package plane

import (
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/component"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/naming"
)

// fromTable stands for the path that the credential table gives a flag. Such a
// flag needs no mention in a program's list, and then goes last; a mention keeps
// its place, since another order would restart the pods.
const fromTable = "(from the credential table)"

// CredentialsOf gives a consumer the mounts and the file flags that the credential
// table lists for it. rootVolume, unless it is empty, names the root Secret's volume.
func (p *Plane) CredentialsOf(who credential.Consumer, rootVolume string) (mounts []Mount, files flags.List) {
	for _, file := range credential.Files(p.Karmada, p.Credentials, who) {
		if file.Flag != "" {
			files = append(files, flags.Flag{Name: file.Flag, Value: file.Path})
		}
		i := slices.IndexFunc(mounts, func(m Mount) bool { return m.Path == file.Dir })
		if i < 0 {
			slot, _ := p.Secrets.Slot(naming.Role(file.Secret))
			mount := Mount{Volume: file.Volume, Path: file.Dir, Secret: slot.Name()}
			if file.Secret == credential.RootSecret && rootVolume != "" {
				mount.Volume = rootVolume
			}
			i, mounts = len(mounts), append(mounts, mount)
		}
		if !slices.Contains(mounts[i].Keys, file.Key) {
			mounts[i].Keys = append(mounts[i].Keys, file.Key)
		}
	}
	return mounts, files
}

// addCredentials gives a program what the credential table lists for a consumer.
func (p *Plane) addCredentials(program *Program, who credential.Consumer) {
	mounts, files := p.CredentialsOf(who, program.RootVolume)
	if component.Find(program.Component).Role == component.Aggregated {
		// These have always had their kubeconfig first, and another order would restart the pods.
		slices.Reverse(mounts)
	}
	program.Mounts = append(mounts, program.Mounts...)

	managed := slices.Clone(program.Managed)
	for _, file := range files {
		if i := slices.Index(managed, flags.Flag{Name: file.Name, Value: fromTable}); i >= 0 {
			managed[i] = file
		} else {
			managed = append(managed, file)
		}
	}
	program.Managed = slices.DeleteFunc(managed, func(f flags.Flag) bool { return f.Value == fromTable })
}

// frontProxyFlags are what a server needs to believe the API server about who is calling.
var frontProxyFlags = []string{
	"requestheader-allowed-names", "requestheader-extra-headers-prefix", "requestheader-group-headers", "requestheader-username-headers",
}

// trustFrontProxy completes the flags of a server that reads the front proxy's CA from a
// file. Without that file it would read a ConfigMap that keeps every CA it has ever held.
func (p *Plane) trustFrontProxy(program *Program) {
	if _, reads := program.Managed.Get("requestheader-client-ca-file"); !reads || program.Component == v1alpha1.ComponentAPIServer {
		return
	}
	for _, name := range frontProxyFlags {
		value, _ := p.Program(v1alpha1.ComponentAPIServer).Managed.Get(name)
		program.Managed = append(program.Managed, flags.Flag{Name: name, Value: value})
	}
}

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
