package facts

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A Startup says how a function is involved in initialising the package's
// variables, and so whether it can start or stop using one.
type Startup int

const (
	// Ordered means that Go initialises a new variable before the function needs it.
	Ordered Startup = iota
	// Hidden means that an initialiser may reach the function through an
	// interface, and Go doesn't order variables for that.
	Hidden
	// Reordered means that a change of dependencies may change the order in
	// which other variables are initialised, and that this could show.
	Reordered
)

// An initialiser is the initial value of a package-level variable.
type initialiser struct {
	pos     token.Pos
	inert   bool              // it has no effect and reads no variable
	refers  map[ast.Decl]bool // what Go sees it depend on
	reaches map[ast.Decl]bool // what it may run besides
}

// Startup says whether the function can use a new variable that is declared just above it.
func (f *Func) Startup() Startup { return f.startupWith(f.Decl.Pos()) }

// StartupWithout says whether the function can stop using a package-level variable.
func (f *Func) StartupWithout(v *types.Var) Startup { return f.startupAround(v.Pos(), true) }

func (f *Func) startupWith(variable token.Pos) Startup { return f.startupAround(variable, false) }

// startupAround is told whether the function uses the variable already. What waits for
// it then has been overtaken, so it comes later in the list than what it would precede.
func (f *Func) startupAround(variable token.Pos, inUse bool) Startup {
	var waiting, others []*initialiser
	hidden := false
	for _, init := range f.startup() {
		if !f.precedes(init.pos, variable) {
			continue
		}
		hidden = hidden || init.reaches[f.Decl]
		isOwn := f.Decl.Pos() <= init.pos && init.pos < f.Decl.End() // the function is a literal in it
		if init.refers[f.Decl] || isOwn {
			waiting = append(waiting, init)
		} else if inUse || len(waiting) > 0 || !init.pos.IsValid() {
			others = append(others, init)
		}
	}
	active := func(init *initialiser) bool { return !init.inert }
	dispatches := func(init *initialiser) bool { return len(init.reaches) > 0 }
	orderShows := slices.ContainsFunc(waiting, active) && slices.ContainsFunc(others, active)
	switch {
	case len(waiting) == 0:
	case orderShows || mayChangePlaces(waiting, inUse) || slices.ContainsFunc(others, dispatches):
		return Reordered
	}
	if hidden {
		return Hidden
	}
	return Ordered
}

// mayChangePlaces reports whether those that wait for a variable may show a new order among
// themselves. Once the function stops using it, some may still wait and others not. If it
// starts to, all are ready at once, and run in the order that they are declared.
func mayChangePlaces(waiting []*initialiser, inUse bool) bool {
	var places []token.Pos
	for _, init := range waiting {
		if !init.inert {
			places = append(places, init.pos)
		}
	}
	return inUse && len(places) > 1 || !slices.IsSorted(places)
}

// precedes reports whether a may come before b. Build systems are free to order files.
func (p *Package) precedes(a, b token.Pos) bool { return a < b || p.Fset.File(a) != p.Fset.File(b) }

// initialisers lists the package's initialisers in the order that they run. The
// first stands for the files of other builds.
func (p *Package) initialisers() []*initialiser {
	var list []*initialiser
	if names := p.neighbours().atStartup; len(names) > 0 {
		w := p.newWalk()
		w.anyMethod = true
		for name := range names {
			w.object(p.Types.Scope().Lookup(name))
		}
		w.dispatch()
		list = append(list, &initialiser{reaches: w.decls})
	}
	for _, init := range p.Info.InitOrder {
		list = append(list, p.initialiser(init.Rhs))
	}
	return list
}

func (p *Package) initialiser(value ast.Expr) *initialiser {
	w := p.newWalk()
	w.node(value)
	effect := p.Effects(value)
	reads := Any(value, func(id *ast.Ident) bool { return p.Var(id) != nil && !IsLocal(p.Var(id)) })
	// A function that is only mentioned reads nothing yet.
	callsReader := w.readsVariable && Any(value, p.callsFunction)
	init := &initialiser{pos: value.Pos(), inert: effect&Unknown == 0 && !reads && !callsReader, refers: w.decls}
	if effect&Unknown != 0 {
		w.decls = map[ast.Decl]bool{}
		w.dispatch()
		init.reaches = w.decls
	}
	return init
}

// A walk follows references from an initialiser.
type walk struct {
	p             *Package
	decls         map[ast.Decl]bool
	seen          map[types.Object]bool
	types         typeutil.Map
	named         []*types.Named  // this package's types that it handles
	methods       map[string]bool // called through an interface
	anyExported   bool            // it hands values to other packages
	anyMethod     bool
	readsVariable bool
}

func (p *Package) newWalk() *walk {
	return &walk{p: p, decls: map[ast.Decl]bool{}, seen: map[types.Object]bool{}, methods: map[string]bool{}}
}

func (w *walk) node(root ast.Node) {
	for e := range All[ast.Expr](root) {
		w.typ(w.p.Info.TypeOf(e))
		switch e := e.(type) {
		case *ast.Ident:
			w.object(w.p.Info.Uses[e])
		case *ast.CallExpr:
			local := w.p.Declaration(e) != nil || w.p.Info.Types[e.Fun].IsType() || w.p.Info.Types[e.Fun].IsBuiltin()
			if !local && w.handsOver(e) {
				w.anyExported = true
			}
		}
	}
}

// handsOver reports whether the callee may get hold of a value with methods.
func (w *walk) handsOver(call *ast.CallExpr) bool {
	sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	return !ok || w.p.Info.Selections[sel] != nil || !w.p.passesOnlyScalars(call)
}

func (w *walk) object(obj types.Object) {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
		if receiver := fn.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
			w.methods[fn.Name()] = true
		}
	}
	name := w.p.defs[obj]
	if name == nil || IsLocal(obj) || w.seen[obj] {
		return
	}
	w.seen[obj] = true
	w.typ(obj.Type())
	switch decl := w.p.parents[name].(type) {
	case *ast.FuncDecl:
		w.decls[decl] = true
		w.node(decl)
	case *ast.ValueSpec:
		w.readsVariable = w.readsVariable || is[*types.Var](obj)
		w.decls[w.p.parents[decl].(ast.Decl)] = true
		w.node(decl)
	}
}

func (w *walk) typ(t types.Type) {
	if t == nil || w.types.Set(t, true) != nil {
		return
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			w.typ(arg)
		}
		if t.Obj().Pkg() == w.p.Types {
			w.named = append(w.named, t.Origin())
			w.typ(t.Origin().Underlying())
		}
	case *types.Struct:
		for field := range t.Fields() {
			w.typ(field.Type())
		}
	case *types.Map:
		w.typ(t.Key())
		w.typ(t.Elem())
	case interface{ Elem() types.Type }:
		w.typ(t.Elem())
	}
}

// dispatch follows the methods that may be called through interfaces.
func (w *walk) dispatch() {
	for before := -1; before != len(w.seen); {
		before = len(w.seen)
		for _, named := range w.named {
			for method := range named.Methods() {
				isHandedOver := w.anyExported && method.Exported()
				if w.anyMethod || w.methods[method.Name()] || isHandedOver {
					w.object(method)
				}
			}
		}
	}
}
