package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

// A Fit says how much of a profile's report to write.
type Fit struct {
	Width int  // of the terminal; 0 for a pipe or file, where no name is cut
	Limit int  // of rows or functions; 0 for all
	Whole bool // long functions too, and not only what is near a cost
}

// A profileView is what the tables of one profile depend on: its figures, and the room.
type profileView struct {
	Fit
	prof.Summary
}

// profilesReport has each profile's overview, and then its body.
func profilesReport[T any](reports []inspect.Report[T], fit Fit, body func(profileView, []T) []doc.Block) doc.Report {
	var blocks []doc.Block
	for i, report := range reports {
		v := profileView{fit, report.Summary}
		var pkg doc.Block
		if i == 0 || report.Package != reports[i-1].Package {
			pkg = aside(report.Package)
		}
		blocks = append(blocks, doc.Stack(pkg, v.overview(report.Overview, i == 0)))
		if len(report.Functions) > 0 {
			blocks = append(blocks, body(v, report.Functions)...)
		}
	}
	return doc.Report{Fitted: true, Sections: []doc.Section{section("", blocks...)}}
}

// functionsReport has as many of each profile's functions as the limit allows.
func functionsReport[T any](reports []inspect.Report[T], fit Fit, one func(profileView, T) []doc.Block) doc.Report {
	return profilesReport(reports, fit, func(v profileView, functions []T) (blocks []doc.Block) {
		shown, rest := limited(functions, v.Limit)
		for _, function := range shown {
			blocks = append(blocks, one(v, function)...)
		}
		if len(rest) > 0 {
			blocks = append(blocks, doc.Paragraph(more(len(rest), "function")))
		}
		return blocks
	})
}

// ProfileNotes returns the notes of an overview.
func ProfileNotes(notes []string) doc.Report { return doc.Untitled(notesOf(notes...)) }

// overview explains the figures only if it is the first.
func (v profileView) overview(o inspect.Overview, isFirst bool) doc.Block {
	name := o.Name
	if o.Base != nil && o.Package == "" {
		name = o.BaseName + " → " + name
	}
	var remarks []doc.Block
	if isFirst {
		remarks = append(remarks, aside(o.Meaning+otherChoices(o)))
	}
	if o.Base != nil {
		remarks = append(remarks, v.baseRemarks(o, isFirst)...)
	} else {
		remarks = append(remarks, collectorLine(o.Collector), v.keptByFilters(o))
	}
	return doc.Stack(
		doc.Paragraph(doc.Strong.Of(name).Apart(v.headline(o))),
		doc.Indent(2, append(remarks, notesOf(o.Notes...))...))
}

func (v profileView) keptByFilters(o inspect.Overview) doc.Block {
	keepsAPart := o.Kept != o.Total && o.Kept != 0
	if len(o.Filters) == 0 || !keepsAPart || o.Difference {
		return nil
	}
	return doc.Paragraph(doc.Plain.Sprintf("The filters keep %s (%s). Percentages are of the whole.",
		v.Format(o.Kept), share(o.Kept, o.Total)))
}

func (v profileView) headline(o inspect.Overview) doc.Phrase {
	what := o.Sample
	if o.Per != "" {
		what += " per " + o.Per
	}
	return doc.Plain.Of(what + ":").Then(v.amount(o)).Attach(doc.Plain.Of(basisOf(o)))
}

func (v profileView) amount(o inspect.Overview) doc.Phrase {
	isLevel := o.Basis != "" && prof.SampleType{Name: o.Sample}.IsGauge()
	switch {
	case o.Base != nil:
		return v.beforeAndAfter(o.Base.Total, o.Total, prof.OfBaseTotal)
	case o.Difference:
		return doc.Plain.Sprintf("a change of %s, against a base of %s", v.signed(o.Kept), v.Format(o.Total))
	case o.Duration <= 0 || o.Per != "" || o.Package != "" || isLevel:
		return doc.Plain.Of(v.Format(o.Total))
	}
	text := doc.Plain.Sprintf("%s in %s", v.Format(o.Total), unit.Duration(float64(o.Duration)))
	if toNanos, isTime := prof.Convert(o.Unit, "nanoseconds"); o.Sample == "cpu" && isTime {
		return text.Then(doc.Plain.Sprintf("(%.2f cores)", o.Total*toNanos/float64(o.Duration)))
	}
	return text
}

