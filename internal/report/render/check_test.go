package render_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/finding"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/markuptest"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/oldnew"
)

// fullCheck is of a change, and has each part that a finding can have.
func fullCheck() *check.Report {
	at := func(line int, function string) explain.Place {
		return explain.Place{File: "p/a.go", Path: "a.go", Line: line, Function: function}
	}
	return &check.Report{
		Findings: []check.Finding{
			{
				Kind: check.Race, Place: at(1, "Put"), Message: "a race", Remedy: "lock it",
				SeenIn: []string{"TestRacy"},
				Accesses: []check.Access{
					{Place: at(1, "Put"), Operation: "write", Source: "storeIt"},
					{Place: at(2, "Get"), Operation: "read", Source: "loadIt", Inside: "a map"},
				},
			},
			{
				Kind: check.Behaviour, Place: at(2, "Shout"), Message: "differs",
				Difference: &oldnew.Difference{Test: "TestOld"},
			},
			{Kind: check.Test, Place: at(2, "TestX"), Message: "fails", Source: "assertIt", Output: "got 3"},
			{Kind: check.Growth, Place: at(2, "Memo"), Message: "has no bound", Remedy: "bound it"},
			{Kind: check.Uncovered, Place: at(1, "First"), EndLine: 1, Message: "unreached"},
			{Kind: check.Uncovered, Place: at(2, "Second"), EndLine: 2, Message: "unreached"},
			{Kind: check.Uncovered, Place: at(3, "Third"), EndLine: 3, Message: "unreached"},
		},
		Notes: []check.Finding{
			{Kind: check.Test, Place: at(1, "TestY"), Message: "is flaky"},
			{Kind: check.Holds, Place: at(2, "Pooled"), Message: "keeps a buffer"},
		},
		Unchecked: []string{"Other platforms."},
		Change: &check.Change{Files: 1, Lines: 4, Covered: 1, Functions: []oldnew.Function{
			{Name: "Alike", Outcome: oldnew.Same, Inputs: 512, Through: []string{"Caller"}},
			{Name: "Opens", Outcome: oldnew.NotCompared, Reason: "it can reach os.Open", NeedsUnsafe: true},
		}},
		Files: []check.File{{Path: "a.go", Lines: make([]check.Line, 2)}},
	}
}

func TestEveryFormatOfCheckHasEveryPart(t *testing.T) {
	report := render.Check(fullCheck(), 0)
	for name, write := range map[string]func(io.Writer) error{
		"text":     func(w io.Writer) error { return doc.Terminal(w, 0, report) },
		"Markdown": func(w io.Writer) error { return doc.Markdown(w, report) },
		"HTML":     func(w io.Writer) error { return doc.HTML(w, report) },
	} {
		got := written(t, write)
		for _, part := range []string{
			"Failed: 1 data race, 1 behaviour change, 1 failing test, 1 growing store", "1 of 4", "lock it", "TestRacy", "storeIt",
			"loadIt", "Get, inside a map", "Shout", "TestOld", "assertIt", "got 3", "Third", "is flaky",
			"Other platforms", "512", "run through Caller", "os.Open", "--unsafe", "has no bound", "bound it", "keeps a buffer",
		} {
			if !strings.Contains(got, part) {
				t.Errorf("%s lacks %q:\n%s", name, part, got)
			}
		}
	}
}

func TestACheckCutsOnlyWhatCannotFailIt(t *testing.T) {
	r := fullCheck()
	r.Findings = append(r.Findings, check.Finding{Kind: check.Test, Message: "fails too"})
	got := written(t, func(w io.Writer) error { return doc.Terminal(w, 0, render.Check(r, 1)) })
	if !strings.Contains(got, "fails too") || strings.Contains(got, "Third") || !strings.Contains(got, "and 1 more") {
		t.Errorf("got\n%s", got)
	}
}

func TestThePageOfACheckMarksBothSidesOfARace(t *testing.T) {
	got := written(t, func(w io.Writer) error { return doc.HTML(w, render.Check(fullCheck(), 0)) })
	if err := markuptest.HTML(got); err != nil {
		t.Error(err)
	}
	for _, mark := range []string{`bad">a race`, `bad">data race: this read`, `doubt">is flaky`} {
		if !strings.Contains(got, `class="mark `+mark) {
			t.Errorf("no mark has %s in:\n%s", mark, got)
		}
	}
}

func TestWhatWasNotComparedIsUncheckedInSARIF(t *testing.T) {
	_, unchecked := render.CheckFindings(fullCheck(), workspace.Location{})
	want := []string{"The behaviour of Opens: it can reach os.Open", "Other platforms."}
	if !slices.Equal(unchecked, want) {
		t.Errorf("got %q, want %q", unchecked, want)
	}
}

func TestInSARIFGrowthIsAnErrorAndWhatIsHeldANote(t *testing.T) {
	findings, _ := render.CheckFindings(fullCheck(), workspace.Location{})
	levels := map[string]finding.Level{}
	for _, f := range findings {
		levels[f.Kind.Name] = f.Level
	}
	if levels["growth"] != finding.Error || levels["holds"] != finding.Note {
		t.Errorf("got %v", levels)
	}
}
