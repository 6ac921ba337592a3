package prof

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/whet/whet/internal/base/unit"
)

// What the percentage of a change can be of, in the words of every report.
const (
	OfBaseTotal = "of the base's total" // so that the changes of rows add up
	OfOwnBase   = "of its own base"     // what the same row cost before
)

// Format writes a figure of the view for a reader: "1.25 ms".
func (s Summary) Format(value float64) string {
	base, size := baseUnit(s.Unit)
	switch {
	case value == 0:
		return "0"
	case base == nanoseconds:
		return unit.Duration(value * size)
	case base == bytesUnit:
		return unit.Size(value * size)
	}
	return unit.Count(value)
}

// signed is [Summary.Format], with a plus where the figure is a rise.
func (s Summary) signed(value float64) string {
	if s.Difference && value > 0 {
		return "+" + s.Format(value)
	}
	return s.Format(value)
}

// ShowsChanges reports whether the view is a comparison, made here or read back.
func (s Summary) ShowsChanges() bool { return s.Base != nil || s.Difference }

// Describe writes a figure with its share of the total. Beside a base it writes
// before, after, and the change as a share of the base's total.
func (s Summary) Describe(value, base float64) string {
	if s.Difference {
		return fmt.Sprintf("%s (%+.1f%%)", s.signed(value), 100*ratio(value, s.Total))
	}
	if s.Base == nil {
		return fmt.Sprintf("%s (%.1f%%)", s.Format(value), 100*ratio(value, s.Total))
	}
	return fmt.Sprintf("%s → %s (%+.1f%%)", s.Format(base), s.Format(value), 100*ratio(value-base, s.Base.Total))
}

// Caption says what the figures are, and what [Summary.Describe]'s percentages are of.
func (s Summary) Caption() string {
	what := s.Sample
	if s.Per != "" {
		what += " per " + s.Per
	}
	if s.Basis != "" {
		what += " (" + s.Basis + ")"
	}
	switch {
	case s.Difference:
		return fmt.Sprintf("changes in %s; each is a %% %s, %s", what, OfBaseTotal, s.Format(s.Total))
	case s.Base == nil:
		return fmt.Sprintf("%s; percentages are of the total, %s", what, s.Format(s.Total))
	}
	caption := fmt.Sprintf("%s, before → after; each change is a %% %s, %s", what, OfBaseTotal, s.Format(s.Base.Total))
	if s.Base.Normalized != NormalizeNone {
		caption += fmt.Sprintf(", scaled by %.3g to the same %s", s.Base.Scale, s.Base.Normalized)
	}
	return caption
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// whole returns the size of what passes the filters, on the larger side.
func (s Summary) whole() float64 {
	if s.Base == nil {
		return math.Abs(s.Kept)
	}
	return larger(s.Kept, s.Base.Kept)
}

// printable keeps a profile's text from ending a line or steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return '?'
		}
		return r
	}, text)
}
