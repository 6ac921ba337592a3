package input

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// A Recording holds calls that tests made.
type Recording struct {
	Functions []code.Key // by [probe.Call.Func]
	// Each of Roots is a call of a function, or a receiver with the calls of its methods.
	Roots []probe.Sample
}

// A seeder turns samples into values. Each method that reports false has found no way to make one
// like the sample.
type seeder struct {
	*Generator
	functions []code.Key
	// isExact is whether nothing has been made up or left out since it was last set.
	isExact bool
}

// Seeds returns a program for each recorded call of the function. What a program cannot make as
// the test did, such as a callback, it makes up. Later programs draw on the seeds' texts and types.
func (g *Generator) Seeds(r Recording) (seeds []probe.Program) {
	s := seeder{Generator: g, functions: r.Functions}
	for _, sample := range r.Roots {
		if !s.callsTarget(sample) {
			continue
		}
		g.row, g.used, g.parts = nil, nil, 0
		if root, ok := s.root(sample); ok && g.IsValid(probe.Program{root}) {
			seeds = append(seeds, Numbered(probe.Program{root}))
			g.learnCalls(root)
		}
	}
	g.seeds, g.derived = len(seeds), g.withSettersAgain(seeds)
	// A function that the tests do not call may take what they give to its neighbours.
	for _, sample := range r.Roots {
		if len(seeds) == 0 || s.callsTarget(sample) {
			g.learnTexts(sample)
		}
	}
	return seeds
}

// HasSeeds reports whether a recording has given the generator anything to draw on.
func (g *Generator) HasSeeds() bool { return g.seeds+len(g.documents) > 0 }

func (s *seeder) isTarget(call probe.Call) bool { return s.functions[call.Func] == s.Key }

func (s *seeder) callsTarget(root probe.Sample) bool {
	return root.Maker != nil && s.isTarget(*root.Maker) || slices.ContainsFunc(root.Then, s.isTarget)
}

// root takes the first instance of the function that the sample fits.
func (s *seeder) root(sample probe.Sample) (v probe.Value, ok bool) {
	for _, t := range s.instances {
		if t.receiver != nil {
			v = s.convert(sample, param{shape: t.receiver})
			if v.Op == 0 {
				v = probe.Value{Op: t.identity.ID, Items: []probe.Value{v}}
			}
			v.Then = s.history(sample, append([]*Op{t.Op}, t.receiver.methods...))
			return v, true
		}
		if v, ok = s.replay(sample.Maker, []*Op{t.Op}); ok {
			if t.result != nil {
				v.Then = s.history(sample, t.result.methods)
			}
			return v, true
		}
	}
	return v, false
}

// replay makes a recorded call with one of some ops.
func (s *seeder) replay(call *probe.Call, ops []*Op) (v probe.Value, ok bool) {
	if call == nil {
		return v, false
	}
	key := s.functions[call.Func]
	i := slices.IndexFunc(ops, func(op *Op) bool {
		return op.calls(key) && len(op.params) == len(call.Args) && s.minDepthOf(op) > 0
	})
	if i < 0 {
		return v, false
	}
	v.Op = ops[i].ID
	for j, p := range ops[i].params {
		v.Items = append(v.Items, s.convert(call.Args[j], p))
	}
	return v, true
}

// history returns those calls on a sample that some methods can make.
func (s *seeder) history(sample probe.Sample, methods []*Op) (calls []probe.Value) {
	for _, recorded := range sample.Then {
		call, ok := s.replay(&recorded, methods)
		if ok {
			calls = append(calls, call)
		}
		s.isExact = s.isExact && ok
	}
	return calls
}

// convert returns a value like a sample, or else a random one.
func (s *seeder) convert(sample probe.Sample, p param) probe.Value {
	if v, ok := s.like(sample, p); ok {
		return v
	}
	s.isExact = false
	s.parts = 0
	return s.value(p, nestedDepth)
}

