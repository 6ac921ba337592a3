package advice

// Remedies for calls of the standard library.

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

func (c code) forCall(call *ast.CallExpr, s Symptom) string {
	switch {
	case s.Work == Loading && c.compilesByVariable(call):
		return c.forPattern(call)
	case lastName(call.Fun) != s.Callee:
		return ""
	case s.Work == Syscalling:
		return c.forSystemCall(call)
	case s.Work == Loading:
		return c.forLoading(call)
	case s.Work == Buffering:
		return c.forBuffer(call)
	case c.bufferOf(call) != nil:
		return c.forCharacterWrite(call)
	}
	switch c.callee(call) {
	case "fmt.Sprintf":
		return onlyIf(c.hasPlainVerbs(call), "build the text with + and package strconv, in place of fmt.Sprintf")
	case "fmt.Errorf", "errors.New":
		return onlyIf(len(call.Args) == 1 && c.IsConstant(call.Args[0]) && !c.calls(c.Parent(call), "panic"),
			"make the error once, in a package variable, since its text never varies")
	case "fmt.Sscanf", "fmt.Sscan":
		return onlyIf(c.scansPlainValues(call), "cut the text with package strings, and parse the parts with strconv")
	case "sort.Slice":
		return onlyIf(c.File.Allows("go1.21"), "sort with slices.SortFunc, which swaps without reflection")
	case "sort.SliceStable":
		return onlyIf(c.File.Allows("go1.21"), "sort with slices.SortStableFunc, which swaps without reflection")
	case "(reflect.Value).FieldByName":
		return "find the field's index once for each type and name, and then use FieldByIndex"
	case "(reflect.Value).MethodByName":
		return "find the method's index once for each type and name, and then use Method"
	case "(reflect.Type).FieldByName", "(reflect.Type).MethodByName":
		return "look it up once for each type and name, and keep the answer, found or not, in a sync.Map"
	case "(reflect.Type).Field", "(reflect.StructTag).Get", "(reflect.StructTag).Lookup", "(reflect.Type).Method":
		return "this depends only on the type: work it out once for each reflect.Type, and keep it in a sync.Map"
	case "(*runtime.Frames).Next", "runtime.CallersFrames":
		return "keep the program counters, and turn them into frames only where the frames are used; " +
			"if they always are, cache them by counter"
	}
	return ""
}

// scansPlainValues reports whether all that a scan fills are numbers, strings and bools.
func (c code) scansPlainValues(call *ast.CallExpr) bool {
	isPlain := func(arg ast.Expr) bool {
		pointer, ok := c.Info.TypeOf(arg).(*types.Pointer)
		return c.IsBasic(arg, types.IsString) || ok && is[*types.Basic](pointer.Elem())
	}
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !isPlain(arg) })
}

func (c code) forLoading(call *ast.CallExpr) string {
	switch c.callee(call) {
	case "regexp.Compile", "regexp.MustCompile", "regexp.MatchString", "regexp.Match":
		return c.forPattern(call)
	case "time.LoadLocation":
		return c.keepLoaded(call, "load the zone once, and keep the *time.Location",
			"keep each *time.Location in a map by its name")
	}
	return ""
}

// compilesByVariable matches a call of a variable that stands in for regexp.Compile.
func (c code) compilesByVariable(call *ast.CallExpr) bool {
	signature, ok := c.Underlying(call.Fun).(*types.Signature)
	return ok && c.variable(call.Fun) != nil && signature.Results().Len() > 0 &&
		types.TypeString(signature.Results().At(0).Type(), nil) == "*regexp.Regexp"
}

func (c code) forPattern(call *ast.CallExpr) string {
	return c.keepLoaded(call, "compile the pattern once, in a package variable",
		"the pattern varies: if the same ones recur, keep each compiled in a map by its text")
}

// keepLoaded chooses by whether a call always loads the same thing.
func (c code) keepLoaded(call *ast.CallExpr, ifSame, ifVaried string) string {
	switch {
	case len(call.Args) == 0 || c.fillsCache(call):
		return ""
	case c.isInvariant(c.Resolve(call.Args[0])):
		return ifSame
	}
	return ifVaried
}

