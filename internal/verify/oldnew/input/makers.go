package input

import (
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// These bound what one type adds to a plan, and so to the code that is generated and compiled.
const maxMakers, maxMethods = 12, 60

// call makes the op that calls a function, or with a receiver a method or function value.
func (c *Catalog) call(callee, receiver string, sig *types.Signature, obj types.Object) *Op {
	op := Op{receiverType: receiver, results: tupleTypes(sig.Results()), watched: true}
	var decl *code.Decl
	if key, ok := code.KeyOf(obj); ok {
		op.Key, op.Uses, decl = key, []code.Key{key}, c.pair.Old.Decl(key)
	} else if obj != nil {
		op.Invokes = []string{obj.Name()}
		if obj.Pkg() != nil {
			op.declaredIn = obj.Pkg().Path()
		}
	}
	fixed := c.pair.FixedArguments(op.Key)
	for i := range sig.Params().Len() {
		p := sig.Params().At(i)
		s := c.shapeOf(p.Type())
		if fixed != nil {
			s = s.limitedTo(fixed[i])
		}
		optional := decl != nil && decl.Func() != nil && decl.ExpectsNil(i)
		op.params = append(op.params, param{s, p.Name(), optional})
	}
	firstHole := 0
	if op.IsMethod() {
		firstHole = 1 // $0 is the receiver
	}
	args := holes(firstHole, len(op.params))
	if sig.Variadic() {
		args += "..."
	}
	op.template = callee + "(" + args + ")"
	return c.add(op)
}

// callFunction is like call for a function, with type arguments if it is generic.
func (c *Catalog) callFunction(fn *types.Func, args []types.Type) *Op {
	name, sig := c.spellObject(fn), fn.Signature()
	if sig.TypeParams().Len() > 0 {
		unspellable := slices.ContainsFunc(args, func(t types.Type) bool { return !c.canSpell(t) })
		if len(args) != sig.TypeParams().Len() || unspellable {
			return nil
		}
		instance, err := types.Instantiate(nil, sig, args, true)
		if err != nil {
			return nil
		}
		var names []string
		for _, arg := range args {
			names = append(names, types.TypeString(arg, c.qualify))
		}
		name, sig = name+"["+strings.Join(names, ", ")+"]", instance.(*types.Signature)
	}
	return c.call(name, "", sig, fn)
}

// constructors returns the functions that give a named type, or a pointer to one, as
// their first result. Where users have one, the package's private ones don't count.
func (c *Catalog) constructors(t types.Type) (found []*types.Func) {
	named := code.NamedOf(t)
	if named == nil || named.Obj().Pkg() == nil || c.pair.New.IsStandard(named.Obj().Pkg().Path()) {
		return nil
	}
	_, pointer := t.(*types.Pointer)
	scope, public := named.Obj().Pkg().Scope(), false
	for _, name := range scope.Names() {
		fn, ok := scope.Lookup(name).(*types.Func)
		if !ok || fn.Signature().Results().Len() == 0 {
			continue
		}
		result := types.Unalias(fn.Signature().Results().At(0).Type())
		if made := code.NamedOf(result); made != nil && made.Obj() == named.Obj() && c.canName(fn) {
			if fn.Exported() && !takes(fn, named) {
				public = true
			}
			if _, givesPointer := result.(*types.Pointer); givesPointer == pointer {
				found = append(found, fn)
			}
		}
	}
	// Functions that all need a value of the type cannot make the first one.
	if !slices.ContainsFunc(found, func(fn *types.Func) bool { return !takes(fn, named) }) {
		return nil
	}
	found = slices.DeleteFunc(found, func(fn *types.Func) bool { return public && !fn.Exported() })
	// An unexported newT is the way in, and other functions may give a T that is half made.
	isNew := func(fn *types.Func) bool { return strings.HasPrefix(fn.Name(), "new") }
	if slices.ContainsFunc(found, isNew) {
		found = slices.DeleteFunc(found, func(fn *types.Func) bool { return !isNew(fn) })
	}
	slices.SortStableFunc(found, func(a, b *types.Func) int {
		return a.Signature().Params().Len() - b.Signature().Params().Len()
	})
	return found[:min(len(found), maxMakers)]
}

// takes reports whether a function has a parameter of a named type, or of a pointer to it.
func takes(fn *types.Func, named *types.Named) bool {
	return slices.ContainsFunc(tupleTypes(fn.Signature().Params()), func(t types.Type) bool {
		return code.NamedOf(t) != nil && code.NamedOf(t).Obj() == named.Obj()
	})
}

// makersOf returns the ops that give a value of a shape, the plainest first.
func (c *Catalog) makersOf(s *shape) []*Op {
	if s.kind != madeKind || s.name == "" || s.hasMakers {
		return s.makers
	}
	s.hasMakers, s.makers = true, c.stdMakers(s)
	if len(s.makers) > 0 {
		return s.makers
	}
	for _, fn := range c.constructors(s.typ) {
		op := c.callFunction(fn, typesOf(code.NamedOf(s.typ).TypeArgs()))
		if op != nil && types.Identical(op.results[0], s.typ) {
			s.makers = append(s.makers, op)
		}
	}
	switch t := s.typ.Underlying().(type) {
	case *types.Struct:
		if pointer := types.NewPointer(s.typ); len(c.constructors(pointer)) > 0 {
			s.makers = append(s.makers, c.convert("*$0", s, c.shapeOf(pointer)))
		}
		s.makers = append(s.makers, c.literals(s, "", s.typ)...)
	case *types.Pointer:
		s.makers = append(s.makers, c.literals(s, "&", t.Elem())...)
	case *types.Interface:
		s.makers = append(s.makers, c.implementations(s, t)...)
	}
	return s.makers
}

// convert makes an op that is none of the user's code.
func (c *Catalog) convert(template string, to *shape, from ...*shape) *Op {
	op := Op{template: template, results: []types.Type{to.typ}}
	for _, s := range from {
		op.params = append(op.params, param{shape: s})
	}
	return c.add(op)
}

// methodsOf returns the calls that a user could go on to make on a value.
func (c *Catalog) methodsOf(s *shape) []*Op {
	if s.hasMethods || s.name == "" {
		return s.methods
	}
	s.hasMethods = true
	if sig, ok := s.typ.Underlying().(*types.Signature); ok {
		s.methods = append(s.methods, c.call("$0", s.name, sig, nil))
	}
	if s.name == "‹io›.Reader" || s.name == "‹io›.ReadCloser" {
		s.methods = []*Op{c.add(Op{
			template:     "‹io›.ReadAll($0)",
			receiverType: s.name,
			results:      []types.Type{bytesType, errorType},
			watched:      true,
			Invokes:      []string{"Read"},
		})}
		return s.methods
	}
	named := code.NamedOf(s.typ)
	if named == nil || named.Obj().Pkg() == nil {
		return s.methods
	}
	if !c.pair.New.IsOwn(named.Obj().Pkg().Path()) && !slices.Contains(stdResultTypes, s.typ.String()) {
		return s.methods
	}
	for selection := range types.NewMethodSet(addressed(s.typ)).Methods() {
		m := selection.Obj()
		// Unexported methods are steps of the exported ones, and may leave the value half changed.
		isEntryPoint := m.Exported() || !hasExported(named)
		isForeign := len(selection.Index()) > 1 && !c.pair.New.IsOwn(m.Pkg().Path()) // as from an embedded Mutex
		if isEntryPoint && !isForeign && len(s.methods) < maxMethods {
			if op := c.method(s, m.Name()); op != nil {
				s.methods = append(s.methods, op)
			}
		}
	}
	return s.methods
}

func hasExported(named *types.Named) bool {
	return named.Obj().Exported() && slices.ContainsFunc(slices.Collect(named.Methods()), (*types.Func).Exported)
}

// addressed returns the type that has all the methods of a variable of type t.
func addressed(t types.Type) types.Type {
	if _, ok := t.(*types.Pointer); ok || types.IsInterface(t) {
		return t
	}
	return types.NewPointer(t)
}

// method returns nil unless both versions have the method.
func (c *Catalog) method(s *shape, name string) *Op {
	receiver := addressed(s.typ)
	selection := types.NewMethodSet(receiver).Lookup(c.pkg.Types, name)
	if selection == nil {
		return nil
	}
	if _, concrete := code.KeyOf(selection.Obj()); concrete && !c.canName(selection.Obj()) {
		return nil
	}
	return c.call("$0."+name, types.TypeString(receiver, c.qualify), selection.Type().(*types.Signature), selection.Obj())
}
