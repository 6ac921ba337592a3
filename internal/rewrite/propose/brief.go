package propose

import (
	"cmp"
	_ "embed" // for the constraints
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/judge"
)

//go:embed constraints.md
var constraints string

// These keep a brief to a few pages. Its reader has the files for the rest.
const (
	briefWorkloads, briefLines, briefReasons = 5, 8, 5
	briefSource, briefDiff, briefEvidence    = 150, 200, 40 // lines
)

// A page is Markdown that is being written. Nothing in it is escaped, as it is read as plain text.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) paragraph(format string, args ...any) { p.line("\n"+format, args...) }

// code writes up to some lines of a text as a block.
func (p *page) code(language, text string, most int) {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("… and %s", unit.Plural(len(lines)-most, "more line")))
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	p.paragraph("%s%s\n%s\n%[1]s", fence, language, strings.Join(lines, "\n"))
}

func quoted(code string) string { return "`" + code + "`" }

// brief returns what the command is told about a spot.
func (s *search) brief(spot *spot, earlier []*Try, limit time.Duration) string {
	var p page
	p.line("# Make %s faster", quoted(spot.name))
	p.paragraph("The hot spot is at %s:%d. Edit the Go source in the working directory, which is a scratch copy of the project. "+
		"The cause may lie in another function, and you may edit that too.", filepath.ToSlash(spot.path), spot.place().Line)
	p.paragraph("This is try %d of %d for this spot, and you have %s.", len(earlier)+1, s.Tries, describeLimit(limit))
	p.writeSource(spot)
	p.writeLines(spot)
	p.writeAdvice(spot.advice)
	s.writeWorkloads(&p, spot)
	p.WriteString("\n" + constraints)
	s.writeRewrites(&p, spot)
	if len(earlier) > 0 {
		p.paragraph("## Earlier tries")
		p.paragraph("None of these was kept, and the files do not have their edits.")
	}
	for _, try := range earlier {
		s.writeTry(&p, try)
	}
	return p.String()
}

func (p *page) writeSource(spot *spot) {
	hottest := spot.place().Line
	first, last := hottest, hottest
	if d := spot.file.DeclarationAt(hottest); d.Node != nil {
		first, last = d.First, d.Last
	}
	if last-first >= briefSource {
		first = max(first, hottest-briefSource/2)
		last = min(last, first+briefSource-1)
	}
	last = min(last, len(spot.file.Lines)) // a //line directive may name any
	p.paragraph("## The source")
	p.paragraph("%s, lines %d to %d:", filepath.ToSlash(spot.path), first, last)
	p.code("go", strings.Join(spot.file.Lines[min(first, last)-1:last], "\n"), briefSource)
}

func (p *page) writeLines(spot *spot) {
	p.paragraph("## What its lines cost")
	for _, line := range spot.lines[:min(len(spot.lines), briefLines)] {
		p.paragraph("- %s:%d: %s", filepath.ToSlash(line.Path), line.Place.Line, quoted(line.Source))
		p.line("  - Cost: %s in %s, which is %s.", describeCost(line.Cost), line.MostIn, describeShares(line.Peak))
		if line.Cause != "" {
			p.line("  - Cause: %s", line.Cause)
		}
		if line.Advice != "" {
			p.line("  - Advice: %s", line.Advice)
		}
	}
}

func describeCost(c explain.Cost) string {
	return fmt.Sprintf("%s/op, %s/op and %s allocs/op", unit.Duration(c.Ns), unit.Size(c.Bytes), unit.Count(c.Allocs))
}

func describeLimit(limit time.Duration) string {
	if limit >= time.Second {
		limit = limit.Round(time.Second)
	}
	return limit.String()
}

func describeShares(s explain.Shares) string {
	text := unit.Percent(s.Time) + " of the time"
	if s.Bytes > 0 {
		text += ", " + unit.Percent(s.Bytes) + " of the bytes"
	}
	if s.Wait > 0 {
		text += ", " + unit.Percent(s.Wait) + " of the waiting"
	}
	return text
}

func (p *page) writeAdvice(advice []explain.Advice) {
	for _, tip := range advice {
		p.paragraph("## Advice: %s", tip.Title)
		p.code("go", "// Before\n"+tip.Before+"\n\n// After\n"+tip.After, briefSource)
		p.paragraph("Watch out: %s", tip.Caution)
	}
}

