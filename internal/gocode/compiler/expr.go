package compiler

import (
	"iter"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
)

// The compiler prints expressions in a dialect that go/parser refuses, with
// ~r0, "func literal" and the like, so this file takes them apart as text.

// outside yields the index of each byte of text that is in no brackets or
// quotes. An outermost bracket is itself outside.
func outside(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth := 0
		for i := 0; i < len(text); i++ {
			c := text[i]
			if c == '"' || c == '\'' {
				i = closingQuote(text, i)
				continue
			}
			if strings.IndexByte(")]}", c) >= 0 {
				depth--
			}
			if depth <= 0 && !yield(i) {
				return
			}
			if strings.IndexByte("([{", c) >= 0 {
				depth++
			}
		}
	}
}

func closingQuote(text string, open int) int {
	i := open + 1
	for ; i < len(text) && text[i] != text[open]; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

// cutOutside is strings.Cut for a separator in no brackets or quotes.
func cutOutside(text, sep string) (before, after string, found bool) {
	for i := range outside(text) {
		if strings.HasPrefix(text[i:], sep) {
			return text[:i], text[i+len(sep):], true
		}
	}
	return text, "", false
}

func splitOutside(text, sep string) []string {
	var parts []string
	for more := text != ""; more; {
		var part string
		part, text, more = cutOutside(text, sep)
		parts = append(parts, part)
	}
	return parts
}

// splitCall takes apart a call or conversion.
func splitCall(expr string) (callee string, args []string, ok bool) {
	open := 0
	for i := range outside(expr) {
		if expr[i] == '(' {
			open = i
		}
	}
	if open == 0 || !strings.HasSuffix(expr, ")") {
		return "", nil, false
	}
	return expr[:open], splitOutside(expr[open+1:len(expr)-1], ", "), true
}

func splitAssignment(statement string) (targets, values []string) {
	for _, operator := range []string{" = ", " := ", " += "} {
		if left, right, ok := cutOutside(statement, operator); ok {
			return splitOutside(left, ", "), splitOutside(right, ", ")
		}
	}
	return nil, nil
}

// Names that the compiler makes up: results, blanks, temporaries, the state of
// a range-over-func loop, and the dictionary of a generic function.
const (
	qualifierPattern = `([\pL\d_]+\.)?`
	temporaryPattern = qualifierPattern +
		`(~[a-z]\d+|\.autotmp_\d+|#[a-z]+\d*|\.dict\b(\.[\pL\d_]+)?|\.this\b|\{temp\})`
)

var (
	wholeTemporary    = lazy.Regexp(`^` + temporaryPattern + `$`)
	wholeResult       = lazy.Regexp(`^` + qualifierPattern + `(~r|#rv)\d+$`)
	sliceInParens     = lazy.Regexp(`\((\[\](byte|rune))\)\(`)
	stringOrTemporary = lazy.Regexp(`"(\\.|[^"\\])*"|` + temporaryPattern)
	typeArguments     = lazy.Regexp(`\[…(, ?…)*\]`)
	dottedName        = lazy.Regexp(`[\pL\d_]+(\.[\pL\d_]+)*`)
	methodCall        = lazy.Regexp(`\(\*[\pL\d_.]+\)(\.[\pL\d_]+\()&?([\pL\d_.]+)(, |(\)))`)
	lastSelector      = lazy.Regexp(`\.([\pL_][\pL\d_]*)$`)
)

func hasTemporary(expr string) bool { return elideTemporaries(expr) != expr }
func isTemporary(expr string) bool  { return wholeTemporary().MatchString(expr) }
func isName(expr string) bool       { return expr != "" && dottedName().FindString(expr) == expr }
func isResult(expr string) bool     { return wholeResult().MatchString(expr) }

// elideTemporaries writes "…" for each made-up name outside string literals.
func elideTemporaries(expr string) string {
	return stringOrTemporary().ReplaceAllStringFunc(expr, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return "…"
	})
}

// elideShapes writes "…" for each stand-in for a type parameter, such as
// go.shape.int or go.shape.struct { X int }.
func elideShapes(expr string) string {
	var out strings.Builder
	for {
		before, shape, found := strings.Cut(expr, "go.shape.")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString("…")
		expr = shape[shapeEnd(shape):]
	}
}

func shapeEnd(text string) int {
	open := false
	for i := range outside(text) {
		switch c := text[i]; {
		case c == ',', strings.IndexByte(")]}", c) >= 0 && !open:
			return i
		case c == '{' && !strings.HasSuffix(text[:i], " "): // a literal; a type has "struct {"
			return i
		default:
			open = strings.IndexByte("([{", c) >= 0
		}
	}
	return len(text)
}

// plainExpr returns expr as close to the source as the log allows, and short.
func plainExpr(expr string) string {
	const maxRunes = 60 // so that a sentence about it fits a line or two
	expr = strings.NewReplacer(variadicSlice+"...", "…", variadicSlice, "…").Replace(expr)
	expr = elideTemporaries(elideShapes(expr))
	expr = methodCall().ReplaceAllString(expr, "$2$1$4") // (*T).M(&x, y) is x.M(y).
	expr = sliceInParens().ReplaceAllString(expr, "$1(")
	if runes := []rune(expr); len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return expr
}

// plainCallee returns the name of a called function, or "" if it has none.
func plainCallee(callee string) string {
	if !hasTemporary(callee) && !strings.Contains(callee, funcLiteral) {
		return plainExpr(typeArguments().ReplaceAllString(elideShapes(callee), ""))
	}
	if match := lastSelector().FindStringSubmatch(callee); match != nil && !isTemporary(callee) {
		return match[1] // a method of a value with no name
	}
	return ""
}
