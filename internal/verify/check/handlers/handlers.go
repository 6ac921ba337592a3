// Package handlers finds package-level state that HTTP handlers and exported
// functions write with no synchronisation. A server runs its handlers at the same
// time, which tests seldom do, so the race detector misses these.
//
// Wherever it cannot tell, it keeps quiet. Any lock counts as the right one, and
// it follows no call through an interface or a function value.
//
// [Find] works in three steps:
//
//  1. Each function gets a summary, by a walk in source order that tracks which locks
//     may be held (summary.go). A write with none is an effect, on a package-level
//     variable or through a parameter (variables.go). A call adds the effects of the
//     callee, with the arguments in place of its parameters. For the standard library
//     those come from a table (library.go).
//  2. Middleware that calls a handler while it holds a lock clears the handlers that
//     are passed to it. If those cannot be told, it clears all in the package
//     (middleware.go).
//  3. The effects on package-level variables of the remaining handlers, and of
//     exported functions, are the result. A handler's receiver counts as such a
//     variable if one is served.
package handlers

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"
)

// A Write changes a package-level variable, or what it refers to.
type Write struct {
	Position token.Position
	Variable string
	Kind     Kind
	Method   string // for Call: "bytes.Buffer.Write"
	// ReadLocked says that a read lock is held, which does not protect a write.
	ReadLocked bool
	// Entry is where the function that reaches the write is declared.
	Entry token.Position
	// Handler is false for an entry that is only exported, which its callers may
	// or may not run concurrently.
	Handler bool
}

// A Kind is a way to write.
type Kind int

// The kinds.
const (
	Assign Kind = iota
	Count       // ++, += and the like, of a number
	Append
	Map
	Call // of a library function that is not safe for concurrent use
)

// A function is a declaration or a literal.
type function struct {
	pkg       *packages.Package
	node      ast.Node
	body      *ast.BlockStmt
	signature *types.Signature

	called, referenced bool // by name, and as a value
	guarded            bool // it is handed to middleware that holds a lock
	summary            *summary
}

// A program is the functions of some packages, which are type-checked apart. So
// declarations are known by their full names, and not by their objects.
type program struct {
	pkgs      []*packages.Package
	functions []*function
	declared  map[string]*function
	literals  map[*ast.FuncLit]*function
	// serialised has the packages where middleware holds a lock around handlers unknown.
	serialised map[*packages.Package]bool
	ownRandom  bool // some type is a source of random numbers, perhaps a locked one
}

// Find returns the unsynchronised writes that each of the packages' handlers and
// exported functions can reach within those packages, by line, handlers first.
func Find(pkgs []*packages.Package) (writes []Write) {
	p := newProgram(pkgs)
	p.findLockingMiddleware()
	for _, f := range p.functions {
		if p.isHandler(f) {
			writes = append(writes, p.writesOf(f, true)...)
		}
	}
	for _, f := range p.functions {
		if f.isImportable() && !takesRequest(f.signature) {
			writes = append(writes, p.writesOf(f, false)...)
		}
	}
	slices.SortStableFunc(writes, func(a, b Write) int {
		return cmp.Or(
			cmp.Compare(a.Position.Filename, b.Position.Filename),
			a.Position.Line-b.Position.Line,
			cmp.Compare(a.Variable, b.Variable),
		)
	})
	return writes
}

func (p *program) writesOf(f *function, isHandler bool) (writes []Write) {
	served := sync.OnceValue(func() *types.Var { return p.globalOfType(f) })
	for _, e := range p.summarise(f).effects {
		if isHandler && e.target == f.signature.Recv() {
			e.target = served()
		}
		if e.target != nil && isGlobal(e.target) {
			e.Variable, e.Entry, e.Handler = e.target.Name(), f.pkg.Fset.Position(f.node.Pos()), isHandler
			writes = append(writes, e.Write)
		}
	}
	return writes
}

