package rules

// caller-allocates splits a function that returns a new object into a wrapper, which
// allocates and is small enough to inline, and the rest, which fills the object in:
//
//	func New() *T { t := &T{…}; …; return t }    func New() *T { return newInto(new(T)) }
//	return &T{…}, or newT(…) that does only that    *dst = T{…}; return dst
//
// A caller that does not keep the object then has it on its stack. Where a new frame
// could be seen, a private function takes the parameter itself, and needs no wrapper.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var callerAllocates = newRule("caller-allocates", "split off a wrapper that inlines, so the caller keeps the object",
	findReturnedObjects, winsAtAnySize())

// maxWrapped is how many parameters and further results a wrapper can pass on and still inline.
const maxWrapped = 6

// A maker is a function whose first result is a new object, unless it fails.
type maker struct {
	header
	object      types.Type
	allocations []ast.Expr
	held        *types.Var // the variable that holds the only allocation, or nil
}

func findReturnedObjects(fn *facts.Func) []finding {
	m, ok := makerOf(fn)
	if !ok || inlineCost(fn, fn.Body, 0) <= inlineBudget || !m.hasBorrower() {
		return nil
	}
	spelt, ok := spellType(fn, m.object, fn.Body.Lbrace+1)
	switch {
	case !ok || fn.Hides("new") || !fn.PortableType(m.decl.Type.Results.List[0].Type):
		return nil
	case fn.SeesFrames(fn.Body) && m.canTakeParameter():
		return []finding{offer("", nodesOf(m.allocations), m.addParameter(spelt))}
	case recovers(fn, fn.Body):
		return []finding{refuse("", m.allocations[0], "the function calls recover")}
	}
	return []finding{offer("", nodesOf(m.allocations), m.split(spelt))}
}

func makerOf(fn *facts.Func) (m maker, ok bool) {
	if m.header, ok = headerOf(fn); !ok || m.decl.Type.Results == nil {
		return m, false
	}
	results := fn.SignatureOf(m.decl).Results()
	if results.Len() == 0 || !isPointer(results.At(0).Type()) || len(m.params)+2*(results.Len()-1) > maxWrapped {
		return m, false
	}
	m.object = types.Unalias(results.At(0).Type()).(*types.Pointer).Elem()
	_, isStruct := m.object.Underlying().(*types.Struct)
	if size := roughSize(m.object); !isStruct || size == 0 || size > maxObjectSize {
		return m, false
	}
	for ret := range facts.All[*ast.ReturnStmt](fn.Body) {
		if fn.Owner(ret) == m.decl && !m.add(ret, results.Len()) {
			return m, false
		}
	}
	return m, len(m.allocations) > 0
}

// add reports whether ret fails or gives a new object. If it could give anything else,
// the wrapper would allocate for nothing.
func (m *maker) add(ret *ast.ReturnStmt, results int) bool {
	fn := m.fn
	if len(ret.Results) != results {
		return false
	}
	result := ast.Unparen(ret.Results[0])
	if v := fn.Local(result); v != nil {
		return m.hold(v)
	}
	if fn.IsNil(result) {
		return fn.Fails(ret)
	}
	othersAreConstant := every(ret.Results[1:], func(e ast.Expr) bool { return fn.IsNil(e) || fn.IsConstant(e) })
	m.allocations = append(m.allocations, result)
	return m.held == nil && othersAreConstant && fn.Listed(ret) && m.isNew(result)
}

// hold accepts a variable that is given a new object once, and keeps it.
func (m *maker) hold(v *types.Var) bool {
	if len(m.allocations) > 0 {
		return v == m.held
	}
	fn := m.fn
	def, _ := fn.Definition(v)
	isOnce := def.Alone && fn.Parent(def.Stmt) == fn.Body && !fn.HasGoto()
	if !isOnce || def.Value == nil || def.Type != nil || !fn.Fixed(v) || fn.Mentioned(v.Name(), v) {
		return false
	}
	m.held, m.allocations = v, []ast.Expr{ast.Unparen(def.Value)}
	return m.isNew(m.allocations[0]) && !slices.ContainsFunc(fn.Uses(v), func(use *ast.Ident) bool {
		return fn.Fate(use)&facts.Kept != 0 || fn.Closure(use, v) != nil
	})
}

// isNew matches &T{…}, and a call that inlines to it.
func (m *maker) isNew(e ast.Expr) bool {
	if !types.Identical(m.fn.Info.TypeOf(e), types.NewPointer(m.object)) {
		return false
	}
	call, isCall := e.(*ast.CallExpr)
	if !isCall {
		return addressedLiteral(e) != nil
	}
	decl := m.fn.Declaration(call)
	if decl == nil || len(decl.Body.List) != 1 || mustNotBeCopied(m.object) {
		return false
	}
	ret, ok := decl.Body.List[0].(*ast.ReturnStmt)
	return ok && len(ret.Results) == 1 && addressedLiteral(ret.Results[0]) != nil &&
		decl.Type.Results.List[0].Names == nil && inlineCost(m.fn, decl.Body, 0) <= inlineBudget
}