func (s *seeder) like(sample probe.Sample, p param) (v probe.Value, ok bool) {
	switch {
	case sample.Nil && (sample.Type == nil || !types.IsInterface(p.typ)):
		return probe.Value{Nil: true}, true
	case sample.Lost || !s.canBuild(p.shape):
		return v, false
	case p.kind == madeKind:
		v, ok = s.made(sample, p.shape)
		if ok && s.growsByCalls(p.shape) {
			v.Then = s.history(sample, p.methods)
		}
		return v, ok
	case sample.Maker != nil || sample.Recipe || p.kind == funcKind || p.kind == chanKind:
		return v, false
	case p.kind == intKind:
		return probe.Value{Bits: p.wrap(sample.Bits)}, true
	case p.isScalar() || p.kind == bytesKind:
		return probe.Value{Bits: sample.Bits, Text: sample.Text}, p.format.accepts(sample.Text)
	case p.kind == sliceKind && p.elem.kind == madeKind && !p.elem.isEmptyInterface():
		return probe.Value{Items: s.rebuilt(sample.Items, p.elem)}, true
	case p.kind == structKind:
		return probe.Value{Items: s.fields(sample, p.fields)}, true
	}
	parts := p.parts()
	for i, item := range sample.Items {
		v.Items = append(v.Items, s.convert(item, param{shape: parts[i%len(parts)]}))
	}
	return v, p.holds(len(v.Items))
}

// rebuilt leaves out the elements that cannot be made as they were. They are mostly options, and a
// random one is more likely to spoil the call than a missing one.
func (s *seeder) rebuilt(elements []probe.Sample, to *shape) (items []probe.Value) {
	for _, element := range elements {
		item, ok := s.like(element, param{shape: to})
		if ok {
			items = append(items, item)
		}
		s.isExact = s.isExact && ok
	}
	return items
}

// holds reports whether a collection or pointer can have so many items. A generic function may
// have been called with other types than the plan's.
func (s *shape) holds(items int) bool {
	switch s.kind {
	case pointerKind:
		return items == 1
	case arrayKind:
		return items <= s.length
	}
	return items%len(s.parts()) == 0
}

// fields returns a value for each of some fields of a struct.
func (s *seeder) fields(structure probe.Sample, fields []param) (items []probe.Value) {
	for _, field := range fields {
		item := probe.Sample{Nil: true}
		if i := slices.IndexFunc(structure.Items, func(f probe.Sample) bool { return f.Field == field.name }); i >= 0 {
			item = structure.Items[i]
		}
		if item.Lost && field.optional {
			item, s.isExact = probe.Sample{Nil: true}, false
		}
		if isZero := field.isScalar() && item.Bits == 0 && item.Text == ""; isZero {
			item.Nil = true // which a printed literal leaves out
		}
		items = append(items, s.convert(item, field))
	}
	return items
}

// made finds the maker that comes closest to how the test got a value.
func (s *seeder) made(sample probe.Sample, to *shape) (v probe.Value, ok bool) {
	makers := s.usable(to.makers)
	if v, ok = s.replay(sample.Maker, makers); ok {
		return v, true
	}
	switch {
	case len(stdRecipes[to.typ.String()]) > 0:
		return s.recipe(sample, makers)
	case types.IsInterface(to.typ):
		return s.boxed(sample, to, makers)
	case sample.Maker != nil:
		return v, false
	}
	return s.literal(sample, to, makers)
}

// recipe takes the plainest one that has the sample's parts, or that needs none, as a writer does.
func (s *seeder) recipe(sample probe.Sample, makers []*Op) (v probe.Value, ok bool) {
	for _, op := range makers {
		if sample.Recipe && len(op.params) == len(sample.Items) {
			for i, p := range op.params {
				v.Items = append(v.Items, s.convert(sample.Items[i], p))
			}
			v.Op = op.ID
			return v, true
		}
	}
	s.isExact = false
	return probe.Value{Op: makers[0].ID}, len(makers[0].params) == 0
}

