package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/fix"
)

const (
	// remainingLines shows where to look next, and explain has the rest.
	remainingLines = 5
	// longestPatch leaves a comment room for the evidence.
	longestPatch = doc.CommentLimit * 2 / 3
)

// The ranks of fix's sections. A page is a pull request's description, so it opens
// with what the patch does and what checked it.
const (
	outcomeRank = iota
	evidenceRank
	patchRank
	assumedRank
	notesRank
	unmeasuredRank
	leftToDoRank
	foldedRank
)

// Fix returns the report that goes with a patch. A page has the patch too.
func Fix(result *fix.Result) doc.Report {
	kept := []doc.Section{keptSection("Kept", result.Kept)}
	return fixReport(result, fixParts{kept: kept, evidence: evidenceLines(result), noPatch: nothingKept(result)})
}

// fixParts are those of a report that a command's proposals change.
type fixParts struct {
	kept     []doc.Section
	tries    doc.Section
	evidence []doc.Phrase
	noPatch  string
}

func keptSection(heading string, kept []fix.Rewrite) doc.Section {
	return ranked(outcomeRank, section(heading, rewriteTable(eachBundleOnce(kept), doc.Good.Of("+"), "gain")))
}

func fixReport(result *fix.Result, parts fixParts) doc.Report {
	measured := newDigest(&bench.Report{Comparisons: result.Comparisons})
	notes := benchmarkNotes(result.Notes, measured.packages)
	sections := slices.Concat(parts.kept, []doc.Section{
		{
			Heading: "Rejected", Rank: foldedRank, FoldedAs: unit.Plural(len(result.Rejected), "rejected rewrite"),
			Blocks: []doc.Block{rewriteTable(result.Rejected, doc.Bad.Of("-"), "why")},
		},
		ranked(leftToDoRank, section("Left untried", hottestFew(result.Untried)...)),
		ranked(unmeasuredRank, section("Hot in production, but no "+workloadNoun(result)+" measures it",
			unmeasuredBlocks(result.Unmeasured)...)),
		ranked(unmeasuredRank, section("Not tried, since tests favour tiny inputs", undecidedBlocks(result.Undecided)...)),
		ranked(evidenceRank, section("How much the tests look like production", likenessTable(result.Likenesses))),
		parts.tries,
		{Heading: "Notes", Rank: notesRank, Quiet: true, Blocks: []doc.Block{notes}},
	})
	report := doc.Report{Rest: "the JSON report"}
	if len(result.Kept) > 0 {
		report.Title = doc.Plain.Of("A patch of " + describePatch(result.Kept, "measured rewrite"))
		report.Sections = slices.Concat(sections, patchSections(result, measured, parts.evidence),
			assumedSections(result), remainingSections(result))
	} else {
		reason := ranked(outcomeRank, section("", doc.Paragraph(doc.Plain.Of(parts.noPatch))))
		report.Title = doc.Plain.Of("No patch")
		report.Sections = slices.Concat(sections, assumedSections(result), remainingSections(result), []doc.Section{reason})
	}
	return report
}

func workloadNoun(result *fix.Result) string { return cmp.Or(result.Noun, string(bench.BenchmarkKind)) }

func nothingKept(result *fix.Result) string {
	switch {
	case result.TimedOut && result.Assumed == nil:
		return "No patch: the time limit came before any gain was verified."
	case result.Assumed != nil:
		return "No patch: the rewrites that gain need an assumption. If one holds, name it with --assume."
	case len(result.Unmeasured) > 0:
		return "No patch: what is hot in production needs a benchmark first."
	case len(result.Undecided) > 0:
		return "No patch: the rewrites that are left need a benchmark first."
	case len(result.Rejected) > 0:
		return "Nothing to rewrite: no rewrite was both safe and a measured gain."
	}
	return "Nothing to rewrite: no rule fits a hot line. `whet explain` says more about each."
}

// rewriteTable takes the mark of each row in a terminal, and the name of the column of reasons.
func rewriteTable(rewrites []fix.Rewrite, bullet doc.Phrase, reasons string) doc.Table {
	t := doc.TableOf(rewrites, rewriteColumns(reasons))
	t.Headless, t.Bullet = true, bullet
	return t
}

// hottestFew lists the first of some rewrites that are left to do.
func hottestFew(rewrites []fix.Rewrite) []doc.Block {
	const most = 5 // as many as a reader may act on, and --json has them all
	shown, rest := limited(rewrites, most)
	blocks := []doc.Block{rewriteTable(shown, doc.Doubt.Of("?"), "why")}
	if len(rest) > 0 {
		blocks = append(blocks, aside(fmt.Sprintf("--json lists %d more.", len(rest))))
	}
	return blocks
}

func rewriteColumns(reasons string) []doc.Column[fix.Rewrite] {
	return []doc.Column[fix.Rewrite]{
		{Name: "where", Layout: doc.Flow, Cell: func(r fix.Rewrite) doc.Phrase { return at(r.Place) }},
		{Name: "rewrite", Layout: doc.Flow, Cell: func(r fix.Rewrite) doc.Phrase { return doc.Plain.Of(r.Title) }},
		{Name: "rule", Layout: doc.Aside, Cell: func(r fix.Rewrite) doc.Phrase { return doc.Code.Of(r.Rule) }},
		{Name: reasons, Layout: doc.Below, Cell: func(r fix.Rewrite) doc.Phrase { return doc.Plain.Of(r.Reason) }},
		{Name: "assumption", Layout: doc.Below, Cell: func(r fix.Rewrite) doc.Phrase {
			if r.Assumes == "" {
				return nil
			}
			return doc.Doubt.Of("assumes that " + r.Assumes)
		}},
	}
}

