package repocheck

import (
	"fmt"
	"go/types"
	"path"
	"slices"
	"strings"
)

// lister collects the promises of one package.
type lister struct {
	pkg *types.Package
	// aliases holds the public name of each hidden type that has one.
	aliases map[*types.TypeName]*types.TypeName
	// reached holds the hidden types without a public name that the lines mention.
	reached map[*types.TypeName]bool
	lines   []string
}

func ours(pkg *types.Package) bool {
	return pkg != nil && strings.HasPrefix(pkg.Path()+"/", module+"/")
}

func internal(name string) bool { return strings.Contains(name+"/", "/internal/") }

// hidden says that a type is ours and that importers cannot write its name.
func hidden(name *types.TypeName) bool {
	return ours(name.Pkg()) && (!name.Exported() || internal(name.Pkg().Path()))
}

func exports(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			objects = append(objects, object)
		}
	}
	return objects
}

// promises lists what importers of the packages can depend on, one thing a line.
func promises(packages []*types.Package) (lines []string) {
	aliases := map[*types.TypeName]*types.TypeName{}
	for _, pkg := range packages {
		for _, object := range exports(pkg) {
			name, isType := object.(*types.TypeName)
			named, _ := types.Unalias(object.Type()).(*types.Named)
			if isType && named != nil && named.TypeArgs() == nil && hidden(named.Obj()) && aliases[named.Obj()] == nil {
				aliases[named.Obj()] = name
			}
		}
	}
	for _, pkg := range packages {
		l := &lister{pkg: pkg, aliases: aliases, reached: map[*types.TypeName]bool{}}
		for _, object := range exports(pkg) {
			l.object(object)
		}
		lines = append(lines, l.lines...)
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, path.Clean("."+strings.TrimPrefix(l.pkg.Path(), module))+": "+fmt.Sprintf(format, args...))
}

func (l *lister) object(object types.Object) {
	name := object.Name()
	switch object := object.(type) {
	case *types.Const:
		l.add("const %s %s = %s", name, l.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		l.add("var %s %s", name, l.spell(object.Type()))
	case *types.Func:
		l.add("func %s%s", name, l.signature(object.Signature()))
	case *types.TypeName:
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && (!object.IsAlias() || l.aliases[named.Obj()] == object) {
			l.defined(name, named)
		} else {
			l.add("type %s%s = %s", name, l.typeParams(object.Type().(*types.Alias).TypeParams()), l.spell(object.Type()))
		}
	}
}

// defined lets a struct gain fields, but holds any other type to its whole definition.
func (l *lister) defined(name string, named *types.Named) {
	if structure, ok := named.Underlying().(*types.Struct); ok {
		l.add("type %s%s struct", name, l.typeParams(named.TypeParams()))
		if types.Comparable(named) {
			l.add("type %s is comparable", name)
		}
		l.fields(name, named, structure, nil)
	} else {
		l.add("type %s%s %s", name, l.typeParams(named.TypeParams()), l.spell(named.Underlying()))
	}
	if !types.IsInterface(named) {
		l.methods(name, named, named)
		l.methods("*"+name, named, types.NewPointer(named))
	}
}

// fields looks through unexported embedded structs, since only what they promote is a promise.
func (l *lister) fields(name string, outer *types.Named, structure *types.Struct, within []*types.Struct) {
	for i := range structure.NumFields() {
		field := structure.Field(i)
		if selected, _, _ := types.LookupFieldOrMethod(outer, true, nil, field.Name()); field.Exported() && selected == field {
			l.add("type %s %s", name, l.field(structure, i))
		}
		inner := field.Type().Underlying()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem().Underlying()
		}
		if inner, ok := inner.(*types.Struct); ok && field.Embedded() && !field.Exported() && !slices.Contains(within, inner) {
			l.fields(name, outer, inner, append(within, structure))
		}
	}
}

// methods leaves out what an exported field promotes from another module, since the field's line stands for it.
func (l *lister) methods(name string, named *types.Named, receiver types.Type) {
	for method := range types.NewMethodSet(receiver).Methods() {
		borrowed := !ours(method.Obj().Pkg()) && named.Underlying().(*types.Struct).Field(method.Index()[0]).Exported()
		if method.Obj().Exported() && !borrowed {
			l.add("func (%s) %s%s", name, method.Obj().Name(), l.signature(method.Type().(*types.Signature)))
		}
	}
}
