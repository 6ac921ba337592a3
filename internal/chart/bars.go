package chart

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

func (g Group) longest() (value float64) {
	for _, bar := range g.Bars {
		value = max(value, bar.Value)
	}
	return value
}

// SVG gives the groups one scale, unless that would leave some as slivers.
func (b Bars) SVG() string {
	const pitch, thickness, labelLimit = 20.0, 14.0, 32
	var labels, texts, longest float64
	for _, g := range b.Groups {
		longest = max(longest, g.longest())
		for _, bar := range g.Bars {
			labels, texts = max(labels, textWidth(shorten(bar.Label, labelLimit))), max(texts, textWidth(bar.Text))
		}
	}
	shared := true
	for _, g := range b.Groups {
		shared = shared && (g.longest() == 0 || g.longest() > longest/20)
	}
	var c canvas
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
			c.text(x.at(bar.Value)+6, y+pitch/2, "dim", bar.Text)
			y += pitch
		}
		y += 10
	}
	if !shared {
		b.Subtitle += " Each group has its own scale."
	}
	return c.finish(b.Title, b.Subtitle, y+6)
}