func newProgram(pkgs []*packages.Package) *program {
	p := &program{
		pkgs:       pkgs,
		declared:   map[string]*function{},
		literals:   map[*ast.FuncLit]*function{},
		serialised: map[*packages.Package]bool{},
	}
	p.inspect(p.declare)
	callees := map[ast.Node]bool{}
	p.inspect(func(pkg *packages.Package, n ast.Node) {
		switch n := n.(type) {
		case *ast.CallExpr:
			callees[nameIn(n.Fun)] = true
		case *ast.Ident, *ast.FuncLit:
			if f := p.functionAt(pkg, n.(ast.Expr)); f != nil {
				f.called, f.referenced = f.called || callees[n], f.referenced || !callees[n]
			}
		}
	})
	return p
}

func (p *program) inspect(visit func(*packages.Package, ast.Node)) {
	for _, pkg := range p.pkgs {
		for _, file := range pkg.Syntax {
			for n := range ast.Preorder(file) {
				visit(pkg, n)
			}
		}
	}
}

func (p *program) declare(pkg *packages.Package, n ast.Node) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if obj, ok := pkg.TypesInfo.Defs[n.Name].(*types.Func); ok && n.Body != nil {
			p.declared[obj.FullName()] = &function{pkg: pkg, node: n, body: n.Body, signature: obj.Signature()}
			p.functions = append(p.functions, p.declared[obj.FullName()])
			isNamedLikeSource := obj.Name() == "Int63" || obj.Name() == "Uint64"
			if n.Recv != nil && isNamedLikeSource {
				p.ownRandom = true
			}
		}
	case *ast.FuncLit:
		if signature, ok := pkg.TypesInfo.TypeOf(n).(*types.Signature); ok {
			p.literals[n] = &function{pkg: pkg, node: n, body: n.Body, signature: signature}
			p.functions = append(p.functions, p.literals[n])
		}
	}
}

// nameIn returns the identifier or literal that an expression for a function ends in.
func nameIn(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return nameIn(e.X)
	case *ast.IndexListExpr:
		return nameIn(e.X)
	default:
		return e
	}
}

// functionAt returns the function that an expression names, or nil.
func (p *program) functionAt(pkg *packages.Package, e ast.Expr) *function {
	switch e := nameIn(e).(type) {
	case *ast.FuncLit:
		return p.literals[e]
	case *ast.Ident:
		if obj, ok := pkg.TypesInfo.Uses[e].(*types.Func); ok {
			return p.declared[obj.Origin().FullName()]
		}
	}
	return nil
}

// isHandler leaves out a function that is only ever called by name, since its
// callers may hold a lock.
func (p *program) isHandler(f *function) bool {
	mayBeServed := f.referenced || !f.called || f.isServeHTTP()
	isBehindLock := f.guarded || p.serialised[f.pkg]
	return takesRequest(f.signature) && mayBeServed && !isBehindLock
}

func (f *function) isImportable() bool {
	decl, ok := f.node.(*ast.FuncDecl)
	return ok && decl.Name.IsExported() && f.pkg.Name != "main"
}

func (f *function) isServeHTTP() bool {
	decl, ok := f.node.(*ast.FuncDecl)
	return ok && decl.Recv != nil && decl.Name.Name == "ServeHTTP"
}

// globalOfType returns a package-level variable that a method may be called on, or nil.
func (p *program) globalOfType(method *function) *types.Var {
	receiver := typeName(method.signature.Recv().Type())
	for _, pkg := range p.pkgs {
		for _, name := range pkg.Types.Scope().Names() {
			v, ok := pkg.Types.Scope().Lookup(name).(*types.Var)
			if ok && typeName(v.Type()) == receiver && p.isServed(v, method) {
				return v
			}
		}
	}
	return nil
}

// isServed reports whether a variable's method is taken as a value, or for
// ServeHTTP whether the variable is passed to a function as a handler.
func (p *program) isServed(v *types.Var, method *function) (served bool) {
	p.inspect(func(pkg *packages.Package, n ast.Node) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return
		}
		for _, arg := range call.Args {
			if selector, ok := arg.(*ast.SelectorExpr); ok && p.functionAt(pkg, arg) == method {
				arg = selector.X
			} else if !method.isServeHTTP() {
				continue
			}
			if address, ok := arg.(*ast.UnaryExpr); ok {
				arg = address.X
			}
			if id, ok := arg.(*ast.Ident); ok && pkg.TypesInfo.Uses[id] == v {
				served = true
			}
		}
	})
	return served
}

func isGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }
