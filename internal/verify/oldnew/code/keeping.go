package code

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// A Keeping is a statement that bears on what is left once a call has returned.
type Keeping struct {
	Act      Act
	Function Key
	Line     int // of the statement
	// Holder is the package variable or the field that it acts on, if that is plain.
	Holder types.Object
	// OpenKey is whether it Adds under a key that has too many values to keep them all.
	OpenKey bool
}

// An Act is what a [Keeping] does.
type Act int

// The acts.
const (
	Stores    Act = iota // a reference, in memory that may outlive the call
	Adds                 // to a collection that may
	Releases             // it deletes, closes, stops, or takes part in a channel's traffic
	Starts               // a goroutine or a coroutine
	Schedules            // a timer or a finalizer
)

// The standard library's part in each act.
const (
	adding = `sync Map.Store Map.LoadOrStore Map.Swap Map.CompareAndSwap
container/list List.Push* List.Insert*
container/heap Push
maps Copy Insert
expvar`
	storing = `sync Pool.* Once*
sync/atomic Value.* Pointer.*
bytes Buffer.Write* Buffer.Grow Buffer.ReadFrom
strings Builder.Write* Builder.Grow
container/ring
reflect !TypeOf !ValueOf *Of
context WithValue
runtime Pinner.*
unique`
	starting   = "sync WaitGroup.Go\niter Pull*"
	scheduling = `time After* Tick NewTicker NewTimer Timer.Reset
context AfterFunc WithCancel* WithTimeout* WithDeadline*
runtime SetFinalizer AddCleanup`
)

// releasing has the starts of the names, in lower case, of the functions that let go of something.
var releasing = []string{"cancel", "clear", "close", "delete", "loadanddelete", "pop", "release", "remove", "shutdown", "stop", "wait"}

// Keepings returns those of a declaration. It errs towards more: all memory may outlive the call
// but that of a variable which the function itself fills with a new value.
func (d *Decl) Keepings() []Keeping {
	finder := keepingFinder{Decl: d, info: d.Package.TypesInfo, fresh: d.freshVariables()}
	ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		finder.stack = append(append(finder.stack[:0], stack...), n)
		finder.visit(n)
		return true
	})
	return finder.found
}

type keepingFinder struct {
	*Decl
	info  *types.Info
	fresh map[types.Object]bool
	stack []ast.Node // down to the node being visited
	found []Keeping
}

func (f *keepingFinder) visit(n ast.Node) {
	switch n := n.(type) {
	case *ast.GoStmt:
		f.note(Starts, nil, nil)
	case *ast.SendStmt:
		f.note(Releases, n.Chan, nil)
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			f.note(Releases, n.X, nil)
		}
	case *ast.RangeStmt:
		if _, isChannel := f.info.TypeOf(n.X).Underlying().(*types.Chan); isChannel {
			f.note(Releases, n.X, nil)
		}
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if n.Tok != token.DEFINE && f.mayOutlive(left) {
				f.visitAssignment(left, n.Rhs[min(i, len(n.Rhs)-1)])
			}
		}
	case *ast.IncDecStmt:
		if f.mayOutlive(n.X) {
			f.visitAssignment(n.X, nil)
		}
	case *ast.CallExpr:
		f.visitCall(n)
	}
}

func (f *keepingFinder) visitAssignment(left, right ast.Expr) {
	if index, ok := ast.Unparen(left).(*ast.IndexExpr); ok {
		if _, isMap := f.info.TypeOf(index.X).Underlying().(*types.Map); isMap {
			f.note(Adds, left, index.Index)
			return
		}
	}
	if call, ok := right.(*ast.CallExpr); ok && typeutil.Callee(f.info, call) == types.Universe.Lookup("append") {
		f.note(Adds, left, nil)
	} else if t := f.info.TypeOf(left); t != nil && refers(t) {
		f.note(Stores, left, nil)
	}
}

