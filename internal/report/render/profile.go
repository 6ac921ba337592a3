package render

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
)

// A Fit says how much of a profile's report to write.
type Fit struct {
	Width int  // of the terminal; 0 for a pipe or file, where no name is cut
	Limit int  // of rows or functions; 0 for all
	Whole bool // long functions too, and not only what is near a cost
}

// A profilePage is a page, and the view that it is writing about.
type profilePage struct {
	page
	Fit
	prof.Summary
}

// writeProfiles writes each report's overview, and then its body.
func writeProfiles[T any](w io.Writer, reports []inspect.Report[T], fit Fit, body func(*profilePage, []T)) error {
	p := profilePage{Fit: fit}
	for i, report := range reports {
		p.gap()
		p.Summary = report.Summary
		if report.Package != "" && (i == 0 || report.Package != reports[i-1].Package) {
			p.line("%s", faint(report.Package))
		}
		p.overview(report.Overview, i == 0)
		if len(report.Functions) > 0 {
			body(&p, report.Functions)
		}
	}
	return p.writeTo(w)
}

// ProfileNotes writes the notes of an overview.
func ProfileNotes(w io.Writer, notes []string) error {
	var p profilePage
	for _, note := range notes {
		p.note("", note)
	}
	return p.writeTo(w)
}

// overview explains the figures only if it is the first.
func (p *profilePage) overview(o inspect.Overview, first bool) {
	name := oneLine(o.Name)
	if o.Base != nil && o.Package == "" {
		name = oneLine(o.BaseName) + " → " + name
	}
	p.prose("", bold(name)+"  "+p.headline(o))
	if first {
		p.prose("  ", faint(oneLine(o.Meaning+otherChoices(o))))
	}
	if gc := o.Collector; gc != nil && o.Base == nil {
		p.prose("  ", fmt.Sprintf("Garbage collector: %s of CPU; %s.", unit.Percent(gc.Share), gc.Meaning))
	}
	switch {
	case o.Base != nil:
		p.comparison(o, first)
	case o.Kept != o.Total && o.Kept != 0 && len(o.Filters) > 0 && !o.Difference:
		p.prose("  ", fmt.Sprintf("The filters keep %s (%s). Percentages are of the whole.", p.Format(o.Kept), share(o.Kept, o.Total)))
	}
	for _, note := range o.Notes {
		p.note("  ", note)
	}
}

func (p *profilePage) headline(o inspect.Overview) string {
	what := oneLine(o.Sample)
	if o.Per != "" {
		what += " per " + oneLine(o.Per)
	}
	return what + ": " + p.amount(o) + basisOf(o)
}

func (p *profilePage) amount(o inspect.Overview) string {
	switch {
	case o.Base != nil:
		return p.beforeAndAfter(o.Base.Total, o.Total, prof.OfBaseTotal)
	case o.Difference:
		return fmt.Sprintf("a change of %s, against a base of %s", p.signed(o.Kept), p.Format(o.Total))
	case o.Duration <= 0 || o.Per != "" || o.Package != "" || o.Basis != "" && prof.SampleType{Name: o.Sample}.IsGauge():
		return p.Format(o.Total)
	}
	text := fmt.Sprintf("%s in %s", p.Format(o.Total), unit.Duration(float64(o.Duration)))
	if toNanos, isTime := prof.Convert(o.Unit, "nanoseconds"); o.Sample == "cpu" && isTime {
		text += fmt.Sprintf(" (%.2f cores)", o.Total*toNanos/float64(o.Duration))
	}
	return text
}

func basisOf(o inspect.Overview) string {
	switch {
	case o.Base != nil && o.Base.Basis != o.Basis:
		return oneLine("; " + cmp.Or(o.Base.Basis, "as measured") + " → " + cmp.Or(o.Basis, "as measured"))
	case o.Basis != "":
		return oneLine("; " + o.Basis)
	}
	return ""
}

// beforeAndAfter gives the change as a percentage of before, which ofWhat names.
func (p *profilePage) beforeAndAfter(before, after float64, ofWhat string) string {
	text := p.Format(before) + " → " + p.Format(after)
	if before == 0 {
		return text
	}
	return fmt.Sprintf("%s (%s %s)", text, toned(after-before, unit.Change(after/before)), ofWhat)
}

func (p *profilePage) signed(change float64) string {
	if change > 0 {
		return "+" + p.Format(change)
	}
	return p.Format(change)
}

func otherChoices(o inspect.Overview) (text string) {
	var others []string
	for _, t := range o.Types {
		if t.Name != o.Sample {
			others = append(others, t.Name)
		}
	}
	if len(others) > 0 {
		text += " Also --sample " + strings.Join(others, ", ") + "."
	}
	if len(o.LabelKeys) > 0 {
		text += " For --label: " + strings.Join(o.LabelKeys[:min(len(o.LabelKeys), 8)], ", ") + "."
	}
	return text
}

