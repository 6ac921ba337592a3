package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/source"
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
	if s.Base == nil {
		listing.Lines = join(excerpt{}, head, nil)
		return listing
	}
	base := s.base.excerpt(fn.Name, rows, func(c prof.Costs) prof.Cost { return c.Base })
	if s.base.tree != nil && (head.text != nil || base.text != nil) {
		listing.Lines, listing.Note = join(base, head, lcs.DiffLines(base.text, head.text)), ""
		return listing
	}
	if len(head.costs) == 0 {
		head.span, head.text, listing.Path, listing.Note = base.span, base.text, base.path, base.note
	}
	// Where the function moved between the profiles, its lines move with it.
	from, to := s.base.startLines()[fn.Name], s.head.startLines()[fn.Name]
	if from > 0 && to > 0 && from != to {
		base.shift(to + head.shifted - from - base.shifted)
		listing.Note = cmp.Or(listing.Note, "The source differs between the two profiles. The base's lines are moved with the function, but an edit within it cannot be seen.")
	}
	listing.Lines = join(base, head, nil)
	return listing
}

// An excerpt is what one side has of a function.
type excerpt struct {
	path, note string
	span       source.Span
	text       []string // of the span; nil without source
	costs      map[int]prof.Cost
	shifted    int // lines, from where the profile has them
}

func (s side) excerpt(function string, rows []prof.Row, costOf func(prof.Costs) prof.Cost) excerpt {
	e, frame := excerpt{costs: map[int]prof.Cost{}}, prof.Frame{Function: function, File: rows[0].File}
	for _, row := range rows {
		if cost := costOf(row.Costs); cost != (prof.Cost{}) {
			e.costs[row.Line], frame.File = sum(e.costs[row.Line], cost), row.File
		}
	}
	var file *source.File
	switch file, e.path = s.find(frame); {
	case frame.File == "":
		e.note = "The profile names no file for this code."
	case file == nil:
		e.note = "The source was not found in the module, GOROOT or the module cache; run whet in its module, or name its folder with --source."
	case e.locate(file, function, s.startLines()[function], s.tree != nil):
		e.text = file.Lines[e.span.First-1 : e.span.Last]
	}
	return e
}

func sum(a, b prof.Cost) prof.Cost { return prof.Cost{Self: a.Self + b.Self, Total: a.Total + b.Total} }

// locate sets the span of the function, which the profile says starts at a line, or at 0.
func (e *excerpt) locate(file *source.File, function string, start int, asBuilt bool) (found bool) {
	const changed = "The file has changed since the profile was taken: %s. Check out the revision that was built."
	lines := slices.DeleteFunc(slices.Sorted(maps.Keys(e.costs)), func(line int) bool { return line < 1 })
	if e.span, found = file.Declaration(function); found {
		moved := 0
		if start > 0 && !asBuilt {
			moved = e.span.First - start
		}
		// In a benchmark the compiler inlines b.Loop with no frame of its own.
		strays := !asBuilt && !strings.HasSuffix(e.path, "_test.go") && slices.ContainsFunc(lines, func(line int) bool { return !e.span.Holds(line + moved) })
		if e.shift(moved); strays {
			e.note = fmt.Sprintf(changed, "some costs lie outside the function, and the rest may be on the wrong lines")
		} else if moved != 0 {
			e.note = fmt.Sprintf(changed, fmt.Sprintf("the function began at line %d. Its costs are moved with it, but an edit within it cannot be seen", start))
		}
		return true
	}
	if len(lines) == 0 {
		return false
	}
	if !asBuilt && file.Contradicts(function, lines) {
		e.note = fmt.Sprintf(changed, "the function is no longer at these lines")
		return false
	}
	hot := source.Span{First: min(cmp.Or(max(start, 0), lines[0]), lines[0]), Last: lines[len(lines)-1]}
	if e.span, found = file.Extent(function, hot); !found {
		const context = 3
		e.span = source.Span{First: max(hot.First-context, 1), Last: hot.Last + context}
	}
	e.span.Last = min(e.span.Last, len(file.Lines))
	return e.span.First <= e.span.Last
}

func (e *excerpt) shift(by int) {
	moved := make(map[int]prof.Cost, len(e.costs))
	for line, cost := range e.costs {
		moved[line+by] = cost
	}
	e.costs, e.shifted = moved, e.shifted+by
}

// join sets the base's costs beside the head's. If the base has text that differs,
// diffs say how; otherwise lines go by number.
func join(base, head excerpt, diffs []lcs.Diff) (lines []Line) {
	base.costs, head.costs = maps.Clone(base.costs), maps.Clone(head.costs)
	take := func(costs map[int]prof.Cost, line int) prof.Cost {
		defer delete(costs, line)
		return costs[line]
	}
	if base.text == nil && diffs == nil {
		base.span = head.span
	}
	b, h := 0, 0 // lines of each text that are done
	for _, d := range append(diffs, lcs.Diff{ReplStart: len(head.text)}) {
		for ; h < d.ReplStart; b, h = b+1, h+1 {
			costs := prof.Costs{Cost: take(head.costs, head.span.First+h), Base: take(base.costs, base.span.First+b)}
			lines = append(lines, Line{Number: head.span.First + h, Text: head.text[h], Costs: costs})
		}
		for ; b < d.End; b++ {
			lines = append(lines, Line{Number: base.span.First + b, Text: base.text[b], Change: Removed, Costs: prof.Costs{Base: take(base.costs, base.span.First+b)}})
		}
		for ; h < d.ReplEnd; h++ {
			lines = append(lines, Line{Number: head.span.First + h, Text: head.text[h], Change: Added, Costs: prof.Costs{Cost: take(head.costs, head.span.First+h)}})
		}
	}
	rest := slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(head.costs)), maps.Keys(base.costs))))
	for _, number := range slices.Compact(rest) {
		lines = append(lines, Line{Number: number, Costs: prof.Costs{Cost: head.costs[number], Base: base.costs[number]}})
	}
	return lines
}
