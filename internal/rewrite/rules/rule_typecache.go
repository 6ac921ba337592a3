package rules

// type-cache keeps the result of a function of a reflect.Type alone, for each type:
//
//	func fieldsOf(t reflect.Type) []field            or with an error as well

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var typeCache = newRule("type-cache", "work it out once for each type", findFunctionsOfTypes,
	mayLose("where each type comes only once"))

const uncachedPrefix = "uncached"

// cachingTemplate starts the old function, and then opens a new one around its body.
const cachingTemplate = `
if $reflect.TypeOf($t) != $reflect.TypeOf($reflect.TypeOf(0)) {
return $uncached($t) // package reflect did not make it, so it may be no good as a key
}
if $known, $ok := $cache.Load($t); $ok {
return $known.($type)$nil
}
$result$err := $uncached($t)
$store
return $result$err
}

// $uncached does the work of $name.
func $uncached$signature {`

func findFunctionsOfTypes(fn *facts.Func) []finding {
	decl, ok := fn.Decl.(*ast.FuncDecl)
	if !ok || !isFunctionOfType(fn, decl) || !walksType(fn) {
		return nil
	}
	switch {
	case !fn.Closed(decl):
		return []finding{refuse("", decl.Name, "it may depend on more than the type, or do more than give a result")}
	case fn.Startup() == facts.Reordered:
		return []finding{refuse("", decl.Name, becauseStartup)}
	case mayRunTooEarly(fn):
		return []finding{refuse("", decl.Name, "it may run before the package's variables have their values")}
	case !fn.Visible(decl.Type.Results.List[0].Type, fn.Body.Lbrace+1):
		return []finding{refuse("", decl.Name, "a name in its signature hides the type of its result")}
	}
	c := cacheByType(fn, decl)
	if !resultsOnlyRead(fn, decl) {
		c.assuming("no caller of %s changes its result, or anything that this refers to", fn.Name)
	}
	return []finding{offer("", []ast.Node{decl.Name, fn.Body}, c)}
}

func isFunctionOfType(fn *facts.Func, decl *ast.FuncDecl) bool {
	function, ok := fn.Info.Defs[decl.Name].(*types.Func)
	if !ok || decl.Recv != nil || decl.Type.TypeParams != nil || strings.HasPrefix(fn.Name, uncachedPrefix) {
		return false
	}
	params, results := function.Signature().Params(), function.Signature().Results()
	if params.Len() != 1 || params.At(0).Type().String() != "reflect.Type" || len(fn.Uses(params.At(0))) == 0 {
		return false
	}
	isFallible := results.Len() == 2 && results.At(1).Type() == types.Universe.Lookup("error").Type()
	// A nil interface would not come back out of the cache.
	return (results.Len() == 1 || isFallible) && !types.IsInterface(results.At(0).Type())
}

// walksType reports whether the function does more than a look in a sync.Map would, and has no cache yet.
func walksType(fn *facts.Func) bool {
	calls := func(names ...string) bool {
		return facts.Reaches(fn.Package, fn.Body, func(call *ast.CallExpr) bool { return slices.Contains(names, fn.Callee(call)) })
	}
	return !calls("(*sync.Map).Load") && calls("(reflect.Type).Field", "(reflect.Type).FieldByName", "(reflect.Type).Method",
		"(reflect.Type).MethodByName", "reflect.VisibleFields")
}

// mayRunTooEarly reports whether the function may see a variable without its value, and so keep a wrong result.
func mayRunTooEarly(fn *facts.Func) bool {
	return fn.Startup() == facts.Hidden || facts.Reaches(fn.Package, fn.Body, func(id *ast.Ident) bool {
		v := fn.Var(id)
		return v != nil && !facts.IsLocal(v) && fn.StartupWithout(v) != facts.Ordered
	})
}

// resultsOnlyRead reports whether callers cannot tell that they share a result.
func resultsOnlyRead(fn *facts.Func, decl *ast.FuncDecl) bool {
	function := fn.Info.Defs[decl.Name].(*types.Func)
	result := function.Signature().Results().At(0).Type()
	if isPlainValue(result) {
		return true
	}
	if leadsToFunction(result, map[types.Type]bool{}) { // a call of a closure may change what it has captured
		return false
	}
	return fn.Internal(function) && every(fn.Uses(function), func(use *ast.Ident) bool {
		call, ok := fn.Parent(use).(*ast.CallExpr)
		return facts.Contains(fn.Body, use) || ok && call.Fun == use && newReadCheck(fn).value(call)
	})
}

// leadsToFunction reports whether a function can be read from a value of type t without opening an interface.
func leadsToFunction(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Signature:
		return true
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return leadsToFunction(field.Type(), seen) })
	case interface{ Elem() types.Type }:
		return leadsToFunction(t.Elem(), seen)
	}
	return false
}

func cacheByType(fn *facts.Func, decl *ast.FuncDecl) *change {
	c, function := newChange(fn), fn.Info.Defs[decl.Name].(*types.Func)
	cache := c.choose(fn.FreeInPackage, []string{camel(fn.Name, "cache")})
	uncached := c.choose(fn.FreeInPackage, []string{camel(uncachedPrefix, fn.Name)})
	c.declare("// " + cache + " has the result of " + fn.Name + " for each type.\nvar " + cache + " " + c.pkg("sync") + ".Map")
	// Only the signature's names can clash, as the body moves out.
	isFree := func(name string) bool {
		return !facts.Any(decl.Type, func(id *ast.Ident) bool { return id.Name == name })
	}
	t, result := function.Signature().Params().At(0).Name(), c.choose(isFree, []string{"result", "fresh"})
	store, err, noError := cache+".Store("+t+", "+result+")", "", ""
	if function.Signature().Results().Len() == 2 {
		name := c.choose(isFree, []string{"err", "failure"})
		store, err, noError = "if "+name+" == nil {\n"+store+"\n}", ", "+name, ", nil"
	}
	c.insert(fn.Body.Lbrace+1, strings.NewReplacer(
		"$reflect", c.pkg("reflect"), "$uncached", uncached, "$cache", cache, "$name", fn.Name,
		"$known", c.choose(isFree, []string{"known"}), "$ok", c.choose(isFree, []string{"ok", "found"}),
		"$type", c.text(decl.Type.Results.List[0].Type), "$t", t, "$result", result, "$err", err, "$nil", noError,
		"$store", store, "$signature", fn.File.Span(decl.Type.Params.Pos(), decl.Type.End()),
	).Replace(cachingTemplate))
	// The function may change what it gets from itself.
	for _, use := range fn.Uses(function) {
		if facts.Contains(fn.Body, use) {
			c.replace(use, uncached)
		}
	}
	return c.titled("keep the result of %s for each type, in %s", fn.Name, cache)
}