// addressedLiteral returns the T{…} of &T{…}, or nil.
func addressedLiteral(e ast.Expr) *ast.CompositeLit {
	address, ok := ast.Unparen(e).(*ast.UnaryExpr)
	if !ok || address.Op != token.AND {
		return nil
	}
	literal, _ := ast.Unparen(address.X).(*ast.CompositeLit)
	return literal
}

// hasBorrower reports whether some caller is likely to be done with the object when it returns. For callers
// in other packages, the sign is that it has methods, and that none lets its receiver out.
func (m *maker) hasBorrower() bool {
	fn := m.fn
	uses := fn.Uses(fn.Info.Defs[m.decl.Name])
	for _, use := range uses {
		call := facts.Enclosing[*ast.CallExpr](fn.Package, use)
		if call != nil && fn.Declaration(call) == m.decl && !fn.Fate(call).Escapes() {
			return true
		}
	}
	named, ok := types.Unalias(m.object).(*types.Named)
	if !ok || len(uses) > 0 || !m.decl.Name.IsExported() || named.Obj().Pkg() != fn.Types || named.NumMethods() == 0 {
		return false
	}
	return every(slices.Collect(named.Methods()), func(method *types.Func) bool {
		receiver := method.Signature().Recv()
		return !isPointer(receiver.Type()) ||
			every(fn.Uses(receiver), func(use *ast.Ident) bool { return fn.Fate(use)&facts.Kept == 0 })
	})
}

func (m *maker) split(object string) *change {
	fn, c := m.fn, newChange(m.fn)
	own := m.decl.Name.Name
	name := c.choose(m.isFree, []string{camel(own, "into")})
	dst := m.fillAllIn(c)
	declarations, arguments := m.parameters()
	c.insert(fn.Body.Lbrace+1, "\n// This much inlines, so a caller that does not keep the result has it on its stack.\n"+
		m.forwarding(name, slices.Insert(arguments, 0, "new("+object+")"))+"\n}\n\n"+
		"// "+name+" is "+own+", with the memory for its result in "+dst+".\n"+
		m.declaration(name, slices.Insert(declarations, 0, dst+" *"+object))+" {")
	return c.titled("let the callers of %s allocate its result", own).assumingFramesUnseen(fn, fn.Body)
}

// canTakeParameter reports whether every caller can be given one more argument.
func (m *maker) canTakeParameter() bool {
	calls, why := allCallsOf(m.fn, m.decl)
	return why == "" && len(calls) > 0 && every(calls, func(call *ast.CallExpr) bool {
		caller := m.fn.Around(call)
		_, canName := spellType(caller, m.object, call.Pos())
		passesTuple := m.fn.Spreads(call) && !call.Ellipsis.IsValid()
		return canName && !caller.Hides("new") && !passesReceiver(m.fn, call) && !passesTuple
	})
}

// addParameter does without a wrapper, so that no frame is added to the stack.
func (m *maker) addParameter(object string) *change {
	c := newChange(m.fn)
	calls, _ := allCallsOf(m.fn, m.decl)
	for _, call := range calls {
		part := c.at(call)
		spelt, _ := spellType(part.fn, m.object, call.Pos())
		part.insert(call.Lparen+1, "new("+spelt+")"+choice(len(call.Args) > 0, ", ", ""))
	}
	dst := m.fillAllIn(c)
	c.insert(m.decl.Type.Params.Opening+1, dst+" *"+object+choice(len(m.params) > 0, ", ", ""))
	note := "// " + m.decl.Name.Name + " fills in and returns " + dst + ", which must be zero, and can be on the caller's stack.\n"
	c.insert(m.decl.Pos(), note)
	return c.titled("let the callers of %s allocate its result", m.decl.Name.Name)
}

// fillAllIn has each allocation use the memory of a parameter, and returns that one's name.
func (m *maker) fillAllIn(c *change) (dst string) {
	if m.held != nil {
		dst = m.held.Name()
	} else {
		dst = c.local("dst", "result")
	}
	for _, allocation := range m.allocations {
		m.fillIn(c, allocation, dst)
	}
	return dst
}

func (m *maker) fillIn(c *change, allocation ast.Expr, dst string) {
	value := "*" + c.text(allocation)
	literal := addressedLiteral(allocation)
	if literal != nil {
		value = c.text(literal)
	}
	stmt := m.fn.Statement(allocation)
	switch {
	case m.held == nil:
		c.before(stmt, "*"+dst+" = "+value)
		c.replace(allocation, dst)
	case literal != nil && len(literal.Elts) == 0:
		c.remove(stmt)
	default:
		c.replace(stmt, "*"+dst+" = "+value)
	}
}
