package input

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// implementations returns the types that satisfy an interface, of this package and then of the
// interface's own, and a fake if one can be made.
func (c *Catalog) implementations(s *shape, iface *types.Interface) (ops []*Op) {
	var objects []types.Object
	for _, d := range c.pkg.Decls {
		objects = append(objects, d.Object)
	}
	if isOpaque(c.pair, s.typ) && code.NamedOf(s.typ).Obj().Pkg().Path() != c.pkg.ID {
		home := code.NamedOf(s.typ).Obj().Pkg().Scope()
		for _, name := range home.Names() {
			objects = append(objects, home.Lookup(name))
		}
	}
	for _, obj := range objects {
		named, ok := obj.Type().(*types.Named)
		declaresType := ok && named.Obj() == obj
		if !declaresType || named.TypeParams().Len() > 0 || types.IsInterface(named) || len(ops) == maxMakers {
			continue
		}
		for _, t := range []types.Type{named, types.NewPointer(named)} {
			if types.Implements(t, iface) && c.canSpell(t) {
				ops = append(ops, c.box(s, c.shapeOf(t)))
				break
			}
		}
	}
	if fake := c.fakeOf(s, iface); fake != nil {
		ops = append(ops, fake)
	}
	return ops
}

// box makes the op that puts a value in an interface.
func (c *Catalog) box(iface, concrete *shape) *Op {
	template := "$0"
	// A printed constant or function literal would otherwise have its default type.
	isUntyped := concrete.isScalar() || concrete.kind == funcKind
	if isUntyped && !slices.Contains([]string{"int", "string", "bool"}, concrete.name) {
		template = concrete.name + "($0)"
	}
	op := c.convert(template, iface, concrete)
	op.isBox = true
	if named := code.NamedOf(concrete.typ); named != nil {
		key, _ := code.KeyOf(named.Obj())
		op.Uses = []code.Key{key}
	}
	return op
}

// fakeOf declares a type whose methods are fake functions. Interfaces of the standard
// library, and those that move bytes, have contracts that such a type would break.
func (c *Catalog) fakeOf(s *shape, iface *types.Interface) *Op {
	named := code.NamedOf(s.typ)
	hasContract := named != nil && named.String() != "fmt.Stringer" && c.pair.New.IsStandard(named.Obj().Pkg().Path())
	if hasContract || !c.canSpell(iface) {
		return nil
	}
	name := fmt.Sprint("whetFake", len(c.ops))
	op := Op{template: name + "{" + holes(0, iface.NumMethods()) + "}", results: []types.Type{s.typ}}
	var fields, methods string
	for m := range iface.Methods() {
		if slices.Contains([]string{"Read", "Write", "ReadAt", "WriteAt", "Len", "Next"}, m.Name()) {
			return nil
		}
		sig := types.NewSignatureType(nil, nil, nil, m.Signature().Params(), m.Signature().Results(), m.Signature().Variadic())
		head, args := c.signature(sig)
		call := fmt.Sprintf("f.on%s(%s)", m.Name(), strings.Join(args, ", "))
		if sig.Variadic() {
			call = strings.TrimSuffix(call, ")") + "...)"
		}
		if sig.Results().Len() > 0 {
			call = "return " + call
		}
		fields += fmt.Sprintf("on%s func%s\n", m.Name(), head)
		methods += fmt.Sprintf("\nfunc (f %s) %s%s { %s }\n", name, m.Name(), head, call)
		op.params = append(op.params, param{shape: c.shapeOf(sig), name: "on" + m.Name()})
	}
	op.support = fmt.Sprintf("type %s struct {\n%s}\n%s", name, fields, methods)
	return c.add(op)
}

// signature spells a function type after "func", with names for its parameters.
func (c *Catalog) signature(sig *types.Signature) (text string, names []string) {
	var params, results []string
	for i, t := range tupleTypes(sig.Params()) {
		names = append(names, fmt.Sprint("x", i))
		spelled := types.TypeString(t, c.qualify)
		if sig.Variadic() && i == sig.Params().Len()-1 {
			spelled = "..." + strings.TrimPrefix(spelled, "[]")
		}
		params = append(params, names[i]+" "+spelled)
	}
	for _, t := range tupleTypes(sig.Results()) {
		results = append(results, types.TypeString(t, c.qualify))
	}
	text = strings.Join(results, ", ")
	if len(results) > 1 {
		text = "(" + text + ")"
	}
	return strings.TrimSpace("(" + strings.Join(params, ", ") + ") " + text), names
}

// isOpaque reports whether a type is an interface of the user's. Little of such a value can be
// observed, and one that is made up may break its contract.
func isOpaque(pair *code.Pair, t types.Type) bool {
	named := code.NamedOf(t)
	return named != nil && types.IsInterface(t) && named.Obj().Pkg() != nil && pair.New.IsOwn(named.Obj().Pkg().Path())
}

// HasOpaqueParts reports whether a function takes or gives an interface of the user's.
func HasOpaqueParts(pair *code.Pair, fn *code.Decl) bool {
	sig := fn.Object.(*types.Func).Signature()
	return slices.ContainsFunc(slices.Concat(tupleTypes(sig.Params()), tupleTypes(sig.Results())), func(t types.Type) bool {
		return isOpaque(pair, t)
	})
}

// GivesInterface reports whether a function is a constructor of an interface of the user's that has
// a method which takes a text or a stream.
func GivesInterface(pair *code.Pair, fn *code.Decl) bool {
	sig := fn.Object.(*types.Func).Signature()
	if sig.Recv() != nil || sig.Results().Len() == 0 || !isOpaque(pair, sig.Results().At(0).Type()) {
		return false
	}
	for m := range sig.Results().At(0).Type().Underlying().(*types.Interface).Methods() {
		for _, t := range tupleTypes(m.Signature().Params()) {
			if m.Exported() && slices.Contains([]string{"string", "[]byte", "io.Reader"}, t.String()) {
				return true
			}
		}
	}
	return false
}
