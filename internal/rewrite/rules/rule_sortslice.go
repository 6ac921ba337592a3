package rules

// sort-slice sorts without reflection:
//
//	sort.Slice(s, func(i, j int) bool { return s[i] < s[j] })         also > and SliceStable
//	sort.Slice(s, func(i, j int) bool { return s[i].key < s[j].key })
//	sort.Slice(s, func(i, j int) bool { if … { return … < … }; … })    several keys
//	sort.Sort(sort.IntSlice(s))                                       also StringSlice and Stable

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var sortSlice = newRule("sort-slice", "sort with package slices, without reflection", findSorts,
	mayLose("on many large elements").except("for elements of up to 32 bytes"))

func findSorts(fn *facts.Func) (found []finding) {
	for stmt := range facts.All[*ast.ExprStmt](fn.Body) {
		if call := fn.Call(stmt.X, "sort.Sort", "sort.Stable"); call != nil {
			found = append(found, sortOfConverted(fn, call)...)
		} else if s, ok := asSorting(fn, stmt); ok {
			found = append(found, s.finding(fn))
		} else if s.less != nil {
			found = append(found, s.byManyKeys(fn)...)
		}
	}
	return found
}

func sortOfConverted(fn *facts.Func, call *ast.CallExpr) []finding {
	conversion, ok := ast.Unparen(call.Args[0]).(*ast.CallExpr)
	if !ok || fn.Converted(conversion) == nil || !isSlice(fn, conversion.Args[0]) || !fn.File.Allows("go1.21") {
		return nil
	}
	if to := types.Unalias(fn.Info.TypeOf(conversion)).String(); to != "sort.IntSlice" && to != "sort.StringSlice" {
		return nil
	}
	c, slice := newChange(fn), fn.File.Text(conversion.Args[0])
	c.replace(call, fmt.Sprintf("%s.Sort(%s)", c.pkg("slices"), slice))
	return []finding{offer(slice, []ast.Node{call}, c.winsIf(true).titled("sort %s with slices.Sort", abridged(slice)))}
}

// A sorting orders a slice by one key of each element.
type sorting struct {
	stmt       *ast.ExprStmt
	call       *ast.CallExpr
	slice      ast.Expr
	less       *ast.FuncLit
	key        ast.Expr // of element i
	element    ast.Expr // in key
	descending bool
	greater    bool // the comparison is written with >
}

func asSorting(fn *facts.Func, stmt *ast.ExprStmt) (s sorting, ok bool) {
	call := fn.Call(stmt.X, "sort.Slice", "sort.SliceStable")
	if call == nil || !isSlice(fn, call.Args[0]) || !fn.Listed(stmt) {
		return s, false
	}
	s = sorting{stmt: stmt, call: call, slice: call.Args[0]}
	s.less, _ = ast.Unparen(heldFor(fn, call.Args[1], stmt)).(*ast.FuncLit)
	test := returnedComparison(s.less)
	if test == nil {
		return s, false
	}
	params := fn.Info.TypeOf(s.less).(*types.Signature).Params()
	left, right := test.X, test.Y
	s.greater = test.Op == token.GTR
	s.descending = s.greater
	if !fn.Mentions(left, params.At(0)) {
		left, right, s.descending = right, left, !s.descending
	}
	s.key, s.element = left, s.elementIn(fn, left, params.At(0))
	other := s.elementIn(fn, right, params.At(1))
	return s, s.element != nil && other != nil && keyOf(fn, left, s.element, "_") == keyOf(fn, right, other, "_")
}

// returnedComparison matches a function that only returns "a < b" or "a > b".
func returnedComparison(less *ast.FuncLit) *ast.BinaryExpr {
	if less == nil || len(less.Body.List) != 1 {
		return nil
	}
	ret, ok := less.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 {
		return nil
	}
	test, ok := ast.Unparen(ret.Results[0]).(*ast.BinaryExpr)
	if ok && slices.Contains([]token.Token{token.LSS, token.GTR}, test.Op) {
		return test
	}
	return nil
}

// elementIn returns the "slice[index]" in key, if that is the only use of index.
func (s sorting) elementIn(fn *facts.Func, key ast.Expr, index *types.Var) ast.Expr {
	if uses := fn.Uses(index); len(uses) == 1 && facts.Contains(key, uses[0]) {
		if at, ok := fn.Parent(uses[0]).(*ast.IndexExpr); ok && fn.Same(at.X, s.slice) {
			return at
		}
	}
	return nil
}

// keyOf returns the text of key with name in place of element.
func keyOf(fn *facts.Func, key, element ast.Expr, name string) string {
	return fn.File.Span(key.Pos(), element.Pos()) + name + fn.File.Span(element.End(), key.End())
}

func (s sorting) isNatural() bool { return ast.Unparen(s.key) == s.element }

