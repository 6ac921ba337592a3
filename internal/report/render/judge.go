package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/judge"
)

// These keep a judgement to about a screen. JSON has everything.
const judgedWorkloads, judgedReasons, judgedNotes = 6, 5, 3

// Judge returns a judgement: the evidence, the verdict with its reasons, and the next hot line.
func Judge(r *judge.Report) doc.Report {
	headline := judgeHeadline(r)
	var figures doc.Block
	var waivers []check.Waiver
	if r.Check != nil {
		figures, waivers = checkFigures(r.Check), r.Check.Waivers
	}
	return doc.Report{Command: "judge", Title: headline, Rest: "the JSON report", Sections: []doc.Section{
		section("", doc.TerminalOnly(doc.Paragraph(headline))),
		reasonSection("Against it", doc.Bad, r.ReasonsTo(judge.Reject), judgedReasons),
		reasonSection("Not settled", doc.Doubt, r.ReasonsTo(judge.Unsure), judgedReasons),
		waiverSection(waivers),
		reasonSection("Worth knowing", doc.Plain, statements(r), 0),
		section("", judgedTable(r)),
		section("", figures),
		nextHotLine(r),
	}}
}

func judgeHeadline(r *judge.Report) doc.Phrase {
	tone := map[judge.Verdict]doc.Tone{judge.Accept: doc.Good, judge.Unsure: doc.Doubt, judge.Reject: doc.Bad}[r.Verdict]
	headline := tone.Of(string(r.Verdict)).And(doc.Plain, "the change since").And(doc.Code, r.Base.Name)
	if r.Verdict == judge.Unsure {
		headline = tone.Of(string(r.Verdict)).And(doc.Plain, "of the change since").And(doc.Code, r.Base.Name)
	}
	if r.Check != nil && len(r.Check.Waivers) > 0 {
		headline = headline.Attach(doc.Plain.Of(",")).And(doc.Doubt, "with "+unit.Plural(len(r.Check.Waivers), "waiver"))
	}
	isGain := func(reason judge.Reason) bool { return reason.Kind == judge.Gain }
	if i := slices.IndexFunc(r.Reasons, isGain); i >= 0 && r.Verdict == judge.Accept {
		headline = headline.Attach(doc.Plain.Of(".")).And(doc.Plain, r.Reasons[i].Message)
	}
	return headline
}

// statements leaves out the gain and the waivers, which have places of their own.
func statements(r *judge.Report) []judge.Reason {
	return subset.Where(r.ReasonsTo(judge.Accept), func(reason judge.Reason) bool {
		return reason.Kind != judge.Gain && reason.Kind != judge.Waiver
	})
}

func reasonSection(heading string, tone doc.Tone, reasons []judge.Reason, limit int) doc.Section {
	shown, rest := limited(reasons, limit)
	var blocks []doc.Block
	hasTest := false
	for _, reason := range shown {
		if reason.Finding == nil {
			blocks = append(blocks, reasonBox(reason, tone))
			continue
		}
		f := *reason.Finding
		if hasTest { // one test to paste fills half a screen
			f.Difference = nil
		}
		hasTest = hasTest || f.Difference != nil && f.Difference.Test != ""
		blocks = append(blocks, findingBox(f, tone))
	}
	return checkSection(heading, tone, append(blocks, moreInJSON(len(rest), "reason"))...)
}

func reasonBox(reason judge.Reason, tone doc.Tone) doc.Block {
	message, output, _ := strings.Cut(reason.Message, "\n")
	opening := doc.Paragraph(tone.Of(string(reason.Kind) + ":").Then(doc.Plain.Of(message)))
	blocks := []doc.Block{doc.Indent(2, opening), doc.Indent(4, quoted("text", output))}
	if reason.Next != "" {
		blocks = append(blocks, doc.Indent(4, doc.Labelled{{Label: "do", Text: doc.Plain.Of(reason.Next)}}))
	}
	return doc.Box{Tone: tone, Blocks: blocks}
}

func moreInJSON(count int, noun string) doc.Block {
	if count == 0 {
		return nil
	}
	return doc.Indent(2, aside(fmt.Sprintf("and %s; --json has all", unit.Plural(count, "more "+noun))))
}

// judgedTable has the workloads that the change reaches: the worse first, and then the largest gains.
func judgedTable(r *judge.Report) doc.Block {
	reached := subset.Where(outcomesOf(r.Comparisons), func(o outcome) bool { return o[0].Method != bench.Unaffected })
	urgency := func(o outcome) int {
		return slices.Index([]bench.Verdict{bench.Worse, bench.Better, bench.Unsure, bench.Same}, bench.Overall(o))
	}
	slices.SortStableFunc(reached, func(a, b outcome) int {
		return cmp.Or(urgency(a)-urgency(b), cmp.Compare(b.size(), a.size()))
	})
	shown, rest := limited(reached, judgedWorkloads)
	var paths []string
	for _, o := range shown {
		paths = append(paths, o[0].Package)
	}
	packages := packageNames(paths)
	notes, moreNotes := limited(r.Notes, judgedNotes)
	return doc.Stack(verdictTable(shown, packages, baseAndHead()), moreInJSON(len(rest), "workload"),
		benchmarkNotes(notes, packages), moreInJSON(len(moreNotes), "note"))
}

func nextHotLine(r *judge.Report) doc.Section {
	if r.Next == nil {
		return doc.Section{}
	}
	opening := at(r.Next.Place).Apart(doc.FaintCode.Of(r.Next.Function)).Apart(doc.Plain.Of(peak(*r.Next)))
	return checkSection("Next hot line", doc.Plain, doc.Indent(2, doc.Paragraph(opening)), doc.Indent(4, lineDetails(r.Next.Line)...))
}
