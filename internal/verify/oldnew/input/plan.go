package input

import (
	"errors"
	"fmt"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

// Once a plan has looked at maxOps ops it takes no more methods, which could lead through every
// type of a large package.
const maxOps = 250

// A Plan says what the programs for one function may contain.
type Plan struct {
	*Catalog
	Key       code.Key
	instances []instance
	peers     []*Op // calls and assignments that use the function's package variables
	allowed   map[*Op]bool
	shapes    []*shape
	// minDepth is the least depth of a value's tree, or 0 for a shape that cannot be built.
	minDepth map[*shape]int
	surroundings
}

// An instance is the function with one list of type arguments. If it is not generic it has one.
type instance struct {
	*Op
	receiver *shape // the receiver, if any
	identity *Op    // makes a root of a receiver that is plain data
}

// Plan finds the ways to call a function. admit is asked once about each other op.
func (c *Catalog) Plan(fn *code.Decl, state code.State, admit func(*Op) bool) (*Plan, error) {
	p := &Plan{Catalog: c, Key: fn.Key, instances: c.instancesOf(fn), allowed: map[*Op]bool{}}
	if len(p.instances) == 0 {
		return nil, errors.New("no type arguments were found for it")
	}
	var queue []*Op
	for _, t := range p.instances {
		p.allowed[t.Op] = true
		queue = append(queue, t.Op)
		if t.receiver != nil {
			p.allowed[t.identity] = true
			queue = append(queue, p.explore(t.receiver)...)
		}
		if t.result != nil {
			queue = append(queue, c.methodsOf(t.result)...)
		}
	}
	p.peers = c.peersOf(state)
	p.admitAll(slices.Concat(queue, p.peers), admit)
	p.computeMinDepths()
	var missing *shape
	p.instances = slices.DeleteFunc(p.instances, func(t instance) bool {
		missing = p.unbuildable(t)
		return missing != nil
	})
	if len(p.instances) == 0 {
		return nil, fmt.Errorf("whet cannot build a %s", types.TypeString(missing.typ, (*types.Package).Name))
	}
	return p, nil
}

func (c *Catalog) instancesOf(d *code.Decl) (instances []instance) {
	fn := d.Object.(*types.Func)
	// Another package's declaration has types of its own, which are not those that this one imports.
	if pkg := imported(c.pkg.Types, d.Path); pkg != nil {
		if seen, ok := pkg.Scope().Lookup(d.Name).(*types.Func); ok {
			fn = seen
		}
	}
	recv := fn.Signature().Recv()
	if recv == nil {
		for _, args := range typeArguments(fn.Signature().TypeParams()) {
			if op := c.callFunction(fn, args); op != nil {
				instances = append(instances, instance{Op: op})
			}
		}
		return instances
	}
	origin := code.NamedOf(recv.Type()).Origin()
	for _, args := range typeArguments(origin.TypeParams()) {
		var t types.Type = origin
		if args != nil {
			var err error
			if t, err = types.Instantiate(nil, origin, args, true); err != nil {
				continue
			}
		}
		if pointer := types.NewPointer(t); len(c.constructors(pointer)) > 0 {
			t = pointer
		}
		receiver := c.shapeOf(t)
		if op := c.method(receiver, fn.Name()); op != nil && receiver.name != "" {
			instances = append(instances, instance{op, receiver, c.box(receiver, receiver)})
		}
	}
	return instances
}

func (c *Catalog) peersOf(state code.State) (ops []*Op) {
	for _, d := range state.Peers {
		if fn := d.Object.(*types.Func); fn.Signature().Recv() == nil && !d.IsMain() && c.canName(fn) {
			if op := c.callFunction(fn, nil); op != nil {
				ops = append(ops, op)
			}
		}
	}
	for _, d := range state.Settings {
		if s := c.shapeOf(d.Object.Type()); s.name != "" {
			ops = append(ops, c.add(Op{template: d.Name + " = $0", params: []param{{shape: s}}, watched: true}))
		}
	}
	return ops
}

// admitAll offers ops to admit, breadth first. Each that is allowed brings in the makers and
// methods of its parameters.
func (p *Plan) admitAll(queue []*Op, admit func(*Op) bool) {
	seen := map[*Op]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		op := queue[0]
		isOverLimit := len(seen) > maxOps && op.IsMethod()
		if seen[op] || isOverLimit {
			continue
		}
		seen[op] = true
		p.allowed[op] = p.allowed[op] || admit(op)
		if p.allowed[op] {
			for _, param := range op.params {
				queue = append(queue, p.explore(param.shape)...)
			}
		}
	}
}

// explore notes a shape and its parts, and returns the ops that they bring in.
func (p *Plan) explore(s *shape) (ops []*Op) {
	if s == nil || slices.Contains(p.shapes, s) {
		return nil
	}
	p.shapes = append(p.shapes, s)
	ops = slices.Clone(p.makersOf(s))
	if p.growsByCalls(s) {
		ops = append(ops, p.methodsOf(s)...)
	}
	for _, part := range append([]*shape{s.key, s.elem}, s.outputs...) {
		ops = append(ops, p.explore(part)...)
	}
	return ops
}

