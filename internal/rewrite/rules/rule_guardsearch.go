package rules

// guard-search looks for something that every match needs before it starts a search:
//
//	re.MatchString(s)             strings.Contains(s, "://") && re.MatchString(s)
//	re.FindStringSubmatch(s)      a function that returns nil without that text; also the other Finds
//	re.ReplaceAllString(s, t)     a function that returns a copy of s without it
//	replacer.Replace(s)           likewise
//
// The Regexp or Replacer is a package-level variable that is made from constants.

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/facts"
)

var guardSearch = newRule("guard-search", "look for what a match needs before searching", findGuardableSearches,
	winsAtAnySize())

// longestScan bounds the text that is scanned where the search may stop long before the scan.
// A lexer hands a pattern all the rest of its input, again and again.
const longestScan = 512

// A guardedSearch is a call of a method that searches its first argument.
type guardedSearch struct {
	*ast.CallExpr
	searcher global
	method   *types.Func
	clue     clue
	isTied   bool // the search may fail without reading the text to its end
}

func findGuardableSearches(fn *facts.Func) (found []finding) {
	for call := range facts.All[*ast.CallExpr](fn.Body) {
		s, ok := guardedSearchOf(fn, call)
		if !ok || !s.findClue(fn) {
			continue
		}
		detail := fn.File.Text(call)
		if why := s.whyNot(fn); why != "" {
			found = append(found, refuse(detail, call, why))
		} else {
			found = append(found, offer(detail, []ast.Node{call}, s.change(fn)))
		}
	}
	return found
}

var searchMethod = lazy.Regexp(`^\(\*(regexp\.Regexp\)\.(Match|Find|ReplaceAll)|strings\.Replacer\)\.Replace$)`)

func guardedSearchOf(fn *facts.Func, call *ast.CallExpr) (s guardedSearch, ok bool) {
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) == 0 || strings.Contains(sel.Sel.Name, "Reader") {
		return s, false
	}
	searcher, ok := globalOf(fn, sel.X)
	if !ok || !searchMethod().MatchString(fn.Callee(call)) || fn.Spreads(call) || isWholeStatement(fn, call) {
		return s, false
	}
	s = guardedSearch{CallExpr: call, searcher: searcher, method: fn.Info.Uses[sel.Sel].(*types.Func)}
	return s, !fn.IsConstant(s.text()) && !fn.IsNil(s.text()) && !s.hasGuard(fn)
}

func (s guardedSearch) text() ast.Expr { return s.Args[0] }

func (s guardedSearch) onlyMatches() bool { return strings.HasPrefix(s.method.Name(), "Match") }

func (s guardedSearch) searchesBytes() bool {
	return isSliceOf(s.method.Signature().Params().At(0).Type(), types.Byte)
}

// hasGuard does not count a test of the text's length alone.
func (s guardedSearch) hasGuard(fn *facts.Func) bool {
	return isTestedBy(fn, s.CallExpr, s.text(), func(e ast.Expr) bool {
		_, isIndex := e.(*ast.IndexExpr)
		return isIndex || goesInTurn(fn, e) && !fn.Same(e, fn.Resolve(s.text()))
	})
}

func (s *guardedSearch) findClue(fn *facts.Func) (ok bool) {
	if replacer := fn.Call(s.searcher.value, "strings.NewReplacer"); replacer != nil {
		s.clue, ok = clueOfReplacer(fn, replacer.Args)
		return ok
	}
	source, ok := asCompilation(fn, s.searcher.value)
	if !ok || source.dialect() != "" {
		return false
	}
	pattern, ok := fixedText(fn, source.pattern())
	re, err := syntax.Parse(pattern, syntax.Perl)
	if _, isPlain := parsePlain(pattern); !ok || err != nil || isPlain && s.onlyMatches() {
		return false // literal-regexp needs no regexp for a plain one
	}
	s.isTied = hasOp(re, syntax.OpBeginText)
	s.clue, ok = bestClue(re)
	return ok
}

