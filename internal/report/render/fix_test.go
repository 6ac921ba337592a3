package render_test

import (
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/whet/whet/internal/gocode/finding"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/advice"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/rewrite/fix"
)

// fullResult has something in every field, and text wherever the user's can be.
func fullResult(text string) (*fix.Result, workspace.Location) {
	root, _ := filepath.Abs("repo")
	at := func(line int) explain.Place {
		return explain.Place{File: "a.go", Path: "a.go", Line: line, Function: "F"}
	}
	rewrite := func(line int, title string) fix.Rewrite {
		return fix.Rewrite{Rule: "map-size", Place: at(line), Title: title + text, Reason: "because" + text}
	}
	tip := func(line int, title string, ns float64) explain.Advice {
		s := advice.Suggestion{Kind: advice.Pool, Title: title + text, Before: "old" + text, After: "new" + text, Caution: "beware" + text}
		return explain.Advice{Suggestion: s, Place: at(line), Cost: explain.Cost{Ns: ns}, Share: ns / 100}
	}
	return &fix.Result{
		Patch:      "+patched" + text + "\n",
		Kept:       []fix.Rewrite{rewrite(1, "first"), rewrite(2, "second")},
		Rejected:   []fix.Rewrite{rewrite(3, "refused")},
		Untried:    []fix.Rewrite{rewrite(4, "skipped")},
		Unmeasured: []fix.Unmeasured{{Rewrite: rewrite(5, "unreached"), Skeleton: "func BenchmarkF" + text, SkeletonFile: "f_test.go", SkeletonPath: "f_test.go"}},
		Tests:      fix.Tests{Packages: 1, Passed: 2, Flaky: []string{"TestFlaky" + text}, Race: &fix.Race{Packages: 1, Passed: 1, Failing: []string{"TestRacy"}}},
		Remaining: []explain.Benchmark{
			{Cost: explain.Cost{Ns: 100}, Advice: []explain.Advice{tip(9, "minor", 10), tip(8, "major", 20)}},
			{Cost: explain.Cost{Ns: 100}, Advice: []explain.Advice{tip(8, "major", 50)}, Lines: []explain.Line{{Place: at(8), Cost: explain.Cost{Ns: 50}, Cause: "slow" + text}}},
		},
		Changes: []workspace.Change{{File: filepath.Join(root, "a mod", "a.go"), Old: []byte("a\nb\nc\nd\ne\nf\ng\nh\n"), New: []byte("new\na\nb\nc\nd\ne\nf\ng\nh\n")}},
	}, workspace.Location{Dir: filepath.Join(root, "a mod"), Root: root}
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryFormatOfFixHasEveryPart(t *testing.T) {
	result, here := fullResult("")
	for name, write := range map[string]func(io.Writer) error{
		"text":     func(w io.Writer) error { return doc.Terminal(w, 0, render.Fix(result)) },
		"Markdown": func(w io.Writer) error { return doc.Markdown(w, render.Fix(result)) },
		"SARIF":    func(w io.Writer) error { return render.SARIF(w, "1", render.FixFindings(result, here)) },
	} {
		got := written(t, write)
		for _, part := range []string{"first", "second", "skipped", "unreached", "func BenchmarkF", "f_test.go", "TestFlaky", "Race detector: 1 passed", "TestRacy", "-old", "+new", "beware", "50% of the time"} {
			if !strings.Contains(got, part) {
				t.Errorf("%s lacks %q:\n%s", name, part, got)
			}
		}
		if strings.Count(got, "major") != 1 || strings.Index(got, "major") > strings.Index(got, "minor") {
			t.Errorf("%s should give each advice once, the costliest first:\n%s", name, got)
		}
	}
}

func TestUsersTextStaysTextInTheMarkdownOfFix(t *testing.T) {
	result, _ := fullResult(" a|b <img> @user\n```\n# x")
	got := written(t, func(w io.Writer) error { return doc.Markdown(w, render.Fix(result)) })
	fenced := false
	for line := range strings.Lines(got) {
		switch {
		case strings.HasPrefix(line, "````"):
			fenced = !fenced
		case fenced:
		case strings.Contains(line, "a|b"), strings.Contains(line, "<img"), strings.Contains(line, " @user"), strings.Contains(line, "```"), strings.HasPrefix(line, "# x"):
			t.Errorf("markup gets through: %s", line)
		}
	}
	if fenced || !strings.Contains(got, "````diff\n"+result.Patch+"````\n") {
		t.Errorf("the patch is not whole in its fence:\n%s", got)
	}
}

func TestALongPatchLeavesRoomForTheEvidence(t *testing.T) {
	result, _ := fullResult("")
	result.Patch = strings.Repeat("+line\n", 20_000)
	got := written(t, func(w io.Writer) error { return doc.Markdown(w, render.Fix(result)) })
	if strings.Contains(got, "+line") || !strings.Contains(got, "too long for a comment") || !strings.Contains(got, "refused") {
		t.Errorf("got\n%.3000s", got)
	}
}

func TestFindingsAreWhereTheRepositoryHasThem(t *testing.T) {
	var lines []int
	for i, f := range render.FixFindings(fullResult("")) {
		if lines = append(lines, f.Line); f.Path != "a mod/a.go" || (f.Fix != nil) != (i == 0) {
			t.Errorf("finding %d is in %s, with the fix %v", i, f.Path, f.Fix)
		}
	}
	// The advice is on lines 8 and 9 only once the patch has added one.
	if want := []int{1, 2, 5, 4, 7, 8}; !slices.Equal(lines, want) {
		t.Errorf("got lines %v, want %v", lines, want)
	}
}

type sarifLog struct {
	Runs []struct {
		Results []struct {
			Message struct{ Text string }
			Fixes   []struct {
				ArtifactChanges []struct {
					ArtifactLocation struct{ URI string }
					Replacements     []struct {
						DeletedRegion   struct{ StartLine, StartColumn, EndLine, EndColumn int }
						InsertedContent struct{ Text string }
					}
				}
			}
		}
	}
}

func sarifOf(t *testing.T, f finding.Finding) (log sarifLog) {
	t.Helper()
	text := written(t, func(w io.Writer) error { return render.SARIF(w, "1", []finding.Finding{f}) })
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		t.Fatal(err)
	}
	return log
}

