package mounted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/karmadagen/karmadagen/internal/finding"
	"github.com/karmadagen/karmadagen/internal/flags"
	"github.com/karmadagen/karmadagen/internal/live"
	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

// format is a kind of configuration file.
type format struct {
	kind, group string
	// since gives the minor release of Kubernetes from which each version is served.
	since map[string]int
	// faults, unless it is nil, lists what would stop the program, each after the path of a field in the file.
	faults func(data []byte, p *plane.Plane, program *plane.Program) ([]string, error)
}

const configGroup = "apiserver.config.k8s.io"

var formats = map[string]format{
	EncryptionFlag:      {"EncryptionConfiguration", configGroup, map[string]int{"v1": 0}, encryptionFaults},
	"audit-policy-file": {"Policy", "audit.k8s.io", map[string]int{"v1": 0}, auditFaults},
	"authentication-config": {
		"AuthenticationConfiguration", configGroup, map[string]int{"v1alpha1": 29, "v1beta1": 30, "v1": 34}, authenticationFaults,
	},
	"authorization-config": {"AuthorizationConfiguration", configGroup, map[string]int{"v1alpha1": 29, "v1beta1": 30, "v1": 32}, nil},
}

// Check adds what is wrong with the files that were given. A waiver lifts each refusal, since the rules are ours and not the program's.
func Check(findings *finding.List, p *plane.Plane, running *live.Snapshot) {
	for i := range p.Programs {
		program := &p.Programs[i]
		if len(program.ExtraVolumeMounts) == 0 {
			continue
		}
		for _, flag := range program.Flags {
			at := program.OverrideAt(flag.Name)
			if at == nil || !flags.NamesFileToRead(flag.Name) {
				continue
			}
			if fault := faultOf(p, program, flag.Name, named(program, running, flag.Value)); fault != "" {
				// Users store this digest, so the text of a fault must never be reworded.
				findings.Guard(at, finding.Waiver("file", at.String(), fault), "%s", fault)
			}
		}
	}
}

func faultOf(p *plane.Plane, program *plane.Program, flag string, f file) string {
	wanted, isRead := formats[flag]
	if !f.found || !isRead {
		return f.fault
	}
	var header metav1.TypeMeta
	subject := "its file, from " + f.source + ", "
	if yaml.Unmarshal(f.data, &header) != nil {
		return subject + "is not a YAML or JSON object, so " + program.Container + " would exit"
	}
	// An early manual had this wrong, and the server still takes it.
	misprint := flag == EncryptionFlag && header == metav1.TypeMeta{APIVersion: "v1", Kind: "EncryptionConfig"}
	served := wanted.servedBy(p.Release(program))
	if !misprint && (header.Kind != wanted.kind || !slices.Contains(served, header.APIVersion)) {
		return fmt.Sprintf("%smust have kind: %s and apiVersion: %s, or %s would exit",
			subject, wanted.kind, strings.Join(served, " or "), program.Container)
	}
	if wanted.faults == nil {
		return ""
	}
	found, err := wanted.faults(f.data, p, program)
	switch {
	case err != nil:
		return subject + "has a value of the wrong type, so " + program.Container + " would exit: " +
			"check its indentation, and put quotes around a name that is a number"
	case len(found) > 0:
		const most = 5
		return subject + "would not work: " + strings.Join(found[:min(most, len(found))], "; ")
	}
	return ""
}

func (f format) servedBy(pinned release.Release) (versions []string) {
	for _, version := range slices.Sorted(maps.Keys(f.since)) {
		if pinned.Project != release.Kubernetes || !pinned.Before(1, f.since[version]) {
			versions = append(versions, f.group+"/"+version)
		}
	}
	return versions
}

// unmarshal is as strict about types as the programs are, which take no number for a text.
func unmarshal(data []byte, into any) error {
	asJSON, err := yaml.YAMLToJSON(data)
	return cmp.Or(err, json.Unmarshal(asJSON, into))
}

// gateIsOn reads one of a program's feature gates, which is as usual unless the spec sets it.
func gateIsOn(program *plane.Program, gate string, usual bool) bool {
	for _, item := range program.Flags.Items("feature-gates") {
		if name, on, _ := flags.ReadGate(item); strings.TrimPrefix(name, "kube:") == gate {
			usual = on
		}
	}
	return usual
}

// faults collects them for one file.
type faults []string

func (f *faults) addIf(holds bool, at *field.Path, text string) {
	if holds {
		*f = append(*f, at.String()+" "+text)
	}
}
