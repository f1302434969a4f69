package main

import (
	"fmt"
	"go/ast"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// registrations lists the first argument of each call of receiver.Register.
func registrations(code []*file, receiver string, keep func(*file) bool) map[string]string {
	names := map[string]string{}
	for f, call := range nodes[*ast.CallExpr](code, receiver+".Register(") {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if ok && method.Sel.Name == "Register" && lastName(method.X) == receiver && len(call.Args) > 0 && keep(f) {
			names[f.constant(call.Args[0])] = ""
		}
	}
	delete(names, "")
	return names
}

func plugins(code []*file) map[string]string {
	return registrations(code, "plugins", func(*file) bool { return true })
}

func webhooks(code []*file, main string) map[string]string {
	return registrations(code, "hookServer", func(f *file) bool { return f.under(main) })
}

// controllers reads Kubernetes' descriptors, whose aliases map to the full name, and Karmada's map.
func controllers(code []*file) map[string]string {
	names := map[string]string{}
	for f, literal := range nodes[*ast.CompositeLit](code, "ControllerDescriptor{") {
		if lastName(literal.Type) == "ControllerDescriptor" {
			name := f.constant(fieldOf(literal, "name"))
			names[name] = ""
			for _, alias := range elements(fieldOf(literal, "aliases")) {
				names[f.constant(alias)] = name
			}
		}
	}
	for f, assignment := range nodes[*ast.AssignStmt](code, `controllers["`) {
		if entry, ok := assignment.Lhs[0].(*ast.IndexExpr); ok && lastName(entry.X) == "controllers" {
			names[f.constant(entry.Index)] = ""
		}
	}
	delete(names, "")
	return names
}

// apis lists the group versions that the linked packages declare.
func apis(code []*file) map[string]string {
	names := map[string]string{}
	for f, declaration := range nodes[*ast.ValueSpec](code, "SchemeGroupVersion = ") {
		if declaration.Names[0].Name != "SchemeGroupVersion" || len(declaration.Values) == 0 {
			continue
		}
		group, version := f.constant(fieldOf(declaration.Values[0], "Group")), f.constant(fieldOf(declaration.Values[0], "Version"))
		if version != "" && !strings.Contains(group, "config.") {
			names[path.Join(group, version)] = ""
		}
	}
	return names
}

type schema struct{ Properties map[string]schema }

// crds lists each CRD, and the fields of its stored version down to the second level, which is enough to tell releases apart.
func crds(root, folder string) (map[string]string, error) {
	files, _ := filepath.Glob(filepath.Join(root, folder, "*", "*.yaml"))
	if len(files) == 0 {
		return nil, fmt.Errorf("the checkout has no CRDs in %s", folder)
	}
	names := map[string]string{}
	for _, name := range files {
		var crd struct {
			Metadata struct{ Name string }
			Spec     struct {
				Versions []struct {
					Storage bool
					Schema  struct{ OpenAPIV3Schema schema }
				}
			}
		}
		text, err := os.ReadFile(name)
		if err == nil {
			err = yaml.Unmarshal(text, &crd)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		names[crd.Metadata.Name] = ""
		for _, version := range crd.Spec.Versions {
			for part, fields := range version.Schema.OpenAPIV3Schema.Properties {
				for field := range fields.Properties {
					if version.Storage && strings.HasSuffix(crd.Metadata.Name, ".karmada.io") {
						names[crd.Metadata.Name+"/"+part+"."+field] = ""
					}
				}
			}
		}
	}
	return names, nil
}
