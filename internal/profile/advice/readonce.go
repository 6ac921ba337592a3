package advice

// A file, template, time zone or pattern that is loaded on every call:
//
//	data, err := os.ReadFile(s.path)
//	t := template.Must(template.New("page").Parse(page))

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

// A loader is a family of functions whose result could be kept.
type loader struct {
	names      string // full names, between spaces
	verb, noun string
	caution    string
}

const (
	staleFile      = "Later changes to the file go unseen, and callers share the result, so none may change it."
	sharedTemplate = "Callers share the template, which is safe to Execute but not to change, " +
		"and functions given to Funcs must not capture one call's values."
)

var (
	fileLoader = loader{"os.ReadFile io/ioutil.ReadFile io/fs.ReadFile (embed.FS).ReadFile", "read", "file", staleFile}
	loaders    = []loader{
		fileLoader,
		{inTemplatePackages("(*#.Template).Parse"), "parse", "template", sharedTemplate},
		{
			inTemplatePackages("#.ParseFiles #.ParseGlob #.ParseFS " +
				"(*#.Template).ParseFiles (*#.Template).ParseGlob (*#.Template).ParseFS"),
			"parse", "template", "Later changes to its files go unseen. " + sharedTemplate,
		},
		{"time.LoadLocation", "load", "zone", "An update of the time zone database goes unseen until a restart."},
		{
			"regexp.Compile regexp.MustCompile", "compile", "pattern",
			"Callers share the Regexp, so none may call Longest.",
		},
	}
)

// A kernelFile changes by itself.
var kernelFile = lazy.Regexp(`"/(proc|sys|dev)\b`)

func inTemplatePackages(names string) string {
	return strings.ReplaceAll(names, "#", "text/template") + " " + strings.ReplaceAll(names, "#", "html/template")
}

func readOnces(c code) (found []Opening) {
	for call := range facts.All[*ast.CallExpr](c.Body) {
		i := slices.IndexFunc(loaders, func(l loader) bool { return c.calls(call, strings.Fields(l.names)...) })
		if i < 0 || len(call.Args) == 0 || c.isLoadedOnce(call) {
			continue
		}
		key := call.Args[len(call.Args)-1]
		if loaders[i] == fileLoader && !c.isResource(key) {
			continue
		}
		if must, ok := c.Parent(call).(*ast.CallExpr); ok && c.calls(must, "text/template.Must", "html/template.Must") {
			call = must
		}
		found = append(found, c.opening(c.cacheFor(loaders[i], call, key), call))
	}
	return found
}

// isLoadedOnce reports whether a call is part of set-up, or fills a cache already.
func (c code) isLoadedOnce(call *ast.CallExpr) bool {
	if literal, ok := c.Owner(call).(*ast.FuncLit); ok && strings.Contains(c.callee(c.Parent(literal)), "sync.Once") {
		return true
	}
	stored := func(e ast.Expr) bool { return e != nil && !facts.IsBlank(e) && c.Local(e) == nil }
	target := c.Target(call)
	isKeptAt := func(use *ast.Ident) bool {
		isInSyncMap := c.calls(c.Parent(use), "(*sync.Map).Store", "(*sync.Map).LoadOrStore")
		return stored(c.Target(use)) || is[*ast.KeyValueExpr](c.Parent(use)) || isInSyncMap
	}
	return c.Name == "init" || c.fillsCache(call) || stored(target) || slices.ContainsFunc(c.Uses(c.Local(target)), isKeptAt)
}

// isResource reports whether a path is the program's own, and not just what a
// caller asks for or a file that the function writes.
func (c code) isResource(path ast.Expr) bool {
	if facts.Any(c.Body, func(call *ast.CallExpr) bool {
		return c.calls(call, "os.WriteFile", "io/ioutil.WriteFile", "os.Create", "os.OpenFile")
	}) {
		return false
	}
	path = c.Resolve(path)
	if kernelFile().MatchString(c.File.Text(path)) {
		return false
	}
	if v := c.Local(path); v != nil {
		loop, ok := c.Parent(c.Declarer(v)).(*ast.RangeStmt)
		if !ok {
			return false
		}
		path = loop.X
	}
	return facts.Any(path, func(e ast.Expr) bool {
		text, _ := c.String(e)
		isName := len(text) > 1 // and no mere separator
		isSetting := c.variable(e) != nil && c.Local(e) == nil
		return isName || isSetting
	})
}

func (c code) cacheFor(l loader, call *ast.CallExpr, key ast.Expr) Suggestion {
	s := Suggestion{Kind: ReadOnce, Variant: l.noun, Before: c.inContext(call, c.quote(call))}
	if c.declaredIn(call, c.Decl) {
		s.Title, s.After = l.verb+" each "+l.noun+" once, and keep it in a cache", c.keyedCache(l, call, key)
		s.Caution = "It pays only if the same few " + l.noun + "s recur, and grows without bound if users " +
			"choose them. " + l.caution
		return s
	}
	result, fails := c.resultOf(call)
	load, once := "load"+capitalised(c.nameOf(c.Target(call), l.noun)), "sync.OnceValue(func() "+result
	if fails {
		once = "sync.OnceValues(func() (" + result + ", error)"
	}
	s.Title = l.verb + " the " + l.noun + " once, and keep it"
	s.After = sketch("var "+load+" = "+once+" {", "\treturn "+c.quote(call), "})", "…", c.inContext(call, load+"()"))
	s.Caution = c.needing("go1.21", l.caution+onlyIf(fails, " An error is kept too."))
	return s
}

func (c code) keyedCache(l loader, call *ast.CallExpr, key ast.Expr) string {
	result, fails := c.resultOf(call)
	cache, name := l.noun+"Cache", c.nameOf(c.Target(call), "result")
	return sketch(
		"var "+cache+" sync.Map",
		"…",
		"if kept, ok := "+cache+".Load("+c.quote(key)+"); ok {",
		"\treturn kept.("+result+")"+onlyIf(fails, ", nil")+" // from a helper function",
		"}",
		name+onlyIf(fails, ", err")+" := "+c.quote(call)+onlyIf(fails, " // and return on an error"),
		cache+".Store("+c.quote(key)+", "+name+")")
}

// resultOf names the type that a call loads, and says whether an error comes with it.
func (c code) resultOf(call *ast.CallExpr) (name string, fails bool) {
	if tuple, ok := c.Info.TypeOf(call).(*types.Tuple); ok {
		return c.typeName(tuple.At(0).Type()), true
	}
	return c.typeName(c.Info.TypeOf(call)), false
}
