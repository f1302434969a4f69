package repocheck

import (
	"go/ast"
	"go/printer"
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"
)

const apiFile = "testdata/api.txt"

func text(node ast.Node) string {
	var out strings.Builder
	_ = printer.Fprint(&out, token.NewFileSet(), node)
	return strings.Join(strings.Fields(out.String()), " ")
}

// types leaves out the names of parameters, which callers do not depend on.
func types(list *ast.FieldList) string {
	var all []string
	for i := 0; list != nil && i < len(list.List); i++ {
		all = append(all, slices.Repeat([]string{text(list.List[i].Type)}, max(1, len(list.List[i].Names)))...)
	}
	return "(" + strings.Join(all, ", ") + ")"
}

// exported lists a file's promises, one a line.
func exported(file *ast.File) (lines []string) {
	add := func(parts ...string) {
		lines = append(lines, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	for node := range ast.Preorder(&ast.File{Name: file.Name, Decls: withoutBodies(file.Decls)}) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if receiver := types(node.Recv); node.Name.IsExported() && (node.Recv == nil || token.IsExported(strings.Trim(receiver, "(*)"))) {
				add("func", strings.TrimPrefix(receiver, "()"), node.Name.Name+types(node.Type.Params), types(node.Type.Results))
			}
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok && value.Names[0].IsExported() {
					// Only a constant's value is a promise.
					promise := &ast.ValueSpec{Names: value.Names, Type: value.Type}
					if node.Tok == token.CONST {
						promise.Values = value.Values
					}
					add(node.Tok.String(), text(promise))
				}
			}
		case *ast.TypeSpec:
			if node.Name.IsExported() {
				for _, line := range typeLines(node) {
					add("type", node.Name.Name, line)
				}
			}
		}
	}
	return lines
}

func withoutBodies(decls []ast.Decl) []ast.Decl {
	for _, decl := range decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return decls
}

// typeLines lets a struct gain fields, but holds any other type to its whole definition.
func typeLines(spec *ast.TypeSpec) []string {
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		return []string{text(spec.Type)}
	}
	lines := []string{"struct"}
	for _, field := range structure.Fields.List {
		rest := text(field.Type)
		if field.Tag != nil {
			rest += " " + field.Tag.Value
		}
		if len(field.Names) == 0 {
			lines = append(lines, "embeds "+rest)
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, "has "+name.Name+" "+rest)
			}
		}
	}
	return lines
}

// toolFlags lists the flags that a file of the tool declares.
func toolFlags(file *ast.File) (lines []string) {
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok && strings.HasPrefix(text(call.Fun), "flags.") {
			if i := slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return strings.HasPrefix(text(arg), `"`) }); i >= 0 {
				lines = append(lines, "flag "+text(call.Args[i]))
			}
		}
	}
	return lines
}

// TestTheAPIOnlyGrows holds the code to every line of the file. An update adds
// lines and never removes one. It has a switch of its own, so that refreshing the
// golden files does not freeze an export that was made by accident.
func TestTheAPIOnlyGrows(t *testing.T) {
	var current []string
	for dir, code := range sources(t) {
		list := exported
		if dir == "examples/karmadagen" {
			list = toolFlags
		}
		for _, file := range code {
			for _, line := range list(file) {
				if !strings.HasPrefix(dir, "internal/") {
					current = append(current, dir+": "+line)
				}
			}
		}
	}
	data, _ := os.ReadFile(apiFile)
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	if os.Getenv("UPDATE_API") == "1" {
		promised = slices.Compact(slices.Sorted(slices.Values(append(promised, current...))))
		if err := os.WriteFile(apiFile, []byte(strings.Join(promised, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range promised {
		if !slices.Contains(current, line) {
			t.Errorf("an incompatible change: this is gone: %s", line)
		}
	}
	for _, line := range current {
		if !slices.Contains(promised, line) {
			t.Errorf("a new promise, to record with UPDATE_API=1 if importers need it: %s", line)
		}
	}
}

func TestEveryPublicPackageHasADocCommentAndAnExample(t *testing.T) {
	tests := files(t, "_test.go")
	for dir, code := range sources(t) {
		documented := slices.ContainsFunc(code, func(file *ast.File) bool { return file.Doc != nil })
		shown := slices.ContainsFunc(tests, func(name string) bool {
			rest, inside := strings.CutPrefix("./"+name, "./"+strings.TrimPrefix(dir+"/", "./"))
			return inside && !strings.Contains(rest, "/") && strings.Contains(read(name), "// Output:")
		})
		if !documented || !shown && !strings.HasPrefix(dir, "internal/") && !strings.HasPrefix(dir, "examples/") {
			t.Errorf("%s: a doc comment: %t, a runnable example: %t", dir, documented, shown)
		}
	}
}

// undocumented lists a file's exported fields and constants that have no comment of their own.
func undocumented(file *ast.File) (names []string) {
	for node := range ast.Preorder(&ast.File{Name: file.Name, Decls: withoutBodies(file.Decls)}) {
		if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.IsExported() {
			structure, _ := spec.Type.(*ast.StructType)
			for i := 0; structure != nil && i < len(structure.Fields.List); i++ {
				if field := structure.Fields.List[i]; field.Doc == nil && len(field.Names) > 0 && field.Names[0].IsExported() {
					names = append(names, spec.Name.Name+"."+field.Names[0].Name)
				}
			}
		}
		if group, ok := node.(*ast.GenDecl); ok && group.Tok == token.CONST && group.Lparen.IsValid() {
			for _, spec := range group.Specs {
				if value := spec.(*ast.ValueSpec); value.Doc == nil && value.Names[0].IsExported() {
					names = append(names, value.Names[0].Name)
				}
			}
		}
	}
	return names
}

func TestEveryPublicFieldAndConstantIsDocumented(t *testing.T) {
	for dir, code := range sources(t) {
		for _, file := range code {
			if names := undocumented(file); len(names) > 0 && !strings.HasPrefix(dir, "internal/") && !strings.HasPrefix(dir, "examples/") {
				t.Errorf("%s: no comment on %v", dir, names)
			}
		}
	}
}
