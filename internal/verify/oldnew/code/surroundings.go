package code

// This file finds edits that are right only as long as what is around a call stays simple: one
// time zone, one type of each name, or a reader that never waits.

import (
	"go/ast"
	"go/types"
	"slices"
)

const surroundings = "time Now Local\nos Getenv LookupEnv Environ ExpandEnv Getwd Hostname UserHomeDir TempDir"

// frozenSurroundings finds the uses of a new variable that reads the clock's zone or the environment
// as the package loads.
func (p *Pair) frozenSurroundings(d *Decl) (doubts []Doubt) {
	for _, obj := range d.summary().objects {
		key, _ := KeyOf(obj)
		if _, isVar := obj.(*types.Var); !isVar || !p.EditedByUser(key) {
			continue
		}
		now, was := p.New.Decl(key), p.Old.Decl(key)
		isInstant := obj.Type().String() == "time.Time" // a start to measure from
		if now != nil && !isInstant && now.mentionsAny(surroundings) && (was == nil || !was.mentionsAny(surroundings)) {
			what := "now uses " + obj.Name() + ", which reads the clock, the time zone or the environment only once"
			doubts = append(doubts, Doubt{what, "Read that in each call"})
		}
	}
	return doubts
}

// typeNamesAsKeys finds the lookups by the name of a type, which two types may have in common.
func typeNamesAsKeys(_ *Version, d *Decl) (found []suspect) {
	for n := range ast.Preorder(d.Node) {
		_, isTest := n.(*ast.BinaryExpr)
		if key := d.keyOf(n); key != nil && !isTest && d.hasTypeName(key, maxHashDepth) {
			what := "takes two types of one name for the same, as it goes by " + d.Package.textOf(key)
			return []suspect{{Doubt{what, "Use the reflect.Type itself as the key"}, n}}
		}
	}
	return nil
}

// hasTypeName reports whether an expression is made with Name or String of a reflect.Type, or with %T.
func (d *Decl) hasTypeName(e ast.Expr, depth int) bool {
	info := d.Package.TypesInfo
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			owner := info.TypeOf(n.X)
			if owner != nil && owner.String() == "reflect.Type" && (n.Sel.Name == "Name" || n.Sel.Name == "String") {
				return true
			}
		case *ast.BasicLit:
			if n.Value == `"%T"` {
				return true
			}
		case *ast.Ident:
			hasIt := func(source ast.Expr) bool { return d.hasTypeName(source, depth-1) }
			if local, isVar := info.Uses[n].(*types.Var); isVar && depth > 0 && slices.ContainsFunc(d.sourcesOfLocal(local), hasIt) {
				return true
			}
		}
	}
	return false
}

// addressesAsKeys finds where a function that looks something up takes the address of a map or slice.
func addressesAsKeys(_ *Version, d *Decl) []suspect {
	nodes := slices.Collect(ast.Preorder(d.Node))
	i := slices.IndexFunc(nodes, func(n ast.Node) bool { return listed("reflect Value.Pointer Value.UnsafePointer", d.calleeKey(n)) })
	if i < 0 || !slices.ContainsFunc(nodes, func(n ast.Node) bool { return d.keyOf(n) != nil }) {
		return nil
	}
	what := "may take a value for unchanged because its address is, as it goes by " + d.Package.textOf(nodes[i])
	return []suspect{{Doubt{what, "Go by the value's content, which a caller can change in place"}, nodes[i]}}
}

// callsUnderLocks finds where a function holds a lock of the package, and runs code that its caller
// gave it. That code may wait for another call, which waits for the lock. Lock and Unlock are taken
// in the order of the source.
func callsUnderLocks(_ *Version, d *Decl) (found []suspect) {
	if d.Func() == nil {
		return nil
	}
	var held string
	ast.PreorderStack(d.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		if !isCall || found != nil {
			return found == nil
		}
		_, isDeferred := stack[len(stack)-1].(*ast.DeferStmt)
		switch callee, lock := d.calleeKey(call), d.packageVariableOf(call.Fun); {
		case lock != "" && listed("sync Mutex.Lock RWMutex.Lock", callee):
			held = lock
		case lock == held && !isDeferred && listed("sync Mutex.Unlock RWMutex.Unlock", callee):
			held = ""
		case held != "" && d.runsCallersCode(call):
			what := "may deadlock, as it holds the lock " + held + " while its caller's code runs in " + d.Package.textOf(call.Fun)
			found = []suspect{{Doubt{what, "Release the lock first, or use a sync.Pool"}, call}}
		}
		return true
	})
	return found
}

// packageVariableOf names the package variable from which an expression selects, or is empty.
func (d *Decl) packageVariableOf(e ast.Expr) string {
	for {
		selector, ok := ast.Unparen(e).(*ast.SelectorExpr)
		if !ok {
			break
		}
		e = selector.X
	}
	if id, ok := e.(*ast.Ident); ok {
		if v, isVar := d.Package.TypesInfo.Uses[id].(*types.Var); isVar && v.Kind() == types.PackageVar {
			return v.Name()
		}
	}
	return ""
}

// runsCallersCode reports whether a call is of a parameter that is a function, a reader, a writer
// or the like, or is given one.
func (d *Decl) runsCallersCode(call *ast.CallExpr) bool {
	operands := append([]ast.Expr{call.Fun}, call.Args...)
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		operands[0] = selector.X
	}
	return slices.ContainsFunc(operands, func(e ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		v, isVar := d.Package.TypesInfo.Uses[id].(*types.Var)
		if !isVar || v.Kind() != types.ParamVar {
			return false
		}
		_, isFunction := v.Type().Underlying().(*types.Signature)
		doesIO := func(method string) bool {
			found, _, _ := types.LookupFieldOrMethod(v.Type(), true, nil, method)
			return found != nil
		}
		return isFunction || types.IsInterface(v.Type()) && (doesIO("Read") || doesIO("Write"))
	})
}
