package rules

// reuse-lookup looks a key up once:
//
//	if _, ok := m[k]; ok { use(m[k]) }    if v, ok := m[k]; ok { use(v) }
//	m[k].a + m[k].b                       v := m[k]; v.a + v.b

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var reuseLookup = newRule("reuse-lookup", "look the key up once", findSecondLookups, winsAtAnySize())

// maxEntrySize is the bytes of an entry that cost less to copy than to find again.
const maxEntrySize = 128

func findSecondLookups(fn *facts.Func) (found []finding) {
	lookups := slices.DeleteFunc(slices.Collect(facts.All[*ast.IndexExpr](fn.Body)), func(e *ast.IndexExpr) bool {
		table, ok := fn.Underlying(e.X).(*types.Map)
		return !ok || fn.Access(e) != facts.Read || roughSize(table.Elem()) > maxEntrySize || isOnFailure(fn, e)
	})
	if len(lookups) < 2 || fn.HasGoto() {
		return nil
	}
	for len(lookups) > 0 {
		first := lookups[0]
		repeats := slices.DeleteFunc(slices.Clone(lookups[1:]), func(later *ast.IndexExpr) bool { return !findsTheSame(fn, first, later) })
		lookups = lookups[1:]
		if len(repeats) == 0 {
			continue
		}
		if c := keepEntry(fn, first, repeats); c != nil {
			found = append(found, offer(fn.File.Text(first), nodesOf(repeats), c.titled("look up %s once", abridged(fn.File.Text(first)))))
			lookups = slices.DeleteFunc(lookups, func(e *ast.IndexExpr) bool { return slices.Contains(repeats, e) })
		}
	}
	return found
}

func alsoTestsPresence(fn *facts.Func, lookup *ast.IndexExpr) bool {
	_, ok := fn.Info.TypeOf(lookup).(*types.Tuple)
	return ok
}

// findsTheSame reports whether later is sure to give the entry that first gave.
func findsTheSame(fn *facts.Func, first, later *ast.IndexExpr) bool {
	stmt := fn.Statement(first)
	if !fn.Same(first, later) || alsoTestsPresence(fn, later) || !facts.Contains(fn.Parent(stmt), later) || fn.Owner(later) != fn.Owner(first) {
		return false
	}
	// Go may make the calls of a statement before a lookup that is written ahead of them.
	own := facts.Enclosing[ast.Stmt](fn.Package, later)
	between := fn.Between(stmt, later)
	return pureAfter(fn, later, own) && between.KeepsEntries(first.X, fn.Statement(later)) && keepsOperands(fn, between, first)
}

func keepsOperands(fn *facts.Func, between *facts.Region, lookup *ast.IndexExpr) bool {
	// A key that is allocated anew would be another key.
	isSameKey := between.Keeps(lookup.Index) || isPlainValue(fn.Info.TypeOf(lookup.Index)) && between.KeepsInputs(lookup.Index)
	// So may the entries of a map that a call returns.
	mayBeNew := facts.Any(lookup.X, func(call *ast.CallExpr) bool { return isFunctionCall(fn, call) })
	isSameEntry := !mayBeNew || isPlainValue(fn.Underlying(lookup.X).(*types.Map).Elem())
	return isSameKey && isSameEntry && between.KeepsInputs(lookup.X)
}

// keepEntry returns nil if the first lookup can neither name its entry where it is, nor move.
func keepEntry(fn *facts.Func, first *ast.IndexExpr, repeats []*ast.IndexExpr) *change {
	c := newChange(fn)
	name := entryName(c, first, repeats)
	if name == "" {
		return nil
	}
	for _, lookup := range repeats {
		c.replace(lookup, name)
	}
	return c
}

// entryName gives the result of first a variable, unless it has one that all the repeats can see.
func entryName(c *change, first *ast.IndexExpr, repeats []*ast.IndexExpr) string {
	fn := c.fn
	target := fn.Target(first)
	seenBy := func(v *types.Var) bool {
		return v != nil && every(repeats, func(e *ast.IndexExpr) bool { return fn.Lookup(v.Name(), e.Pos()) == v })
	}
	entry := fn.Underlying(first.X).(*types.Map).Elem()
	if v := fn.Declared(target); fn.Fixed(v) && seenBy(v) && types.Identical(v.Type(), entry) {
		return v.Name()
	}
	wishes := []string{camel(telling(singular(subject(fn, first.X)))), "entry", camel(subject(fn, first.X), "entry"), "found"}
	if alsoTestsPresence(fn, first) {
		assign, ok := fn.Parent(first).(*ast.AssignStmt)
		if !ok || assign.Tok != token.DEFINE || !facts.IsBlank(target) || !seenBy(fn.Declared(assign.Lhs[1])) {
			return ""
		}
		name := c.local(wishes...)
		c.replace(target, name)
		return name
	}
	if !fn.Leads(first) || !pureAfter(fn, first, facts.Enclosing[ast.Stmt](fn.Package, first)) {
		return ""
	}
	name := c.local(wishes...)
	c.before(first, name+" := "+c.text(first))
	c.replace(first, name)
	return name
}
