package rules

// This file has the part of hoist-regexp that names the new variables.

import (
	"cmp"
	"go/ast"
	"go/token"
	"regexp/syntax"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

// patternNames lists names for a pattern's variable, best first.
func patternNames(fn *facts.Func, call compilation, pattern string) (names []string) {
	var holder, constant string
	if target := fn.Target(call.CallExpr); target != nil && !call.matches() {
		holder = telling(subject(fn, target))
	}
	if id, ok := call.pattern().(*ast.Ident); ok {
		constant = telling(subject(fn, id))
		constant = strings.TrimSuffix(strings.TrimSuffix(constant, "Pattern"), "Regex")
	}
	searched := telling(searchedWord(fn, call))
	described := describePattern(pattern, cmp.Or(searched, shortName(fn)))
	function := shortName(fn)
	words := []string{
		holder, constant, described, searched, camel(function, described), camel(function, searched), function,
	}
	for _, word := range words {
		if word != "" {
			names = append(names, regexpName(word))
		}
	}
	return append(names, camel(function, "RE"))
}

// searchedWord returns a word for the text that the pattern is first matched against.
func searchedWord(fn *facts.Func, call compilation) string {
	if call.matches() {
		return subject(fn, call.Args[1])
	}
	var re ast.Expr = call.CallExpr
	if uses := fn.Uses(fn.Var(fn.Target(re))); len(uses) > 0 {
		re = uses[0]
	}
	if search := methodOn(fn, re); search != nil && len(search.Args) > 0 {
		return subject(fn, search.Args[0])
	}
	return ""
}

// regexpName marks a word as naming a regexp, unless it says so already.
func regexpName(word string) string {
	for _, suffix := range []string{"RE", "Re", "Regex", "Regexp", "Pattern"} {
		if strings.HasSuffix(word, suffix) {
			return unexported(word)
		}
	}
	for _, prefix := range []string{"r", "re", "rx", "reg", "regex"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && token.IsExported(rest) {
			return word
		}
	}
	return camel(word, "RE")
}

// describePattern returns a word for what a simple pattern matches, or "".
func describePattern(pattern, subject string) string {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	switch {
	case strings.Contains(pattern, "://"):
		return "url"
	case strings.Contains(pattern, "+@"):
		return "email"
	}
	switch re.Op {
	case syntax.OpLiteral:
		if word := characterName(re); word != "" {
			return word
		}
		return nameFrom(string(re.Rune))
	case syntax.OpPlus, syntax.OpCharClass:
		if len(re.Sub) == 1 && characterName(re.Sub[0]) != "" {
			return camel(characterName(re.Sub[0]), "run")
		}
		if strings.HasPrefix(pattern, "[^") {
			return camel("non", subject, "char")
		}
		return characterName(re)
	case syntax.OpConcat:
		return nameFrom(firstText(re.Sub))
	}
	return ""
}

// firstText returns the first run of literals that has a word in it. A class
// such as [vV] parses as a literal of its own.
func firstText(parts []*syntax.Regexp) (text string) {
	for _, part := range parts {
		switch {
		case part.Op == syntax.OpLiteral:
			text += string(part.Rune)
		case nameFrom(text) != "":
			return text
		default:
			text = ""
		}
	}
	return text
}

func characterName(re *syntax.Regexp) string {
	return map[string]string{
		`-`: "dash", `_`: "underscore", `/`: "slash", `\.`: "dot", `,`: "comma", ` `: "space", `\n`: "newline",
		`[\t\n\f\r ]`: "space", `[0-9]`: "digit", `[0-9A-Z_a-z]`: "wordChar", `[A-Za-z]`: "letter",
	}[re.String()]
}
