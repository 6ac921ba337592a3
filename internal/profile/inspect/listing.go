package inspect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/profile/prof"
)

// A Listing is a function's source, with the cost of each line.
type Listing struct {
	Name string `json:"name"`
	// Path is the file's on this machine, or if it was not found, the profile's.
	Path string `json:"path"`
	prof.Costs
	// Lines has all of the function, or without source only the lines that cost.
	Lines []Line `json:"lines"`
	// Note says why the lines have no text, or may have the wrong one.
	Note string `json:"note,omitempty"`
}

// A Line is one of a listing.
type Line struct {
	Number int    `json:"line"` // in the base, if the line was removed
	Text   string `json:"text"`
	Change string `json:"change,omitempty"` // Added or Removed, where the base's source is known
	prof.Costs
	Why *Cause `json:"why,omitempty"` // see [Causes.Annotate]
}

// How a line differs from the base's source.
const (
	Added   = "added"
	Removed = "removed"
)

// Listings returns the functions of one of the subject's views that match,
// heaviest first.
func (s *Subject) Listings(view *prof.View, match func(function string) bool) []Listing {
	listings := []Listing{}
	for _, fn := range view.Listings(match) {
		// Line directives can spread a function over files. Folders don't count, as
		// two profiles may have been built in different ones.
		byFile := map[string][]prof.Row{}
		for _, row := range fn.Lines {
			byFile[source.Base(row.File)] = append(byFile[source.Base(row.File)], row)
		}
		for _, file := range slices.Sorted(maps.Keys(byFile)) {
			listings = append(listings, s.listing(fn.Row, byFile[file]))
		}
	}
	return listings
}

func (s *Subject) listing(fn prof.Row, rows []prof.Row) Listing {
	head := s.head.excerpt(fn.Name, rows, func(c prof.Costs) prof.Cost { return c.Cost })
	listing := Listing{Name: fn.Name, Path: head.path, Costs: fn.Costs, Note: head.note}
	var base excerpt
	if s.Base != nil {
		base = s.base.excerpt(fn.Name, rows, func(c prof.Costs) prof.Cost { return c.Base })
	}
	if base.text != nil && head.text != nil && s.base.tree != nil {
		listing.Lines = join(base, head, lcs.DiffLines(base.text, head.text))
		return listing
	}
	if len(head.costs) == 0 {
		head.span, head.text, listing.Path, listing.Note = base.span, base.text, base.path, base.note
	} else if len(base.costs) > 0 {
		from, to := base.start, head.start
		if from > 0 && to > 0 && from != to {
			base.shift(to + head.shifted - from - base.shifted)
			listing.Note = cmp.Or(listing.Note, "The source differs between the two profiles. "+
				"The base's costs are moved with the function, but an edit within it cannot be seen.")
		}
	}
	base.span = head.span
	listing.Lines = join(base, head, nil)
	return listing
}

// join sets the base's costs beside the head's, line by line from the start of each
// span, but for the diffs between their texts. Costs outside the spans come last.
func join(base, head excerpt, diffs []lcs.Diff) (lines []Line) {
	base.costs, head.costs = maps.Clone(base.costs), maps.Clone(head.costs)
	take := func(costs map[int]prof.Cost, line int) prof.Cost {
		defer delete(costs, line)
		return costs[line]
	}
	b, h := 0, 0 // lines of each text that are done
	for _, d := range append(diffs, lcs.Diff{ReplStart: len(head.text)}) {
		for ; h < d.ReplStart; b, h = b+1, h+1 {
			costs := prof.Costs{Cost: take(head.costs, head.span.First+h), Base: take(base.costs, base.span.First+b)}
			lines = append(lines, Line{Number: head.span.First + h, Text: head.text[h], Costs: costs})
		}
		for ; b < d.End; b++ {
			costs := prof.Costs{Base: take(base.costs, base.span.First+b)}
			lines = append(lines, Line{Number: base.span.First + b, Text: base.text[b], Change: Removed, Costs: costs})
		}
		for ; h < d.ReplEnd; h++ {
			costs := prof.Costs{Cost: take(head.costs, head.span.First+h)}
			lines = append(lines, Line{Number: head.span.First + h, Text: head.text[h], Change: Added, Costs: costs})
		}
	}
	rest := slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(head.costs)), maps.Keys(base.costs))))
	for _, number := range slices.Compact(rest) {
		costs := prof.Costs{Cost: head.costs[number], Base: base.costs[number]}
		lines = append(lines, Line{Number: number, Costs: costs})
	}
	return lines
}