var cacheName = lazy.Regexp(`(?i)cache|memoi[sz]e`)

// fillsCache reports whether n is in a function literal that is handed to a cache, to judge by name.
func (c code) fillsCache(n ast.Node) bool {
	literal, ok := c.Owner(n).(*ast.FuncLit)
	if !ok {
		return false
	}
	taker, ok := c.Parent(literal).(*ast.CallExpr)
	return ok && taker.Fun != literal && cacheName().MatchString(types.ExprString(taker.Fun))
}

// forSystemCall is for a write to a file on each turn of a loop.
func (c code) forSystemCall(call *ast.CallExpr) string {
	loop := c.Loop(call)
	var file ast.Expr
	switch c.callee(call) {
	case "(*os.File).Write", "(*os.File).WriteString":
		file = receiver(call)
	case "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString":
		file = call.Args[0]
	}
	if loop == nil || file == nil || types.TypeString(c.Info.TypeOf(file), nil) != "*os.File" || c.declaredIn(file, loop) {
		return ""
	}
	return "write to " + c.quote(file) + " through a bufio.Writer, and flush it after the loop"
}

// forBuffer is for a local buffer that starts empty, and is written to piece by piece.
func (c code) forBuffer(call *ast.CallExpr) string {
	buffer := c.bufferOf(call)
	if buffer == nil || c.Local(buffer) == nil {
		return ""
	}
	v := c.Local(buffer)
	def, ok := c.Definition(v)
	isGrown := slices.ContainsFunc(c.Uses(v), func(use *ast.Ident) bool {
		sel, ok := c.Parent(use).(*ast.SelectorExpr)
		return ok && sel.Sel.Name == "Grow"
	})
	loop, ranges := c.loopOutlivedBy(v, call).(*ast.RangeStmt)
	if !ok || !c.startsEmpty(def) || isGrown || !ranges || !c.holdsCharacters(loop.X) {
		return ""
	}
	isSimple := !facts.Has[*ast.CallExpr](loop.X) && c.Loop(loop) == c.Loop(def.Stmt)
	return onlyIf(isSimple, "call "+v.Name()+".Grow before the loop, with an estimate from len("+c.quote(loop.X)+")")
}

// holdsCharacters reports whether the length of e says how much text it makes. A count of
// nodes or of strings does not.
func (c code) holdsCharacters(e ast.Expr) bool {
	slice, ok := c.Underlying(e).(*types.Slice)
	if !ok {
		return c.isString(e)
	}
	element, ok := slice.Elem().Underlying().(*types.Basic)
	return ok && (element.Kind() == types.Byte || element.Kind() == types.Rune)
}

// forCharacterWrite is for a loop that copies a string's characters one at a time.
func (c code) forCharacterWrite(call *ast.CallExpr) string {
	loop, ok := c.Loop(call).(*ast.RangeStmt)
	if !ok || loop.Value == nil || lastName(call.Fun) != "WriteRune" || !c.isString(loop.X) {
		return ""
	}
	char := c.Declared(loop.Value)
	isCopied := char != nil && c.Local(call.Args[0]) == char && !c.Accessed(char, facts.Write)
	return onlyIf(isCopied, "write each run of "+c.quote(loop.X)+
		" that is kept with one WriteString, not rune by rune (invalid UTF-8 then stays as it is)")
}

var verbs = lazy.Regexp(`%.`)

// hasPlainVerbs reports whether a Sprintf only joins strings and integers that have no methods.
func (c code) hasPlainVerbs(call *ast.CallExpr) bool {
	format, ok := c.String(call.Args[0])
	isFancy := func(verb string) bool { return !strings.ContainsAny(verb[1:], "sdv%") }
	needsFmt := func(arg ast.Expr) bool {
		return !is[*types.Basic](c.Info.TypeOf(arg)) || !c.IsBasic(arg, types.IsString|types.IsInteger)
	}
	return ok && !slices.ContainsFunc(verbs().FindAllString(format, -1), isFancy) &&
		!slices.ContainsFunc(call.Args[1:], needsFmt)
}
