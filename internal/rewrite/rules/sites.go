package rules

// This file turns what a rule finds into sites.

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/gocode/facts"
)

// A finding is what a rule says about one site.
type finding struct {
	costly  []ast.Node // what would get cheaper, anywhere in the package; the first is in the function
	detail  string     // tells it from the rule's other findings in the function
	changes []*change  // alternatives, best first
	refusal string
}

// offer makes a site with a candidate for each change.
func offer(detail string, costly []ast.Node, changes ...*change) finding {
	return finding{costly: costly, detail: detail, changes: changes}
}

// refuse makes a site that has the rule's shape, but fails a precondition. Users read why.
func refuse(detail string, costly ast.Node, why string) finding {
	return finding{costly: []ast.Node{costly}, detail: "refused " + detail, refusal: why}
}

// Refusals that several rules share.
const (
	becauseGoto    = "the function uses goto"
	becauseOrder   = "moving it would change the order in which things are evaluated"
	becauseBuilds  = "a type or a constant that it relies on may differ between builds"
	becauseStartup = "it would change the order in which package variables are initialised"
)

// site reports false if a //whet:ignore comment protects the site itself.
func (r *Rule) site(fn *facts.Func, found finding) (Site, bool) {
	site := Site{
		Rule: r, File: fn.File.Path, Function: fn.Name,
		Line:    fn.File.Line(found.costly[0].Pos()),
		Key:     strings.Join(strings.Fields(r.Name+" "+fn.Name+" "+found.detail), " "),
		Refusal: found.refusal,
		Costly:  spansOf(fn, found.costly),

		WordsFailure: wordsFailure(fn, found.costly[0]),
	}
	lines := linesByFile(fn, found.costly)
	site.Lines = lines[fn.File.Path]
	if delete(lines, fn.File.Path); len(lines) > 0 {
		site.Elsewhere = lines
	}
	if slices.ContainsFunc(site.Lines, protectedFrom(r.Name, fn.File).hasLine) {
		return site, false
	}
	changes := slices.DeleteFunc(slices.Clone(found.changes), r.editsProtectedCode)
	if len(changes) == 0 && site.Refusal == "" {
		site.Refusal = "it would edit code that //whet:ignore protects"
	}
	for _, c := range changes {
		for _, part := range c.parts() {
			if why := part.missingDependency(); why != "" {
				site.Candidates, site.Refusal = nil, why
				return site, true
			}
		}
		site.Candidates = append(site.Candidates, c.candidate(r.Scaling))
	}
	return site, true
}

// spansOf leaves out the nodes in files that may not be edited.
func spansOf(fn *facts.Func, nodes []ast.Node) (spans []Span) {
	for _, n := range nodes {
		if file := fn.FileAt(n.Pos()); file != nil {
			spans = append(spans, Span{file.Path, file.Offset(n.Pos()), file.Offset(n.End())})
		}
	}
	return spans
}

// linesByFile returns the lines of some nodes in order, leaving out files that may not be edited.
func linesByFile(fn *facts.Func, nodes []ast.Node) map[string][]int {
	lines := map[string][]int{}
	for _, n := range nodes {
		file := fn.FileAt(n.Pos())
		if file == nil {
			continue
		}
		for line := file.Line(n.Pos()); line <= file.Line(n.End()); line++ {
			lines[file.Path] = append(lines[file.Path], line)
		}
	}
	for path, list := range lines {
		slices.Sort(list)
		lines[path] = slices.Compact(list)
	}
	return lines
}

func (r *Rule) editsProtectedCode(c *change) bool {
	return slices.ContainsFunc(c.parts(), func(part *change) bool {
		return slices.ContainsFunc(part.edits, protectedFrom(r.Name, part.fn.File).forbids)
	})
}

func wordsFailure(fn *facts.Func, n ast.Node) bool {
	if strings.HasSuffix(fn.Name, ".Error") {
		return true
	}
	for ; n != nil && n != fn.Body; n = fn.Parent(n) {
		if call, ok := n.(*ast.CallExpr); ok && fn.Call(call, "panic", "errors.New", "fmt.Errorf") != nil {
			return true
		}
	}
	return false
}

// count gives "1 call" or "3 calls".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// listed gives "a", "a and b" or "a, b and c". There must be a name.
func listed(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + choice(last > 0, " and ", "") + names[last]
}

// titleRoom is how many characters of code a title may quote.
const titleRoom = 48

// abridged gives code on one short line, for a title. It cuts between words.
func abridged(code string) string {
	runes := []rune(strings.Join(strings.Fields(code), " "))
	if len(runes) <= titleRoom {
		return string(runes)
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(`_.%\`, r) }
	end := titleRoom - 1
	for end > titleRoom/3 && inWord(runes[end-1]) && inWord(runes[end]) {
		end--
	}
	return string(runes[:end]) + "…"
}

// choice picks one of two texts, both of which are evaluated.
func choice(cond bool, yes, no string) string {
	if cond {
		return yes
	}
	return no
}

func nodesOf[N ast.Node](list []N) (nodes []ast.Node) {
	for _, n := range list {
		nodes = append(nodes, n)
	}
	return nodes
}

// every reports whether all the elements of list pass the test.
func every[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !test(x) })
}
