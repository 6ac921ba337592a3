package render

import (
	"io"
	"strings"

	"github.com/whet/whet/internal/verify/check"
)

// Check writes a check's report, with the verdict last. It lists at most top of
// each sort of thing that cannot fail a check.
func Check(w io.Writer, r *check.Report, top int) error {
	var p page
	for _, s := range checkSections(r, top) {
		p.checkSection(s)
		p.gap()
	}
	var figures [][]string
	for _, f := range checkFigures(r) {
		figures = append(figures, []string{f.Name + ":", f.Tone.of(f.Value).and(faintTone, f.Detail).styled(Plain)})
	}
	for _, row := range layOut("l", figures) {
		p.line("%s", row)
	}
	p.gap()
	verdict := checkVerdict(r)
	p.line("%s", verdict.Tone.of(verdict.Text+".").styled(Plain))
	return p.writeTo(w)
}

func (p *page) checkSection(s checkSection) {
	p.line("%s", bold(s.Title))
	for i, f := range s.Findings {
		if i > 0 && f.Kind != check.Uncovered {
			p.gap()
		}
		p.finding(f, s.Tone)
	}
	if s.Table != nil {
		p.wrappedTable(s.Table)
	}
	for _, item := range s.Items {
		p.line("  - %s", strings.ReplaceAll(Plain(item), "\n", "\n    "))
	}
	if s.Footnote != "" {
		p.line("  %s", faint(s.Footnote))
	}
}

func (p *page) finding(f check.Finding, t tone) {
	const indent = "      "
	quote := func(text string) {
		p.line("%s%s %s", indent, faint("│"), Plain(clip(strings.ReplaceAll(text, "\t", "    "), 160)))
	}
	switch f.Kind {
	case check.Uncovered:
		p.line("  %s  %s  %s", place(findingPlace(f)), faint(f.Function), Plain(f.Message))
	case check.Behaviour:
		p.line("  %s  %s", place(findingPlace(f)), faint(f.Function))
		p.line("%s%s", indent, Plain(f.Message))
	default:
		p.line("  %s  %s", place(findingPlace(f)), t.of(f.Message).styled(Plain))
	}
	for _, a := range f.Accesses {
		p.line("    %s at %s  %s", a.Operation, place(where(a.Place)), faint(accessLabel(a)))
		quote(a.Source)
	}
	if f.Source != "" && f.Accesses == nil {
		quote(f.Source)
	}
	for line := range strings.Lines(f.Output) {
		quote(strings.TrimSuffix(line, "\n"))
	}
	if len(f.SeenIn) > 0 {
		p.line("    %s %s", faint("seen in:"), Plain(seenIn(f)))
	}
	if f.Remedy != "" {
		p.line("    %s %s", faint("do:"), f.Remedy)
	}
	if d := f.Difference; d != nil && d.Test != "" {
		p.line("    %s", faint("A test to paste into a _test.go file, which the old code passes:"))
		p.gap()
		p.diff(indent, d.Test)
	}
}
