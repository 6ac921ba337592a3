package rules

// This file has the code that split-nonempty writes, and knows it again.

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

// Each form comes in two: one returns nil for no parts, the other an empty slice.
const (
	scanParts = `// $name returns the non-empty parts of s around the one-byte sep, or nil.
func $name(s, sep string) []string {
	var parts []string
	start := 0
	for i := 0; i <= len(s); i++ {
		if i < len(s) && s[i] != sep[0] {
			continue
		}
		if i > start {
			if parts == nil {
				parts = make([]string, 0, $strings.Count(s[i:], sep)+1)
			}
			parts = append(parts, s[start:i])
		}
		start = i + 1
	}
` + fittedParts
	scanPartsNeverNil = `// $name returns the non-empty parts of s around the one-byte sep.
func $name(s, sep string) []string {
	parts := make([]string, 0, $strings.Count(s, sep)+1)
	start := 0
	for i := 0; i <= len(s); i++ {
		if i < len(s) && s[i] != sep[0] {
			continue
		}
		if i > start {
			parts = append(parts, s[start:i])
		}
		start = i + 1
	}
` + fittedParts
	compactParts = `// $name returns the non-empty parts of s around sep%s.
func $name(s, sep string) []string {
	parts := $strings.Split(s, sep)
	n := 0
	for _, part := range parts {
		if part != "" {
			parts[n] = part
			n++
		}
	}%s
	parts = parts[:n]
` + fittedParts
	// The room is for every part, empty or not. The 3 is sparseRatio.
	fittedParts = `	if 3*len(parts) < cap(parts) {
		parts = append([]string{}, parts...) // let go of the unused room
	}
	return parts[:len(parts):len(parts)]
}`
	nilForNoParts = `
	if n == 0 {
		return nil
	}`
)

func scanTemplate(neverNil bool) string { return choice(neverNil, scanPartsNeverNil, scanParts) }

func compactTemplate(neverNil bool) string {
	return fmt.Sprintf(compactParts, choice(neverNil, "", ", or nil"), choice(neverNil, "", nilForNoParts))
}

// splitterTemplates lists the forms that are right for a separator.
func splitterTemplates(separator string) []string {
	templates := []string{compactTemplate(false), compactTemplate(true)}
	if len(separator) == 1 {
		templates = append(templates, scanTemplate(false), scanTemplate(true))
	}
	return templates
}

// A splitterBody is a template's code in the names of a function that splits.
type splitterBody struct {
	text, separator ast.Expr // each a name or a literal
	parts           *types.Var
}

var splitterOperand = lazy.Regexp(`\bsep\[0\]|\b(s|sep|parts)\b`)

// fits reports whether the template's own variables can be declared at n.
func (b splitterBody) fits(fn *facts.Func, n ast.Node) bool {
	_, literal := b.separator.(*ast.BasicLit)
	_, named := b.separator.(*ast.Ident)
	taken := []string{fn.File.Text(b.text), fn.File.Text(b.separator), b.parts.Name()}
	isAtom := literal || named
	return fn.Local(b.text) != nil && isAtom && !slices.Contains(taken[:2], taken[2]) &&
		!slices.ContainsFunc([]string{"start", "i", "n", "part"}, func(name string) bool {
			return slices.Contains(taken, name) || facts.IsLocal(fn.Lookup(name, n.Pos()))
		})
}

func (b splitterBody) code(c *change, template string) string {
	_, body, _ := strings.Cut(strings.TrimSuffix(template, "\n}"), "[]string {\n")
	if b.parts.Kind() == types.ResultVar {
		body = strings.NewReplacer("var parts []string\n", "", "parts := ", "parts = ").Replace(body)
	}
	separator := types.ExprString(b.separator)
	firstByte := separator + "[0]"
	if value, _ := c.fn.String(b.separator); len(value) == 1 && strings.ContainsAny(separator[:1], "\"`") {
		firstByte = strconv.QuoteRuneToASCII(rune(value[0]))
	}
	names := map[string]string{
		"s": types.ExprString(b.text), "sep": separator, "sep[0]": firstByte, "parts": b.parts.Name(),
	}
	body = splitterOperand().ReplaceAllStringFunc(body, func(name string) string { return names[name] })
	return strings.TrimSpace(c.expand(body))
}

// isOwnSplitter reports whether call is of a function that split-nonempty added.
func isOwnSplitter(fn *facts.Func, call *ast.CallExpr) bool {
	decl := fn.Declaration(call)
	if decl == nil || decl.Recv != nil || len(call.Args) != 2 {
		return false
	}
	separator, _ := fn.String(call.Args[1])
	return slices.ContainsFunc(splitterTemplates(separator), func(template string) bool {
		return newChange(fn).hasHelper(decl.Name.Name, template)
	})
}

// ownSplitterBody matches a function whose body split-nonempty wrote. It returns
// the operands there, or nil.
func ownSplitterBody(fn *facts.Func, decl *ast.FuncDecl) (text, separator ast.Expr) {
	source, ok := fn.Helper(decl.Name.Name, Imports())
	last, returns := decl.Body.List[len(decl.Body.List)-1].(*ast.ReturnStmt)
	if !ok || !returns || len(last.Results) != 1 || !isStrings(fn.Info.TypeOf(last.Results[0])) {
		return nil, nil
	}
	b := splitterBody{parts: fn.Local(unsliced(last.Results[0]))}
	for call := range facts.All[*ast.CallExpr](decl.Body) {
		if fn.Call(call, "strings.Count", "strings.Split") != nil {
			b.text, b.separator = unsliced(call.Args[0]), call.Args[1]
		}
	}
	if b.parts == nil || b.text == nil {
		return nil, nil
	}
	value, _ := fn.String(b.separator)
	body := source[decl.Body.List[0].Pos()-decl.Pos() : last.End()-decl.Pos()]
	for _, template := range splitterTemplates(value) {
		if slices.Equal(strings.Fields(body), strings.Fields(b.code(newChange(fn), template))) {
			return b.text, b.separator
		}
	}
	return nil, nil
}

func unsliced(e ast.Expr) ast.Expr {
	if slice, ok := e.(*ast.SliceExpr); ok {
		return slice.X
	}
	return e
}
