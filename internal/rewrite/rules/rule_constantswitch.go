package rules

// constant-switch turns a table of constants that is only searched into a function with a switch:
//
//	table[k]  or  v, ok := table[k]                       a map
//	slices.Contains(table, x)                             a list; also the package's own function like it
//	for _, t := range table { if x == t { …; return } }   or break
//
// The table is a literal in place, a local variable or a package-level one. All its uses
// are rewritten together and it is removed, so there are never two copies to keep in step.

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/whet/whet/internal/gocode/facts"
)

var constantSwitch = newRule("constant-switch", "search the constants with a switch", findSearchedConstants,
	winsAtAnySize())

const (
	fewestListed = 3   // a shorter list is searched in about the time of a call
	mostCases    = 256 // past this, hashing catches up with a binary search
)

// A constantSet is a map or a list of constants, and the places that search it.
type constantSet struct {
	literal            *ast.CompositeLit
	variable           *types.Var // nil for a literal that is searched in place
	keyType, valueType ast.Expr   // a list has no value type
	searches           []setSearch
	otherUse           bool
}

func findSearchedConstants(fn *facts.Func) (found []finding) {
	for e := range facts.All[ast.Expr](fn.Body) {
		set, ok := asConstantSet(fn, e)
		if !ok {
			continue
		}
		detail := abridged(fn.File.Text(e))
		if why := set.whyNot(fn); why != "" {
			found = append(found, refuse(detail, set.searches[0].at, why))
			continue
		}
		var costly []ast.Node
		for _, search := range set.searches {
			costly = append(costly, search.at)
		}
		if !set.isGlobal() {
			costly = append(costly, set.literal)
		}
		found = append(found, offer(detail, costly, set.rewrite(fn)))
	}
	return found
}

// asConstantSet matches e if it is the table of the first search, so that each table has one site.
func asConstantSet(fn *facts.Func, e ast.Expr) (set constantSet, ok bool) {
	uses := []ast.Expr{e}
	switch e := e.(type) {
	case *ast.CompositeLit:
		set.literal = e
	case *ast.Ident:
		set.variable, _ = fn.Info.Uses[e].(*types.Var)
		set.literal, _ = declaredValue(fn, set.variable).(*ast.CompositeLit)
	}
	if set.literal == nil || !set.readType(fn) {
		return set, false
	}
	if _, ok := set.searchAt(fn, e); !ok {
		return set, false
	}
	if set.variable != nil {
		uses = nil
		for _, use := range fn.Uses(set.variable) {
			uses = append(uses, use)
		}
	}
	for _, use := range uses {
		search, ok := set.searchAt(fn, use)
		if !ok {
			set.otherUse = true
			continue
		}
		if len(set.searches) == 0 && use != e {
			return set, false
		}
		set.searches = append(set.searches, search)
	}
	return set, set.hasFixedEntries(fn)
}

// readType matches a literal of a fitting size, whose keys a switch compares as the table does.
func (s *constantSet) readType(fn *facts.Func) bool {
	fewest := 1
	switch typ := s.literal.Type.(type) {
	case *ast.MapType:
		s.keyType, s.valueType = typ.Key, typ.Value
	case *ast.ArrayType:
		if _, counted := typ.Len.(*ast.Ellipsis); typ.Len != nil && !counted || !isPlainList(s.literal) {
			return false // it may have zeros that are not written out
		}
		s.keyType, fewest = typ.Elt, fewestListed
	default:
		return false
	}
	size := len(s.literal.Elts)
	return fewest <= size && size <= mostCases && fn.IsBasic(s.keyType, types.IsString|types.IsInteger)
}

// entry splits an element of the literal. That of a list has no value.
func (constantSet) entry(element ast.Expr) (key, value ast.Expr) {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		return pair.Key, pair.Value
	}
	return element, nil
}

// hasFixedEntries reports whether each entry is the same whenever it is evaluated, in any
// function of its file.
func (s constantSet) hasFixedEntries(fn *facts.Func) bool {
	isFixed := func(element ast.Expr) bool {
		key, value := s.entry(element)
		return fn.IsConstant(key) && (value == nil || isFixedValue(fn, value))
	}
	namesLocal := facts.Any(s.literal, func(id *ast.Ident) bool { return facts.IsLocal(fn.Info.Uses[id]) })
	return !namesLocal && every(s.literal.Elts, isFixed)
}

// isFixedValue matches a constant, nil, a declared function, or a struct of those.
func isFixedValue(fn *facts.Func, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		_, isStruct := fn.Underlying(e).(*types.Struct)
		return isStruct && every(e.Elts, func(field ast.Expr) bool {
			if pair, ok := field.(*ast.KeyValueExpr); ok {
				field = pair.Value
			}
			return isFixedValue(fn, field)
		})
	case *ast.SelectorExpr:
		selection := fn.Info.Selections[e]
		bindsNoReceiver := selection == nil || selection.Kind() == types.MethodExpr
		return bindsNoReceiver && isFixedValue(fn, e.Sel) || fn.IsConstant(e)
	case *ast.Ident:
		if _, isFunction := fn.Info.Uses[e].(*types.Func); isFunction {
			return true
		}
	}
	return fn.IsConstant(e) || fn.IsNil(e)
}

func (s constantSet) isGlobal() bool { return s.variable != nil && !facts.IsLocal(s.variable) }

func (s constantSet) whyNot(fn *facts.Func) string {
	isPortable := func(key ast.Expr) bool { return fn.Portable(key) }
	switch {
	case s.otherUse:
		return "the table is used for more than searching"
	case s.isGlobal() && !ownsGlobal(fn, s.variable):
		return "other packages, builds or tests may use the table"
	case s.valueType == nil && !every(s.literal.Elts, isPortable): // two cases might be equal
		return becauseBuilds
	case !every(s.searches, func(search setSearch) bool { return search.keepsOrder(fn) }):
		return becauseOrder
	case !s.takesBytes(fn) && slices.ContainsFunc(s.searches, func(search setSearch) bool { return search.bytes(fn) != nil }):
		return "some keys are strings and others bytes, which would have to be copied"
	}
	return ""
}

// takesBytes reports whether every search converts bytes to a string, which a switch does for free.
func (s constantSet) takesBytes(fn *facts.Func) bool {
	return every(s.searches, func(search setSearch) bool { return search.bytes(fn) != nil })
}

// isMembership reports whether every search only asks if the key is there.
func (s constantSet) isMembership(fn *facts.Func) bool {
	isTrue := func(element ast.Expr) bool {
		_, value := s.entry(element)
		known := fn.Info.Types[value].Value
		return known != nil && constant.BoolVal(known) && fn.Portable(value)
	}
	allTrue := s.valueType != nil && hasType(fn, s.valueType, "bool") && every(s.literal.Elts, isTrue)
	return every(s.searches, func(search setSearch) bool {
		return search.wants == wantsPresence || search.wants == wantsValue && allTrue
	})
}

// maySeeItEmpty reports whether a search may run before the table is initialised, or
// the order of other initialisers may depend on the table.
func (s constantSet) maySeeItEmpty(fn *facts.Func) bool {
	return s.isGlobal() && slices.ContainsFunc(s.searches, func(search setSearch) bool {
		return fn.Around(search.at).StartupWithout(s.variable) != facts.Ordered
	})
}
