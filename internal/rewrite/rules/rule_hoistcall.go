package rules

// hoist-call makes a pure call of constants once, at package level:
//
//	strings.Split("a,b,c", ",")                  if the result is only read
//	newTable(16)                                 likewise, on first use
//	reflect.TypeOf((*error)(nil)).Elem()

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var hoistCall = newRule("hoist-call", "make the call once, in a package-level variable", findConstantCalls, winsAtAnySize())

func findConstantCalls(fn *facts.Func) (found []finding) {
	if fn.Name == "init" || fn.Name == "main" {
		return nil
	}
	for calls := shareableCalls(fn); len(calls) > 0; {
		first := calls[0]
		isAlike := func(call *ast.CallExpr) bool { return call == first || fn.Same(call, first) }
		alike := slices.DeleteFunc(slices.Clone(calls), func(call *ast.CallExpr) bool { return !isAlike(call) })
		calls = slices.DeleteFunc(calls, isAlike)
		detail := abridged(fn.File.Text(first))
		switch c := shareResult(fn, alike); {
		case fn.Startup() == facts.Reordered:
			found = append(found, refuse(detail, first, becauseStartup))
		case c != nil:
			found = append(found, offer(detail, nodesOf(alike), c))
		}
	}
	return found
}

// shareableCalls leaves out those that are inside another.
func shareableCalls(fn *facts.Func) (calls []*ast.CallExpr) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		isInner := len(calls) > 0 && facts.Contains(calls[len(calls)-1], call)
		if isInner || !isConstantCall(fn, call) || isMadeOnce(fn, call) {
			continue
		}
		if namesType(fn, call) || fn.SelfContained(call) && fn.Costly(call) && isShareableResult(fn, call) {
			calls = append(calls, call)
		}
	}
	return calls
}

// isConstantCall reports whether call gives one value, and names no variable and nothing local.
func isConstantCall(fn *facts.Func, call *ast.CallExpr) bool {
	_, isTuple := fn.Info.TypeOf(call).(*types.Tuple)
	if !isFunctionCall(fn, call) || isTuple || isWholeStatement(fn, call) {
		return false
	}
	if strings.HasPrefix(fn.Callee(call), "strconv.") || printsOnlyLiterals(fn, call) {
		return false // too quick to be worth a variable, or left to sprintf-concat
	}
	namesLocal := facts.Any(call, func(id *ast.Ident) bool { return facts.IsLocal(fn.Info.Uses[id]) })
	return !namesLocal && !namesVariable(fn, call) && !facts.Has[*ast.FuncLit](call) && !isOnFailure(fn, call) && !recurs(fn, call)
}

// isMadeOnce matches a call in a function that is handed to a sync.Once.
func isMadeOnce(fn *facts.Func, call *ast.CallExpr) bool {
	user := fn.Callee(fn.Parent(fn.Owner(call)))
	return user == "(*sync.Once).Do" || strings.HasPrefix(user, "sync.Once")
}

// namesType matches reflect.TypeOf((*T)(nil)).Elem(), which cannot panic.
func namesType(fn *facts.Func, call *ast.CallExpr) bool {
	if fn.Callee(call) != "(reflect.Type).Elem" {
		return false
	}
	pointer := fn.Call(ast.Unparen(call.Fun).(*ast.SelectorExpr).X, "reflect.TypeOf")
	return pointer != nil && isPointer(fn.Info.TypeOf(pointer.Args[0])) && fn.Harmless(pointer.Args[0])
}

// shareResult gives calls that are alike one variable. It returns nil if the file has no name
// for the type of a value that is made on first use.
func shareResult(fn *facts.Func, alike []*ast.CallExpr) *change {
	c, call := newChange(fn), alike[0]
	replaceAll := func(code string) *change {
		for _, each := range alike {
			c.replace(each, code)
		}
		return c
	}
	name := c.choose(func(name string) bool { return freeForAccessor(fn, name) }, resultNames(fn, call))
	c.titled("call %s once, as %s", abridged(fn.File.Text(call)), name)
	if !namesType(fn, call) {
		c.assumingNoPanic(call)
	}
	if fn.Startup() != facts.Hidden && isQuickToMake(fn, call) {
		c.declare("var " + name + " = " + c.text(call))
		return replaceAll(name)
	}
	typ, ok := spellType(fn, fn.Info.TypeOf(call), fn.Decl.Pos())
	if !ok || !fn.PortableType(call) {
		return nil
	}
	c.declare(c.lazyAccessor(name, "is computed", "value", typ, c.text(call)))
	return replaceAll(name + "()")
}

// isQuickToMake reports whether call may as well run in a program that never needs it:
// it calls only library functions whose work is in step with the source.
func isQuickToMake(fn *facts.Func, call *ast.CallExpr) bool {
	return !facts.Any(call, func(inner *ast.CallExpr) bool {
		pkg, _, _ := strings.Cut(strings.TrimLeft(fn.Callee(inner), "(*"), ".")
		switch pkg {
		case "strings", "bytes", "strconv", "fmt", "reflect", "path", "path/filepath", "net/http", "net/textproto", "regexp":
			return !namesType(fn, inner) && fn.Effects(inner)&facts.Panic != 0
		}
		return isFunctionCall(fn, inner)
	})
}

func resultNames(fn *facts.Func, call *ast.CallExpr) []string {
	if namesType(fn, call) {
		typeOf := fn.Call(ast.Unparen(call.Fun).(*ast.SelectorExpr).X, "reflect.TypeOf")
		named := strings.TrimLeft(fn.Info.TypeOf(typeOf.Args[0]).String(), "*")
		word := strings.Replace(named[strings.LastIndex(named, ".")+1:], "interface{}", "any", 1)
		return []string{choice(token.IsIdentifier(word), camel(word, "type"), ""), camel(shortName(fn), "type")}
	}
	var own, words string
	if target := fn.Target(call); target != nil {
		own = telling(subject(fn, target))
	}
	if len(call.Args) > 0 {
		words = wordsIn(fn, call.Args[0])
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && fn.IsConstant(method.X) {
		words = subject(fn, method.X)
	}
	return []string{
		camel(shortName(fn), own), camel(words, calledName(fn, call)), camel(shortName(fn), calledName(fn, call)),
		camel(shortName(fn), "value"),
	}
}
