package v1alpha1

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const schemaFile = "karmada.schema.json"

// jsonSchema is the part of JSON Schema, draft 7, that the spec needs.
type jsonSchema struct {
	Schema      string                 `json:"$schema,omitempty"`
	Ref         string                 `json:"$ref,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        any                    `json:"type,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	Items       *jsonSchema            `json:"items,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Properties  map[string]*jsonSchema `json:"properties,omitempty"`
	Additional  any                    `json:"additionalProperties,omitempty"`
	Definitions map[string]*jsonSchema `json:"definitions,omitempty"`
}

// specialTypes have a JSON form of their own, or a closed set of values.
var specialTypes = map[string]jsonSchema{
	"Quantity":          {Type: []string{"string", "number"}},
	"IntOrString":       {Type: []string{"string", "integer"}},
	"Time":              {Type: []string{"string", "null"}},
	"FieldsV1":          {Type: "object"},
	"KarmadaStatus":     {Type: "object"},
	"PullPolicy":        {Enum: []string{"Always", "IfNotPresent", "Never"}},
	"ServiceType":       {Enum: []string{"ClusterIP", "NodePort", "LoadBalancer"}},
	"CRDDownloadPolicy": {Enum: []string{string(DownloadAlways), string(DownloadIfNotPresent)}},

	"ServiceExternalTrafficPolicy": {Enum: []string{"Cluster", "Local"}},
}

type schemaBuilder struct {
	comments    map[string]string
	definitions map[string]*jsonSchema
}

func (b schemaBuilder) of(t reflect.Type) *jsonSchema {
	if special, ok := specialTypes[t.Name()]; ok {
		return &special
	}
	switch t.Kind() {
	case reflect.Pointer:
		return b.of(t.Elem())
	case reflect.Map:
		return &jsonSchema{Type: "object", Additional: b.of(t.Elem())}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return &jsonSchema{Type: "string"}
		}
		return &jsonSchema{Type: "array", Items: b.of(t.Elem())}
	case reflect.Struct:
		name := path.Base(path.Dir(t.PkgPath())) + "." + t.Name()
		if b.definitions[name] == nil {
			b.definitions[name] = b.object(t)
		}
		return &jsonSchema{Ref: "#/definitions/" + name}
	case reflect.String:
		return &jsonSchema{Type: "string"}
	case reflect.Bool:
		return &jsonSchema{Type: "boolean"}
	}
	return &jsonSchema{Type: "integer"}
}

func (b schemaBuilder) object(t reflect.Type) *jsonSchema {
	s := &jsonSchema{Type: "object", Properties: map[string]*jsonSchema{}, Additional: false}
	for name, index := range jsonFields(t) {
		owner, f := t, t.FieldByIndex(index)
		if len(index) > 1 {
			owner = t.FieldByIndex(index[:len(index)-1]).Type
		}
		s.Properties[name] = b.of(f.Type)
		if comment := b.comments[owner.String()+"."+f.Name]; comment != "" {
			s.Properties[name].Description = strings.Replace(comment, f.Name, name, 1)
		}
	}
	return s
}

// fieldComments reads this package's own comments, without their markers.
func fieldComments(t *testing.T) map[string]string {
	comments := map[string]string{}
	names, _ := filepath.Glob("types*.go")
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		owner := ""
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				owner = spec.Name.Name
			} else if f, ok := node.(*ast.Field); ok && len(f.Names) == 1 && f.Doc != nil {
				text, _, _ := strings.Cut(f.Doc.Text(), "\n+")
				comments["v1alpha1."+owner+"."+f.Names[0].Name] = strings.Join(strings.Fields(text), " ")
			}
		}
	}
	return comments
}

func TestSchemaIsUpToDate(t *testing.T) {
	b := schemaBuilder{fieldComments(t), map[string]*jsonSchema{}}
	root := b.object(reflect.TypeFor[Karmada]())
	root.Schema, root.Definitions = "http://json-schema.org/draft-07/schema#", b.definitions
	root.Required = []string{"apiVersion", "kind", "metadata"}
	root.Properties["apiVersion"].Enum, root.Properties["kind"].Enum = []string{APIVersion}, []string{Kind}
	want, err := json.MarshalIndent(root, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		if err := os.WriteFile(schemaFile, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(schemaFile); !bytes.Equal(got, want) {
		t.Errorf("%s does not match the types: run the tests with UPDATE_GOLDEN=1", schemaFile)
	}
}
