package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/chart"
	"github.com/whet/whet/internal/report/doc"
)

func (c compared) charts() (charts []namedChart) {
	for _, d := range c {
		name := "changes"
		if len(c) > 1 {
			name += " " + d.Head
		}
		if changes := d.chart(); len(changes.Rows) > 0 {
			charts = append(charts, namedChart{name, changes})
		}
	}
	return charts
}

func (d digest) chartBlock() doc.Block {
	if changes := d.chart(); len(changes.Rows) > 0 {
		return doc.Chart{Chart: changes}
	}
	return nil
}

// chart has a row for each listed comparison that has an interval, the most urgent first.
func (d digest) chart() chart.Changes {
	const most = 30 // about a screen
	changes := chart.Changes{
		Title:    "Change of " + d.Head + " against " + d.Base,
		Subtitle: "Lines are intervals, and the band is the threshold.",
	}
	for _, v := range []bench.Verdict{bench.Worse, bench.Better, bench.Unsure, bench.Same} {
		for _, o := range d.byVerdict[v] {
			for _, c := range o.listed() {
				if c.Ratio != nil && c.Low != nil && c.High != nil {
					changes.Rows = append(changes.Rows, d.change(c))
				}
			}
		}
	}
	if n := len(changes.Rows); n > most {
		changes.Rows = changes.Rows[:most]
		changes.Subtitle = fmt.Sprintf("The first %d of %d. %s", most, n, changes.Subtitle)
	}
	return changes
}

func (d digest) change(c bench.Comparison) chart.Change {
	label := strings.TrimSpace(d.packages[c.Package] + " " + strings.TrimPrefix(c.String(), "Benchmark"))
	if c.Unit != unit.Time {
		label += " (" + metricName(c.Unit) + ")"
	}
	tones := map[bench.Verdict]chart.Tone{bench.Better: chart.Good, bench.Worse: chart.Bad}
	return chart.Change{
		Label: label, Ratio: *c.Ratio, Low: *c.Low, High: *c.High, Tolerance: d.Gate.Threshold(c.Unit),
		Tone: cmp.Or(tones[c.Verdict], chart.Neutral), Text: changeText(c) + " " + string(c.Verdict),
	}
}
