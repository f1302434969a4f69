package repocheck

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"testing"
)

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

func withoutBodies(decls []ast.Decl) []ast.Decl {
	for _, decl := range decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return decls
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
