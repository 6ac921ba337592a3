package rules

// constant-write makes constant bytes once, where they go to a writer out of view and so to the heap:
//
//	w.Write([]byte("null"))       or []byte{'\n'}

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var constantWrite = newRule("constant-write", "make the constant bytes once, in a package-level variable", findConstantWrites,
	winsAtAnySize())

func findConstantWrites(fn *facts.Func) []finding {
	var writes []*ast.CallExpr
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if isInterfaceWrite(fn, call) && isConstantBytes(fn, call.Args[0]) {
			writes = append(writes, call)
		}
	}
	switch {
	case writes == nil || fn.Name == "init":
		return nil
	case fn.Startup() != facts.Ordered:
		return []finding{refuse("", writes[0], becauseStartup)}
	}
	return []finding{offer("", nodesOf(writes), hoistWrittenBytes(fn, writes))}
}

// isInterfaceWrite matches a call of io.Writer's method through any interface.
func isInterfaceWrite(fn *facts.Func, call *ast.CallExpr) bool {
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || sel.Sel.Name != "Write" || len(call.Args) != 1 || fn.Info.Selections[sel] == nil {
		return false
	}
	if !types.IsInterface(fn.Info.TypeOf(sel.X)) || fn.Info.Selections[sel].Kind() != types.MethodVal {
		return false
	}
	method := fn.Info.TypeOf(sel).(*types.Signature)
	return isSliceOf(method.Params().At(0).Type(), types.Byte) && method.Results().Len() == 2
}

// isConstantBytes matches bytes that are not empty, and that mean the same at package level.
func isConstantBytes(fn *facts.Func, e ast.Expr) bool {
	if !isPlainBytes(fn, e) || facts.Any(e, func(id *ast.Ident) bool { return facts.IsLocal(fn.Info.Uses[id]) }) {
		return false
	}
	if literal, ok := e.(*ast.CompositeLit); ok {
		return len(literal.Elts) > 0 && every(literal.Elts, fn.IsConstant)
	}
	text, _ := fn.String(fn.Converted(e))
	return text != ""
}

func hoistWrittenBytes(fn *facts.Func, writes []*ast.CallExpr) *change {
	c, names := newChange(fn), map[string]string{}
	var declarations, writers []string
	for _, write := range writes {
		bytes, code := write.Args[0], fn.File.Text(write.Args[0])
		if names[code] == "" {
			names[code] = c.choose(fn.FreeInPackage, []string{camel(bytesName(fn, bytes), "bytes"), camel(shortName(fn), "bytes")})
			declarations = append(declarations, names[code]+" = "+code)
		}
		c.replace(bytes, names[code])
		writers = appendNew(writers, abridged(fn.File.Text(write.Fun)))
	}
	if len(declarations) == 1 {
		c.declare("var " + declarations[0])
	} else {
		c.declare("var (\n" + strings.Join(declarations, "\n") + "\n)")
	}
	c.assuming("%s %s not change the bytes, which io.Writer forbids", listed(writers), choice(len(writers) == 1, "does", "do"))
	return c.titled("make the bytes of %s once", count(len(writes), "write"))
}

// bytesName returns a word for constant bytes, or "".
func bytesName(fn *facts.Func, e ast.Expr) string {
	text, _ := fn.String(fn.Converted(e))
	if literal, ok := e.(*ast.CompositeLit); ok && len(literal.Elts) == 1 {
		char, _ := fn.Int(literal.Elts[0])
		text = string(rune(char))
	}
	marks := map[string]string{
		"\n": "newline", "\r\n": "crlf", "\t": "tab", " ": "space", ",": "comma", ":": "colon", ";": "semicolon", `"`: "quote",
		"(": "openParen", ")": "closeParen", "[": "openBracket", "]": "closeBracket", "{": "openBrace", "}": "closeBrace",
	}
	if name, ok := marks[text]; ok {
		return name
	}
	return nameFrom(text)
}
