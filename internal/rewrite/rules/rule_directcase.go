package rules

// direct-case calls the case of a type switch that the argument's type is sure to pick:
//
//	wrap(n)    wrapInt(n), where wrap(v any) starts with "switch v := v.(type)"
//
// The first site moves the case into a function of its own. Later ones find that the case
// only calls a function, and call that.

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var directCase = newRule("direct-case", "call the case for this type, and box nothing", findBoxedDispatches,
	winsAtAnySize())

// A dispatch is a call that boxes an argument only for the callee to switch on its type.
type dispatch struct {
	header
	call    *ast.CallExpr
	index   int // of the argument
	on      *ast.TypeSwitchStmt
	clause  *ast.CaseClause
	unboxed string // the clause's name for the value, or the parameter's if it has none
}

func findBoxedDispatches(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		d, ok := dispatchOf(fn, call)
		if !ok {
			continue
		}
		detail := abridged(fn.File.Text(call))
		if why := d.whyNot(fn); why != "" {
			found = append(found, refuse(detail, call, why))
		} else {
			found = append(found, offer(detail, []ast.Node{call}, d.rewrite(fn)))
		}
	}
	return found
}

func dispatchOf(fn *facts.Func, call *ast.CallExpr) (d dispatch, ok bool) {
	decl := fn.Declaration(call)
	if decl == nil || len(decl.Body.List) == 0 || decl == fn.Decl {
		return d, false
	}
	d.call = call
	if d.on, ok = decl.Body.List[0].(*ast.TypeSwitchStmt); !ok || d.on.Init != nil || fn.Around(decl) == nil {
		return d, false
	}
	boxed := fn.Local(switchedOn(d.on))
	d.index = slices.IndexFunc(call.Args, func(arg ast.Expr) bool { return boxed != nil && fn.Parameter(arg) == boxed })
	if d.index < 0 || fn.IsConstant(call.Args[d.index]) || !boxAllocates(fn.Info.TypeOf(call.Args[d.index])) {
		return d, false
	}
	if d.header, ok = headerOf(fn.Around(decl)); !ok {
		return d, false
	}
	d.clause, d.unboxed = clauseFor(fn, d.on, fn.Info.TypeOf(call.Args[d.index])), boxed.Name()
	if binding, ok := d.on.Assign.(*ast.AssignStmt); ok {
		d.unboxed = binding.Lhs[0].(*ast.Ident).Name
	}
	return d, d.clause != nil && len(d.clause.Body) > 0 && !fn.Mentions(d.clause, boxed) && d.letsBoxOut(boxed)
}

// clauseFor returns the clause that a value of type t is sure to pick, if it lists t alone.
func clauseFor(fn *facts.Func, on *ast.TypeSwitchStmt, t types.Type) *ast.CaseClause {
	for _, stmt := range on.Body.List {
		clause := stmt.(*ast.CaseClause)
		for _, listed := range clause.List {
			switch other := fn.Info.TypeOf(listed); {
			case !fn.PortableType(listed), types.IsInterface(other) && mayImplement(fn, t, other):
				return nil
			case types.Identical(other, t) && len(clause.List) == 1:
				return clause
			}
		}
	}
	return nil
}

// mayImplement allows for the methods that tests and other builds declare.
func mayImplement(fn *facts.Func, t, iface types.Type) bool {
	return every(slices.Collect(iface.Underlying().(*types.Interface).Methods()), func(m *types.Func) bool {
		return fn.HasMethod(t, m.Name()) || types.NewMethodSet(t).Lookup(m.Pkg(), m.Name()) != nil
	})
}

// letsBoxOut reports whether the callee uses the interface besides switching on it. If not, the box is on the stack.
func (d dispatch) letsBoxOut(boxed *types.Var) bool {
	return len(d.fn.Uses(boxed)) > 1 || facts.Any(d.on.Body, func(id *ast.Ident) bool {
		return bindsIn(d.fn, d.on, id) && types.IsInterface(d.fn.Info.TypeOf(id))
	})
}

func (d dispatch) whyNot(caller *facts.Func) string {
	arg := d.call.Args[d.index]
	_, returns := d.clause.Body[len(d.clause.Body)-1].(*ast.ReturnStmt)
	switch {
	case !returns && len(d.decl.Body.List) > 1, d.leavesSwitch():
		return "the case goes on to the code after the switch"
	case recovers(d.fn, d.clause):
		return "the case calls recover"
	case d.namesClash():
		return "the case hides the name of a parameter or a result"
	case !caller.PortableType(arg):
		return becauseBuilds
	case !caller.Settled(arg):
		return becauseOrder
	case !caller.CanForget(d.decl):
		return becauseStartup
	}
	return ""
}

func (d dispatch) leavesSwitch() bool {
	return facts.Any(d.clause, func(branch *ast.BranchStmt) bool {
		loop := d.fn.Loop(branch)
		return branch.Tok == token.GOTO || branch.Tok == token.BREAK && (loop == nil || !facts.Contains(d.clause, loop))
	})
}

