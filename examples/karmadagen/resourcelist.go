package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"

	yaml "sigs.k8s.io/yaml/goyaml.v3"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/decode"
	"github.com/karmadagen/karmadagen/internal/record"
	"github.com/karmadagen/karmadagen/naming"
)

// resourceList is the input and the output of a KRM function.
type resourceList struct {
	items   []item
	config  *item
	results []result
}

// item is a resource. It is written back from its node, with its comments, order and quoting.
type item struct {
	node       *yaml.Node
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   struct {
		Name, Namespace     string
		Labels, Annotations map[string]string
	}
}

type resourceRef struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Name       string `yaml:"name"`
	Namespace  string `yaml:"namespace,omitempty"`
}

// result is a finding, as the specification of KRM functions has it.
type result struct {
	Message     string            `yaml:"message"`
	Severity    string            `yaml:"severity"`
	ResourceRef *resourceRef      `yaml:"resourceRef,omitempty"`
	Field       map[string]string `yaml:"field,omitempty"`
}

func parseResourceList(data []byte) (*resourceList, error) {
	// Our own decoder goes first, for its limits and for messages that quote no value.
	documents := 0
	count := func(document any) {
		documents++
		fields, _ := document.(map[string]any)
		clear(fields) // What is wrong inside another's item is not ours to judge.
	}
	if _, err := (decode.Reader{Document: count}).Objects(data); err != nil {
		return nil, err
	}
	var given struct {
		Kind           string
		Items          []yaml.Node
		FunctionConfig yaml.Node `yaml:"functionConfig"`
	}
	if documents != 1 || yaml.Unmarshal(data, &given) != nil || given.Kind != "ResourceList" {
		return nil, errors.New("is not one ResourceList: fn is run by kustomize or kpt; for a file of specs, use render")
	}
	list := &resourceList{}
	for i := range given.Items {
		list.items = append(list.items, newItem(&given.Items[i]))
	}
	if given.FunctionConfig.Kind == yaml.MappingNode {
		list.config = new(newItem(&given.FunctionConfig))
	}
	return list, nil
}

func newItem(node *yaml.Node) item {
	read := item{node: node}
	_ = node.Decode(&read) // what is wrong with another's item is not ours to judge
	return read
}

func toItems(objects []karmadagen.Object) (items []item, err error) {
	text, err := karmadagen.Marshal(objects)
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for range objects {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return nil, err
		}
		items = append(items, newItem(document.Content[0]))
	}
	return items, nil
}

func (i item) ref() resourceRef {
	return resourceRef{APIVersion: i.APIVersion, Kind: i.Kind, Name: i.Metadata.Name, Namespace: i.Metadata.Namespace}
}

func (i item) isGenerated() bool {
	_, manager := record.Owner(i.Metadata.Labels)
	return manager == naming.DefaultManagedBy
}

func (i item) file() string {
	annotations := i.Metadata.Annotations
	return cmp.Or(annotations["internal.config.kubernetes.io/path"], annotations["config.kubernetes.io/path"], "ResourceList")
}

var fieldPath = regexp.MustCompile(`^((?:spec|metadata)\.\S+): `)

func (l *resourceList) addResult(level string, about *spec, text string) {
	added := result{Message: oneLine(text), Severity: level}
	if about != nil {
		added.ResourceRef = &resourceRef{APIVersion: v1alpha1.APIVersion, Kind: v1alpha1.Kind, Name: about.Name, Namespace: about.Namespace}
	}
	if match := fieldPath.FindStringSubmatch(added.Message); match != nil {
		added.Field = map[string]string{"path": match[1]}
	}
	l.results = append(l.results, added)
}

func (l *resourceList) write(to io.Writer) error {
	output := struct {
		APIVersion string       `yaml:"apiVersion"`
		Kind       string       `yaml:"kind"`
		Items      []*yaml.Node `yaml:"items"`
		Results    []result     `yaml:"results,omitempty"`
	}{APIVersion: "config.kubernetes.io/v1", Kind: "ResourceList", Results: l.results}
	for _, kept := range l.items {
		output.Items = append(output.Items, kept.node)
	}
	encoder := yaml.NewEncoder(to)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(output), encoder.Close())
}
