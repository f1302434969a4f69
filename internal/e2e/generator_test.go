//go:build linux

package e2e

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

// The values that mutations choose from: right and wrong ones for every field.
var (
	words = append(strings.Fields(`
		a b team zone A a.b a_b a/b a/b/c -a a- 1 0 80 +1 01 -1 50% 101% . .. ../a a/../b ..a /a /a/ /b /etc/karmada a=b é
		example.com/a kubernetes.io/a requests.example.com/a cpu memory storage pods hugepages-2Mi hugepages-x
		In NotIn Exists DoesNotExist Gt Lt Equal NoSchedule NoExecute DoNotSchedule ScheduleAnyway Honor Always Never
		TCP UDP HTTP File Directory Memory Localhost RuntimeDefault Unconfined Unmasked CAP_SYS_ADMIN ALL
		None Bidirectional Enabled Disabled Block ReadWriteOnce ReadWriteOncePod ReadOnlyMany PersistentVolumeClaim
		Local Cluster none POD_IP 192.0.2.0/24 192.0.2.1/24 192.0.2.1 2001:db8::/32 OnFailure
		ClusterIP NodePort LoadBalancer RestartContainer MountOption v1 v2 limits.cpu limits.memory requests.hugepages-2Mi
		metadata.name metadata.labels metadata.labels['a'] metadata.uid['a'] spec.nodeName status.podIPs
		kube-apiserver apiserver-cert karmada-config etcd-data app.kubernetes.io/name kubernetes.io/config.mirror
		container.apparmor.security.beta.kubernetes.io/a container.apparmor.security.beta.kubernetes.io/kube-apiserver
		seccomp.security.alpha.kubernetes.io/pod runtime/default unconfined localhost/a localhost/../a`),
		"", "", " a", "a b", strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a", 254))
	numbers    = []int64{-1, 0, 1, 2, 30, 31, 80, 100, 101, 511, 512, 599, 5443, 30080, 65535, 65536, math.MaxInt32, math.MaxInt32 + 1}
	quantities = strings.Fields(`-1 0 1 1m 1500m 2 1k 1Mi 3Mi 4Mi 1Gi 1u`)

	// leftToTheServer are the fields whose finer rules docs/reference/validation.md leaves to the API server.
	leftToTheServer = strings.Fields(`
		GCEPersistentDisk AWSElasticBlockStore GitRepo ISCSI Glusterfs RBD FlexVolume Cinder CephFS Flocker FC AzureFile
		VsphereVolume Quobyte AzureDisk PhotonPersistentDisk PortworxVolume ScaleIO StorageOS ClusterTrustBundle PodCertificate Image`)
)

// generator combines valid fragments into specs, and mutates them.
type generator struct {
	*rand.Rand
	fragments struct{ Settings, APIServers, Storage []json.RawMessage }
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	if err := yaml.Unmarshal(fixture.Must(os.ReadFile("testdata/fragments.yaml")), &g.fragments); err != nil {
		panic(err)
	}
	return g
}

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

// spec returns a spec, which is valid unless it was mutated.
func (g *generator) spec() (k *v1alpha1.Karmada, mutated bool) {
	k = v1alpha1.Defaulted(fixture.Spec(`components: {karmadaSearch: {}, karmadaDescheduler: {}}`))
	all := k.Spec.Components
	var target any
	fragments := g.fragments.Settings
	switch g.IntN(10) {
	case 0:
		all.Etcd.Local.VolumeData = &v1alpha1.VolumeData{}
		target, fragments = all.Etcd.Local.VolumeData, g.fragments.Storage
	case 1, 2, 3:
		target, fragments = all.KarmadaAPIServer, g.fragments.APIServers
	case 4:
		entry := v1alpha1.SchedulerEstimator{Cluster: "member1"}
		entry.KubeconfigSecretRef.Name = "member1"
		k.Spec.SchedulerEstimators = []v1alpha1.SchedulerEstimator{entry}
		target = &k.Spec.SchedulerEstimators[0].CommonSettings
	default:
		target = k.Settings(pick(g, k.Enabled()))
	}
	reflect.ValueOf(target).Elem().SetZero()
	if err := json.Unmarshal(pick(g, fragments), target); err != nil {
		panic(err)
	}
	for range g.IntN(4) {
		mutated = true
		if g.IntN(15) == 0 {
			names := []*string{&k.Name, &k.Spec.PriorityClassName}
			for i := range k.Spec.SchedulerEstimators {
				entry := &k.Spec.SchedulerEstimators[i]
				names = append(names, &entry.Cluster, &entry.KubeconfigSecretRef.Name, &entry.KubeconfigSecretRef.Key)
			}
			*pick(g, names) = pick(g, words)
			continue
		}
		var places []reflect.Value
		if collect(reflect.ValueOf(target).Elem(), false, &places); len(places) > 0 {
			g.mutate(pick(g, places))
		}
	}
	return k, mutated
}

func isLeaf(v reflect.Value) bool {
	return v.Type() == reflect.TypeFor[resource.Quantity]() || v.Type() == reflect.TypeFor[intstr.IntOrString]()
}

// collect lists every value that is set, and inside what a fragment set, the empty ones too.
func collect(v reflect.Value, inside bool, places *[]reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[metav1.ObjectMeta]():
		*places = append(*places, v.FieldByName("Name"), v.FieldByName("Labels"), v.FieldByName("Annotations"))
	case v.Kind() == reflect.Struct && !isLeaf(v):
		for f, value := range v.Fields() {
			if f.Anonymous || !slices.Contains(leftToTheServer, f.Name) {
				collect(value, inside, places)
			}
		}
	case inside || !v.IsZero():
		*places = append(*places, v)
		if v.Kind() == reflect.Pointer && !v.IsNil() {
			collect(v.Elem(), true, places)
		}
		for i := 0; v.Kind() == reflect.Slice && i < v.Len(); i++ {
			collect(v.Index(i), true, places)
		}
	}
}

func (g *generator) mutate(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(pick(g, words))
	case reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case reflect.Int32, reflect.Int64:
		v.SetInt(pick(g, numbers))
	case reflect.Pointer:
		if !v.IsNil() {
			v.SetZero()
			return
		}
		v.Set(g.fresh(v.Type().Elem()).Addr())
	case reflect.Slice:
		switch choice := g.IntN(3); {
		case choice == 0 || v.Len() == 0:
			v.Set(reflect.Append(v, g.fresh(v.Type().Elem())))
		case choice == 1:
			v.Set(reflect.Append(v, v.Index(0)))
		default:
			v.SetLen(v.Len() - 1)
		}
	case reflect.Map:
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		key := g.fresh(v.Type().Key())
		if keys := v.MapKeys(); len(keys) > 0 && g.IntN(2) == 0 {
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			key = pick(g, keys)
		}
		v.SetMapIndex(key, g.fresh(v.Type().Elem()))
	case reflect.Struct:
		switch target := v.Addr().Interface().(type) {
		case *resource.Quantity:
			*target = resource.MustParse(pick(g, quantities))
		case *intstr.IntOrString:
			*target = pick(g, []intstr.IntOrString{intstr.FromInt32(int32(pick(g, numbers))), intstr.FromString(pick(g, words))})
		}
	}
}

func (g *generator) fresh(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	g.mutate(v)
	return v
}
