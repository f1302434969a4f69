package main

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// checkout reads Go source by its syntax alone, which takes seconds where a build takes many minutes.
type checkout struct {
	root, module string
	packages     map[string][]*file
}

type file struct {
	checkout *checkout
	// pkg is the import path, and name that with the file's own name.
	pkg, name string
	text      []byte
	imports   []*ast.ImportSpec
	// tree is nil until it is needed.
	tree *ast.File
}

func openCheckout(root string) (*checkout, error) {
	// etcd keeps its server in a module of its own.
	if _, err := os.Stat(filepath.Join(root, "server", "go.mod")); err == nil {
		root = filepath.Join(root, "server")
	}
	text, err := os.ReadFile(filepath.Join(root, "go.mod"))
	return &checkout{root: root, module: modfile.ModulePath(text), packages: map[string][]*file{}}, err
}

var skippedFile = regexp.MustCompile(`^zz_|(_test|_windows|\.pb)\.go$`)

// files is empty for a package that the checkout does not hold, such as the standard library's.
func (c *checkout) files(pkg string) []*file {
	if files, loaded := c.packages[pkg]; loaded {
		return files
	}
	var names []string
	for _, dir := range []string{strings.TrimPrefix(pkg, c.module+"/"), "staging/src/" + pkg, "vendor/" + pkg} {
		if names == nil && strings.Contains(pkg, ".") {
			names, _ = filepath.Glob(filepath.Join(c.root, dir, "*.go"))
		}
	}
	var files []*file
	for _, name := range names {
		if skippedFile.MatchString(filepath.Base(name)) {
			continue
		}
		text, _ := os.ReadFile(name)
		if header, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly); err == nil {
			files = append(files, &file{checkout: c, pkg: pkg, name: pkg + "/" + filepath.Base(name), text: text, imports: header.Imports})
		}
	}
	c.packages[pkg] = files
	return files
}

// linked lists the files of a folder's package and of all that it imports, however indirectly.
func (c *checkout) linked(folder string) (all []*file) {
	queue, seen := []string{c.module + "/" + folder}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, f := range c.files(queue[0]) {
			all = append(all, f)
			for _, spec := range f.imports {
				queue = append(queue, strings.Trim(spec.Path.Value, `"`))
			}
		}
	}
	return all
}

func (f *file) under(folder string) bool {
	return strings.HasPrefix(f.name, f.checkout.module+"/"+folder+"/")
}

func (f *file) syntax() *ast.File {
	if f.tree == nil {
		f.tree, _ = parser.ParseFile(token.NewFileSet(), f.name, f.text, parser.SkipObjectResolution)
	}
	return f.tree
}

// nodes yields the nodes of one type in those files that hold the hint, which spares parsing the rest.
func nodes[Node ast.Node](code []*file, hint string) iter.Seq2[*file, Node] {
	return func(yield func(*file, Node) bool) {
		for _, f := range code {
			if !bytes.Contains(f.text, []byte(hint)) {
				continue
			}
			for node := range ast.Preorder(f.syntax()) {
				if wanted, ok := node.(Node); ok && !yield(f, wanted) {
					return
				}
			}
		}
	}
}

// constant is the value of a string literal or of a named constant. It is empty for anything else.
func (f *file) constant(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(expr.Value)
		return text
	case *ast.CallExpr:
		if name := lastName(expr.Fun); len(expr.Args) == 1 && (name == "Feature" || name == "string") {
			return f.constant(expr.Args[0])
		}
	case *ast.Ident:
		return f.checkout.constant(f.pkg, expr.Name)
	case *ast.SelectorExpr:
		for _, spec := range f.imports {
			pkg := strings.Trim(spec.Path.Value, `"`)
			if qualifier := lastName(expr.X); spec.Name == nil && path.Base(pkg) == qualifier || spec.Name != nil && spec.Name.Name == qualifier {
				return f.checkout.constant(pkg, expr.Sel.Name)
			}
		}
	}
	return ""
}

func (c *checkout) constant(pkg, name string) string {
	if f, value := c.declared(pkg, name); value != nil {
		return f.constant(value)
	}
	return ""
}

// declared finds the value of a constant or a variable at the top of a package.
func (c *checkout) declared(pkg, name string) (*file, ast.Expr) {
	for _, f := range c.files(pkg) {
		if !bytes.Contains(f.text, []byte(name)) {
			continue
		}
		for _, declaration := range f.syntax().Decls {
			group, ok := declaration.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range group.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok && value.Names[0].Name == name && len(value.Values) > 0 {
					return f, value.Values[0]
				}
			}
		}
	}
	return nil, nil
}

// lastName is Name in Name, in pkg.Name and in Name(...). It is empty for anything else.
func lastName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.CallExpr:
		return lastName(expr.Fun)
	}
	return ""
}

// elements lists the items of a composite literal.
func elements(expr ast.Expr) []ast.Expr {
	if literal, ok := expr.(*ast.CompositeLit); ok {
		return literal.Elts
	}
	return nil
}

// fieldOf is the value of a struct literal's field, or nil.
func fieldOf(literal ast.Expr, name string) ast.Expr {
	for _, element := range elements(literal) {
		if pair, ok := element.(*ast.KeyValueExpr); ok && lastName(pair.Key) == name {
			return pair.Value
		}
	}
	return nil
}