// Why a comparison is refused.
const (
	becauseFloats     = "floats have NaN and two zeros, which the sorts may order differently"
	becauseOtherSlice = "the comparison may look at another slice than is sorted"
	becauseKeyEffect  = "the key may have an effect, or depend on where its element is"
)

// namesOneSlice reports whether the slice's expression means the same all through the sort.
func (s sorting) namesOneSlice(fn *facts.Func) bool {
	return isCheap(fn, s.slice) && fn.Region().Storing(s.slice).Keeps(s.slice)
}

func (s sorting) whyNot(fn *facts.Func) string {
	hasLiteral := facts.Has[*ast.FuncLit](s.key) || facts.Has[*ast.CompositeLit](s.key)
	switch {
	case !facts.MadeOf(fn.Info.TypeOf(s.key), types.IsInteger|types.IsString):
		return becauseFloats
	case !fn.PortableType(s.key):
		return becauseBuilds
	case !s.namesOneSlice(fn):
		return becauseOtherSlice
	case !fn.Pure(s.key) || fn.Access(s.element) != facts.Read || hasLiteral:
		return becauseKeyEffect
	}
	return ""
}

// isSmallElement reports whether it costs less to hand a comparison two elements by value,
// as package slices does, than package sort spends on reflection.
func isSmallElement(t types.Type) bool {
	const mostBytes = 32 // the two sorts are level at about 48
	return len(unsizedParts(t)) == 0 && roughSize(t) <= mostBytes
}

func (s sorting) finding(fn *facts.Func) finding {
	c, detail := newChange(fn), fn.File.Text(s.slice)
	if why := s.whyNot(fn); why != "" {
		return refuse(detail, s.call, why)
	}
	code, why := s.code(c)
	if why != "" {
		return refuse(detail, s.call, why)
	}
	costly := []ast.Node{s.call}
	if !facts.Contains(s.call, s.less) {
		held := fn.Statement(s.less)
		c.cutInto(held, s.stmt)
		costly = append(costly, held)
	}
	c.replace(s.stmt, code)
	c.winsIf(isSmallElement(fn.Info.TypeOf(s.element)))
	sorter, _, _ := strings.Cut(code, "(")
	return offer(detail, costly, c.titled("sort %s with %s", abridged(detail), sorter))
}

func (s sorting) code(c *change) (code, refusal string) {
	slice := c.text(s.slice)
	switch {
	case !c.fn.File.Allows("go1.21"):
		sorters := map[types.Type]string{types.Typ[types.Int]: "Ints", types.Typ[types.String]: "Strings"}
		sorter := sorters[sliceElement(c.fn, s.slice)]
		method, _ := ast.Unparen(s.call.Fun).(*ast.SelectorExpr)
		if sorter == "" || !s.isNatural() || s.descending {
			return "", "it needs go 1.21 or later in go.mod"
		}
		return fmt.Sprintf("%s.%s(%s)", c.text(method.X), sorter, slice), ""
	case !s.isNatural():
		return s.byKey(c)
	case s.descending:
		return fmt.Sprintf("%[1]s.Sort(%[2]s)\n%[1]s.Reverse(%[2]s)", c.pkg("slices"), slice), ""
	}
	return fmt.Sprintf("%s.Sort(%s)", c.pkg("slices"), slice), ""
}

// byKey relies on sort and slices being generated from one algorithm, so that
// elements with equal keys end up in the same order. A test holds that.
func (s sorting) byKey(c *change) (code, refusal string) {
	fn := c.fn
	element, ok := spellType(fn, sliceElement(fn, s.slice), s.stmt.Pos())
	hidden := func(id *ast.Ident) bool { return !facts.Contains(s.element, id) && !fn.Visible(id, s.stmt.Pos()) }
	if !ok || facts.Any(s.key, hidden) {
		return "", "the type of the elements, or the key, cannot be written here"
	}
	a, b := c.local("a", "x"), c.local("b", "y")
	first, second := keyOf(fn, s.key, s.element, a), keyOf(fn, s.key, s.element, b)
	// Keys that may panic in different ways are evaluated in the order that they were.
	negated := s.greater && fn.EffectsExcept(s.key, s.element)&facts.Panic != 0
	if s.descending != negated {
		first, second = second, first
	}
	body := fmt.Sprintf("return %s%s(%s, %s)", choice(negated, "-", ""), c.comparerOf(s.key), first, second)
	sorter := choice(fn.Callee(s.call) == "sort.SliceStable", "SortStableFunc", "SortFunc")
	compare := fmt.Sprintf("func(%s, %s %s) int {\n%s\n}", a, b, element, body)
	return fmt.Sprintf("%s.%s(%s, %s)", c.pkg("slices"), sorter, c.text(s.slice), compare), ""
}

// comparerOf names the function that orders two keys. The one for strings reads them only once.
func (c *change) comparerOf(key ast.Expr) string {
	isString := types.Identical(c.fn.Info.TypeOf(key), types.Typ[types.String])
	return c.pkg(choice(isString, "strings", "cmp")) + ".Compare"
}
