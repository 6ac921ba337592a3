package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Lines shows how series change with a size.
type Lines struct {
	Title, Subtitle string
	Axis            string    // the size's name
	Sizes           []float64 // positive and rising; at least one
	Labels          []string  // of the sizes
	Series          []Series
	Format          func(float64) string
	Binary          bool // values read best at powers of two
}

// A Series has a value for each size: NaN where it has none.
type Series struct {
	Label  string
	Values []float64
}

const legendPitch, legendLimit = 16.0, 24

// SVG uses log axes, but a linear one for values that reach 0.
func (l Lines) SVG() string {
	bottom, labels := top+max(300, legendPitch*float64(len(l.Series))), 0.0
	for _, s := range l.Series {
		labels = max(labels, textWidth(shorten(s.Label, legendLimit)))
	}
	ticks, log := l.valueTicks()
	x := scale{l.Sizes[0], l.Sizes[len(l.Sizes)-1], 84, width - margin - labels - 50, true}
	y := scale{ticks[0], ticks[len(ticks)-1], bottom, top + 6, log}

	var c canvas
	for _, tick := range ticks {
		c.line(x.from, y.at(tick), x.to, y.at(tick), "rule")
		c.text(x.from-10, y.at(tick), "dim end", l.Format(tick))
	}
	l.drawSizes(&c, x, y)
	l.drawLegend(&c, x.to+14, bottom, l.drawSeries(&c, x, y))
	if log {
		l.Subtitle += " Both axes are logarithmic."
	} else {
		l.Subtitle += " Sizes are on a logarithmic axis."
	}
	return c.finish(l.Title, l.Subtitle, bottom+52)
}

func (l Lines) valueTicks() (ticks []float64, log bool) {
	low, high := math.Inf(1), 0.0
	for _, s := range l.Series {
		for _, value := range s.Values {
			if isFinite(value) {
				low, high = min(low, value), max(high, value)
			}
		}
	}
	switch {
	case low <= 0 || low > high:
		return l.linearTicks(min(low, 0), high), false
	case l.Binary:
		return logTicks(low, high, 2), true
	}
	return logTicks(low, high, 10), true
}

func (l Lines) linearTicks(low, high float64) []float64 {
	multiple := 1.0
	for l.Binary && high >= 1024*multiple {
		multiple *= 1024
	}
	ticks := evenTicks(low/multiple, high/multiple)
	for i := range ticks {
		ticks[i] *= multiple
	}
	return ticks
}

// drawSizes leaves out a label that would touch the one before.
func (l Lines) drawSizes(c *canvas, x, y scale) {
	free := 0.0
	for i, size := range l.Sizes {
		c.line(x.at(size), y.from+4, x.at(size), y.to, "rule")
		if half := textWidth(l.Labels[i])/2 + 3; x.at(size)-half > free {
			c.text(x.at(size), y.from+16, "dim mid", l.Labels[i])
			free = x.at(size) + half
		}
	}
	c.text((x.from+x.to)/2, y.from+36, "mid", l.Axis)
}

// An ending is the height at which a series' line stops.
type ending struct {
	series int
	y      float64
}

func (l Lines) drawSeries(c *canvas, x, y scale) (endings []ending) {
	for series, s := range l.Series {
		var points []string
		end := ending{series: series}
		for i, value := range s.Values {
			if isFinite(value) {
				end.y = y.at(value)
				points = append(points, fmt.Sprintf("%.1f,%.1f", x.at(l.Sizes[i]), end.y))
				c.marker(x.at(l.Sizes[i]), end.y, series, colour(series))
			}
		}
		if len(points) > 0 {
			c.add(`<polyline points="%s" class="%s"/>`, strings.Join(points, " "), stroke(series))
			endings = append(endings, end)
		}
	}
	return endings
}

// drawLegend puts each label as near to its line's end as the others allow.
func (l Lines) drawLegend(c *canvas, x, bottom float64, endings []ending) {
	slices.SortStableFunc(endings, func(a, b ending) int { return cmp.Compare(a.y, b.y) })
	free := 0.0
	for i, end := range endings {
		y := min(max(end.y, free), bottom-legendPitch*float64(len(endings)-1-i))
		c.line(x, y, x+26, y, stroke(end.series))
		c.marker(x+13, y, end.series, colour(end.series))
		c.text(x+32, y, "", shorten(l.Series[end.series].Label, legendLimit))
		free = y + legendPitch
	}
}

// stroke turns to dashes once the colours run out.
func stroke(series int) string {
	return fmt.Sprintf("line %s dash%d", colour(series), series/colours%3)
}
