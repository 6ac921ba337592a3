package chart

import "slices"

// Bars compares series within each of some groups.
type Bars struct {
	Title, Subtitle string
	Groups          []Group
}

// A Group is bars that belong together.
type Group struct {
	Label string
	Bars  []Bar
}

// A Bar starts at 0.
type Bar struct {
	Label  string
	Series int // picks the colour
	Value  float64
	Text   string // the value in words
}

// longest leaves out, in a large group, the few bars that would dwarf the rest.
func (g Group) longest() float64 {
	const largeGroup, dwarfing = 5, 8 // bars; times the median
	values := []float64{0}
	for _, bar := range g.Bars {
		if bar.Value > 0 && isFinite(bar.Value) {
			values = append(values, bar.Value)
		}
	}
	slices.Sort(values)
	if len(values) > largeGroup {
		limit := dwarfing * values[(len(values)+1)/2]
		values = slices.DeleteFunc(values, func(value float64) bool { return value > limit })
	}
	return values[len(values)-1]
}

// SVG gives the groups one scale, unless that would leave some as slivers.
func (b Bars) SVG() string {
	const pitch, thickness, labelLimit = 20.0, 14.0, 32
	const sliver = 20 // times shorter than the longest bar of all
	var labels, texts, longest float64
	for _, g := range b.Groups {
		longest = max(longest, g.longest())
		for _, bar := range g.Bars {
			labels, texts = max(labels, textWidth(shorten(bar.Label, labelLimit))), max(texts, textWidth(bar.Text))
		}
	}
	shared := true
	for _, g := range b.Groups {
		isLegible := g.longest() == 0 || g.longest() > longest/sliver
		shared = shared && isLegible
	}
	var c canvas
	broken := false
	x, y := scale{high: longest, from: margin + labels + 16, to: width - margin - min(texts, width/3) - 6}, top
	for _, g := range b.Groups {
		if !shared {
			x.high = g.longest()
		}
		if g.Label != "" {
			c.text(margin, y+pitch/2, "bold", shorten(g.Label, 100))
			y += pitch
		}
		c.line(x.from, y, x.from, y+pitch*float64(len(g.Bars)), "axis")
		for _, bar := range g.Bars {
			c.text(x.from-8, y+pitch/2, "end", shorten(bar.Label, labelLimit))
			c.rect(x.from, y+(pitch-thickness)/2, x.at(bar.Value)-x.from, thickness, "mark "+colour(bar.Series))
			if bar.Value > x.high {
				c.add(`<path d="M%.1f %.1fh5l-8 %.1fh-5z" class="bg"/>`, x.to-24, y+1, pitch-2)
				broken = true
			}
			c.text(x.at(bar.Value)+6, y+pitch/2, "dim", bar.Text)
			y += pitch
		}
		y += 10
	}
	if !shared {
		b.Subtitle += " Each group has its own scale."
	}
	if broken {
		b.Subtitle += " A broken bar is off the scale."
	}
	return c.finish(b.Title, b.Subtitle, y+6)
}
