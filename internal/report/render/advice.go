package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/explain"
)

const (
	adviceTitle = "Advice, which whet neither applies nor measures"
	// Beyond its costliest place, a kind of advice lists this many.
	likewisePlaces = 3
)

// A ranked is an item, with the benchmark of which it has its largest share.
type ranked[T any] struct {
	item  T
	share float64
	in    explain.Benchmark
}

// largestFirst keeps one entry for each key.
func largestFirst[T any, K comparable](all []ranked[T], key func(T) K) []ranked[T] {
	slices.SortStableFunc(all, func(a, b ranked[T]) int { return cmp.Compare(b.share, a.share) })
	seen := map[K]bool{}
	return slices.DeleteFunc(all, func(r ranked[T]) (again bool) {
		again, seen[key(r.item)] = seen[key(r.item)], true
		return again
	})
}

func rankAdvice(benchmarks []explain.Benchmark) []ranked[explain.Advice] {
	var all []ranked[explain.Advice]
	for _, b := range benchmarks {
		for _, a := range b.Advice {
			all = append(all, ranked[explain.Advice]{a, a.Share, b})
		}
	}
	return largestFirst(all, func(a explain.Advice) string { return where(a.Place) + " " + a.Title })
}

// An adviceGroup is the places that get one kind of advice, so that it is spelt out once.
type adviceGroup struct {
	first    ranked[explain.Advice]
	likewise []ranked[explain.Advice]
	more     int
}

func groupAdvice(benchmarks []explain.Benchmark) (groups []adviceGroup) {
	for _, a := range rankAdvice(benchmarks) {
		alike := func(g adviceGroup) bool {
			return g.first.item.Kind == a.item.Kind && g.first.item.Variant == a.item.Variant
		}
		switch i := slices.IndexFunc(groups, alike); {
		case i < 0:
			groups = append(groups, adviceGroup{first: a})
		case len(groups[i].likewise) < likewisePlaces:
			groups[i].likewise = append(groups[i].likewise, a)
		default:
			groups[i].more++
		}
	}
	return groups
}

// others returns a line for each place but the first.
func (g adviceGroup) others(locate func(explain.Place) string) (lines []phrase) {
	for _, a := range g.likewise {
		line := faintTone.of("likewise").and(codeTone, locate(a.item.Place))
		if a.item.Title != g.first.item.Title {
			line = line.and(plainTone, a.item.Title)
		}
		lines = append(lines, line.and(faintTone, "("+stake(a)+")"))
	}
	if g.more > 0 {
		lines = append(lines, faintTone.of("and "+unit.Plural(g.more, "more place")+", which --json has"))
	}
	return lines
}

// stake says what the cost is that some advice aims at.
func stake(a ranked[explain.Advice]) string {
	var parts []string
	if a.item.Ns > 0 {
		parts = append(parts, unit.Percent(a.item.Ns/a.in.Ns)+" of the time")
	}
	if a.item.Bytes > 0 && a.in.Bytes > 0 {
		parts = append(parts, unit.Percent(min(a.item.Bytes/a.in.Bytes, 1))+" of the bytes")
	}
	if len(parts) == 0 {
		parts = append(parts, unit.Percent(a.share)+" of the waiting")
	}
	return fmt.Sprintf("%s in %s", strings.Join(parts, " and "), a.in.String())
}

// example gives the before and after as a diff.
func example(a explain.Advice) string {
	marked := func(mark, text string) string { return mark + strings.ReplaceAll(text, "\n", "\n"+mark) }
	return marked("-", a.Before) + "\n" + marked("+", a.After)
}

func (p *page) advice(benchmarks []explain.Benchmark) {
	const indent = "      "
	for i, g := range groupAdvice(benchmarks) {
		if p.gap(); i == 0 {
			p.line("%s", bold(adviceTitle))
		}
		a := g.first.item
		p.line("  %s  %s %s", place(where(a.Place)), Plain(a.Title), faint("("+string(a.Kind)+")"))
		p.line("%s%s", indent, faint("at stake: "+stake(g.first)))
		p.diff(indent, example(a))
		p.wrapped(indent, "watch out: "+a.Caution, proseWidth)
		for _, line := range g.others(where) {
			p.line("%s%s", indent, line.styled(place))
		}
	}
}

func adviceBlocks(benchmarks []explain.Benchmark) (blocks []block) {
	for _, g := range groupAdvice(benchmarks) {
		a := g.first.item
		var others []remark
		for _, line := range g.others(inModule) {
			others = append(others, remark{Note: line})
		}
		blocks = append(blocks,
			block{Subheading: codeTone.of(inModule(a.Place)).and(plainTone, a.Title)},
			aside("At stake: "+stake(g.first)+"."),
			block{Code: &listing{"diff", example(a)}},
			block{Paragraph: plainTone.of("Watch out: " + a.Caution)},
			block{Notes: others})
	}
	return blocks
}

// inModule names a place for a reader who has no working directory.
func inModule(p explain.Place) string { return fmt.Sprintf("%s:%d", p.File, p.Line) }
