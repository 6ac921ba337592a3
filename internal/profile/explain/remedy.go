package explain

// This file chooses what to say should be done about a line. That must mend one of its
// leading causes, and with nothing specific to say there is no remedy.

import (
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/compiler"
	"github.com/whet/whet/internal/profile/advice"
	"github.com/whet/whet/internal/rewrite/rules"
)

// A cause is one of a line's main activities, with its cost.
type cause struct {
	activity
	cost Cost
}

// remedyShare is the part of the first cause's weight that another needs to be worth mending.
const remedyShare = 0.5

// leadingCauses takes them with the heaviest first. It leaves out a slice or a buffer that
// grows only once, since any room for it would have to be allocated once too.
func leadingCauses(causes []cause, whole Cost) []cause {
	least := remedyShare * causes[0].cost.Share(whole)
	return slices.DeleteFunc(slices.Clone(causes), func(c cause) bool {
		return c.cost.Share(whole) < least || strings.HasSuffix(c.cause, "grows "+onceAnOp)
	})
}

// addRemedy prefers a rule that can be tried, then advice that has a sketch, and then a
// remedy in words. Code that is not the user's to edit by hand gets none.
func (d describer) addRemedy(line *Line, at position, causes []cause, advised advice.Suggestion) {
	if d.source.File(at.file).Generated || strings.HasSuffix(at.file, "_test.go") || d.syntax.Protects(at.asLine()) {
		return
	}
	for _, c := range causes {
		if site := d.rewriteFor(at, d.symptom(at, c.activity, c.cost)); site != nil {
			line.Rule, line.Advice, line.Assumes = site.Rule.Name, remedyOf(site), site.Candidates[0].Assumes
			line.Cause += d.smallCopyCutBy(site, at)
			break
		}
	}
	line.AdviceKind = advised.Kind
	if line.Rule != "" {
		return
	}
	line.Advice = advised.Title
	for _, c := range causes {
		symptom := d.symptom(at, c.activity, c.cost)
		if line.Advice == "" {
			line.Advice = c.remedy
		}
		if line.Advice == "" {
			line.Advice = d.syntax.Remedy(at.asLine(), symptom)
		}
		if refused := d.siteFor(at, symptom, isRefused); refused != nil && line.Refusal == "" {
			line.Refusal = refusalOf(refused)
		}
	}
}

// smallCopyCutBy adds to a cause the copy that a rule is about, where that is too small
// to be taken for the line's cost. Without it the remedy would not follow.
func (d describer) smallCopyCutBy(site *rules.Site, at position) string {
	copied, ok := d.copies[at.asLine()]
	isAboutCopies := site.Rule.Name == "pointer-parameter" || site.Rule.Name == "range-index"
	if !ok || !isAboutCopies || copied.IsLarge() {
		return ""
	}
	return "; " + copied.Cause
}

func (at position) asLine() advice.Line { return advice.Line{File: at.file, Number: at.line} }

func (d describer) symptom(at position, act activity, cost Cost) advice.Symptom {
	s := advice.Symptom{Work: act.work, Callee: act.callee}
	if cost.Allocs > 0 {
		s.AllocSize = cost.Bytes / cost.Allocs
	}
	for _, note := range d.notes.At(d.compilerName(at.file), at.line) {
		if note.Kind == compiler.Moved {
			s.Moved = append(s.Moved, note.Subject)
		}
		s.Outlives = s.Outlives || strings.HasSuffix(note.Reason, "which outlives it")
	}
	return s
}

func isRefused(site *rules.Site) bool { return len(site.Candidates) == 0 }

func isSafe(site *rules.Site) bool { return !isRefused(site) && site.Candidates[0].Assumes == "" }

// rewriteFor returns a site that would cut a symptom of a line, a safe one if it can, or nil.
func (d describer) rewriteFor(at position, s advice.Symptom) *rules.Site {
	if safe := d.siteFor(at, s, isSafe); safe != nil {
		return safe
	}
	return d.siteFor(at, s, func(site *rules.Site) bool { return !isRefused(site) })
}

func (d describer) siteFor(at position, s advice.Symptom, wanted func(*rules.Site) bool) *rules.Site {
	for i := range d.sites {
		site := &d.sites[i].Site
		lines := site.Lines
		if site.File != at.file {
			lines = site.Elsewhere[at.file]
		}
		if slices.Contains(lines, at.line) && wanted(site) && d.syntax.Cuts(site, at.asLine(), s) {
			return site
		}
	}
	return nil
}
