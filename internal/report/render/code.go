package render

import (
	"math"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

const (
	// Code of more lines than this is shown only near its costs.
	longestWholeCode = 60
	// So many lines on each side of a cost are near it, as in a diff.
	codeContext = 3
	// A line is marked from this share of its function.
	hotLineShare = 0.1
	// On a narrower terminal, self has no percentage, to leave room for the code.
	wideForShares = 110
)

// A codeLine is a line of source or an instruction, or a caption with no position.
type codeLine struct {
	position, text doc.Phrase
	prof.Costs
	why *inspect.Cause
}

func (l codeLine) isCaption() bool { return l.position == nil }
func (l codeLine) hasCost() bool   { return l.Costs != (prof.Costs{}) }

// isHot reports whether the line has much of a function's cost, or beside a base, of its change.
func (l codeLine) isHot(function prof.Costs) bool {
	weight := math.Abs(l.Total - l.Base.Total)
	return weight > 0 && weight >= hotLineShare*max(math.Abs(function.Total), math.Abs(function.Base.Total))
}

// codeTable takes the function's costs, and what to call one of its lines.
func (v profileView) codeTable(lines []codeLine, function prof.Costs, noun string) doc.Table {
	lines = v.abridged(lines, noun)
	rows := make([]costRow, len(lines))
	for i, line := range lines {
		rows[i] = costRow{position: line.position, label: doc.Faint.Of("│").Then(line.text)}
		if line.hasCost() {
			rows[i].self, rows[i].total = selfOf(line.Costs), totalOf(line.Costs)
		}
		if line.isHot(function) {
			rows[i].label = doc.Doubt.Of("▶").And(doc.Strong, line.text.String())
		}
	}
	table := doc.TableOf(rows, v.codeColumns(function))
	for i, line := range lines {
		if why := line.why; why != nil {
			table.Rows[i].Details = []doc.Block{whyAndDo(why.Cause, adviceWithRule(why.Advice, why.Rule))}
		}
	}
	return table
}

func (v profileView) codeColumns(function prof.Costs) []doc.Column[costRow] {
	self := v.costColumns("self", selfCost)
	isNarrow := 0 < v.Width && v.Width < wideForShares
	switch {
	case !hasSelf(function) || !v.hasRoomForBoth():
		self = nil
	case isNarrow:
		self = self[:1]
	}
	return slices.Concat(self, v.costColumns("total", totalCost), []doc.Column[costRow]{
		{Layout: doc.Right, Cell: func(r costRow) doc.Phrase { return r.position }},
		{Layout: doc.Margin, Cell: func(r costRow) doc.Phrase { return r.label }},
	})
}

// abridged puts a caption in place of each long run of lines with no cost.
func (v profileView) abridged(lines []codeLine, noun string) (shown []codeLine) {
	keep, hint := v.nearCosts(lines), " (--whole shows all)"
	for i := 0; i < len(lines); {
		end, count := i, 0
		for ; end < len(lines) && keep[end] == keep[i]; end++ {
			if !lines[end].isCaption() {
				count++
			}
		}
		if keep[i] || end-i < codeContext {
			shown = append(shown, lines[i:end]...)
		} else {
			caption := doc.Faint.Of("⋮ " + unit.Plural(count, noun) + " with no cost" + hint)
			shown = append(shown, codeLine{text: caption})
			hint = ""
		}
		i = end
	}
	return shown
}

// nearCosts says which lines to show. A caption goes with any of its lines.
func (v profileView) nearCosts(lines []codeLine) []bool {
	keep := make([]bool, len(lines))
	for i := range lines {
		near := lines[max(i-codeContext, 0):min(i+codeContext+1, len(lines))]
		keep[i] = i == 0 || v.Whole || len(lines) <= longestWholeCode || slices.ContainsFunc(near, codeLine.hasCost)
	}
	isWanted := false
	for i, line := range slices.Backward(lines) {
		if line.isCaption() {
			keep[i], isWanted = isWanted, false
		} else {
			isWanted = isWanted || keep[i]
		}
	}
	return keep
}