// boxed puts a value in an interface: as its own type if that has a maker, or else as a dynamic one.
func (s *seeder) boxed(sample probe.Sample, to *shape, makers []*Op) (v probe.Value, ok bool) {
	if sample.Type == nil {
		return v, false
	}
	recorded := sample.Type
	sample.Type = nil
	for _, op := range makers {
		if op.isBox && describes(*recorded, op.params[0].typ) {
			return probe.Value{Op: op.ID, Items: []probe.Value{s.convert(sample, op.params[0])}}, true
		}
	}
	if !to.isEmptyInterface() {
		return v, false
	}
	t := s.dynamicOf(recorded, to)
	if t == nil {
		return v, false
	}
	if !slices.Contains(s.dynamicOrder, t) {
		s.dynamicOrder = append(s.dynamicOrder, t)
	}
	s.isExact = false // it has lost its name
	return probe.Value{Type: t, Items: []probe.Value{s.convert(sample, param{shape: s.shapeOfDynamic(t)})}}, true
}

// describes reports whether a recorded type is t.
func describes(recorded probe.Type, t types.Type) bool {
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok {
		return named.Obj().Pkg() != nil && recorded.Name == named.Obj().Pkg().Path()+"."+named.Obj().Name()
	}
	if recorded.Name != "" {
		return false
	}
	switch t := t.(type) {
	case *types.Basic:
		return recorded.Kind.String() == types.Typ[t.Kind()].Name()
	case *types.Interface:
		return recorded.Kind == reflect.Interface
	case *types.Pointer:
		isPointer := recorded.Kind == reflect.Pointer || recorded.Kind == reflect.Invalid // as one to a function is
		return isPointer && len(recorded.Parts) == 1 && describes(recorded.Parts[0], t.Elem())
	case *types.Slice:
		return recorded.Kind == reflect.Slice && describes(recorded.Parts[0], t.Elem())
	case *types.Map:
		return recorded.Kind == reflect.Map && describes(recorded.Parts[0], t.Key()) && describes(recorded.Parts[1], t.Elem())
	}
	return false
}

// literal rebuilds a struct, or a pointer to one, field by field. It takes the first literal that
// has every field that is set, or else the fullest.
func (s *seeder) literal(sample probe.Sample, to *shape, makers []*Op) (v probe.Value, ok bool) {
	if _, isPointer := to.typ.Underlying().(*types.Pointer); isPointer && len(sample.Items) == 1 {
		sample = sample.Items[0]
	}
	makers = slices.DeleteFunc(makers, func(op *Op) bool { return !op.isLiteral })
	if len(makers) == 0 || sample.Lost || sample.Maker != nil {
		return v, false
	}
	op, isWhole := makers[len(makers)-1], false
	if i := slices.IndexFunc(makers, func(op *Op) bool { return setsAll(op, sample) }); i >= 0 {
		op, isWhole = makers[i], true
	}
	wasExact := s.isExact
	s.isExact = isWhole
	v = probe.Value{Op: op.ID, Items: s.fields(sample, op.params)}
	v.Recorded = op.RawLiteral && s.isExact && s.keepsMeaning(op)
	s.isExact = s.isExact && wasExact
	return v, true
}

// setsAll reports whether a literal has each field of a sample that is not zero.
func setsAll(literal *Op, structure probe.Sample) bool {
	return !slices.ContainsFunc(structure.Items, func(f probe.Sample) bool {
		isZero := f.Nil || reflect.DeepEqual(f, probe.Sample{Field: f.Field})
		return !isZero && !slices.ContainsFunc(literal.params, func(p param) bool { return p.name == f.Field })
	})
}

// keepsMeaning reports whether a state of a literal's type that one version made is as real for the
// other. It may not be if the change edits other code than the function's own, which may have made it.
func (s *seeder) keepsMeaning(literal *Op) bool {
	return s.EditedAlone && !slices.ContainsFunc(literal.params, func(p param) bool { return !isPlainData(p.typ) })
}

// isPlainData reports whether a copy of a value is as good as the value. One that holds pointers or
// maps may have shared them with others.
func isPlainData(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return true
	case *types.Array:
		return isPlainData(u.Elem())
	case *types.Slice:
		_, isBasic := u.Elem().Underlying().(*types.Basic)
		return isBasic
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !isPlainData(f.Type()) })
	}
	return false
}
