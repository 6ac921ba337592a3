package render

// This file has what the report of fix says of the rewrites that need an assumption.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/fix"
)

func assumedSections(result *fix.Result) []doc.Section {
	assumed := result.Assumed
	if assumed == nil {
		return nil
	}
	heading := "Not in the patch, since each needs an assumption"
	if slices.ContainsFunc(result.Kept, isProposed) {
		heading += "; measured without the proposed edits"
	} else if len(result.Kept) > 0 {
		heading += "; measured on top of it"
	}
	advice := doc.Plain.Of("If an assumption holds of your program, run again with its flag:").
		And(doc.Code, assumeFlags(assumed.Rewrites))
	moved := slices.Clone(assumed.Rewrites)
	for i, line := range assumed.PatchedLines {
		moved[i].Line = cmp.Or(line, moved[i].Line)
	}
	if assumeFlags(moved) != assumeFlags(assumed.Rewrites) {
		advice = advice.And(doc.Plain, "or, once the patch is applied,").And(doc.Code, assumeFlags(moved))
	}
	return []doc.Section{ranked(assumedRank, section(heading,
		rewriteTable(assumed.Rewrites, doc.Doubt.Of("?"), "gain"),
		doc.PageOnly(doc.Fold{Summary: "Their patch", Blocks: []doc.Block{patchBlock(assumed.Patch)}}),
		doc.List{Items: slices.Concat(testLines(assumed.Tests), behaviourLines(assumed.Behaviour))},
		doc.Paragraph(advice),
	))}
}

func assumeFlags(rewrites []fix.Rewrite) string {
	var flags []string
	for _, r := range rewrites {
		flags = append(flags, "--assume "+unit.ShellWord(fmt.Sprintf("%s:%d", r.Path, r.Line)))
	}
	return strings.Join(slices.Compact(flags), " ")
}
