package render

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
)

const (
	// Code of more lines than this is shown only near its costs.
	longestWholeCode = 60
	codeContext      = 3
	// A line is marked from this share of its function.
	hotLineShare = 0.1
	// On a narrower terminal, self has no percentage, to leave room for the code.
	wideForShares = 110
)

// A codeLine is a line of source or an instruction, or a caption with no position.
type codeLine struct {
	position, text string
	prof.Costs
	why *inspect.Cause
}

// Listings writes each function's source beside its costs.
func Listings(w io.Writer, reports []inspect.Report[inspect.Listing], fit Fit) error {
	return writeFunctions(w, reports, fit, (*profilePage).listing)
}

func (p *profilePage) listing(l inspect.Listing) {
	p.heading(l.Name, place(oneLine(l.Path)), l.Costs)
	if l.Note != "" {
		p.note("  ", l.Note)
	}
	lines := make([]codeLine, len(l.Lines))
	for i, line := range l.Lines {
		text := oneLine(strings.ReplaceAll(line.Text, "\t", "    "))
		lines[i] = codeLine{faint(strconv.Itoa(line.Number)), text, line.Costs, line.Why}
		switch line.Change {
		case inspect.Added:
			lines[i].position = "+ " + lines[i].position
		case inspect.Removed:
			lines[i].position = "- " + lines[i].position
		}
	}
	p.code(lines, l.Costs, "line")
}

// Routines writes each function's machine code beside its costs and its source.
func Routines(w io.Writer, reports []inspect.Report[inspect.Routine], fit Fit) error {
	return writeFunctions(w, reports, fit, (*profilePage).routine)
}

func (p *profilePage) routine(r inspect.Routine) {
	// Two binaries have no instruction in common, so each stands alone.
	defer func(both prof.Summary) { p.Summary = both }(p.Summary)
	aside, costs := "", func(c prof.Costs) prof.Costs { return c }
	switch r.Only {
	case inspect.OnlyHead:
		aside, p.Base = "after", nil
	case inspect.OnlyBase:
		aside, p.Extent, p.Base = "before", p.Base.Extent, nil
		costs = func(c prof.Costs) prof.Costs { return prof.Costs{Cost: c.Base} }
	}
	p.heading(r.Name, doubt(aside), costs(r.Costs))
	for _, name := range r.Inlined {
		p.prose("  ", faint(oneLine(symbol.Short(name))+" is inlined here"))
	}
	var lines []codeLine
	for _, passage := range r.Passages {
		lines = append(lines, codeLine{text: place(fmt.Sprintf("%s:%d", oneLine(source.Base(passage.Path)), passage.Line)) + "  " + oneLine(passage.Source)})
		for _, in := range passage.Instructions {
			lines = append(lines, codeLine{position: faint(in.Address), text: "    " + oneLine(in.Text), Costs: costs(in.Costs)})
		}
	}
	p.code(lines, costs(r.Costs), "instruction")
}

func (p *profilePage) code(lines []codeLine, whole prof.Costs, noun string) {
	columns := func(self, total []string, position string) []string {
		if !hasSelf(whole) {
			self = nil
		} else if p.Base == nil && 0 < p.Width && p.Width < wideForShares {
			self = self[:1]
		}
		return append(p.columns(self, total, true), position)
	}
	lines = p.abridged(lines, noun)
	cells := [][]string{columns(p.cellsHeader("self"), p.cellsHeader("total"), "")}
	for _, line := range lines {
		row := columns(p.cells(line.Self, line.Base.Self), p.cells(line.Total, line.Base.Total), line.position)
		if line.Costs == (prof.Costs{}) {
			clear(row[:len(row)-1])
		}
		cells = append(cells, row)
	}
	rows := layOut("r", cells)
	p.gap()
	p.row("  " + rows[0])
	for i, line := range lines {
		p.codeRow(rows[i+1], line, whole)
	}
}

func (p *profilePage) codeRow(figures string, line codeLine, whole prof.Costs) {
	rule, text := faint("│"), line.text
	if weight := math.Abs(line.Total - line.Base.Total); weight > 0 && weight >= hotLineShare*max(math.Abs(whole.Total), math.Abs(whole.Base.Total)) {
		rule, text = doubt("▶"), bold(text)
	}
	p.row("  " + figures + " " + rule + " " + text)
	if why := line.why; why != nil {
		advice := oneLine(why.Advice)
		if why.Rule != "" {
			advice += " " + good("(whet fix: "+why.Rule+")")
		}
		p.prose("      ", faint("why:")+" "+oneLine(why.Cause))
		p.prose("      ", faint("do:")+"  "+advice)
	}
}

// abridged puts a caption in place of each long run of lines with no cost.
func (p *profilePage) abridged(lines []codeLine, noun string) (shown []codeLine) {
	keep, how := p.nearCosts(lines), " (--whole shows all)"
	for i := 0; i < len(lines); {
		end, count := i, 0
		for ; end < len(lines) && keep[end] == keep[i]; end++ {
			if lines[end].position != "" {
				count++
			}
		}
		if keep[i] || end-i < codeContext {
			shown = append(shown, lines[i:end]...)
		} else {
			shown, how = append(shown, codeLine{text: faint("⋮ " + unit.Plural(count, noun) + " with no cost" + how)}), ""
		}
		i = end
	}
	return shown
}

// nearCosts says which lines to show. A caption goes with any of its lines.
func (p *profilePage) nearCosts(lines []codeLine) []bool {
	keep := make([]bool, len(lines))
	for i, line := range lines {
		if i == 0 || p.Whole || len(lines) <= longestWholeCode {
			keep[i] = true
		}
		for near := max(i-codeContext, 0); line.Costs != (prof.Costs{}) && near <= min(i+codeContext, len(lines)-1); near++ {
			keep[near] = true
		}
	}
	wanted := false
	for i := len(lines) - 1; i >= 0; i-- {
		if lines[i].position == "" {
			keep[i], wanted = wanted, false
		} else {
			wanted = wanted || keep[i]
		}
	}
	return keep
}
