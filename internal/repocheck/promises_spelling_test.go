package repocheck

import (
	"fmt"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
)

var apiVersion = regexp.MustCompile(`^v\d`)

// spell gives a type one spelling, whatever the source says. types.TypeString would keep aliases and parameter names.
func (l *lister) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		// The kind makes rune the same as int32, and byte the same as uint8.
		return strings.Replace(types.Typ[t.Kind()].String(), "uint8", "byte", 1)
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(t.Elem()))
	case *types.Map:
		return "map[" + l.spell(t.Key()) + "]" + l.spell(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()] + " " + l.spell(t.Elem())
	case *types.Signature:
		return "func" + l.signature(t)
	case *types.TypeParam:
		return fmt.Sprint("T", t.Index()+1)
	case *types.Named:
		return l.name(t.Obj()) + bracket(each(t.TypeArgs().Len(), func(i int) string { return l.spell(t.TypeArgs().At(i)) }))
	case *types.Struct:
		return "struct{" + strings.Join(each(t.NumFields(), func(i int) string { return l.field(t, i) }), "; ") + "}"
	case *types.Union:
		terms := each(t.Len(), func(i int) string { return map[bool]string{true: "~"}[t.Term(i).Tilde()] + l.spell(t.Term(i).Type()) })
		return strings.Join(slices.Sorted(slices.Values(terms)), " | ")
	case *types.Interface:
		if t.Empty() {
			return "any"
		}
		return "interface{" + strings.Join(slices.Compact(slices.Sorted(slices.Values(l.elements(t)))), "; ") + "}"
	}
	panic(fmt.Sprintf("no spelling for %T", t))
}

func each(n int, item func(int) string) (items []string) {
	for i := range n {
		items = append(items, item(i))
	}
	return items
}

func bracket(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// name prefers a hidden type's public alias. Without one it lists the type too, since importers can use its values.
func (l *lister) name(name *types.TypeName) string {
	if alias := l.aliases[name]; alias != nil {
		name = alias
	}
	spelled := l.qualifier(name.Pkg()) + name.Name()
	if hidden(name) && !l.reached[name] {
		l.reached[name] = true
		l.defined(spelled, name.Type().(*types.Named))
	}
	return spelled
}

// qualifier is short, as in corev1. A line of its own gives the path, since two packages can share a name.
func (l *lister) qualifier(pkg *types.Package) string {
	if pkg == nil || pkg == l.pkg {
		return ""
	}
	short := pkg.Name()
	if !ours(pkg) {
		if apiVersion.MatchString(short) {
			short = path.Base(path.Dir(pkg.Path())) + short
		}
		l.add("package %s is %q", short, pkg.Path())
	}
	return short + "."
}

func (l *lister) field(structure *types.Struct, i int) string {
	field, verb := structure.Field(i), "has "
	if field.Embedded() {
		verb = "embeds "
	}
	// An embedded alias gives the field its own name, so the type alone does not tell it.
	spelled := verb + field.Name() + " " + l.spell(field.Type())
	if tag := structure.Tag(i); tag != "" {
		spelled += " `" + tag + "`"
	}
	return spelled
}

func (l *lister) typeParams(list *types.TypeParamList) string {
	return bracket(each(list.Len(), func(i int) string { return l.spell(list.At(i)) + " " + l.spell(list.At(i).Constraint()) }))
}

func (l *lister) signature(signature *types.Signature) string {
	tuple := func(list *types.Tuple) []string {
		return each(list.Len(), func(i int) string { return l.spell(list.At(i).Type()) })
	}
	params, results := tuple(signature.Params()), tuple(signature.Results())
	if last := len(params) - 1; signature.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	spelled := l.typeParams(signature.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	if len(results) > 0 {
		spelled += " (" + strings.Join(results, ", ") + ")"
	}
	return spelled
}

// elements opens our own embedded interfaces. Those of other modules stay named, since metav1.Object would fill a page.
func (l *lister) elements(t *types.Interface) (all []string) {
	for method := range t.ExplicitMethods() {
		if method.Exported() {
			all = append(all, method.Name()+l.signature(method.Signature()))
		} else {
			all = append(all, "unexported methods")
		}
	}
	for embedded := range t.EmbeddedTypes() {
		named, _ := types.Unalias(embedded).(*types.Named)
		if inner, ok := embedded.Underlying().(*types.Interface); ok && (named == nil || ours(named.Obj().Pkg())) {
			all = append(all, l.elements(inner)...)
		} else {
			all = append(all, l.spell(embedded))
		}
	}
	return all
}