func (p *profilePage) comparison(o inspect.Overview, first bool) {
	if len(o.Filters) > 0 {
		p.prose("  ", "The filters keep "+p.beforeAndAfter(o.Base.Kept, o.Kept, prof.OfOwnBase)+".")
	}
	switch o.Base.Normalized {
	case prof.NormalizeWindow:
		p.prose("  ", fmt.Sprintf("The base covers %s, so it is scaled by %.3g to the same %s; --normalize none leaves it.",
			unit.Duration(float64(o.Base.Duration)), o.Base.Scale, unit.Duration(float64(o.Duration))))
	case prof.NormalizeTotal:
		p.prose("  ", fmt.Sprintf("The base is scaled by %.3g to the same total.", o.Base.Scale))
	}
	if !first {
		return
	}
	text := "Each change in a table is a % " + prof.OfBaseTotal + "."
	if o.Package != "" {
		text += " Before is " + oneLine(o.BaseName) + ". Each side ran once; `whet bench --base` gives a verdict."
	}
	p.prose("  ", faint(text))
}

func (p *profilePage) note(indent, text string) { p.prose(indent, doubt("note:")+" "+oneLine(text)) }

// prose wraps styled text to the terminal.
func (p *profilePage) prose(indent, text string) {
	if p.Width > len(indent) {
		text = ansi.Wrap(text, p.Width-len(indent), "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.line("%s%s", indent, line)
	}
}

// row cuts styled text at the terminal's edge.
func (p *profilePage) row(text string) {
	if p.Width > 0 {
		text = ansi.Truncate(text, p.Width, "…")
	}
	p.line("%s", text)
}

// oneLine is [Plain] for text that must not break a line or turn it round either.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// limited returns what the limit leaves of a list, and the rest.
func limited[T any](list []T, limit int) (shown, rest []T) {
	n := min(cmp.Or(limit, len(list)), len(list))
	return list[:n], list[n:]
}

func more(n int, noun string) string {
	return faint(unit.Plural(n, "more "+noun) + " (-n 0 shows all)")
}

// functionName leaves out type arguments, and on a terminal the package's folders.
func (p *profilePage) functionName(name string) string {
	if p.Width == 0 {
		return oneLine(symbol.Elide(name))
	}
	return oneLine(symbol.Short(name))
}

// functionNames keeps whole the names that shortening would make alike.
func (p *profilePage) functionNames(names []string) []string {
	short, whole := make([]string, len(names)), map[string][]string{}
	for i, name := range names {
		if short[i] = p.functionName(name); !slices.Contains(whole[short[i]], name) {
			whole[short[i]] = append(whole[short[i]], name)
		}
	}
	for i, name := range names {
		if len(whole[short[i]]) > 1 {
			short[i] = oneLine(name)
		}
	}
	return short
}

// keepEnd cuts text from the left, to fit beside something of the given width.
func (p *profilePage) keepEnd(text string, beside int) string {
	const narrowest = 16
	if excess := ansi.StringWidth(text) - max(p.Width-beside, narrowest); p.Width > 0 && excess > 0 {
		return ansi.TruncateLeft(text, excess+1, "…")
	}
	return text
}

func share(part, whole float64) string {
	switch percent := 100 * part / whole; {
	case part == 0 || whole == 0:
		return ""
	case percent > 0 && percent < 0.05:
		return "<0.1%"
	case math.Abs(percent) >= 99.95:
		return fmt.Sprintf("%.0f%%", percent)
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}

// toned colours the text of a change: more is worse.
func toned(change float64, text string) string {
	switch {
	case change > 0:
		return bad(text)
	case change < 0:
		return good(text)
	}
	return text
}

func (p *profilePage) figure(value float64) string {
	if value == 0 {
		return faint("-")
	}
	return p.Format(value)
}

// cells returns a figure and its share; or beside a base, before, after, the change
// and its share.
func (p *profilePage) cells(value, base float64) []string {
	if p.Base == nil {
		return []string{p.figure(value), faint(share(value, p.Total))}
	}
	change, percent := value-base, ""
	if math.Abs(change) <= 1e-9*math.Abs(base) { // what scaling leaves
		return []string{p.figure(base), p.figure(value), "", ""}
	}
	if p.Base.Total != 0 {
		percent = unit.Change(1 + change/p.Base.Total)
	}
	return []string{p.figure(base), p.figure(value), toned(change, p.signed(change)), faint(percent)}
}

// cellsHeader goes above [profilePage.cells].
func (p *profilePage) cellsHeader(cost string) []string {
	if p.Base == nil {
		return header(cost, "")
	}
	return header(cost+" before", "after", "change", "")
}

// bar draws a share of 1 to an eighth of a cell.
func bar(share float64) string {
	const cells = 8
	eighths := 0
	if share > 0 {
		eighths = int(math.Round(min(share, 1) * cells * 8))
	}
	return place(strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8])
}
