// These tests pin which source is believed when the workloads, the root Secret and the old spec disagree.

package record

import (
	"reflect"
	"testing"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

type says = map[Source]string

func factOf(said says) (fact Fact[string]) {
	for from, text := range said {
		fact.Set(from, text)
	}
	return fact
}

func TestUnlikeFindsWhatASpecWouldChange(t *testing.T) {
	for name, tc := range map[string]struct {
		said says
		want string
		from Source
	}{
		"nothing is known":                {},
		"the workloads agree":             {said: says{Workloads: "wanted", RootSecret: "b", OldSpec: "c"}},
		"the workloads differ":            {says{Workloads: "a", RootSecret: "wanted"}, "a", Workloads},
		"only the root Secret differs":    {says{RootSecret: "b", OldSpec: "wanted"}, "b", RootSecret},
		"only the old spec differs":       {says{RootSecret: "wanted", OldSpec: "c"}, "c", OldSpec},
		"both differ, with no workloads":  {says{RootSecret: "b", OldSpec: "c"}, "b", RootSecret},
		"neither differs, with no others": {said: says{RootSecret: "wanted", OldSpec: "wanted"}},
	} {
		got, from, found := factOf(tc.said).Unlike(func(text string) bool { return text == "wanted" })
		if got != tc.want || found != (tc.want != "") || found && from != tc.from {
			t.Errorf("%s: got %q from source %d, found %t", name, got, from, found)
		}
	}
}

func TestTheRootSecretHasTheLastWordOnTheAddress(t *testing.T) {
	for _, tc := range []struct {
		said says
		want string
	}{
		{says{Workloads: "a", RootSecret: "b", OldSpec: "c"}, "b"},
		{says{Workloads: "a", OldSpec: "c"}, "a"},
		{says{OldSpec: "c"}, "c"},
	} {
		if got := (&Previous{Server: factOf(tc.said)}).Address(); got != tc.want {
			t.Errorf("%v: got %q, want %q", tc.said, got, tc.want)
		}
	}
	was := Previous{Server: factOf(says{Workloads: "a"})}
	if was.Add(RootSecret, &Record{Keys: &Keys{}}); was.Address() != "" {
		t.Errorf("the address %q outlives a record that has none", was.Address())
	}
}

func TestAStoreIsPiecedTogetherFromAllSources(t *testing.T) {
	for name, tc := range map[string]struct{ running, recorded, want Store }{
		"encryption stays":              {Store{Prefix: "1"}, Store{Prefix: "2", Encrypted: true}, Store{Prefix: "1", Encrypted: true}},
		"the text of the same prefix":   {Store{Prefix: "1"}, Store{Prefix: "1", PrefixText: "/a"}, Store{Prefix: "1", PrefixText: "/a"}},
		"not the text of another":       {Store{Prefix: "1"}, Store{Prefix: "2", PrefixText: "/b"}, Store{Prefix: "1"}},
		"the workloads know the others": {Store{Hosts: []string{"a"}}, Store{Hosts: []string{"b"}, Local: true}, Store{Hosts: []string{"a"}}},
	} {
		var was Previous
		SetIn(&was.Stores, v1alpha1.ComponentAPIServer, Workloads, tc.running)
		was.Add(RootSecret, &Record{Keys: &Keys{}, Stores: map[v1alpha1.Component]Store{v1alpha1.ComponentAPIServer: tc.recorded}})
		if got, known := was.Store(v1alpha1.ComponentAPIServer); !known || !reflect.DeepEqual(got, tc.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
		if _, known := was.Store(v1alpha1.ComponentSearch); known {
			t.Errorf("%s: another server's store is known", name)
		}
	}
}

func TestOnlyTheRootSecretSaysWhatIsStored(t *testing.T) {
	for from, want := range map[Source]bool{RootSecret: true, OldSpec: false} {
		var was Previous
		was.Add(from, &Record{Adopted: true, LeastPrivilege: new(false), Supersedes: "ca=1", Keys: &Keys{}})
		_, keys := was.StoredKeys()
		_, privilege := was.LeastPrivilege.Get()
		if keys != want || privilege != want || was.Recorded != want || was.Adopted != want || (was.Supersedes != "") != want {
			t.Errorf("source %d gives %+v", from, was)
		}
	}
}

func TestWhatARecordLeavesOutStaysUnknown(t *testing.T) {
	var was Previous
	was.Add(OldSpec, &Record{DNSDomain: "old.test", ExternalEtcd: true, Keys: &Keys{}})
	was.Add(RootSecret, &Record{Keys: &Keys{}})
	domain, _ := was.DNSDomain.Get()
	external, _ := was.ExternalEtcd.Get()
	if _, subnetKnown := was.ServiceSubnet.Get(); domain != "old.test" || !external || subnetKnown {
		t.Errorf("the domain is %q, etcd is external: %t, the subnet is known: %t", domain, external, subnetKnown)
	}
}
