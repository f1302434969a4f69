package validation

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/endpoint"
	"github.com/karmadagen/karmadagen/internal/kubecheck"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/naming"
)

// ValidateFleet checks control planes of one host cluster against each other:
// generated names, references, shared etcds, backups, host paths and node ports. It does
// not repeat [Validate]. Each path starts with items[i], the spec's place in ks.
// The BadValue of a conflict is the other spec's place, as an int. Its time grows in line with the fleet.
func ValidateFleet(ks []*v1alpha1.Karmada) ([]string, field.ErrorList) {
	return newFleet(ks).validate()
}

// ValidateAmong is [ValidateFleet] for a controller that admits one spec at a time. It
// reports only what k would do to the others or they to it, under k's own paths. Give
// it the specs that were accepted before, so that whoever came first keeps an etcd
// prefix. An earlier version of k among them is skipped.
func ValidateAmong(k *v1alpha1.Karmada, others []*v1alpha1.Karmada) ([]string, field.ErrorList) {
	if k == nil {
		return nil, field.ErrorList{field.Required(specPath, "the spec is nil")}
	}
	others = slices.DeleteFunc(slices.Clone(others), func(other *v1alpha1.Karmada) bool {
		return other == nil || other.Namespace == k.Namespace && other.Name == k.Name
	})
	f := newFleet(append(others, k))
	f.onlyLast = true
	return f.validate()
}

func newFleet(ks []*v1alpha1.Karmada) *fleet {
	return &fleet{
		specs:      ks,
		secrets:    map[object][]corev1.Secret{},
		objects:    map[object]int{},
		nodePorts:  map[int32]int{},
		compactors: map[string]compactor{},
		logins:     map[login]int{},
		keyspaces:  newTerritory(),
		hostPaths:  newTerritory(),
	}
}

func (f *fleet) validate() ([]string, field.ErrorList) {
	references := make([][]naming.Reference, len(f.specs))
	for i, k := range f.specs {
		if k == nil {
			f.Add(field.Required(item(i, specPath), "the spec is nil"))
			continue
		}
		p := plane.New(k)
		f.claimNames(i, p)
		f.claimKeyspace(i, p)
		f.shareEtcd(i, p)
		f.claimBackups(i, p)
		f.claimNode(i, p)
		f.claimAddress(i, p)
		references[i] = p.Secrets.Referenced()
	}
	for i := range f.specs {
		f.checkReferences(i, references[i])
	}
	return f.Warnings, f.Errs
}

// fleet records which spec, by index, first claimed each thing.
type fleet struct {
	findings
	specs                []*v1alpha1.Karmada
	secrets              map[object][]corev1.Secret
	compactors           map[string]compactor
	logins               map[login]int
	objects              map[object]int
	nodePorts            map[int32]int
	keyspaces, hostPaths territory
	// onlyLast leaves out the findings that do not concern the last spec.
	onlyLast bool
}

type object struct{ kind, namespace, name string }

func item(i int, at *field.Path) *field.Path {
	return field.NewPath("items").Index(i).Child(at.String())
}

// reportAt is where to report what the field at, of the spec i, does to the spec other. It is nil if that is left out.
func (f *fleet) reportAt(i int, at *field.Path, other int) *field.Path {
	switch last := len(f.specs) - 1; {
	case !f.onlyLast:
		return item(i, at)
	case i == last:
		return at
	case other == last:
		return namePath // which gives it a Secret that the spec i references
	}
	return nil
}

// conflict names both specs, since the path gives only an index.
func (f *fleet) conflict(i int, at *field.Path, other int, format string, args ...any) {
	if at := f.reportAt(i, at, other); at != nil {
		err := field.Forbidden(at, fmt.Sprintf("%s and %s %s", f.name(i), f.name(other), fmt.Sprintf(format, args...)))
		if !f.onlyLast {
			err.BadValue = other
		}
		f.Add(err)
	}
}

// risk is the warning that goes with conflict.
func (f *fleet) risk(i int, at *field.Path, other int, format string, args ...any) {
	if at := f.reportAt(i, at, other); at != nil {
		f.Warn(at, format, args...)
	}
}

func (f *fleet) name(i int) string { return f.specs[i].Namespace + "/" + f.specs[i].Name }

func (f *fleet) claimNames(i int, p *plane.Plane) {
	reported := false
	claim := func(kind, name string) {
		key := object{kind: kind, namespace: p.Namespace, name: name}
		if other, taken := f.objects[key]; !taken {
			f.objects[key] = i
		} else if !reported {
			reported = true
			f.conflict(i, namePath, other,
				"both generate the %s %s, and would overwrite each other: rename one, or move it to another namespace", kind, name)
		}
	}
	for _, slot := range p.Secrets.Generated() {
		claim("Secret", slot.Name())
	}
	for j := range p.Programs {
		claim("workload", p.Programs[j].Name)
	}
}

