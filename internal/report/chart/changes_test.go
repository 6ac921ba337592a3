package chart

import (
	"strings"
	"testing"
)

func TestTheAxisOfChangesReachesAllButAnOutlier(t *testing.T) {
	for _, c := range []struct {
		ratios []float64
		beyond int
	}{
		{[]float64{2.5}, 0},
		{[]float64{1, 1.001, 3, 6}, 0},
		{[]float64{40, 55}, 0},
		{[]float64{0.9, 1.2, 50}, 1},
	} {
		var ch Changes
		for _, ratio := range c.ratios {
			ch.Rows = append(ch.Rows, Change{Ratio: ratio, Low: 0.98 * ratio, High: 1.02 * ratio, Tolerance: 0.02, Tone: Bad})
		}
		svg := ch.SVG()
		if arrows := strings.Count(svg, "l10 5l-10 5z"); arrows != c.beyond || strings.Contains(svg, "e+0") {
			t.Errorf("%v: %d changes are beyond the axis, want %d, and its labels in full:\n%s", c.ratios, arrows, c.beyond, svg)
		}
	}
}
