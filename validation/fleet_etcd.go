package validation

import (
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/pemfile"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/internal/supplied"
)

// ValidateFleetSecrets is [ValidateFleet], and also reads the client certificates
// in have, to find control planes that a shared etcd takes for one user.
func ValidateFleetSecrets(ks []*v1alpha1.Karmada, have []corev1.Secret) ([]string, field.ErrorList) {
	f := newFleet(ks)
	for i := range have {
		key := object{kind: "Secret", namespace: have[i].Namespace, name: have[i].Name}
		f.secrets[key] = append(f.secrets[key], have[i])
	}
	return f.validate()
}

// compactor is the first control plane on an etcd, and how often its servers compact.
type compactor struct {
	spec      int
	intervals []time.Duration
}

// login is a client of an etcd, by its name or else by its Secret.
type login struct{ etcd, user, secret string }

// etcdAddress gives one name to the spellings of an endpoint.
func etcdAddress(u endpoint.URL, p *plane.Plane) string {
	return record.Host(p.Karmada, u) + " " + strconv.Itoa(int(u.Port))
}

// shareEtcd warns of what tenants of one external etcd do to each other, whatever their prefixes.
func (f *fleet) shareEtcd(i int, p *plane.Plane) {
	if p.Etcd.Local != nil {
		return
	}
	endpoints := slices.DeleteFunc(slices.Clone(p.Etcd.Endpoints), endpoint.URL.Loopback)
	f.shareCompaction(i, p, endpoints)
	if p.Etcd.External.Cert != nil {
		f.shareLogin(i, p, endpoints)
	}
}

func (f *fleet) shareCompaction(i int, p *plane.Plane, endpoints []endpoint.URL) {
	intervals, reported := p.CompactionIntervals(), false
	for _, u := range endpoints {
		first, shared := f.compactors[etcdAddress(u, p)]
		if !shared {
			f.compactors[etcdAddress(u, p)] = compactor{spec: i, intervals: intervals}
		} else if !reported && !slices.Equal(first.intervals, intervals) {
			reported = true
			f.risk(i, externalPath.Child("compactionInterval"), first.spec, "%s and %s share the etcd at %s with the intervals %v and %v, "+
				"but a compaction drops every tenant's history: "+
				"give all the same", f.name(i), f.name(first.spec), u, intervals, first.intervals)
		}
	}
}

func (f *fleet) shareLogin(i int, p *plane.Plane, endpoints []endpoint.URL) {
	file := p.Etcd.External.Cert
	have := slices.Concat(
		f.secrets[object{kind: "Secret", namespace: p.Namespace, name: file.Secret}],
		f.secrets[object{kind: "Secret", name: file.Secret}],
	)
	pem, _ := file.Read(p.Namespace, supplied.NewIndex(have, p.Namespace), nil) // Without the Secret, its name has to do.
	who := login{secret: p.Namespace + "/" + file.Secret + "/" + file.Key}
	if chain, err := pemfile.Certificates(pem); err == nil {
		who = login{user: chain[0].Subject.CommonName}
	}
	reported := false
	for _, u := range endpoints {
		who.etcd = etcdAddress(u, p)
		other, taken := f.logins[who]
		if !taken {
			f.logins[who] = i
		} else if !reported && other != i {
			reported = true
			f.risk(i, file.At, other,
				"%s and %s show the etcd at %s one client identity, so no role can keep either from the other's keys: "+
					"give each a certificate with a common name of its own", f.name(i), f.name(other), u)
		}
	}
}

// claimBackups finds two backups that would write one file, or be one CronJob.
func (f *fleet) claimBackups(i int, p *plane.Plane) {
	if p.Etcd.Local == nil {
		return
	}
	for j, backup := range p.Etcd.Local.Backups {
		for _, key := range []object{
			{kind: "file", namespace: p.Namespace, name: backup.Name + ".db in the claim " + backup.ClaimName},
			{kind: "CronJob", namespace: p.Namespace, name: p.EtcdBackupName(backup.Name)},
		} {
			if other, taken := f.objects[key]; taken && other != i {
				f.conflict(i, localPath.Child("backups").Index(j).Child("name"), other,
					"both write the %s %s, and would overwrite each other: rename one backup", key.kind, key.name)
				break
			}
			f.objects[key] = i
		}
	}
}
