package main

import (
	"cmp"
	"go/ast"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/flags"
)

// unknownType is that of a flag that parses its own value.
const unknownType = "value"

// typeNames maps the methods that define flags, and the constructors of their values, to the words of --help.
var typeNames = map[string]string{
	"Bool": "bool", "String": "string", "Duration": "duration", "IP": "ip", "IPNet": "ipNet",
	"Int": "int", "Int64": "int", "Int32": "int32", "Uint": "uint", "Uint64": "uint", "Uint32": "uint32", "Uint16": "uint16",
	"Float32": "float32", "Float64": "float", "Int32Slice": "int32Slice", "IntSlice": "ints",
	"StringSlice": "strings", "StringArray": "stringArray", "StringToString": "stringToString",
	"NewUint32Value": "uint32", "NewUniqueURLsWithExceptions": "urls",
}

var flagName = regexp.MustCompile(`^[a-z][a-z0-9%]*([-_.][a-z0-9%]+)*$`)

// definitions maps the flags that a function defines to their types. A name that it computes keeps its %s.
func definitions(f *file, function *ast.FuncDecl) map[string]string {
	defined := map[string]string{}
	for node := range ast.Preorder(function) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) < 2 {
			continue
		}
		method := lastName(call.Fun)
		typed, intoVariable := strings.CutSuffix(strings.TrimSuffix(method, "P"), "Var")
		name, kind := call.Args[0], cmp.Or(typeNames[method], typeNames[typed])
		switch {
		case method == "AddFlag": // etcd's gates
			name, kind = call.Args[1], "mapStringBool"
		case len(call.Args) < 3:
			continue
		case intoVariable && typed == "":
			name, kind = call.Args[1], cmp.Or(typeNames[lastName(call.Args[0])], unknownType)
		case intoVariable:
			name = call.Args[1]
		}
		if format, ok := name.(*ast.CallExpr); ok && lastName(format) == "Sprintf" {
			name = format.Args[0]
		}
		if kind != "" && flagName.MatchString(f.constant(name)) {
			defined[flags.Normal(f.constant(name))] = kind
		}
	}
	return defined
}

// listedFlags are all that some files define, and those that they list as ignored.
func listedFlags(code []*file, names []string) map[string]string {
	all := map[string]string{}
	for f, function := range nodes[*ast.FuncDecl](code, "Var(") {
		if slices.Contains(names, strings.TrimPrefix(f.name, f.checkout.module+"/")) {
			maps.Copy(all, definitions(f, function))
			owner, ignored := f.checkout.declared(f.pkg, "ignored")
			for _, item := range elements(ignored) {
				all[owner.constant(item)] = unknownType
			}
		}
	}
	return all
}

// registered spells out what a function defines, if most of it is known. The program then calls the function, and has the rest too.
func registered(defined, known map[string]string) map[string]string {
	spelled, hits := map[string]string{}, 0
	for name, kind := range defined {
		before, after, computed := strings.Cut(name, "%s")
		for other := range known {
			if other == name || computed && strings.HasPrefix(other, before) && strings.HasSuffix(other, after) {
				spelled[other] = known[other]
				hits++
			}
		}
		if !computed && known[name] == "" {
			spelled[name] = kind
		}
	}
	if hits*2 <= len(defined) {
		return nil
	}
	return spelled
}

// estimatedFlags are a program's own flags, and those of the library functions that it called in a neighbouring release.
func estimatedFlags(code []*file, main string, nearest map[string]string) map[string]string {
	all := map[string]string{}
	for _, name := range indirectFlags {
		if nearest[name] != "" {
			all[name] = nearest[name]
		}
	}
	for f, function := range nodes[*ast.FuncDecl](code, "flag") {
		defined := definitions(f, function)
		if f.under(main) {
			for name, kind := range defined {
				all[name] = cmp.Or(nearest[name], kind)
			}
		}
		maps.Copy(all, registered(defined, nearest))
	}
	return all
}

// indirectFlags are registered by code that does not name them in the call, and are taken from the neighbouring release.
var indirectFlags = []string{"feature-gates", "help", "version", "v", "vmodule"}

// hiddenCandidates are the flags that a binary may take though its --help does not show them.
func hiddenCandidates(code []*file, shown map[string]string) map[string]string {
	candidates, types := map[string]string{}, map[string]string{}
	for f, function := range nodes[*ast.FuncDecl](code, "flag") {
		defined := definitions(f, function)
		maps.Copy(types, defined)
		maps.Copy(candidates, registered(defined, shown))
	}
	for f, call := range nodes[*ast.CallExpr](code, ".Mark") {
		if method := lastName(call.Fun); method == "MarkHidden" || method == "MarkDeprecated" {
			name := f.constant(call.Args[0])
			candidates[name] = cmp.Or(candidates[name], types[name], unknownType)
		}
	}
	maps.DeleteFunc(candidates, func(name, _ string) bool { return name == "" || shown[name] != "" })
	return candidates
}