func basisOf(o inspect.Overview) string {
	switch {
	case o.Base != nil && o.Base.Basis != o.Basis:
		return "; " + cmp.Or(o.Base.Basis, "as measured") + " → " + cmp.Or(o.Basis, "as measured")
	case o.Basis != "":
		return "; " + o.Basis
	}
	return ""
}

// beforeAndAfter gives the change as a percentage of before, which ofWhat names.
func (v profileView) beforeAndAfter(before, after float64, ofWhat string) doc.Phrase {
	text := doc.Plain.Of(v.Format(before) + " → " + v.Format(after))
	if before == 0 {
		return text
	}
	change := changeTone(after - before).Of(unit.Change(after / before))
	return text.And(doc.Plain, "(").Attach(change).And(doc.Plain, ofWhat+")")
}

func (v profileView) signed(change float64) string {
	if change > 0 {
		return "+" + v.Format(change)
	}
	return v.Format(change)
}

func otherChoices(o inspect.Overview) (text string) {
	const mostKeys = 8 // about a line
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
		text += " For --label: " + strings.Join(o.LabelKeys[:min(len(o.LabelKeys), mostKeys)], ", ") + "."
	}
	return text
}

// baseRemarks say how a profile was set against its base.
func (v profileView) baseRemarks(o inspect.Overview, isFirst bool) (blocks []doc.Block) {
	say := func(text doc.Phrase) { blocks = append(blocks, doc.Paragraph(text)) }
	if len(o.Filters) > 0 {
		kept := v.beforeAndAfter(o.Base.Kept, o.Kept, prof.OfOwnBase)
		say(doc.Plain.Of("The filters keep").Then(kept).Attach(doc.Plain.Of(".")))
	}
	switch o.Base.Normalized {
	case prof.NormalizeWindow:
		say(doc.Plain.Sprintf("The base covers %s, so it is scaled by %.3g to the same %s; --normalize none leaves it.",
			unit.Duration(float64(o.Base.Duration)), o.Base.Scale, unit.Duration(float64(o.Duration))))
	case prof.NormalizeTotal:
		say(doc.Plain.Sprintf("The base is scaled by %.3g to the same total.", o.Base.Scale))
	}
	if !isFirst {
		return blocks
	}
	text := "Each change in a table is a % " + prof.OfBaseTotal + "."
	if o.Package != "" {
		text += " Before is " + o.BaseName + ". Each side ran once; `whet bench --base` gives a verdict."
	}
	return append(blocks, aside(text))
}

// functionHeading names a function and its costs.
func (v profileView) functionHeading(name string, beside doc.Phrase, c prof.Costs) doc.Block {
	if v.Width > 0 && len(name) > v.Width/2 {
		name = symbol.Short(name)
	}
	costs := doc.Faint.Of("total").Then(v.describe(c.Total, c.Base.Total))
	if hasSelf(c) {
		costs = doc.Faint.Of("self").Then(v.describe(c.Self, c.Base.Self)).Apart(costs)
	}
	return doc.Stack(doc.Paragraph(doc.Strong.Of(name).Apart(beside)), doc.Indent(2, doc.Paragraph(costs)))
}

// describe has room for a function's change against itself, which tables lack.
func (v profileView) describe(value, base float64) doc.Phrase {
	if v.Base == nil {
		return doc.Plain.Of(v.Describe(value, base))
	}
	return v.beforeAndAfter(base, value, prof.OfOwnBase)
}

func hasSelf(c prof.Costs) bool { return c.Self != 0 || c.Base.Self != 0 }

func more(n int, noun string) doc.Phrase {
	return doc.Faint.Of(unit.Plural(n, "more "+noun) + " (-n 0 shows all)")
}

// functionName leaves out type arguments, and on a terminal the package's folders.
func (v profileView) functionName(name string) string {
	if v.Width == 0 {
		return symbol.Elide(name)
	}
	return symbol.Short(name)
}

// functionNames keeps whole the names that shortening would make alike.
func (v profileView) functionNames(names []string) []string {
	short, whole := make([]string, len(names)), map[string][]string{}
	for i, name := range names {
		short[i] = v.functionName(name)
		if !slices.Contains(whole[short[i]], name) {
			whole[short[i]] = append(whole[short[i]], name)
		}
	}
	for i, name := range names {
		if len(whole[short[i]]) > 1 {
			short[i] = name
		}
	}
	return short
}
