package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/fix"
	"github.com/whet/whet/internal/unit"
)

const remainingLines = 5

// Fix writes the report that goes with a patch.
func Fix(w io.Writer, result *fix.Result) error {
	var p page
	p.rewrites("Kept", good("+"), result.Kept)
	p.rewrites("Rejected", bad("-"), result.Rejected)
	for _, note := range result.Notes {
		p.line("%s %s", doubt("note:"), Plain(note.String()))
		p.gap()
	}
	if len(result.Kept) > 0 {
		p.line("%s", bold("The whole patch, measured afresh"))
		p.comparisons(result.Comparisons, "before", "after")
		p.gap()
		p.tests(result.Tests)
		p.remaining("Hot lines that remain, as numbered after the patch", result.Remaining)
		return p.writeTo(w)
	}
	p.remaining("Hot lines", result.Remaining)
	p.gap()
	if len(result.Rejected) > 0 {
		p.line("Nothing to rewrite: no rewrite was both safe and a measured gain.")
	} else {
		p.line("Nothing to rewrite: no rule fits a hot line. `whet explain` says more about each.")
	}
	return p.writeTo(w)
}

func (p *page) rewrites(title, mark string, rewrites []fix.Rewrite) {
	if len(rewrites) == 0 {
		return
	}
	p.line("%s", bold(title))
	for _, r := range rewrites {
		p.line("  %s %s  %s %s", mark, place(fmt.Sprintf("%s:%d", r.Path, r.Line)), Plain(r.Title), faint("("+r.Rule+")"))
		p.line("    %s", faint(r.Reason))
	}
	p.gap()
}

func (p *page) tests(tests fix.Tests) {
	if tests.Passed == 0 {
		p.line("%s no passing test can see the patch, so only the rules' preconditions checked it.", doubt("Tests:"))
	} else {
		p.line("Tests: %d passed in %s, and none that passed now fails.", tests.Passed, unit.Plural(tests.Packages, "package"))
	}
	p.testList("Failing in the scratch copy without the patch too", tests.Failing)
	p.testList("Failed once with the patch and then passed", tests.Flaky)
}

func (p *page) testList(title string, names []string) {
	const most = 5
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		p.line("  %s %s", doubt(title+":"), Plain(strings.Join(names, ", ")))
	}
}

// remaining lists each line once, by its largest share of any benchmark's time.
func (p *page) remaining(title string, benchmarks []explain.Benchmark) {
	type hotLine struct {
		explain.Line
		share     float64
		benchmark string
	}
	var all, hot []hotLine
	for _, b := range benchmarks {
		for _, line := range b.Lines {
			all = append(all, hotLine{line, line.Ns / b.Ns, b.String()})
		}
	}
	slices.SortStableFunc(all, func(a, b hotLine) int { return cmp.Compare(b.share, a.share) })
	for _, line := range all {
		if len(hot) < remainingLines && line.share >= 2*listedShare && !slices.ContainsFunc(hot, func(h hotLine) bool { return h.Place == line.Place }) {
			hot = append(hot, line)
		}
	}
	if len(hot) > 0 {
		p.gap()
		p.line("%s", bold(title))
	}
	for _, line := range hot {
		p.line("  %4s  %s  %s %s", unit.Percent(line.share), place(fmt.Sprintf("%s:%d", line.Path, line.Line.Line)), Plain(line.Cause), faint("("+line.benchmark+")"))
		p.line("        %s", faint(line.Advice))
	}
}
