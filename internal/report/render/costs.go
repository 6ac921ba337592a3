package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

// wideForBoth is the width from which a comparison has both self and total.
const wideForBoth = 130

// A cost is a figure of a profile, and the same figure of its base.
type cost struct{ value, base float64 }

func selfOf(c prof.Costs) *cost  { return &cost{c.Self, c.Base.Self} }
func totalOf(c prof.Costs) *cost { return &cost{c.Total, c.Base.Total} }

// change is 0 where the two differ only by the rounding that scaling a base leaves.
func (c cost) change() float64 {
	const rounding = 1e-9
	if math.Abs(c.value-c.base) <= rounding*math.Abs(c.base) {
		return 0
	}
	return c.value - c.base
}

// A costRow is a row of any table of a profile. A cost that is nil leaves its cells blank.
type costRow struct {
	self, total *cost
	position    doc.Phrase // of a line of code
	label       doc.Phrase // what the costs are of
	isSummary   bool       // it sums up, and its label is whet's own
	inlined     bool
}

// A costOf picks one of a row's costs.
type costOf func(costRow) *cost

func selfCost(r costRow) *cost  { return r.self }
func totalCost(r costRow) *cost { return r.total }

// column shows something about the cost, in the rows that have it.
func (of costOf) column(name string, layout doc.Layout, cell func(cost) doc.Phrase) doc.Column[costRow] {
	return doc.Column[costRow]{Name: name, Layout: layout, Cell: func(r costRow) doc.Phrase {
		if c := of(r); c != nil {
			return cell(*c)
		}
		return nil
	}}
}

// costColumns has a figure and its share; or beside a base, before, after, the change and its share.
func (v profileView) costColumns(name string, of costOf) []doc.Column[costRow] {
	value := func(c cost) doc.Phrase { return figureOrDash(c.value, v.Format) }
	if v.Base == nil {
		return []doc.Column[costRow]{
			of.column(name, doc.Right, value),
			of.column("", doc.Right, func(c cost) doc.Phrase { return doc.Faint.Of(share(c.value, v.Total)) }),
		}
	}
	return []doc.Column[costRow]{
		of.column(name+" before", doc.Right, func(c cost) doc.Phrase { return figureOrDash(c.base, v.Format) }),
		of.column("after", doc.Right, value),
		of.column("change", doc.Right, func(c cost) doc.Phrase {
			if c.change() == 0 {
				return nil
			}
			return changeTone(c.change()).Of(v.signed(c.change()))
		}),
		of.column("", doc.Right, func(c cost) doc.Phrase {
			if c.change() == 0 || v.Base.Total == 0 {
				return nil
			}
			return doc.Faint.Of(unit.Change(1 + c.change()/v.Base.Total))
		}),
	}
}

// hasRoomForBoth reports whether a table can have the columns of both self and total.
func (v profileView) hasRoomForBoth() bool {
	return v.Base == nil || v.Width == 0 || v.Width >= wideForBoth
}

// barColumn draws each row's cost against a whole.
func barColumn(of costOf, whole float64) doc.Column[costRow] {
	return of.column("", doc.Left, func(c cost) doc.Phrase { return bar(c.value / whole) })
}

// nameColumns end a table whose rows have names.
func (v profileView) nameColumns(heading string) []doc.Column[costRow] {
	return []doc.Column[costRow]{
		{Name: heading, Layout: doc.Name, Cell: func(r costRow) doc.Phrase { return r.label }},
		{Layout: doc.Aside, Cell: v.fate},
		{Layout: doc.Aside, Cell: func(r costRow) doc.Phrase {
			if !r.inlined {
				return nil
			}
			return doc.Plain.Of("inlined")
		}},
	}
}

// fate marks a name that only one side of a comparison has.
func (v profileView) fate(r costRow) doc.Phrase {
	switch {
	case v.Base == nil || r.total == nil || r.isSummary:
	case r.total.base == 0 && r.total.value != 0:
		return doc.Plain.Of("new")
	case r.total.value == 0 && r.total.base != 0:
		return doc.Plain.Of("gone")
	}
	return nil
}

func figureOrDash(value float64, format func(float64) string) doc.Phrase {
	if value == 0 {
		return doc.Faint.Of("-")
	}
	return doc.Plain.Of(format(value))
}

// changeTone is that of a change in a cost: more is worse.
func changeTone(change float64) doc.Tone {
	switch {
	case change > 0:
		return doc.Bad
	case change < 0:
		return doc.Good
	}
	return doc.Plain
}

func share(part, whole float64) string {
	switch percent := 100 * part / whole; {
	case part == 0 || whole == 0:
		return ""
	case percent > 0 && percent < 0.05:
		return "<0.1%"
	case math.Abs(percent) >= 99.95:
		return fmt.Sprintf("%.0f%%", percent)
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}

// bar draws a share of 1 to an eighth of a cell.
func bar(share float64) doc.Phrase {
	const cells = 8
	eighths := 0
	if share > 0 {
		eighths = int(math.Round(min(share, 1) * cells * 8))
	}
	parts := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	return doc.Place.Of(strings.Repeat("█", eighths/8) + parts[eighths%8])
}
