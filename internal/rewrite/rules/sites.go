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
	costly  []ast.Node // what would get cheaper; a reader should look at the first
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

// sites returns the rule's sites in a package, function by function.
func (r *Rule) sites(pkg *facts.Package) (sites []Site) {
	seen := map[string]int{}
	for _, fn := range pkg.Funcs {
		for _, found := range r.find(fn) {
			site, ok := r.site(fn, found)
			if !ok {
				continue
			}
			seen[site.Key]++
			if n := seen[site.Key]; n > 1 {
				site.Key += fmt.Sprintf(" #%d", n)
			}
			sites = append(sites, site)
		}
	}
	return sites
}

// site reports false if a //whet:ignore comment protects the site itself.
func (r *Rule) site(fn *facts.Func, found finding) (Site, bool) {
	site := Site{
		Rule: r, File: fn.File.Path, Function: fn.Name,
		Line:    fn.File.Line(found.costly[0].Pos()),
		Key:     strings.Join(strings.Fields(r.Name+" "+fn.Name+" "+found.detail), " "),
		Refusal: found.refusal,

		WordsFailure: wordsFailure(fn, found.costly[0]),
	}
	for _, n := range found.costly {
		for line := fn.File.Line(n.Pos()); line <= fn.File.Line(n.End()); line++ {
			site.Lines = append(site.Lines, line)
		}
	}
	slices.Sort(site.Lines)
	site.Lines = slices.Compact(site.Lines)
	protected := protectedFrom(r.Name, fn.File)
	if slices.ContainsFunc(site.Lines, protected.hasLine) {
		return site, false
	}
	changes := slices.DeleteFunc(slices.Clone(found.changes), func(c *change) bool {
		return slices.ContainsFunc(c.edits, protected.forbids)
	})
	if len(changes) == 0 && site.Refusal == "" {
		site.Refusal = "it would edit code that //whet:ignore protects"
	}
	for _, c := range changes {
		if why := c.missingDependency(); why != "" {
			site.Candidates, site.Refusal = nil, why
			break
		}
		candidate := Candidate{Title: c.title, Shared: c.shared, MayLose: r.Scaling.of(c), Apply: c.apply}
		site.Candidates = append(site.Candidates, candidate)
	}
	return site, true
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