// growsByCalls reports whether methods are called on a value before it is used.
func (p *Plan) growsByCalls(s *shape) bool {
	if slices.ContainsFunc(p.instances, func(t instance) bool { return t.receiver == s }) {
		return true
	}
	return s.kind == madeKind && !types.IsInterface(s.typ) && len(stdRecipes[s.typ.String()]) == 0
}

// Ban stops the use of an op, unless the function cannot be called without it.
func (p *Plan) Ban(op *Op) (banned bool) {
	p.allowed[op] = false
	p.computeMinDepths()
	isNeeded := slices.ContainsFunc(p.instances, func(t instance) bool { return p.unbuildable(t) != nil })
	if op.Key == p.Key || isNeeded {
		p.allowed[op] = true
		p.computeMinDepths()
	}
	return !p.allowed[op]
}

// Allows reports whether programs may contain an op.
func (p *Plan) Allows(op *Op) bool { return p.allowed[op] }

func (p *Plan) canBuild(s *shape) bool { return p.minDepth[s] > 0 || s.isDynamic }

// unbuildable returns a shape that an instance needs and that cannot be built, if any.
func (p *Plan) unbuildable(t instance) *shape {
	if t.receiver != nil && !p.canBuild(t.receiver) {
		return t.receiver
	}
	for _, param := range t.params {
		nilWillDo := param.optional && param.shape.name != ""
		if !p.canBuild(param.shape) && !nilWillDo {
			return param.shape
		}
	}
	return nil
}

// computeMinDepths works out each shape's from those of its parts, until none changes.
func (p *Plan) computeMinDepths() {
	p.minDepth = map[*shape]int{}
	for changed := true; changed; {
		changed = false
		for _, s := range p.shapes {
			if h := p.minDepthFromParts(s); h != p.minDepth[s] {
				p.minDepth[s], changed = h, true
			}
		}
	}
}

// minDepthFromParts returns a shape's, from what is known so far. A collection has depth 1, as it
// can be empty, but counts as buildable only if its elements are.
func (p *Plan) minDepthFromParts(s *shape) (least int) {
	above := func(parts ...*shape) int {
		most := 0
		for _, part := range parts {
			if p.minDepth[part] == 0 {
				return 0
			}
			most = max(most, p.minDepth[part])
		}
		return most + 1
	}
	switch {
	case s.name == "":
		return 0
	case s.kind == arrayKind, s.kind == pointerKind:
		return above(s.elem)
	case s.kind == funcKind:
		return above(s.outputs...)
	case s.kind == mapKind:
		return min(1, above(s.key, s.elem))
	case s.kind == sliceKind, s.kind == chanKind:
		return min(1, above(s.elem))
	case s.kind != madeKind:
		return 1
	}
	for _, op := range s.makers {
		depth := p.minDepthOf(op)
		if depth == 0 {
			continue
		}
		if least == 0 || depth < least {
			least = depth
		}
	}
	return least
}

// minDepthOf returns the least depth of a call of an op, or 0 if it cannot be used.
func (p *Plan) minDepthOf(op *Op) int {
	if !p.allowed[op] {
		return 0
	}
	most := 0
	for _, param := range op.params {
		switch {
		case param.shape.name == "":
			return 0
		case param.mayBeNil():
		case !p.canBuild(param.shape):
			return 0
		default:
			most = max(most, p.minDepth[param.shape])
		}
	}
	return most + 1
}

// Ops returns those that programs may contain.
func (p *Plan) Ops() []*Op {
	return slices.DeleteFunc(slices.Clone(p.ops), func(op *Op) bool { return p.minDepthOf(op) == 0 })
}

// TakesData reports whether what tests pass could be of more use than random values. It cannot if
// programs have only numbers, or if the function is generic, and so does not look into its data.
func (p *Plan) TakesData() bool {
	sig := p.pair.New.Decl(p.Key).Object.(*types.Func).Signature()
	isGeneric := sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0
	return !isGeneric && slices.ContainsFunc(p.shapes, func(s *shape) bool { return !s.isNumber() && s.kind != boolKind })
}

// Functions returns the declared functions and methods that programs may call. For a method of an
// interface it has those of that name in the interface's package.
func (p *Plan) Functions() (functions []*code.Decl) {
	for _, op := range p.Ops() {
		if d := p.pair.New.Decl(op.Key); d != nil {
			functions = append(functions, d)
		} else if op.declaredIn != "" && p.pair.New.IsOwn(op.declaredIn) {
			functions = append(functions, subset.Where(p.pair.New.Package(op.declaredIn).Decls, func(d *code.Decl) bool { return op.calls(d.Key) })...)
		}
	}
	return functions
}
