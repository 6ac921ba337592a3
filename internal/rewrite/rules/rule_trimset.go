package rules

// trim-set trims constant characters by comparing with them, where the library builds a set on each call:
//
//	strings.Trim(s, " \t")    trimSpaceTab(s); also TrimLeft and TrimRight

import (
	"fmt"
	"go/ast"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
)

var trimSet = newRule("trim-set", "trim constant characters by comparing with them", findTrimmedSets,
	winsAtAnySize())

// mostComparisons is about as many as cost what the library's test of a bit does.
const mostComparisons = 4

func findTrimmedSets(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		if fn.Call(call, "strings.Trim", "strings.TrimLeft", "strings.TrimRight") == nil {
			continue
		}
		cutset, _ := fn.String(call.Args[1])
		hasOwnShortcut := len(cutset) < 2
		if hasOwnShortcut || !isASCII(cutset) || len(byteSetOf(cutset).comparisons("c")) > mostComparisons {
			continue
		}
		detail := abridged(fn.File.Text(call))
		if !fn.Portable(call.Args[1]) {
			found = append(found, refuse(detail, call, becauseBuilds))
			continue
		}
		c, function := newChange(fn), strings.TrimPrefix(fn.Callee(call), "strings.")
		helper := c.helper(trimTemplate(function, cutset), camel(function, cutsetName(cutset)), camel(function, "set"))
		c.replace(call, helper+"("+c.text(call.Args[0])+")")
		found = append(found, offer(detail, []ast.Node{call}, c.titled("trim %s by comparisons, in %s", quote(cutset), helper)))
	}
	return found
}

func trimTemplate(function, cutset string) string {
	set := byteSetOf(cutset)
	code := fmt.Sprintf("// $name is strings.%s(s, %q), with no set to build.\nfunc $name(s string) string {\n", function, cutset)
	if function != "TrimRight" {
		code += fmt.Sprintf("for s != \"\" && %s {\ns = s[1:]\n}\n", set.test("s[0]"))
	}
	if function != "TrimLeft" {
		code += fmt.Sprintf("for i := len(s) - 1; i >= 0 && %s; i-- {\ns = s[:i]\n}\n", set.test("s[i]"))
	}
	return code + "return s\n}"
}

// cutsetName spells out the usual characters, and returns "" for any other.
func cutsetName(cutset string) string {
	names := map[rune]string{' ': "space", '\t': "tab", '\r': "CR", '\n': "LF", '"': "quote", '\'': "apostrophe", 0: "NUL"}
	var name string
	for _, c := range cutset {
		if names[c] == "" {
			return ""
		}
		name += strings.ToUpper(names[c][:1]) + names[c][1:]
	}
	return name
}
