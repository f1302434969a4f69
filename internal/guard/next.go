package guard

import (
	"cmp"
	"slices"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/credential"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// previous merges the sources. The workloads come last, since they are read against the others.
func previous(p *plane.Plane, running *live.Snapshot, o Options) (*record.Previous, error) {
	was := &record.Previous{}
	addOldSpec(was, o.Old)
	if err := addRootSecret(was, p, running); err != nil {
		return nil, err
	}
	addWorkloads(was, p, running)
	if findsNoEtcd(p, running, was, o) {
		followTheData(was, p, running, o)
	}
	// With no Secrets and no workloads, only the option Adopt shows that the plane is adopted.
	if o.Adopt && o.OmitSecrets && !was.HasWorkloads && running.Secrets.DataOf(p.Namespace, p.SecretName(naming.RoleRoot)) == nil {
		was.Adopted = true
	}
	return was, nil
}

func addOldSpec(was *record.Previous, old *Old) {
	if old != nil {
		was.Add(record.OldSpec, recordOf(old.Plane))
	}
}

// inheritance is the part of what runs that reaches the rendered objects.
func inheritance(p *plane.Plane, was *record.Previous, o Options) plane.Inherited {
	narrow, known := was.LeastPrivilege.Get()
	inherited := plane.Inherited{Server: cmp.Or(o.Server, was.Address()), KeepsMasters: known && !narrow}
	if p.Etcd.Local == nil {
		return inherited
	}
	if p.Etcd.Local.VolumeData.VolumeClaim != nil {
		etcd, seen := was.LocalEtcd.From(record.Workloads, record.RootSecret)
		movesIn, _ := was.ExternalEtcd.Get()
		inherited.EtcdAsRoot = etcd.AsRoot || !seen && was.Adopted && !movesIn
	}
	if etcd, runs := was.LocalEtcd.From(record.Workloads); runs && o.EtcdSteps && etcd.Members <= plane.MaxMembers {
		shape := plane.EtcdShape{Members: etcd.Members, Restore: etcd.Restore}
		if record.Growth(etcd.Storage, record.Storage(p.Etcd.Local.VolumeData)) > 0 {
			shape.ClaimSize = record.ClaimSize(etcd.Storage).String()
		}
		if shape != p.WantedEtcdShape() {
			inherited.EtcdShape = &shape
		}
	}
	return inherited
}

// recordOf is what a plane's own description says.
func recordOf(p *plane.Plane) *record.Record {
	server, command := p.Spec.Components.KarmadaAPIServer, p.Program(v1alpha1.ComponentAPIServer).Flags
	subnet, _ := command.Get("service-cluster-ip-range")
	r := &record.Record{
		Format: record.Format, Name: p.Name, Namespace: p.Namespace, DNSDomain: naming.Domain(p.Karmada),
		ExternalEtcd: p.Etcd.Local == nil, LocalEtcd: etcdRecordOf(p),
		Stores: map[v1alpha1.Component]record.Store{}, Versions: map[v1alpha1.Component]string{},
		Service: &record.Service{Type: server.ServiceType}, ServiceSubnet: record.Subnet(subnet), Server: p.Server(),
		LeastPrivilege: new(p.LeastPrivilege()), Keys: &record.Keys{Rotation: wantedRotation(p)}, Tokens: record.TokensOf(command, server.Env),
	}
	if server.LoadBalancerClass != nil {
		r.Service.LoadBalancerClass = *server.LoadBalancerClass
	}
	for _, c := range p.Enabled() {
		program := p.Program(c)
		r.Versions[c] = program.ImageTag
		if store, ok := record.StoreOf(p.Karmada, program.Flags, program.Env); ok {
			if program.Overrides("etcd-prefix") {
				store.PrefixText = ""
			}
			r.Stores[c] = store
		}
	}
	return r
}

func etcdRecordOf(p *plane.Plane) *record.Etcd {
	local, program := p.Etcd.Local, p.Program(v1alpha1.ComponentEtcd)
	if local == nil {
		return nil
	}
	return &record.Etcd{
		Members: p.EtcdShape().Members, PlaintextPeers: local.PlaintextPeers, Storage: record.Storage(p.EtcdStorage()),
		DataDir: record.Folder(program.Flags, "data-dir"), WALDir: record.Folder(program.Flags, "wal-dir"),
		Restore: p.EtcdShape().Restore, AsRoot: plane.RunsAsRoot(p.PodSecurity(program), program.Security()),
		Mounts: record.Mounts(program.Flags, program.Data, program.ExtraVolumeMounts, program.ExtraVolumes),
		Nodes:  record.Nodes(local.VolumeData, program.NodeSelector, program.Affinity),
	}
}

func wantedRotation(p *plane.Plane) *record.Rotation {
	want := p.Spec.KeyRotation
	if want == nil {
		return nil
	}
	rotation := &record.Rotation{ID: want.ID, Phase: want.Phase, Signed: want.Phase != v1alpha1.RotationTrust}
	for _, row := range credential.Roots {
		if row.Rotating(p.Karmada) {
			rotation.Keys = append(rotation.Keys, row.RotationKey)
		}
	}
	return rotation
}

// nextRecord is what the control plane will remember. pki adds what it finds out about the keys.
func nextRecord(p *plane.Plane, was *record.Previous, running *live.Snapshot) *record.Record {
	r := recordOf(p)
	r.Adopted, r.Supersedes = was.Adopted, was.Supersedes
	r.EarlierRestores = was.Restores
	if r.LocalEtcd != nil && p.Etcd.Local.VolumeData.EmptyDir == nil {
		r.LocalEtcd.HasData = notesShowData(p, running) || recordShowsData(p, was)
		r.EarlierRestores = slices.DeleteFunc(slices.Clone(was.Restores), func(id string) bool { return id == r.LocalEtcd.Restore })
	}
	for c := range was.Stores {
		// The objects of a server that is turned off stay in etcd.
		if _, on := r.Stores[c]; !on {
			r.Stores[c], _ = was.Store(c)
		}
	}
	keys, hasRoot := was.StoredKeys()
	if retires := keys.Rotation.UnderWay() && r.Keys.Rotation.IsAt(v1alpha1.RotationRetire); retires || !hasRoot {
		r.Supersedes = cmp.Or(was.Signers, was.Supersedes)
	}
	keys.Rotation = nextRotation(r.Keys.Rotation, keys.Rotation, hasRoot)
	// Members that run must restart to trust a new CA.
	if _, runs := was.LocalEtcd.From(record.Workloads); runs && !hasRoot {
		keys.EtcdTrustChanged = true
	}
	r.Keys = &keys
	return r
}

// nextRotation is the wanted one, or the last one if that is finished.
func nextRotation(wanted, last *record.Rotation, hasRoot bool) *record.Rotation {
	if wanted == nil {
		if last.UnderWay() {
			return nil
		}
		return last
	}
	next, same := *wanted, last != nil && last.ID == wanted.ID
	next.Signed = next.Signed || same && last.Signed
	// A control plane that was installed with this id in its spec has no old keys.
	if !hasRoot || same && len(last.Keys) == 0 {
		next.Keys = nil
	}
	return &next
}
