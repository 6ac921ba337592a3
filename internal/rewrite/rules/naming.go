package rules

// This file picks names for new code.

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/gocode/facts"
)

// local picks a name for a new local variable.
func (c *change) local(wishes ...string) string { return c.choose(c.fn.FreeLocally, wishes) }

// choose returns the first free wish, or failing that the last with a number.
// Empty wishes are skipped; the last must not be empty.
func (c *change) choose(free func(string) bool, wishes []string) string {
	for i := 0; ; i++ {
		name := wishes[min(i, len(wishes)-1)]
		if i >= len(wishes) {
			name += strconv.Itoa(i - len(wishes) + 2)
		}
		if name != "" && !c.names[name] && free(name) {
			c.names[name] = true
			return name
		}
	}
}

// camel joins words into an unexported name. It returns "" if a word is missing.
func camel(words ...string) string {
	if slices.Contains(words, "") {
		return ""
	}
	name := unexported(words[0])
	for _, word := range words[1:] {
		runes := []rune(word)
		name += string(unicode.ToUpper(runes[0])) + string(runes[1:])
	}
	return name
}

// unexported lowers a leading capital or initialism: URLPath gives urlPath.
func unexported(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

// subject returns a word for what e stands for, or "".
func subject(fn *facts.Func, e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return strings.Trim(e.Name, "_")
	case *ast.SelectorExpr:
		return subject(fn, e.Sel)
	case *ast.IndexExpr:
		if key := wordsIn(fn, e.Index); key != "" {
			return key
		}
		return singular(subject(fn, e.X))
	case *ast.SliceExpr:
		return subject(fn, e.X)
	case *ast.StarExpr:
		return subject(fn, e.X)
	case *ast.UnaryExpr:
		return subject(fn, e.X)
	case *ast.BinaryExpr:
		if fn.IsConstant(e.X) {
			return subject(fn, e.Y)
		}
		return subject(fn, e.X)
	case *ast.CallExpr:
		method, ok := e.Fun.(*ast.SelectorExpr)
		if ok && len(e.Args) == 0 && slices.Contains([]string{"String", "Error", "Len"}, method.Sel.Name) {
			return subject(fn, method.X)
		}
		if len(e.Args) == 0 {
			return strings.TrimPrefix(subject(fn, e.Fun), "Get")
		}
		if key := wordsIn(fn, e.Args[0]); key != "" {
			return key
		}
		return subject(fn, e.Args[0])
	}
	return ""
}

func singular(word string) string {
	if stem, ok := strings.CutSuffix(word, "ies"); ok && len(stem) > 1 {
		return stem + "y"
	}
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

// telling returns word, or "" if it is too short or too general to name something else after.
func telling(word string) string {
	general := []string{
		"str", "val", "value", "text", "data", "input", "reg", "regex", "regexp", "rgx", "rex", "exp", "expr",
		"pat", "pattern", "match", "matched", "matcher", "compiled",
	}
	if len(word) < 3 || slices.Contains(general, strings.ToLower(word)) {
		return ""
	}
	return word
}

// wordsIn turns a short constant such as "User-Agent" into a name, or returns "".
func wordsIn(fn *facts.Func, e ast.Expr) string {
	text, _ := fn.String(e)
	return nameFrom(text)
}

func nameFrom(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) < 2 })
	if len(words) == 0 || len(words) > 3 || len(text) > 24 {
		return ""
	}
	return camel(words...)
}

// shortName returns the function's name without its receiver.
func shortName(fn *facts.Func) string {
	if name := strings.Trim(fn.Name[strings.LastIndex(fn.Name, ".")+1:], "_"); name != "" {
		return name
	}
	return "pattern"
}

// quote writes a string constant, raw where that is easier to read.
func quote(s string) string {
	if strings.ContainsAny(s, `\"`) && !strings.Contains(s, "\t") && strconv.CanBackquote(s) {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}

func redeclaredIn(fn *facts.Func, body *ast.BlockStmt, name string) bool {
	scope := fn.Types.Scope().Innermost(body.Lbrace)
	return scope.Lookup(name) != nil
}
