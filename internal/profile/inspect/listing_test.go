package inspect

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/profile/prof"
)

const handlers = `package main

// a
// b
// c
func handle() {
	spin()
	go func() {
		spin()
	}()
}

func spin() {}
`

// A hotLine costs 1, in a function that starts at some line of main.go.
type hotLine struct {
	function    string
	start, line int64
}

func profileOfLines(t *testing.T, file string, lines []hotLine) *prof.Profile {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}}
	for i, l := range lines {
		fn := &profile.Function{ID: uint64(i + 1), Name: "main." + l.function, Filename: file, StartLine: l.start}
		loc := &profile.Location{ID: fn.ID, Line: []profile.Line{{Function: fn, Line: l.line}}}
		p.Function, p.Location = append(p.Function, fn), append(p.Location, loc)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{loc}, Value: []int64{1}})
	}
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		t.Fatal(err)
	}
	parsed, err := prof.Parse(data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestTheLinesOfEachBuildAreMovedWithTheirFunction(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(handlers), 0o666); err != nil {
		t.Fatal(err)
	}
	library, err := NewLibrary([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	before, now, later := hotLine{"handle", 3, 4}, hotLine{"handle", 6, 7}, hotLine{"handle", 20, 21}
	for _, c := range []struct {
		name, file string
		lines      []hotLine // that of the function to list is last
		want, note string
	}{
		{"lines added above", "main.go", []hotLine{{"spin", 10, 10}, {"spin", 13, 13}, now, before}, "7:2 ", "costs of each are moved"},
		{"none as it is now", "main.go", []hotLine{before, later}, "7:2 ", "costs of each are moved"},
		{"closure of one build", "main.go", []hotLine{now, before, {"handle.func1", 5, 6}}, "9:1 ", "costs of each are moved"},
		{"lines added within", "main.go", []hotLine{{"spin", 13, 13}, {"spin", 12, 12}, now}, "7:1 ", "beside the wrong ones"},
		{"no source", "other.go", []hotLine{now, before}, "7:2 ", "source"},
		{"namesakes in another language", "other.py", []hotLine{now, before}, "4:1 7:1 ", "source"},
	} {
		subject := library.Subject("", profileOfLines(t, filepath.Join(dir, c.file), c.lines), nil)
		view, err := subject.View(prof.Query{})
		if err != nil {
			t.Fatal(err)
		}
		listing := subject.Listings(view, func(name string) bool { return name == "main."+c.lines[len(c.lines)-1].function })[0]
		got := ""
		for _, line := range listing.Lines {
			if line.Total != 0 {
				got += fmt.Sprintf("%d:%v ", line.Number, line.Total)
			}
		}
		if got != c.want || !strings.Contains(listing.Note, c.note) {
			t.Errorf("%s: got %s(%s), want %s(%s)", c.name, got, listing.Note, c.want, c.note)
		}
	}
}
