package render

// This file has what the report of fix says only where tests are workloads.

import (
	"fmt"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/fix"
)

func undecidedBlocks(all []fix.Undecided) []doc.Block {
	if len(all) == 0 {
		return nil
	}
	var rewrites []fix.Rewrite
	for _, u := range all {
		rewrites = append(rewrites, u.Rewrite)
	}
	blocks := hottestFew(rewrites)
	advice := doc.Plain.Of("A benchmark would decide. Write one from the test, give it inputs like production's, and run again:")
	return append(blocks, doc.Stack(doc.Paragraph(advice), doc.Indent(2, doc.Listing{Language: "sh", Text: keepCommand(all[0].Test)})))
}

// keepCommand returns the one that writes a test out as a benchmark.
func keepCommand(test bench.Benchmark) string {
	return fmt.Sprintf("whet bench --tests %s --keep FILE %s", unit.ShellWord(gotest.Exactly(test.Name)), test.Package)
}

func likenessColumns() []doc.Column[fix.Likeness] {
	return []doc.Column[fix.Likeness]{
		{Name: "alike", Layout: doc.Right, MinWidth: len("100%"), Cell: func(l fix.Likeness) doc.Phrase {
			return doc.Plain.Of(unit.Percent(l.Share))
		}},
		{Name: "test", Layout: doc.Flow, Cell: func(l fix.Likeness) doc.Phrase { return doc.Code.Of(l.Test.String()) }},
		{Name: "beneath", Layout: doc.Flow, Cell: func(l fix.Likeness) doc.Phrase {
			return doc.Plain.Of("beneath").And(doc.Code, l.Function)
		}},
		{Name: "where", Layout: doc.Aside, Cell: func(l fix.Likeness) doc.Phrase { return at(l.Place) }},
		{Name: "caution", Layout: doc.Below, Cell: func(l fix.Likeness) doc.Phrase {
			if l.Share >= fix.LowLikeness {
				return nil
			}
			return doc.Doubt.Of("production spends mostly on other lines of this function, so expect another gain there")
		}},
	}
}

func likenessTable(likenesses []fix.Likeness) doc.Table {
	t := doc.TableOf(likenesses, likenessColumns())
	t.Headless = true
	return t
}

// testWorkloadLines says what a gain in a test is worth, if a kept rewrite rests on one.
func testWorkloadLines(kept []fix.Rewrite) []doc.Phrase {
	restsOnTest := func(r fix.Rewrite) bool { return len(r.Evidence) > 0 && r.Evidence[0].Kind() == bench.TestKind }
	if !slices.ContainsFunc(kept, restsOnTest) {
		return nil
	}
	return []doc.Phrase{caveat("Measured in tests",
		"only rewrites that win at any size are kept on their word, and other inputs will gain more or less.")}
}
