package input

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// implementations returns the package's own types that satisfy an interface, and a fake if one can
// be made.
func (c *Catalog) implementations(s *shape, iface *types.Interface) (ops []*Op) {
	for _, d := range c.pkg.Decls {
		named, ok := d.Object.Type().(*types.Named)
		declaresType := ok && named.Obj() == d.Object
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
