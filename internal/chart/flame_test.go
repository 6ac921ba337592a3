package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/prof"
)

// profileOf takes stacks of names, outermost first, with their counts.
func profileOf(t *testing.T, stacks map[string]int64) *prof.Profile {
	t.Helper()
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}}
	for stack, count := range stacks {
		s := &profile.Sample{Value: []int64{count}}
		for _, name := range slices.Backward(strings.Fields(stack)) {
			fn := &profile.Function{ID: uint64(len(p.Function) + 1), Name: name}
			loc := &profile.Location{ID: fn.ID, Line: []profile.Line{{Function: fn}}}
			p.Function, p.Location, s.Location = append(p.Function, fn), append(p.Location, loc), append(s.Location, loc)
		}
		p.Sample = append(p.Sample, s)
	}
	var file bytes.Buffer
	if err := p.Write(&file); err != nil {
		t.Fatal(err)
	}
	parsed, err := prof.Parse(file.Bytes())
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
	if err := xml.Unmarshal([]byte(Flame{View: view}.SVG()), &svg); err != nil {
		t.Fatal(err)
	}
	for _, b := range svg.Boxes {
		const percent = (flameWidth - 2*margin) / 100
		boxes = append(boxes, fmt.Sprintf("%s, row %.0f, %.0f+%.0f", b.Title, (b.Rect.Y-top)/flameRow, (b.Rect.X-margin)/percent, b.Rect.Width/percent))
	}
	return boxes
}

func TestFlameBoxesLieUnderTheirCallers(t *testing.T) {
	got := boxesOf(t, profileOf(t, map[string]int64{"main <b>&": 1, "main z y": 2, "main": 1, "other": 6}), nil)
	want := []string{
		"all\n10 (100.0%), row 0, 0+100", "main\n4 (40.0%), row 1, 0+40", "<b>&\n1 (10.0%), row 2, 0+10",
		"z\n2 (20.0%), row 2, 10+20", "y\n2 (20.0%), row 3, 10+20", "other\n6 (60.0%), row 1, 40+60",
	}
	if !slices.Equal(got, want) {
		t.Errorf("boxes = %q, want %q", got, want)
	}
	if got := boxesOf(t, profileOf(t, nil), nil); len(got) > 0 {
		t.Errorf("an empty profile has the boxes %q", got)
	}
}

func TestFlameDiffShowsWhatVanished(t *testing.T) {
	got := boxesOf(t, profileOf(t, map[string]int64{"new": 1}), profileOf(t, map[string]int64{"old": 4}))
	want := []string{"all\n4 → 1 (-75.0%), row 0, 0+100", "new\n0 → 1 (+25.0%), row 1, 0+20", "old\n4 → 0 (-100.0%), row 1, 20+80"}
	if !slices.Equal(got, want) {
		t.Errorf("boxes = %q, want %q", got, want)
	}
}
