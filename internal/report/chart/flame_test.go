package chart

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
	"github.com/whet/whet/internal/report/markuptest"
)

func profileOf(t *testing.T, samples ...string) *prof.Profile {
	t.Helper()
	parsed, err := prof.Parse(proftest.Encode(t, "samples/count", 0, samples...))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func boxesOf(t *testing.T, p, base *prof.Profile) (boxes []string) {
	t.Helper()
	view, err := prof.NewView(p, base, prof.Query{})
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Boxes []struct {
			Title string `xml:"title"`
			Rect  struct {
				X     float64 `xml:"x,attr"`
				Y     float64 `xml:"y,attr"`
				Width float64 `xml:"width,attr"`
			} `xml:"rect"`
		} `xml:"g"`
	}
	text := Flame{View: view}.SVG()
	if err := cmp.Or(markuptest.SVG(text), xml.Unmarshal([]byte(text), &svg)); err != nil {
		t.Fatal(err)
	}
	for _, b := range svg.Boxes {
		const percent = (flameWidth - 2*margin) / 100
		boxes = append(boxes, fmt.Sprintf("%s, row %.0f, %.0f+%.0f", b.Title, (b.Rect.Y-top)/flameRow, (b.Rect.X-margin)/percent, b.Rect.Width/percent))
	}
	return boxes
}

func TestFlameBoxesLieUnderTheirCallers(t *testing.T) {
	got := boxesOf(t, profileOf(t, "main;<b>& 1", "main;z;y 2", "main 1", "other 6"), nil)
	want := []string{
		"all\n10 (100.0%), row 0, 0+100", "main\n4 (40.0%), row 1, 0+40", "<b>&\n1 (10.0%), row 2, 0+10",
		"z\n2 (20.0%), row 2, 10+20", "y\n2 (20.0%), row 3, 10+20", "other\n6 (60.0%), row 1, 40+60",
	}
	if !slices.Equal(got, want) {
		t.Errorf("boxes = %q, want %q", got, want)
	}
	if got := boxesOf(t, profileOf(t), nil); len(got) > 0 {
		t.Errorf("an empty profile has the boxes %q", got)
	}
}

func TestFlameDiffShowsWhatVanished(t *testing.T) {
	got := boxesOf(t, profileOf(t, "new 1"), profileOf(t, "old 4"))
	want := []string{"all\n4 → 1 (-75.0%), row 0, 0+100", "new\n0 → 1 (+25.0%), row 1, 0+20", "old\n4 → 0 (-100.0%), row 1, 20+80"}
	if !slices.Equal(got, want) {
		t.Errorf("boxes = %q, want %q", got, want)
	}
}

func TestFlameLabelsKeepWhatTellsFunctionsApart(t *testing.T) {
	for room, want := range map[int]string{30: "maps.(*table).rehash", 15: "(*table).rehash", 10: "rehash", 4: "reh…"} {
		if got := boxLabel("internal/runtime/maps.(*table).rehash", room); got != want {
			t.Errorf("in %d characters: %s, want %s", room, got, want)
		}
	}
}

func TestFlameOfManyDeepStacksKeepsTheWidest(t *testing.T) {
	var stacks []string
	for i := 1; i <= 100; i++ {
		stacks = append(stacks, fmt.Sprintf("f%d%s %d", i, strings.Repeat(";g", 999), 100+i/100))
	}
	view, err := prof.NewView(profileOf(t, stacks...), nil, prof.Query{})
	if err != nil {
		t.Fatal(err)
	}
	svg := Flame{View: view}.SVG()
	if n := strings.Count(svg, "<g>"); n > mostBoxes || n < mostBoxes-100 || !strings.Contains(svg, "<title>f100&") {
		t.Errorf("%d boxes, want nearly %d with f100 among them", n, mostBoxes)
	}
}

func TestAnExportedComparisonTellsARiseFromAFall(t *testing.T) {
	view, err := prof.NewView(profileOf(t, "new 4", "old -4 pprof::base=true"), nil, prof.Query{})
	if err != nil {
		t.Fatal(err)
	}
	for text, wants := range map[string][]string{
		Flame{View: view}.SVG(): {`new&#10;\+4 \(\+100.0%\)[^/]*/title><rect [^>]*hsl\(28,`, `old&#10;-4 [^/]*/title><rect [^>]*hsl\(207,`},
		view.Graph(5).DOT():     {`class=more4 label="new\\ntotal \+4`, `class=less4 label="old`},
	} {
		for _, want := range wants {
			if !regexp.MustCompile(want).MatchString(text) {
				t.Errorf("there is no %s in\n%s", want, text)
			}
		}
	}
}
