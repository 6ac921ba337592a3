package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
)

const (
	adviceHeading = "Advice, which whet neither applies nor measures"
	// Beyond its costliest place, a kind of advice lists this many.
	likewisePlaces = 3
)

// A weighed is an item, with the benchmark of which it has its largest share.
type weighed[T any] struct {
	item  T
	share float64
	in    explain.Benchmark
}

// largestFirst keeps one entry for each key.
func largestFirst[T any, K comparable](all []weighed[T], key func(T) K) []weighed[T] {
	slices.SortStableFunc(all, func(a, b weighed[T]) int { return cmp.Compare(b.share, a.share) })
	seen := map[K]bool{}
	return slices.DeleteFunc(all, func(r weighed[T]) bool {
		isRepeat := seen[key(r.item)]
		seen[key(r.item)] = true
		return isRepeat
	})
}

func rankAdvice(benchmarks []explain.Benchmark) []weighed[explain.Advice] {
	var all []weighed[explain.Advice]
	for _, b := range benchmarks {
		for _, a := range b.Advice {
			all = append(all, weighed[explain.Advice]{a, a.Share, b})
		}
	}
	return largestFirst(all, func(a explain.Advice) string { return at(a.Place).String() + " " + a.Title })
}

// An adviceGroup is the places that get one kind of advice, so that it is spelt out once.
type adviceGroup struct {
	first    weighed[explain.Advice]
	likewise []weighed[explain.Advice]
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
func (g adviceGroup) others() (lines []doc.Phrase) {
	for _, a := range g.likewise {
		line := doc.Faint.Of("likewise").Then(at(a.item.Place))
		if a.item.Title != g.first.item.Title {
			line = line.And(doc.Plain, a.item.Title)
		}
		lines = append(lines, line.And(doc.Faint, "("+stake(a)+")"))
	}
	if g.more > 0 {
		lines = append(lines, doc.Faint.Of("and "+unit.Plural(g.more, "more place")+", which --json has"))
	}
	return lines
}

// stake says what the cost is that some advice aims at.
func stake(a weighed[explain.Advice]) string {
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

// adviceBlocks has a block for each kind of advice, the one with the most at stake first.
func adviceBlocks(benchmarks []explain.Benchmark) (blocks []doc.Block) {
	for _, g := range groupAdvice(benchmarks) {
		blocks = append(blocks, g.block())
	}
	return blocks
}

// briefAdviceBlocks spells out only the first kind, and gives the others a line each.
func briefAdviceBlocks(benchmarks []explain.Benchmark) []doc.Block {
	groups := groupAdvice(benchmarks)
	if len(groups) == 0 {
		return nil
	}
	var others doc.List
	for _, g := range groups[1:] {
		others.Items = append(others.Items, g.heading())
	}
	return []doc.Block{groups[0].block(), doc.Indent(2, others)}
}

func (g adviceGroup) heading() doc.Phrase {
	a := g.first.item
	return at(a.Place).Apart(doc.Plain.Of(a.Title)).And(doc.Faint, "("+string(a.Kind)+")")
}

func (g adviceGroup) block() doc.Block {
	return doc.Indent(2, doc.Subheading(g.heading()), doc.Indent(4,
		doc.Labelled{{Label: "at stake", Text: doc.Faint.Of(stake(g.first))}},
		doc.Listing{Language: "diff", Text: example(g.first.item)},
		doc.Prose{Label: "watch out", Text: g.first.item.Caution},
		doc.List{Items: g.others()},
	))
}