func (f *keepingFinder) visitCall(call *ast.CallExpr) {
	callee := typeutil.Callee(f.info, call)
	if callee == nil {
		return
	}
	var subject, first ast.Expr
	if len(call.Args) > 0 {
		subject, first = call.Args[0], call.Args[0]
	}
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	isMethod := f.info.Selections[selector] != nil
	if isMethod {
		subject = selector.X
	}
	key, _ := KeyOf(callee)
	isNamedAsRelease := slices.ContainsFunc(releasing, func(start string) bool {
		return strings.HasPrefix(strings.ToLower(callee.Name()), start)
	})
	switch {
	case listed(starting, key):
		f.note(Starts, nil, nil)
	case listed(scheduling, key):
		f.note(Schedules, nil, nil)
	case isNamedAsRelease:
		f.note(Releases, subject, nil)
	case isMethod && !f.mayOutlive(selector):
	case listed(adding, key) && key.Path == "sync":
		f.note(Adds, subject, first)
	case listed(adding, key):
		f.note(Adds, subject, nil)
	case listed(storing, key):
		f.note(Stores, subject, nil)
	}
}

// note adds a keeping for the statement being visited. The subject and the key may be nil.
func (f *keepingFinder) note(act Act, subject, key ast.Expr) {
	k := Keeping{Act: act, Function: f.Key, Line: f.Position().Line}
	for i, n := range f.stack[1:] {
		switch f.stack[i].(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
			_, isStatement := n.(ast.Stmt)
			_, isCase := n.(*ast.CaseClause)
			_, isComm := n.(*ast.CommClause)
			if isStatement && !isCase && !isComm {
				k.Line = f.Package.Fset.PositionFor(n.Pos(), false).Line
			}
		}
	}
	k.Holder, _ = f.placeOf(subject)
	if k.Holder == nil && f.Func() == nil {
		k.Holder = f.Object // whose closure has captured the place
	}
	k.OpenKey = key != nil && f.info.Types[key].Value == nil && isOpen(f.info.TypeOf(key)) && !f.isRunOnce()
	f.found = append(f.found, k)
}

// isRunOnce reports whether the node being visited is in a function that is given to a sync.Once.
func (f *keepingFinder) isRunOnce() bool {
	return slices.ContainsFunc(f.stack, func(n ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		if !isCall {
			return false
		}
		key, _ := KeyOf(typeutil.Callee(f.info, call))
		return listed("sync Once*", key)
	})
}

// placeOf climbs down from x.f[i].g to x. It returns that variable, which is nil if a call or the
// like is there, and the holder: x if that is a package variable, or else the field nearest to it.
func (f *keepingFinder) placeOf(e ast.Expr) (holder, root types.Object) {
	for {
		switch x := e.(type) {
		case *ast.ParenExpr:
			e = x.X
		case *ast.StarExpr:
			e = x.X
		case *ast.UnaryExpr:
			e = x.X
		case *ast.IndexExpr:
			e = x.X
		case *ast.SliceExpr:
			e = x.X
		case *ast.SelectorExpr:
			switch s := f.info.Selections[x]; {
			case s == nil:
				e = x.Sel
			case s.Kind() == types.FieldVal:
				holder, e = s.Obj(), x.X
			default:
				e = x.X
			}
		case *ast.Ident:
			root = f.info.ObjectOf(x)
			if _, isGlobal := KeyOf(root); isGlobal {
				return root, root
			}
			return holder, root
		default:
			return holder, nil
		}
	}
}

// mayOutlive reports whether a write to a place may be seen after the function returns.
func (f *keepingFinder) mayOutlive(place ast.Expr) bool {
	name, isName := ast.Unparen(place).(*ast.Ident)
	if isName && name.Name == "_" {
		return false
	}
	_, root := f.placeOf(place)
	if _, isGlobal := KeyOf(root); isGlobal || root == nil {
		return true
	}
	for i, n := range f.stack {
		if _, isClosure := n.(*ast.FuncLit); !isClosure || n.Pos() <= root.Pos() && root.Pos() < n.End() {
			continue
		}
		if call, isCalled := f.stack[i-1].(*ast.CallExpr); !isCalled || call.Fun != n {
			return true // a closure that may be kept has captured it
		}
	}
	return !isName && !f.fresh[root]
}