func (f *fleet) checkReferences(i int, references []naming.Reference) {
	for _, ref := range references {
		other, generated := f.objects[object{kind: "Secret", namespace: ref.Namespace, name: ref.Name}]
		switch {
		case !generated || other == i:
		case ref.PassedThrough:
			f.risk(i, ref.Path, other, "%s mounts the Secret %s, which %s generates; if you meant one of your own, give it another name",
				f.name(i), ref, f.name(other))
		default:
			f.conflict(i, ref.Path, other,
				"clash over the Secret %s: the first references it and the second generates it; give yours another name", ref)
		}
	}
}

func (f *fleet) claimKeyspace(i int, p *plane.Plane) {
	reported := false
	for j := range p.Programs {
		endpoints, prefix := p.Programs[j].Storage()
		for _, u := range endpoints {
			if u.Loopback() {
				continue
			}
			other, clash := f.keyspaces.claim(etcdAddress(u, p), prefix, i)
			// Two local clusters meet only if their names do, which is reported already.
			if clash && !reported && (p.Etcd.Local == nil || f.specs[other.spec].ExternalEtcd() != nil) {
				reported = true
				f.conflict(i, cmp.Or(p.Programs[j].OverrideAt("etcd-prefix"), externalPath.Child("prefix")), other.spec,
					"share the etcd at %s under the prefixes %s and %s, so they would read and damage each other's objects: "+
						"give each a prefix that does not contain the other's",
					u, prefix, other.path)
			}
		}
	}
}

func (f *fleet) claimNode(i int, p *plane.Plane) {
	if local := p.Etcd.Local; local != nil && local.VolumeData.HostPath != nil {
		folder := path.Join("/", local.VolumeData.HostPath.Path)
		if other, clash := f.hostPaths.claim("", folder, i); clash {
			f.conflict(i, storagePath.Child("hostPath", "path"), other.spec,
				"keep etcd's data in %s and %s, which overlap on a shared node: give each its own folder", folder, other.path)
		}
	}
	if port := p.Spec.Components.KarmadaAPIServer.NodePort; port != nil && *port != 0 {
		if other, taken := f.nodePorts[*port]; taken {
			f.conflict(i, serverPath.Child("nodePort"), other, "both use node port %d: give each its own", *port)
		} else {
			f.nodePorts[*port] = i
		}
	}
}

func (f *fleet) claimAddress(i int, p *plane.Plane) {
	address, host, err := endpoint.Server(p.Server())
	if err != nil || slices.Contains(credential.Loopback, host) { // Each user forwards a port of their own machine.
		return
	}
	key := object{kind: "address", name: strings.TrimSuffix(strings.ToLower(address), ":443")}
	if other, taken := f.objects[key]; taken {
		f.risk(i, serverPath.Child("externalURL"), other, "%s and %s both have the address %s, which can lead to only one of them: "+
			"give each its own", f.name(i), f.name(other), address)
	} else {
		f.objects[key] = i
	}
}

// territory finds equal or nested paths, in time that depends on their depth alone.
type territory struct {
	// owners holds claimed paths; above holds every folder over one.
	owners, above map[place]holding
}

type place struct{ space, path string }

type holding struct {
	spec int
	path string
}

func newTerritory() territory {
	return territory{owners: map[place]holding{}, above: map[place]holding{}}
}

// claim takes a clean, absolute path for a spec, and returns another spec's that overlaps it.
func (t territory) claim(space, claimed string, spec int) (other holding, clash bool) {
	if len(claimed) > kubecheck.MaxPath {
		return holding{}, false // Validate refuses it
	}
	look := func(in map[place]holding, dir string) {
		if h, held := in[place{space: space, path: dir}]; held && h.spec != spec && !clash {
			other, clash = h, true
		}
	}
	keep := func(in map[place]holding, dir string) {
		if _, held := in[place{space: space, path: dir}]; !held {
			in[place{space: space, path: dir}] = holding{spec: spec, path: claimed}
		}
	}
	look(t.owners, claimed)
	look(t.above, claimed)
	keep(t.owners, claimed)
	for dir := claimed; dir != "/"; {
		dir = dir[:max(1, strings.LastIndexByte(dir, '/'))]
		look(t.owners, dir)
		keep(t.above, dir)
	}
	return other, clash
}
