package credential

import (
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

// Consumer is a component, or one of the constants below.
type Consumer = v1alpha1.Component

const (
	// EtcdClients stands for the servers that store. They share one wiring, which an external etcd replaces whole.
	EtcdClients Consumer = "etcdClients"
	// EtcdJobs stands for the pods that back up and defragment a local etcd.
	EtcdJobs Consumer = "etcdJobs"
)

// Use is how some programs read a credential. A pod gets only the files that its flags name.
type Use struct {
	By []Consumer
	// When says whether a spec has this use. Nil means always.
	When func(*v1alpha1.Karmada) bool
	// CertFlag names the certificate, KeyFlag its key, and TrustFlags what is trusted.
	CertFlag, KeyFlag string
	TrustFlags        []string
	// IssuerFlag names what is trusted for the CA that issues the certificate.
	IssuerFlag string
	// DirFlag names the folder that holds the certificate and the key.
	DirFlag string
}

// Where the Secrets are mounted.
const (
	pkiDir    = "/etc/karmada/pki"
	configDir = "/etc/karmada/config"

	// KubeconfigFile is the path of a component's kubeconfig.
	KubeconfigFile = configDir + "/" + KubeconfigKey
	// EtcdClientVolume holds the credentials of etcd's clients, and EtcdClientDir is its mount point.
	EtcdClientVolume = "etcd-client-cert"
	EtcdClientDir    = pkiDir + "/etcd-client"
)

// File is a key of a Secret, as a pod sees it.
type File struct {
	Secret, Key string
	// Volume is the volume's name, and Dir its mount point.
	Volume, Dir string
	// Flag is given Path. It is empty if no flag names this file alone.
	Flag, Path string
}

// Files lists what a consumer reads, in the order of the table.
func Files(k *v1alpha1.Karmada, rows []*Credential, who Consumer) (files []File) {
	for _, c := range rows {
		if c.Kind == Kubeconfig && c.Component == who {
			files = append(files, c.file(who, KubeconfigKey, ""))
		}
		for _, use := range c.Uses {
			if slices.Contains(use.By, who) && (use.When == nil || use.When(k)) {
				files = c.appendFiles(files, k, who, use)
			}
		}
	}
	return files
}

func (c *Credential) appendFiles(files []File, k *v1alpha1.Karmada, who Consumer, use Use) []File {
	for _, flag := range use.TrustFlags {
		files = append(files, c.file(who, c.TrustFile(k), flag))
	}
	if use.IssuerFlag != "" {
		files = append(files, c.Issuer.file(who, c.Issuer.TrustFile(k), use.IssuerFlag))
	}
	if use.CertFlag != "" {
		files = append(files, c.file(who, c.SignerFile(k), use.CertFlag))
	}
	if use.KeyFlag != "" {
		files = append(files, c.file(who, c.KeyFile(), use.KeyFlag))
	}
	if use.DirFlag != "" {
		cert := c.file(who, c.CertFile(), use.DirFlag)
		cert.Path = cert.Dir
		files = append(files, cert, c.file(who, c.KeyFile(), ""))
	}
	return files
}

// file places a key in a pod. The volumes' names and paths are those of Karmada's operator.
func (c *Credential) file(who Consumer, key, flag string) File {
	f := File{Secret: c.Secret, Key: key, Flag: flag}
	if c.CopiedTo != "" {
		f.Secret = c.CopiedTo
	}
	switch {
	case c.Kind == Kubeconfig:
		f.Volume, f.Dir = "karmada-config", configDir
	case f.Secret == RootSecret:
		f.Volume, f.Dir = "karmada-certs", pkiDir
	case f.Secret == WebhookSecret:
		f.Volume, f.Dir = "cert", "/var/serving-cert"
	case f.Secret == EtcdSecret && who == v1alpha1.ComponentEtcd:
		f.Volume, f.Dir = "etcd-cert", pkiDir+"/etcd"
	case f.Secret == EtcdSecret:
		f.Volume, f.Dir = EtcdClientVolume, EtcdClientDir
	default:
		f.Volume, f.Dir = "own-cert", "/etc/karmada/own-cert"
	}
	f.Path = f.Dir + "/" + key
	return f
}
