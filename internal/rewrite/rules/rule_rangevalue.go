package rules

// range-value takes a map's values from the range, and not from a second look-up:
//
//	for k := range m {      or "k, v"
//		… m[k] …
//	}

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var rangeValue = newRule("range-value", "take the value from the range instead of looking it up", findRepeatedLookups,
	winsAtAnySize())

func findRepeatedLookups(fn *facts.Func) (found []finding) {
	for loop := range facts.All[*ast.RangeStmt](fn.Body) {
		table, isMap := fn.Underlying(loop.X).(*types.Map)
		if !isMap || !fn.Fixed(fn.Declared(loop.Key)) {
			continue
		}
		r := mapRange{loop: loop, key: fn.Declared(loop.Key), value: fn.Declared(loop.Value)}
		r.guarded = !facts.EqualsItself(table.Key())
		// The range's own value is no use if it may differ from the look-up's.
		if mayDiffer := r.guarded || !fn.Fixed(r.value); r.value != nil && mayDiffer {
			continue
		}
		lookups := r.findLookups(fn)
		if len(lookups) == 0 {
			continue
		}
		detail := fn.File.Text(lookups[0])
		r.lookups = slices.DeleteFunc(slices.Clone(lookups), func(e ast.Expr) bool { return r.whyNot(fn, e) != "" })
		if len(r.lookups) == 0 {
			found = append(found, refuse(detail, lookups[0], r.whyNot(fn, lookups[0])))
		} else {
			found = append(found, offer(detail, nodesOf(r.lookups), r.rewrite(fn)))
		}
	}
	return found
}

type mapRange struct {
	loop       *ast.RangeStmt
	key, value *types.Var // value may be nil
	guarded    bool       // a key may be NaN
	lookups    []ast.Expr
}

// findLookups returns the reads of m[k] that yield one value.
func (r mapRange) findLookups(fn *facts.Func) (lookups []ast.Expr) {
	for entry := range facts.All[*ast.IndexExpr](r.loop.Body) {
		_, commaOK := fn.Info.TypeOf(entry).(*types.Tuple)
		if fn.Var(entry.Index) == r.key && fn.Same(entry.X, r.loop.X) && fn.Access(entry) == facts.Read && !commaOK {
			lookups = append(lookups, entry)
		}
	}
	return lookups
}

func (r mapRange) whyNot(fn *facts.Func, lookup ast.Expr) string {
	switch {
	case fn.HasGoto():
		return becauseGoto
	case fn.Owner(lookup) != fn.Owner(r.loop):
		return "the look-up is in a closure, which may run later"
	case !isCheap(fn, r.loop.X) || !fn.Region(r.loop.Body).Keeps(r.loop.X):
		return "the look-up may be in another map than the loop started with"
	case !fn.Until(lookup, r.loop.Body.List[0]).KeepsEntries(r.loop.X, r.loop):
		return "the map may be written before the look-up"
	case r.value != nil && fn.Lookup(r.value.Name(), lookup.Pos()) != r.value:
		return r.value.Name() + " means something else at the look-up"
	}
	return ""
}

func (r mapRange) rewrite(fn *facts.Func) *change {
	c := newChange(fn)
	name, declaration := r.nameValue(c)
	key := r.key.Name()
	if r.guarded {
		const guard = "if %[1]s != %[1]s { // a look-up does not find a NaN\n%s = %s\n}"
		c.above(r.loop.Body.List[0], fmt.Sprintf(guard, key, name, fn.File.Text(r.lookups[0])))
	} else if len(fn.Uses(r.key)) == len(r.lookups) {
		key = "_"
	}
	for _, lookup := range r.lookups {
		c.replace(lookup, name)
	}
	if declaration != nil {
		c.remove(declaration)
	}
	end := r.loop.Key.End()
	if r.loop.Value != nil {
		end = r.loop.Value.End()
	}
	c.replaceSpan(r.loop.Key.Pos(), end, key+", "+name)
	return c.titled("take %s from the range, as %s", abridged(fn.File.Text(r.lookups[0])), name)
}

// nameValue takes over a "v := m[k]" that opens the loop, or else finds a name.
func (r mapRange) nameValue(c *change) (name string, declaration ast.Stmt) {
	fn := c.fn
	if r.value != nil {
		return r.value.Name(), nil
	}
	v := fn.Declared(fn.Target(r.lookups[0]))
	def, _ := fn.Definition(v)
	opensLoop := def.Alone && def.Type == nil && def.Stmt == r.loop.Body.List[0] && len(r.lookups) == 1
	hasItsName := func(id *ast.Ident) bool { return id.Name == v.Name() }
	if opensLoop && fn.Fixed(v) && !fn.Captured(v) && !facts.Any(r.lookups[0], hasItsName) {
		return v.Name(), def.Stmt
	}
	return c.local(choice(len(r.key.Name()) < 3, "v", ""), "value", "val"), nil
}
