package rules

// This file has what the regexp rules share.

import (
	"go/ast"
	"go/types"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

// A compilation is a call of package regexp that compiles its first argument.
type compilation struct {
	*ast.CallExpr
	name string // "MustCompile", "MatchString"
}

// compilations returns the function's compilations, inner ones before outer ones.
func compilations(fn *facts.Func) (all []compilation) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if found, ok := asCompilation(fn, call); ok {
			all = append(all, found)
		}
	}
	slices.SortFunc(all, func(a, b compilation) int { return int(a.End() - b.End()) })
	return all
}

func asCompilation(fn *facts.Func, e ast.Expr) (compilation, bool) {
	call := fn.Call(e, "regexp.Compile", "regexp.CompilePOSIX", "regexp.MustCompile", "regexp.MustCompilePOSIX",
		"regexp.Match", "regexp.MatchString", "regexp.MatchReader")
	if call == nil {
		return compilation{}, false
	}
	return compilation{call, strings.TrimPrefix(fn.Callee(call), "regexp.")}, true
}

func (c compilation) pattern() ast.Expr { return c.Args[0] }

// matches reports whether the call also matches, and returns no Regexp.
func (c compilation) matches() bool { return strings.HasPrefix(c.name, "Match") }

// panics reports whether the call returns no error.
func (c compilation) panics() bool { return strings.HasPrefix(c.name, "Must") }

// dialect is the suffix that picks the syntax in the name of a compiling function.
func (c compilation) dialect() string {
	if strings.HasSuffix(c.name, "POSIX") {
		return "POSIX"
	}
	return ""
}

func (c compilation) accepts(pattern string) bool {
	compile := regexp.Compile
	if c.dialect() != "" {
		compile = regexp.CompilePOSIX
	}
	_, err := compile(pattern)
	return err == nil
}

// constantPattern returns the pattern if it is a constant that is the same in
// every build, or a local variable that is declared on its own with one.
func (c compilation) constantPattern(fn *facts.Func) (string, bool) {
	if v := fn.Local(c.pattern()); v != nil {
		if def, _ := fn.Definition(v); !def.Alone {
			return "", false
		}
	}
	value := fn.Resolve(c.pattern())
	pattern, ok := fn.String(value)
	return pattern, ok && fn.Portable(value)
}

// retire notes that a constant expression is gone from the function, and removes
// the local declaration that it named if nothing else needs it. It returns the
// declaration's trailing comment.
func (c *change) retire(constant ast.Expr) (comment string) {
	c.dropped = append(c.dropped, constant)
	id, _ := ast.Unparen(constant).(*ast.Ident)
	obj := c.fn.Info.Uses[id]
	def, _ := c.fn.Definition(obj)
	if def.Alone && every(c.fn.Uses(obj), func(use *ast.Ident) bool { return c.isDropped(use) }) {
		return c.cut(def.Stmt)
	}
	return ""
}

const becauseRegexpLeaves = "the Regexp is changed, or goes where that cannot be ruled out"

// shareable reports whether nobody can tell if the Regexp from a compilation is
// shared with other runs of it.
func (c compilation) shareable(fn *facts.Func) bool {
	return c.matches() || onlySearches(fn, c.CallExpr, map[*types.Var]bool{})
}

// onlySearches follows the Regexp that e yields through local variables and
// parameters, and reports whether it is neither changed, stored nor compared.
func onlySearches(fn *facts.Func, e ast.Expr, seen map[*types.Var]bool) bool {
	switch parent := fn.Parent(e).(type) {
	case *ast.SelectorExpr:
		if parent.Sel.Name == "SubexpNames" { // returns the Regexp's own slice
			return onlyReadsElements(fn, fn.Parent(parent))
		}
		return !slices.Contains([]string{"Longest", "UnmarshalText", "Copy"}, parent.Sel.Name)
	case *ast.BinaryExpr:
		return fn.IsNil(parent.X) || fn.IsNil(parent.Y)
	}
	if target := fn.Target(e); target != nil {
		if v := fn.Local(target); v != nil {
			return variableOnlySearches(fn, v, seen)
		}
		return facts.IsBlank(target)
	}
	param := fn.Parameter(e)
	return param != nil && variableOnlySearches(fn, param, seen)
}

