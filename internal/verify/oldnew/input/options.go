package input

import (
	"go/types"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// surroundings holds the ops that only stories use. They change or show what lies around a call.
type surroundings struct {
	settings []*Op            // each assigns to a package variable, until the program ends
	setters  map[*shape][]*Op // each assigns to a field of a value, or to the elements of a slice
	readers  map[*shape][]*Op // each shows something of a value that a callback was given
	// callbacks has the parameters of each function type, and handler makes an http.Handler of one.
	callbacks map[*shape][]*shape
	handler   *Op
}

// AddOptions lets stories set the options that the old version can read.
func (p *Plan) AddOptions(old *code.Reach, admit func(*Op) bool) {
	p.setters = map[*shape][]*Op{}
	for _, option := range p.pair.Options(p.pkg.ID, old) {
		if s := p.shapeOf(option.Type); s.name != "" {
			op := Op{template: option.Expr + " = $0", params: []param{{shape: s, name: "option"}}, watched: true}
			op.sets, op.ReplacesDefault = option.Expr, option.HasContract
			p.settings = append(p.settings, p.add(op))
		}
	}
	ops := slices.Clone(p.settings)
	for _, s := range p.shapes {
		for _, f := range p.pair.OptionFields(s.typ, old) {
			if to := p.shapeOf(f.Type()); s.name != "" && to.name != "" {
				ops = append(ops, p.addSetter(s, "$0."+f.Name()+" = $1", param{shape: to, name: f.Name()}))
			}
		}
	}
	p.admitAll(ops, admit)
	p.computeMinDepths()
}

// HasOptions reports whether [Plan.AddOptions] found any.
func (p *Plan) HasOptions() bool { return len(p.settings)+len(p.setters) > 0 }

func (p *Plan) addSetter(of *shape, template string, to param) *Op {
	receiver := of.name
	if _, isStruct := of.typ.Underlying().(*types.Struct); isStruct {
		receiver = "*" + receiver
	}
	op := p.add(Op{template: template, receiverType: receiver, params: []param{to}, watched: true})
	p.setters[of] = append(p.setters[of], op)
	return op
}

// AddState lets stories write over the function's slices, and look at what callbacks were given.
// It must follow [Plan.AddOptions].
func (p *Plan) AddState(admit func(*Op) bool) {
	var ops []*Op
	for _, t := range p.instances {
		for _, at := range t.params {
			if at.kind == bytesKind || at.kind == sliceKind && at.elem.isScalar() {
				ops = append(ops, p.addSetter(at.shape, "copy($0, $1)", param{shape: at.shape}))
			}
		}
	}
	p.readers, p.callbacks = map[*shape][]*Op{}, map[*shape][]*shape{}
	shapes := slices.Clone(p.shapes)
	if i := slices.IndexFunc(shapes, (*shape).isHandler); i >= 0 {
		serve := shapes[i].typ.Underlying().(*types.Interface).Method(0).Signature()
		callback := p.shapeOf(types.NewSignatureType(nil, nil, nil, serve.Params(), nil, false))
		p.handler = p.convert("‹net/http›.Handler(‹net/http›.HandlerFunc($0))", shapes[i], callback)
		ops, shapes = append(ops, p.handler), append(shapes, callback)
	}
	for _, s := range shapes {
		if s.kind != funcKind {
			continue
		}
		for _, t := range tupleTypes(s.typ.Underlying().(*types.Signature).Params()) {
			given := p.shapeOf(t)
			p.callbacks[s] = append(p.callbacks[s], given)
			p.readers[given] = p.readersOf(given)
			ops = append(ops, p.readers[given]...)
		}
	}
	p.admitAll(ops, admit)
	p.computeMinDepths()
}

func (s *shape) isHandler() bool { return s.name == "‹net/http›.Handler" }

// readersOf returns the ways to look at a value that can change after a callback has got it: as it
// is, and through the package's functions that take nothing else.
func (p *Plan) readersOf(s *shape) (ops []*Op) {
	switch s.typ.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Slice:
	default:
		if s.name != "‹context›.Context" {
			return nil
		}
	}
	if len(stdRecipes[s.typ.String()]) == 0 {
		ops = append(ops, p.add(Op{template: "$0", params: []param{{shape: s, name: "kept"}}, results: []types.Type{s.typ}, watched: true}))
	}
	for _, d := range p.pkg.Decls {
		fn, ok := d.Object.(*types.Func)
		if !ok || !fn.Exported() || !p.canName(fn) || len(ops) == maxMakers {
			continue
		}
		sig := fn.Signature()
		isPlain := sig.Recv() == nil && sig.TypeParams().Len() == 0 && sig.Results().Len() > 0
		if isPlain && sig.Params().Len() == 1 && types.Identical(sig.Params().At(0).Type(), s.typ) {
			ops = append(ops, p.callFunction(fn, nil))
		}
	}
	return ops
}
