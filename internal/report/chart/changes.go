package chart

import (
	"fmt"
	"math"
	"slices"
)

// Changes shows ratios with their intervals, around no change.
type Changes struct {
	Title, Subtitle string
	Rows            []Change
}

// A Change is a ratio between its bounds.
type Change struct {
	Label            string
	Ratio, Low, High float64
	Tolerance        float64 // the share either side of 1 that is shaded
	Tone             Tone
	Text             string // the change in words
}

// A Tone says whether a change is welcome.
type Tone string

// Each tone has a colour and a shape.
const (
	Neutral Tone = "neutral"
	Good    Tone = "good"
	Bad     Tone = "bad"
)

// SVG cuts intervals off at the axis's ends, and an arrow stands for a ratio
// beyond them.
func (ch Changes) SVG() string {
	const pitch, labelLimit = 22.0, 44
	var labels, texts float64
	for _, row := range ch.Rows {
		labels, texts = max(labels, textWidth(shorten(row.Label, labelLimit))), max(texts, textWidth(row.Text))
	}
	ticks := ch.ticks()
	x := scale{low: ticks[0], high: ticks[len(ticks)-1], from: margin + labels + 16, to: width - margin - texts - 20}
	bottom := top + pitch*float64(len(ch.Rows))

	var c canvas
	for i, row := range ch.Rows {
		c.rect(x.at(-row.Tolerance), top+pitch*float64(i), x.at(row.Tolerance)-x.at(-row.Tolerance), pitch, "band")
	}
	for _, tick := range ticks {
		class, label := "rule", fmt.Sprintf("%+.6g%%", tick*100)
		if tick == 0 {
			class, label = "axis", "0"
		}
		c.line(x.at(tick), top, x.at(tick), bottom+4, class)
		c.text(x.at(tick), bottom+16, "dim mid", label)
	}
	for i, row := range ch.Rows {
		y := top + pitch*(float64(i)+0.5)
		c.text(margin, y, "", shorten(row.Label, labelLimit))
		c.line(x.at(row.Low-1), y, x.at(row.High-1), y, "line "+string(row.Tone))
		if row.Ratio-1 > x.high {
			c.add(`<path d="M%.1f %.1fl10 5l-10 5z" class="mark %s"/>`, x.to+2, y-5, row.Tone)
		} else {
			c.marker(x.at(row.Ratio-1), y, map[Tone]int{Bad: 1, Good: 3}[row.Tone], string(row.Tone))
		}
		c.text(width-margin, y, "end", row.Text)
	}
	return c.finish(ch.Title, ch.Subtitle, bottom+36)
}

// ticks are in shares. One vast change or interval must not flatten the rest, so
// the axis stops at its reach, and gives a bound only so much room.
func (ch Changes) ticks() []float64 {
	var low, high float64
	for _, row := range ch.Rows {
		change := row.Ratio - 1
		room := max(math.Abs(change)/2, 0.1)
		low = min(low, -2*row.Tolerance, max(row.Low-1, change-room))
		high = max(high, 2*row.Tolerance, min(row.High-1, change+room))
	}
	return evenTicks(max(low, -1), min(high, ch.reach()))
}

// reach is a doubling, or further where most of the changes lie near or beyond that.
func (ch Changes) reach() float64 {
	const spread = 4 // times the middle change, which leaves that a quarter of the axis
	var sizes []float64
	for _, row := range ch.Rows {
		if size := math.Abs(row.Ratio - 1); size > row.Tolerance && !math.IsInf(size, 0) {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return 1
	}
	slices.Sort(sizes)
	return max(1, spread*sizes[(len(sizes)-1)/2])
}
