package repocheck

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen/internal/fixture"
)

// inMemory holds the code of packages by path. A form feed starts another file.
type inMemory map[string]string

func (m inMemory) Import(name string) (*types.Package, error) {
	set := token.NewFileSet()
	var code []*ast.File
	for file := range strings.SplitSeq(m[name], "\f") {
		code = append(code, fixture.Must(parser.ParseFile(set, "", "package "+path.Base(name)+";"+file, 0)))
	}
	return (&types.Config{Importer: m}).Check(name, set, code, nil)
}

func promisesOf(code string) []string {
	const shared = `const One, Two = 1, 2; type Sealed struct{ n int }; type T struct{ N int }; func (T) M() {}`
	packages := inMemory{
		module:                 strings.ReplaceAll(code, `"./`, `"`+module+"/"),
		module + "/internal/a": shared, module + "/internal/b": shared, "one/x": shared, "two/x": shared,
	}
	return promises([]*types.Package{fixture.Must(packages.Import(module))})
}

func TestARespellingChangesNoPromise(t *testing.T) {
	for name, code := range map[string][2]string{
		"another file":    {`type A int; func F(A) {}`, "func F(A) {}\ftype A int"},
		"alias":           {`type A int; func F(map[A][]byte, any) {}`, `type A int; type b = A; func F(map[b][]uint8, interface{}) {}`},
		"import name":     {`import "one/x"; var V x.T`, `import y "one/x"; var V y.T`},
		"parameter names": {`func F(a, b int, f func(c int)) {}`, `func F(int, int, func(int)) {}`},
		"type parameter":  {`func F[A int | ~string](A) {}`, `func F[B interface{ ~string | int }](B) {}`},
		"constant":        {`const X = 1`, `import "./internal/a"; const X = a.One`},
		"inferred type":   {`var V int`, `var V = 1`},
		"sealed type":     {`import "./internal/a"; type S a.Sealed`, `import "./internal/b"; type S b.Sealed`},
		"moved inside":    {`type T struct{ N int }; func (T) M() {}; var V T`, `import "./internal/a"; type T = a.T; var V a.T`},
		"promotion":       {`type T struct{ N int }; func (T) M() {}`, `type T struct{ t }; type t struct{ N int }; func (t) M() {}`},
		"interface":       {`type I interface{ A(); B() }`, `type I interface{ B(); i }; type i interface{ A() }`},
	} {
		if before, after := promisesOf(code[0]), promisesOf(code[1]); len(before) == 0 || !slices.Equal(before, after) {
			t.Errorf("%s: %q became %q", name, before, after)
		}
	}
}

func TestOnlyABreakRemovesAPromise(t *testing.T) {
	// Each case replaces from with to in its code.
	for name, c := range map[string]struct {
		code, from, to string
		breaks         bool
	}{
		"constant value":   {`import "./internal/a"; const X = a.One`, "One", "Two", true},
		"constant type":    {`const X = 1`, "X", "X int", true},
		"variable type":    {`var V = 1`, "1", "1.5", true},
		"alias target":     {`type a = int; func F(a) {}`, "int", "bool", true},
		"namesake package": {`import "one/x"; var V x.T`, "one", "two", true},
		"variadic":         {`func F(...int) {}`, "...", "[]", true},
		"constraint":       {`type T[A any] []A`, "any", "comparable", true},
		"method":           {`type T int; func (T) M() {}`, "M", "m", true},
		"pointer receiver": {`type T int; func (T) M() {}`, "(T)", "(*T)", true},
		"promoted method":  {`type T struct{ *t }; type t struct{ *T }; func (*t) M() {}`, "M", "m", true},
		"comparable":       {`type T struct{ n int }`, "int", "[]int", true},
		"tag":              {`type T struct{ N int "a" }`, `"a"`, `"b"`, true},
		"embedding":        {`type A int; type T struct{ A }`, "{ A", "{ A A", true},
		"wider interface":  {`type I interface{ i }; type i interface{ A() }`, "A()", "A(); B()", true},
		"hidden result":    {`type t struct{ N int }; func F() *t { return nil }`, "N", "n", true},
		"new field":        {`type T struct{ N int }`, "N", "N, M", false},
		"value receiver":   {`type T int; func (*T) M() {}`, "*", "", false},
	} {
		before, after := promisesOf(c.code), promisesOf(strings.Replace(c.code, c.from, c.to, 1))
		if slices.ContainsFunc(before, func(line string) bool { return !slices.Contains(after, line) }) != c.breaks {
			t.Errorf("%s: want a break: %t, but %q became %q", name, c.breaks, before, after)
		}
	}
}