// eachBundleOnce gives a bundle's gain only at its first rewrite, and to each what it saves.
func eachBundleOnce(kept []fix.Rewrite) []fix.Rewrite {
	shown := slices.Clone(kept)
	for i, r := range kept {
		if r.Bundled && i > 0 && kept[i-1].Reason == r.Reason {
			shown[i].Reason = "in the same bundle"
		}
		if r.Saves != "" {
			shown[i].Reason += "; by itself it saves " + r.Saves
		}
	}
	return shown
}

func unmeasuredBlocks(sites []fix.Unmeasured) (blocks []doc.Block) {
	for _, group := range bySkeleton(sites) {
		var rewrites []fix.Rewrite
		for _, u := range group {
			rewrites = append(rewrites, u.Rewrite)
		}
		blocks = append(blocks, doc.Stack(rewriteTable(rewrites, doc.Doubt.Of("?"), "why"), skeleton(group[0])))
	}
	return blocks
}

func skeleton(u fix.Unmeasured) doc.Block {
	if u.Skeleton == "" {
		return nil
	}
	file := doc.At(doc.Location{Path: u.SkeletonPath, File: u.SkeletonFile})
	invitation := doc.Plain.Of("Save this as").Then(file).
		Attach(doc.Plain.Of(", give it realistic arguments, and run again:"))
	return doc.Indent(4, goFile("A benchmark to start from", invitation, u.Skeleton))
}

// bySkeleton groups the sites that one benchmark would reach, keeping the order.
func bySkeleton(sites []fix.Unmeasured) (groups [][]fix.Unmeasured) {
	index := map[[2]string]int{}
	for _, u := range sites {
		key := [2]string{u.SkeletonPath, u.Skeleton}
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], u)
	}
	return groups
}

// patchSections say what the patch is, what it gains and what checked it.
func patchSections(result *fix.Result, measured digest, evidence []doc.Phrase) []doc.Section {
	sides := sideNames{"before", "after"}
	changed := slices.Concat(measured.byVerdict[bench.Better], measured.byVerdict[bench.Worse])
	others := slices.Concat(measured.byVerdict[bench.Unsure], measured.byVerdict[bench.Same])
	byVerdict := doc.PageOnly(verdictTable(changed, measured.packages, sides), doc.Fold{
		Summary: unit.Plural(len(others), workloadNoun(result)) + " with no clear change",
		Blocks:  []doc.Block{verdictTable(others, measured.packages, sides)},
	})
	return []doc.Section{
		// In a terminal the patch is on standard output.
		ranked(patchRank, section("The patch", doc.PageOnly(patchBlock(result.Patch)))),
		ranked(patchRank, section("The whole patch, measured afresh",
			tablesByPackage(result.Comparisons, sides), byVerdict)),
		ranked(evidenceRank, section("", doc.List{Items: evidence})),
	}
}

func patchBlock(patch string) doc.Block {
	if len(patch) > longestPatch {
		return doc.Paragraph(doc.Doubt.Of("The patch is too long for a comment. `whet fix` prints it on standard output."))
	}
	return doc.Listing{Language: "diff", Text: patch}
}

// remainingSections say where the cost still is.
func remainingSections(result *fix.Result) []doc.Section {
	heading, advice := "Hot lines", adviceBlocks(result.Remaining)
	if len(result.Kept) > 0 {
		heading = "Hot lines that remain, as numbered after the patch"
	}
	if len(result.Kept) > 0 && len(advice) > 0 {
		// A terminal has just said so, in that heading.
		advice = slices.Insert(advice, 0, doc.PageOnly(aside("Lines are numbered as after the patch.")))
	}
	table := doc.TableOf(hotLines(result.Remaining), hotLineColumns())
	table.Headless = true
	return []doc.Section{
		{Heading: heading, Rank: foldedRank, FoldedAs: heading, Blocks: []doc.Block{table}},
		ranked(leftToDoRank, section(adviceHeading, advice...)),
	}
}

type hotLine = weighed[explain.Line]

// hotLines lists each line once, by its largest share of any benchmark's time.
func hotLines(benchmarks []explain.Benchmark) []hotLine {
	var all []hotLine
	for _, b := range benchmarks {
		for _, line := range b.Lines {
			if share := line.Ns / b.Ns; share >= 2*listedShare {
				all = append(all, hotLine{line, share, b})
			}
		}
	}
	all = largestFirst(all, func(line explain.Line) explain.Place { return line.Place })
	return all[:min(len(all), remainingLines)]
}

func hotLineColumns() []doc.Column[hotLine] {
	return []doc.Column[hotLine]{
		{Name: "time", Layout: doc.Right, MinWidth: len("100%"), Cell: func(h hotLine) doc.Phrase {
			return doc.Plain.Of(unit.Percent(h.share))
		}},
		{Name: "of", Layout: doc.Aside, Cell: func(h hotLine) doc.Phrase { return doc.Code.Of(h.in.String()) }},
		{Name: "where", Layout: doc.Flow, Cell: func(h hotLine) doc.Phrase { return at(h.item.Place) }},
		{Name: "cause", Layout: doc.Flow, Cell: func(h hotLine) doc.Phrase { return doc.Plain.Of(h.item.Cause) }},
		{Name: "what to do", Layout: doc.Below, Cell: func(h hotLine) doc.Phrase {
			return doc.Plain.Of(remedy(h.item))
		}},
	}
}

// remedy says what is left to do about a line. Its rule has had its turn.
func remedy(line explain.Line) string {
	if line.AdviceKind != "" {
		return "see the advice (" + string(line.AdviceKind) + ")"
	}
	return line.Advice
}