// freshVariables returns the local variables that only ever hold what the function has just made:
// a zero value, a literal with no parts, or what make or new gives, perhaps appended to.
func (d *Decl) freshVariables() map[types.Object]bool {
	info, fresh := d.Package.TypesInfo, map[types.Object]bool{}
	var isNew func(ast.Expr, types.Object) bool
	isNew = func(e ast.Expr, self types.Object) bool {
		switch e := e.(type) {
		case *ast.CompositeLit:
			return len(e.Elts) == 0
		case *ast.UnaryExpr:
			return e.Op == token.AND && isNew(e.X, nil)
		case *ast.Ident:
			return self != nil && info.Uses[e] == self
		case *ast.CallExpr:
			builtin, ok := typeutil.Callee(info, e).(*types.Builtin)
			return ok && (builtin.Name() != "append" || isNew(e.Args[0], self))
		}
		return false
	}
	set := func(name *ast.Ident, values []ast.Expr, i int) {
		obj := info.ObjectOf(name)
		wasFresh := fresh[obj] || info.Defs[name] != nil
		fresh[obj] = wasFresh && (len(values) == 0 || i < len(values) && isNew(values[i], obj))
	}
	for n := range ast.Preorder(d.Node) {
		switch n := n.(type) {
		case *ast.ValueSpec:
			for i, name := range n.Names {
				set(name, n.Values, i)
			}
		case *ast.AssignStmt:
			for i, left := range n.Lhs {
				if name, ok := left.(*ast.Ident); ok {
					set(name, n.Rhs, i)
				}
			}
		}
	}
	return fresh
}

// refers reports whether a value of a type can keep other memory alive.
func refers(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&types.IsString != 0 || t.Kind() == types.UnsafePointer
	case *types.Array:
		return refers(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return refers(f.Type()) })
	}
	return true
}

// isOpen reports whether a type has a string or a wide number, and not only what a program has
// few of, such as a reflect.Type or a byte.
func isOpen(t types.Type) bool {
	_, isNamed := types.Unalias(t).(*types.Named)
	switch t := t.Underlying().(type) {
	case *types.Basic:
		narrow := []types.BasicKind{types.Bool, types.Int8, types.Uint8, types.Int16, types.Uint16, types.Uintptr, types.UnsafePointer}
		mayBeEnum := isNamed && t.Info()&types.IsInteger != 0
		return !mayBeEnum && !slices.Contains(narrow, t.Kind())
	case *types.Array:
		return true
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return isOpen(f.Type()) })
	}
	return false
}

// Source returns one line of the declaration's file, without its indentation.
func (d *Decl) Source(line int) string {
	file := d.Package.Fset.File(d.Node.Pos())
	text, _, _ := strings.Cut(string(d.Package.sources[file.Name()][file.Offset(file.LineStart(line)):]), "\n")
	return strings.TrimSpace(text)
}

// StaticSize returns the bytes that a package variable takes by its type alone, and 0 for all else.
func (d *Decl) StaticSize() int64 {
	if _, isVar := d.Object.(*types.Var); !isVar || d.Package.TypesSizes == nil {
		return 0
	}
	return d.Package.TypesSizes.Sizeof(d.Object.Type())
}

// LoadsDifferently reports whether loading a package, with all that it imports, may run other code
// than it did.
func (p *Pair) LoadsDifferently(path string) bool {
	imported := map[string]bool{}
	for pkg := range packages.Postorder([]*packages.Package{p.Old.Package(path).Package}) {
		imported[pkg.ID] = true
	}
	for pkg := range packages.Postorder([]*packages.Package{p.New.Package(path).Package}) {
		if !imported[pkg.ID] && !p.New.IsStandard(pkg.ID) {
			return true
		}
	}
	return len(p.ChangedInitialisers(path)) > 0
}

// ChangedInitialisers returns the variables and init functions that the change affects, in a
// package and the user's packages below it.
func (p *Pair) ChangedInitialisers(path string) (changed []*Decl) {
	for _, pkg := range p.New.OwnImports(path) {
		changed = append(changed, slices.DeleteFunc(pkg.initialisers(), func(d *Decl) bool { return !p.isAffected(d.Key) })...)
	}
	return changed
}

// IsLock reports whether a variable is a mutex, or a struct or a pointer to one that has one as a field.
func (d *Decl) IsLock() bool {
	isMutex := func(t types.Type) bool { return t.String() == "sync.Mutex" || t.String() == "sync.RWMutex" }
	t := d.Object.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, isStruct := t.Underlying().(*types.Struct)
	isGuarded := isStruct && slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return isMutex(f.Type()) })
	return isMutex(t) || isGuarded
}