// fixedText returns the value of a sum of constants and of private variables that are never
// assigned, from which long patterns are often built. Go initialises those variables first.
func fixedText(fn *facts.Func, e ast.Expr) (text string, ok bool) {
	if text, ok := fn.String(e); ok {
		return text, fn.Portable(e)
	}
	if g, ok := globalOf(fn, e); ok && fn.Fixed(g.Var) && ownsGlobal(fn, g.Var) {
		return fixedText(fn, g.value)
	}
	sum, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok {
		return "", false
	}
	left, leftOK := fixedText(fn, sum.X)
	right, rightOK := fixedText(fn, sum.Y)
	return left + right, leftOK && rightOK
}

// clueOfReplacer leaves alone a Replacer of one string, or of single bytes. Those return a
// text that they do not change as it is, and quickly. Any other kind copies it twice.
func clueOfReplacer(fn *facts.Func, pairs []ast.Expr) (k clue, ok bool) {
	var options []clue
	isBytewise := true
	for pair := range slices.Chunk(pairs, 2) {
		old, ok := fn.String(pair[0])
		if !ok || old == "" || !utf8.ValidString(old) || !fn.Portable(pair[0]) {
			return k, false
		}
		options, isBytewise = append(options, clue{literals: []string{old}}), isBytewise && len(old) == 1
	}
	k = anyOf(options)
	return k, len(options) > 1 && !isBytewise && k.isTestable() && k.chance() <= worthlessChance
}

func (s guardedSearch) whyNot(fn *facts.Func) string {
	if why := s.searcher.whyNotConstant(fn); why != "" {
		return why
	}
	switch {
	case !variableOnlySearches(fn, s.searcher.Var, map[*types.Var]bool{}):
		return s.searcher.Name() + " may be changed elsewhere"
	case strings.HasSuffix(s.method.Name(), "Func") && callbackSeesFrames(fn, s.Args[1]):
		return "the function that it calls may look at the call stack"
	}
	return ""
}

func callbackSeesFrames(fn *facts.Func, callback ast.Expr) bool {
	if literal, ok := ast.Unparen(callback).(*ast.FuncLit); ok {
		return fn.SeesFrames(literal.Body)
	}
	sel, ok := callback.(*ast.SelectorExpr)
	if !ok {
		return true
	}
	function, ok := fn.Info.Uses[sel.Sel].(*types.Func)
	return !ok || !slices.Contains([]string{"strings.ToUpper", "strings.ToLower", "bytes.ToUpper", "bytes.ToLower"}, function.FullName())
}

func (s guardedSearch) change(fn *facts.Func) *change {
	c := newChange(fn).relyOn(s.searcher)
	if s.fitsInline(fn) {
		c.guardWith(s.test(c, c.text(s.text())), s.CallExpr)
	} else {
		c.replace(s.Fun, c.helper(s.wrapper(c), s.wrapperNames()...))
	}
	return c.titled("skip %s where the text %s", s.searcher.Name(), s.clue.lack())
}

// fitsInline reports whether the guard is one call that needs no comment, on a text that can be read twice.
func (s guardedSearch) fitsInline(fn *facts.Func) bool {
	isOneCall := len(s.clue.literals) == 1 || s.clue.literals == nil && s.clue.place == anywhere && !s.clue.set.others
	copies := facts.Any(s.text(), func(call *ast.CallExpr) bool { return fn.Callee(call) != "len" })
	return s.onlyMatches() && isOneCall && !s.boundsScan() && isCheap(fn, s.text()) && !copies
}

// boundsScan reports whether the guard may read more than the search. That is so if the search
// can fail at once, or ends at a match while the guard still looks for another literal.
func (s guardedSearch) boundsScan() bool {
	endsAtMatch := !strings.HasPrefix(s.method.Name(), "Replace")
	return s.clue.place == anywhere && (s.isTied || endsAtMatch && len(s.clue.literals) > 1)
}

