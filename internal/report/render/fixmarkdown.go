package render

import (
	"io"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/rewrite/fix"
)

// longestPatch leaves a comment room for the evidence.
const longestPatch = markdownLimit * 2 / 3

// FixMarkdown writes the patch and its report for a pull request, in the way of [Markdown].
func FixMarkdown(w io.Writer, result *fix.Result) error {
	opening := []block{{Title: plainTone.of("No patch")}, {Paragraph: plainTone.of(nothingKept(result))}}
	measured := newDigest(&bench.Report{Comparisons: result.Comparisons})
	if len(result.Kept) > 0 {
		opening = patchBlocks(result, measured)
	}
	advice := adviceBlocks(result.Remaining)
	if len(advice) > 0 && len(result.Kept) > 0 {
		advice = append([]block{aside("Lines are numbered as after the patch.")}, advice...)
	}
	return writeMarkdown(w, "the JSON report", slices.Concat(
		opening,
		headed("Notes", noteBlocks(result.Notes, measured.packages)),
		headed(unmeasuredTitle, unmeasuredBlocks(result.Unmeasured)),
		headed(untriedTitle, rewriteTable(result.Untried, "why")),
		headed(adviceTitle, advice),
		foldedAs(unit.Plural(len(result.Rejected), "rejected rewrite"), rewriteTable(result.Rejected, "why")),
		foldedAs(hotLinesTitle(result), hotLineTable(result)),
	))
}

func patchBlocks(result *fix.Result, measured digest) []block {
	var tests []remark
	for _, line := range evidenceLines(result) {
		tests = append(tests, remark{Note: line})
	}
	patch := block{Code: &listing{"diff", result.Patch}}
	if len(result.Patch) > longestPatch {
		patch = block{Paragraph: doubtTone.of("The patch is too long for a comment. `whet fix` prints it on standard output.")}
	}
	changed := slices.Concat(measured.byVerdict[bench.Better], measured.byVerdict[bench.Worse])
	table := func(outcomes []outcome) []block {
		if len(outcomes) == 0 {
			return nil
		}
		return []block{{Table: verdictTable(outcomes, measured.packages, "benchmark", "metric", "before", "after")}}
	}
	others := slices.Concat(measured.byVerdict[bench.Unsure], measured.byVerdict[bench.Same])
	return slices.Concat(
		[]block{{Title: plainTone.of("A patch of " + unit.Plural(len(result.Kept), "measured rewrite"))}},
		rewriteTable(result.Kept, "by itself"),
		[]block{{Notes: tests}},
		headed("The patch", []block{patch}),
		headed(measuredTitle, slices.Concat(table(changed), foldedAs(unit.Plural(len(others), "benchmark")+" with no clear change", table(others)))),
	)
}

// headed and foldedAs give nothing for no blocks.
func headed(heading string, blocks []block) []block {
	if len(blocks) == 0 {
		return nil
	}
	return append([]block{{Heading: plainTone.of(heading)}}, blocks...)
}

func foldedAs(summary string, blocks []block) []block {
	if len(blocks) == 0 {
		return nil
	}
	return []block{{Fold: &fold{summary, blocks}}}
}

// rewriteTable takes the name of the column of reasons.
func rewriteTable(rewrites []fix.Rewrite, reasons string) []block {
	if len(rewrites) == 0 {
		return nil
	}
	t := newTable("llll", "where", "rewrite", "rule", reasons)
	for _, r := range rewrites {
		t.add(codeTone.of(inModule(r.Place)), plainTone.of(r.Title), codeTone.of(r.Rule), plainTone.of(r.Reason))
	}
	return []block{{Table: t}}
}

func unmeasuredBlocks(sites []fix.Unmeasured) (blocks []block) {
	for _, group := range bySkeleton(sites) {
		var rewrites []fix.Rewrite
		for _, u := range group {
			rewrites = append(rewrites, u.Rewrite)
		}
		blocks = append(blocks, rewriteTable(rewrites, "why")...)
		if u := group[0]; u.Skeleton != "" {
			blocks = append(blocks, foldedAs("A benchmark to start from", []block{
				{Paragraph: plainTone.of("Save this as").and(codeTone, u.SkeletonFile).and(plainTone, "and give it realistic arguments.")},
				{Code: &listing{"go", u.Skeleton}},
			})...)
		}
	}
	return blocks
}

func hotLineTable(result *fix.Result) []block {
	t := newTable("rllll", "time", "of", "where", "cause", "what to do")
	for _, hot := range hotLines(result.Remaining) {
		t.add(plainTone.of(unit.Percent(hot.share)), codeTone.of(hot.in.String()), codeTone.of(inModule(hot.item.Place)), plainTone.of(hot.item.Cause), plainTone.of(remedy(hot.item)))
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return []block{{Table: t}}
}