// namesClash reports whether the clause declares a name that the header has too, but for the boxed parameter's.
func (d dispatch) namesClash() bool {
	clause, own := d.fn.Types.Scope().Innermost(d.clause.Colon), d.fn.Info.Defs[d.params[d.index]]
	return slices.ContainsFunc(clause.Names(), func(name string) bool {
		rival := own.Parent().Lookup(name)
		isHeaders := rival != nil && rival.Pos() < d.decl.Body.Pos()
		return isHeaders && (rival != own || name != d.unboxed)
	})
}

func (d dispatch) rewrite(caller *facts.Func) *change {
	c := newChange(caller)
	called := ast.Unparen(d.call.Fun)
	if method, ok := called.(*ast.SelectorExpr); ok {
		called = method.Sel
	}
	target, moved := d.existing(caller)
	if target == "" {
		target, moved = d.extract(c), nodesOf(d.clause.Body)
	}
	c.replace(called, target)
	return c.titled("call %s, which needs no interface", target).assumingFramesUnseen(d.fn, moved...)
}

// existing returns the function that the clause does nothing but pass its parameters to, and that call.
func (d dispatch) existing(caller *facts.Func) (name string, call []ast.Node) {
	if caller.IsPostponed(d.call) {
		return "", nil // a recover in that function would start to work
	}
	for forward := range facts.All[*ast.CallExpr](d.clause) {
		decl := d.fn.Declaration(forward)
		if decl == nil || !d.isOneStatement() || !d.isUnboxedTwin(decl) {
			break
		}
		_, arguments := d.unboxedParameters()
		isReachable := !caller.Mentioned(decl.Name.Name, d.fn.Info.Defs[decl.Name]) && !d.isPromoted()
		if isReachable && d.fn.File.Text(d.clause.Body[0]) == d.forwarding(decl.Name.Name, arguments) {
			return decl.Name.Name, []ast.Node{forward}
		}
	}
	return "", nil
}

// isOneStatement leaves out of the count a bare return at the end of a clause.
func (d dispatch) isOneStatement() bool {
	_, returns := d.clause.Body[len(d.clause.Body)-1].(*ast.ReturnStmt)
	return len(d.clause.Body) == 1 || len(d.clause.Body) == 2 && returns && d.decl.Type.Results == nil
}

// isPromoted reports whether the method is an embedded field's, so that the outer type may hide another of its methods.
func (d dispatch) isPromoted() bool {
	method, ok := ast.Unparen(d.call.Fun).(*ast.SelectorExpr)
	return ok && len(d.fn.Info.Selections[method].Index()) > 1
}

// isUnboxedTwin reports whether decl has the callee's signature, but for the one parameter.
func (d dispatch) isUnboxedTwin(decl *ast.FuncDecl) bool {
	own, twin := d.fn.SignatureOf(d.decl), d.fn.SignatureOf(decl)
	params := slices.Collect(own.Params().Variables())
	params[d.index] = types.NewParam(token.NoPos, nil, "", d.fn.Info.TypeOf(d.clause.List[0]))
	sameReceiver := own.Recv() == twin.Recv() ||
		own.Recv() != nil && twin.Recv() != nil && types.Identical(own.Recv().Type(), twin.Recv().Type())
	return sameReceiver && types.Identical(twin, types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), own.Results(), false))
}

func (d dispatch) unboxedParameters() (declarations, arguments []string) {
	declarations, arguments = d.parameters()
	typ := d.fn.File.Text(d.clause.List[0])
	declarations[d.index], arguments[d.index] = d.unboxed+" "+typ, d.unboxed
	if _, binds := d.on.Assign.(*ast.AssignStmt); !binds {
		declarations[d.index], arguments[d.index] = "_ "+typ, d.unboxed+".("+typ+")"
	}
	return declarations, arguments
}

// extract moves the clause's body to a new function, and returns its name.
func (d dispatch) extract(c *change) string {
	own, word := d.decl.Name.Name, typeWord(d.fn.Info.TypeOf(d.clause.List[0]))
	name := c.choose(d.isFree, []string{camel(own, "from", word)})
	declarations, arguments := d.unboxedParameters()
	part := c.at(d.decl)
	from, to := part.startWithComment(d.clause.Body[0]), part.endWithComment(d.clause)
	code := "// " + name + " is the case of " + own + " for " + d.fn.File.Text(d.clause.List[0]) +
		". Calling it directly boxes nothing.\n" + d.declaration(name, declarations) + " {\n" + d.fn.File.Span(from, to) + "\n}"
	part.insert(part.endWithComment(d.decl), "\n\n"+code)
	needsReturn := d.decl.Type.Results == nil && len(d.decl.Body.List) > 1
	part.replaceSpan(from, to, d.forwarding(name, arguments)+choice(needsReturn, "\nreturn", ""))
	return name
}
