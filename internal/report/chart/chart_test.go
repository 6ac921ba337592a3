package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/report/markuptest"
)

func TestAwkwardDataGivesWellFormedSVG(t *testing.T) {
	const name = "<b>&\"\x1b\xff"
	lines := func(values ...float64) Lines {
		return Lines{
			Title: name, Axis: name, Sizes: []float64{1, 10, 100}, Labels: []string{name, "10", "100"},
			Series: []Series{{name, values}}, Format: func(float64) string { return name },
		}
	}
	for what, c := range map[string]Chart{
		"bars of 0":         Bars{Title: name, Subtitle: name, Groups: []Group{{name, []Bar{{Label: name, Text: name}}}}},
		"negative bars":     Bars{Groups: []Group{{name, []Bar{{Value: -1}, {Value: 2}}}}},
		"no bars":           Bars{},
		"a broken bar":      Bars{Groups: []Group{{Bars: []Bar{{Value: 1}, {Value: 2}, {Value: 3}, {Value: 4}, {Value: 1000}}}}},
		"bars of no number": Bars{Groups: []Group{{Bars: []Bar{{Value: math.NaN()}, {Value: math.Inf(1)}, {Value: 1}}}}},
		"endless line":      lines(1, math.Inf(1), math.Inf(-1)),
		"every marker":      Lines{Sizes: []float64{1}, Labels: []string{"1"}, Series: slices.Repeat([]Series{{name, []float64{1}}}, 22), Format: lines().Format},
		"flat line":         lines(10, 10, 10),
		"line of 0":         lines(0, 0, 0),
		"gaps":              lines(math.NaN(), 1e-3, 1e12),
		"only gaps":         lines(math.NaN(), math.NaN(), math.NaN()),
		"vast change":       Changes{Rows: []Change{{Label: name, Text: name, Ratio: 1e6, High: math.Inf(1)}}},
		"no change":         Changes{Rows: []Change{{Label: name, Ratio: 1, Low: 1, High: 1}}},
	} {
		svg := c.SVG()
		if err := markuptest.SVG(svg); err != nil {
			t.Errorf("%s: %v", what, err)
		}
		if strings.Contains(svg, "<b>") {
			t.Errorf("%s holds a name as markup", what)
		}
	}
}

func TestTicksAreRoundAndEncloseTheValues(t *testing.T) {
	for _, test := range []struct{ got, want []float64 }{
		{evenTicks(0, 87), []float64{0, 20, 40, 60, 80, 100}},
		{evenTicks(-3, 2), []float64{-3, -2, -1, 0, 1, 2}},
		{logTicks(30, 480, 10), []float64{20, 50, 100, 200, 500}},
		{logTicks(5, 2e4, 10), []float64{1, 10, 100, 1e3, 1e4, 1e5}},
		{logTicks(64, 200, 2), []float64{64, 128, 256}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("got %v, want %v", test.got, test.want)
		}
	}
}

func TestBarsShareAScaleUnlessSomeWouldVanish(t *testing.T) {
	for value, own := range map[float64]bool{10: false, 1000: true} {
		svg := Bars{Groups: []Group{{Bars: []Bar{{Value: 1}}}, {Bars: []Bar{{Value: value}}}}}.SVG()
		if strings.Contains(svg, "its own scale") != own {
			t.Errorf("1 beside %v: want own scales: %v", value, own)
		}
	}
}

func TestABarThatDwarfsManyIsBroken(t *testing.T) {
	for _, c := range []struct {
		values  []float64
		longest float64
	}{
		{[]float64{1, 1000}, 1000},
		{[]float64{1, 2, 3, 4, 20}, 20},
		{[]float64{1, 2, 3, 4, 1000}, 4},
		{[]float64{0, 0, 0, 0, 1, 1000}, 1000},
	} {
		var g Group
		for _, value := range c.values {
			g.Bars = append(g.Bars, Bar{Value: value})
		}
		broken := strings.Contains(Bars{Groups: []Group{g}}.SVG(), "off the scale")
		if g.longest() != c.longest || broken != (c.longest < c.values[len(c.values)-1]) {
			t.Errorf("%v: the scale ends at %v, broken is %t", c.values, g.longest(), broken)
		}
	}
}