func variableOnlySearches(fn *facts.Func, v *types.Var, seen map[*types.Var]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	if _, ok := types.Unalias(v.Type()).(*types.Pointer); !ok || v.Kind() == types.ResultVar {
		return false
	}
	return !slices.ContainsFunc(fn.Uses(v), func(id *ast.Ident) bool {
		_, assigned := fn.Parent(id).(*ast.AssignStmt)
		isOverwritten := assigned && fn.Access(id) == facts.Write
		return !isOverwritten && !onlySearches(fn, id, seen)
	})
}

// onlyReadsElements reports whether the slice that n yields is just ranged over or read from.
func onlyReadsElements(fn *facts.Func, n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	reads := func(e ast.Expr) bool {
		switch parent := fn.Parent(e).(type) {
		case *ast.RangeStmt:
			return true
		case *ast.IndexExpr:
			return fn.Access(parent) == facts.Read
		default:
			return fn.Callee(parent) == "len"
		}
	}
	if v := fn.Declared(fn.Target(call)); v != nil {
		return every(fn.Uses(v), func(use *ast.Ident) bool { return reads(use) })
	}
	return reads(call)
}

// keptElsewhere reports whether the Regexp is returned or stored straight away.
// Such code is a constructor or a cache, and nobody expects a rule to move it.
func (c compilation) keptElsewhere(fn *facts.Func) bool {
	switch fn.Parent(c.CallExpr).(type) {
	case *ast.ReturnStmt, *ast.KeyValueExpr, *ast.CompositeLit:
		return !c.matches()
	}
	target := fn.Target(c.CallExpr)
	return !c.matches() && target != nil && !facts.IsBlank(target) && fn.Local(target) == nil
}

func recompiledInLoop(fn *facts.Func, call compilation) bool {
	loop := fn.Loop(call.CallExpr)
	if _, constant := call.constantPattern(fn); constant || loop == nil || call.keptElsewhere(fn) {
		return false
	}
	// A Regexp that outlives the iteration is being cached already.
	v := fn.Var(fn.Target(call.CallExpr))
	outlives := !call.matches() && v != nil && v.Pos() <= loop.Pos()
	return !fn.OnWayOut(call.CallExpr, loop) && !outlives
}

func whyNotCache(fn *facts.Func, call compilation) string {
	switch {
	case fn.Derives(call.pattern(), fn.Loop(call.CallExpr)):
		return "the pattern changes from one iteration to the next"
	case fn.HasGoto():
		return becauseGoto
	case !call.panics() && !pairReplaceable(fn, call.CallExpr):
		return becauseResultsPassed
	case !call.shareable(fn):
		return becauseRegexpLeaves
	case !fn.Leads(call.CallExpr), call.matches() && !fn.Pure(call.Args[1]) && !fn.Settled(call.pattern()):
		return becauseOrder
	}
	return ""
}

// A plainPattern is text, perhaps tied to either end.
type plainPattern struct {
	text           string
	atStart, atEnd bool
}

func (p plainPattern) isWhole() bool { return p.atStart && p.atEnd }

func parsePlain(pattern string) (plain plainPattern, ok bool) {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return plain, false
	}
	parts := []*syntax.Regexp{re}
	if re.Op == syntax.OpConcat {
		parts = re.Sub
	}
	if parts[0].Op == syntax.OpBeginText {
		plain.atStart = true
		parts = parts[1:]
	}
	if len(parts) > 0 && parts[len(parts)-1].Op == syntax.OpEndText {
		plain.atEnd = true
		parts = parts[:len(parts)-1]
	}
	if len(parts) != 1 || parts[0].Op != syntax.OpLiteral || parts[0].Flags&syntax.FoldCase != 0 {
		return plain, false
	}
	plain.text = string(parts[0].Rune)
	return plain, !strings.ContainsRune(plain.text, utf8.RuneError)
}

var searcherSuffix = lazy.Regexp(`^(.+?)_?(RE|Re|Rx|RX|Regexp?|RegExp?|Pattern|Replacer)$`)

// searcherSubject drops the part of a variable's name that says that it is a Regexp or a Replacer.
func searcherSubject(name string) string { return searcherSuffix().ReplaceAllString(name, "$1") }