func (s *search) writeWorkloads(p *page, spot *spot) {
	p.paragraph("## The workloads\n")
	shown := spot.costs[:min(len(spot.costs), briefWorkloads)]
	for _, c := range shown {
		p.line("- The %s %s in %s takes %s. The spot takes %s.",
			c.in.Kind(), quoted(c.in.String()), c.in.Package, describeCost(c.in.Cost), describeCost(c.Cost))
	}
	if more := len(spot.costs) - len(shown); more > 0 {
		p.line("- %s, which must not get slower either.", unit.Plural(more, "other"))
	}
	p.paragraph("To run the first:")
	p.code("sh", s.commandFor(shown[0].in.Benchmark), briefSource)
}

// commandFor returns a go command that runs a workload.
func (s *search) commandFor(b bench.Benchmark) string {
	opts, pattern := s.Judge.Bench, unit.ShellWord(gotest.Exactly(b.Name))
	switch {
	case b.Kind() == bench.TestKind:
		return fmt.Sprintf("go test -run %s %s", pattern, b.Package)
	case b.Kind() == bench.BenchmarkKind:
		return fmt.Sprintf("go test -run '^$' -bench %s -benchmem %s", pattern, b.Package)
	case opts.Stdin != "":
		return s.inDraft(fmt.Sprintf("go run %s < %s", opts.Exec, unit.ShellWord(opts.Stdin)))
	}
	return s.inDraft("go run " + opts.Exec)
}

// writeRewrites tells what the rules tried at a spot, and did not keep.
func (s *search) writeRewrites(p *page, spot *spot) {
	rewrites := slices.Clone(s.rules.Rejected)
	for _, u := range s.rules.Undecided {
		rewrites = append(rewrites, u.Rewrite)
	}
	rewrites = subset.Where(rewrites, func(r fix.Rewrite) bool { return functionAt(r.Place) == spot.function })
	if len(rewrites) > 0 {
		p.paragraph("## Rewrites that whet's rules did not keep here\n")
	}
	for _, r := range rewrites {
		p.line("- %s (%s): %s", r.Title, r.Rule, r.Reason)
	}
}

func (s *search) writeTry(p *page, try *Try) {
	p.paragraph("### Try %d: %s", try.Number, try.Outcome)
	// Doubts mostly follow from a rejection, where there is one.
	verdict := map[Outcome]judge.Verdict{Rejected: judge.Reject, Unsure: judge.Unsure}[try.Outcome]
	against := subset.Where(try.Reasons, func(r judge.Reason) bool { return r.Verdict == verdict })
	if len(against) == 0 {
		p.paragraph("%s", s.inDraft(try.Why))
	}
	for _, reason := range against[:min(len(against), briefReasons)] {
		p.paragraph("- (%s) %s", reason.Kind, s.inDraft(reason.Message))
		if evidence := evidenceFor(reason); evidence != "" {
			p.code("", s.inDraft(evidence), briefEvidence)
		}
	}
	if len(try.LeftOut) > 0 {
		p.paragraph("Left out, as they are not source files: %s.", strings.Join(try.LeftOut[:min(len(try.LeftOut), briefLines)], ", "))
	}
	switch {
	case try.Outcome == Repeated, try.Outcome == Unchanged:
	case try.Diff != "":
		p.code("diff", try.Diff, briefDiff)
	case try.Output != "":
		p.code("", try.Output, briefEvidence)
	}
}

// evidenceFor returns a test that shows a difference, or what a test or the compiler printed.
func evidenceFor(reason judge.Reason) string {
	switch f := reason.Finding; {
	case f == nil:
		return ""
	case f.Difference != nil:
		return cmp.Or(f.Difference.Test, f.Output)
	default:
		return f.Output
	}
}

// inDraft makes the user's paths in a message relative, so that they lead to the copy.
func (s *search) inDraft(message string) string {
	const separator = string(filepath.Separator)
	if filepath.Dir(s.here.Root) == s.here.Root {
		return message // every path has that prefix
	}
	message = strings.ReplaceAll(message, s.here.Dir+separator, "."+separator)
	return strings.ReplaceAll(message, s.here.Root+separator, s.short(s.here.Root)+separator)
}