func TestASARIFFixTurnsTheOldTextIntoTheNew(t *testing.T) {
	for _, c := range []finding.Change{
		{Old: "a\nb\nc\nd\n", New: "first\na\nc\nD\nlast\n"},
		{Old: "a\r\nb\r\n", New: "a\r\nB\r\n"},
		{Old: "a\né😀", New: "a\nb"},
		{Old: "\ufeffa\nb\n", New: "\ufeffA\nb\n"},
	} {
		text := strings.TrimPrefix(c.Old, "\ufeff")
		lines := strings.SplitAfter(text, "\n")
		offset := func(line, column int) int {
			return len(strings.Join(lines[:line-1], "") + string(utf16.Decode(utf16.Encode([]rune(lines[line-1]))[:column-1])))
		}
		change := sarifOf(t, finding.Finding{Fix: &finding.Fix{Changes: []finding.Change{c}}}).Runs[0].Results[0].Fixes[0].ArtifactChanges[0]
		for _, r := range slices.Backward(change.Replacements) {
			region := r.DeletedRegion
			text = text[:offset(region.StartLine, region.StartColumn)] + r.InsertedContent.Text + text[offset(region.EndLine, region.EndColumn):]
		}
		if text != strings.TrimPrefix(c.New, "\ufeff") {
			t.Errorf("%q became %q, want %q", c.Old, text, c.New)
		}
	}
}

func TestSARIFEscapesPathsPlaceholdersAndLinks(t *testing.T) {
	result := sarifOf(t, finding.Finding{Message: "[]int{0} fs[i](0)", Fix: &finding.Fix{Changes: []finding.Change{{Path: "a b/c#d.go"}}}}).Runs[0].Results[0]
	if uri := result.Fixes[0].ArtifactChanges[0].ArtifactLocation.URI; uri != "a%20b/c%23d.go" || result.Message.Text != "[]int{{0}} fs[i] (0)" {
		t.Errorf("got %q and %q", uri, result.Message.Text)
	}
}

func TestACallIsOnePieceOfCodeInMarkdown(t *testing.T) {
	result, _ := fullResult(" make([]int, 0, n); (as it says)")
	if got := written(t, func(w io.Writer) error { return doc.Markdown(w, render.Fix(result)) }); !strings.Contains(got, "first `make([]int, 0, n)`; (as it says) |") {
		t.Errorf("got\n%s", got)
	}
}

func TestASearchThatRanOutOfTimeDoesNotSayThatNothingFits(t *testing.T) {
	got := written(t, func(w io.Writer) error { return doc.Terminal(w, 0, render.Fix(&fix.Result{TimedOut: true})) })
	if !strings.Contains(got, "No patch: the time limit") {
		t.Errorf("got\n%s", got)
	}
}