// test returns a condition that holds if the text has the clue, and may hold otherwise.
func (s guardedSearch) test(c *change, text string) string {
	pkg, constant := "strings", "%s"
	if s.searchesBytes() {
		pkg, constant = "bytes", "[]byte(%s)"
	}
	k := s.clue
	cutset := quoteForTemplate(k.set.listed(!k.set.others))
	switch {
	case k.literals != nil:
	case k.place == atTextStart:
		return fmt.Sprintf("len(%s) > 0 && %s.IndexByte(%s, %[1]s[0]) >= 0", text, c.pkg("strings"), cutset)
	case k.set.others:
		return fmt.Sprintf("len(%s.TrimLeft(%s, %s)) > 0", c.pkg(pkg), text, cutset)
	default:
		return fmt.Sprintf("%s.ContainsAny(%s, %s)", c.pkg(pkg), text, cutset)
	}
	var terms []string
	if s.boundsScan() {
		terms = append(terms, fmt.Sprintf("len(%s) > %d", text, longestScan))
	}
	function := map[cluePlace]string{anywhere: "Contains", atTextStart: "HasPrefix", atTextEnd: "HasSuffix"}[k.place]
	for _, literal := range k.literals {
		terms = append(terms, fmt.Sprintf("%s.%s(%s, "+constant+")", c.pkg(pkg), function, text, quoteForTemplate(literal)))
	}
	return strings.Join(terms, " || ")
}

var placeholder = lazy.Regexp(`\$([a-z])`)

// quoteForTemplate writes a string constant in which [change.helper] finds nothing to replace.
func quoteForTemplate(s string) string {
	if placeholder().MatchString(s) {
		return placeholder().ReplaceAllString(strconv.Quote(s), `\x24$1`)
	}
	return quote(s)
}

// lack says what a text without the clue is like, and reads on from "the text".
func (k clue) lack() string {
	var literals []string
	for _, literal := range k.literals {
		literals = append(literals, abridged(quoteForTemplate(literal)))
	}
	switch {
	case k.literals != nil:
		verb := map[cluePlace]string{anywhere: "has no ", atTextStart: "does not start with ", atTextEnd: "does not end in "}
		return verb[k.place] + strings.Join(literals, " or ")
	case k.place == atTextStart:
		return "starts with a byte that no match starts with"
	}
	return "has none of the characters that a match needs"
}

// wrapper returns the template of a function that takes the method's arguments.
func (s guardedSearch) wrapper(c *change) string {
	signature, searcher := s.method.Signature(), s.searcher.Name()
	var names, params []string
	for param := range signature.Params().Variables() {
		name := param.Name() + choice(param.Name() == searcher, "Arg", "")
		names, params = append(names, name), append(params, name+" "+param.Type().String())
	}
	if len(params) == 2 && types.Identical(signature.Params().At(0).Type(), signature.Params().At(1).Type()) {
		params[0] = names[0]
	}
	method, result := searcher+"."+s.method.Name(), signature.Results().At(0).Type().String()
	comment := fmt.Sprintf("// $name is %s, without the search\n// where the text %s.", method, s.clue.lack())
	if s.boundsScan() {
		comment += " A long text is not worth scanning for that."
	}
	return fmt.Sprintf("%s\nfunc $name(%s) %s {\n\tif %s {\n\t\treturn %s(%s)\n\t}\n\treturn %s\n}",
		comment, strings.Join(params, ", "), result, s.test(c, names[0]), method, strings.Join(names, ", "), s.withoutMatch(c, names[0], result))
}

// withoutMatch returns code for what the method gives if nothing matches.
func (s guardedSearch) withoutMatch(c *change, text, result string) string {
	replaces := strings.HasPrefix(s.method.Name(), "Replace")
	switch {
	case replaces && s.searchesBytes():
		return "append([]byte(nil), " + text + "...)"
	case replaces && mayBeKept(c.fn, s.CallExpr):
		return c.cloned(text)
	case replaces:
		return text
	case result == "string":
		return `""`
	}
	return choice(result == "bool", "false", "nil")
}

var methodVerb = lazy.Regexp(`^(Match|FindAll|Find|Replace)`)

func (s guardedSearch) wrapperNames() []string {
	stem := searcherSubject(s.searcher.Name())
	return []string{camel(methodVerb().FindString(s.method.Name()), stem), camel(s.method.Name(), s.searcher.Name())}
}
