package render

// This file has what the report of fix says of a command's proposals.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/finding"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/rewrite/propose"
	"github.com/whet/whet/internal/verify/judge"
)

// FixWith is [Fix] for a run that may have had a command.
func FixWith(result *propose.Result) doc.Report {
	if result.With == nil {
		return Fix(result.Result)
	}
	rewrites := subset.Where(result.Kept, func(r fix.Rewrite) bool { return !isProposed(r) })
	proposed := subset.Where(result.Kept, isProposed)
	parts := fixParts{
		kept: []doc.Section{
			keptSection("Kept from the rules, on their preconditions", rewrites),
			keptSection("Kept from the command, on evidence alone: read these before you apply them", proposed),
		},
		tries:    triesSection(result.With),
		evidence: evidenceLines(result.Result),
		noPatch:  "No patch: neither a rewrite nor a proposal was kept.",
	}
	if len(proposed) > 0 {
		parts.evidence = slices.Concat(judgedLines(result.With), outputLines(result.Output),
			testLines(result.Tests), behaviourLines(result.Behaviour))
	}
	return fixReport(result.Result, parts)
}

func isProposed(r fix.Rewrite) bool { return r.Rule == propose.Rule }

// describePatch gives "2 measured rewrites and 1 proposed edit".
func describePatch(kept []fix.Rewrite, rewrite string) string {
	proposed := len(subset.Where(kept, isProposed))
	var parts []string
	if proposed < len(kept) {
		parts = append(parts, unit.Plural(len(kept)-proposed, rewrite))
	}
	if proposed > 0 {
		parts = append(parts, unit.Plural(proposed, "proposed edit"))
	}
	return strings.Join(parts, " and ")
}

// judgedLines repeats all that the judge said of the whole patch, besides its gain.
func judgedLines(with *propose.Proposals) []doc.Phrase {
	verdict := "accepted the whole patch afresh, against the original."
	var lines []doc.Phrase
	for _, reason := range with.Statements {
		label := "The judge states"
		if reason.Verdict != judge.Accept {
			label = "With the rules' rewrites"
			verdict = "accepted the proposed edits afresh, and found nothing against the whole patch."
		}
		lines = append(lines, caveat(label, reason.Message))
	}
	return slices.Insert(lines, 0, doc.Plain.Of("Judge: "+verdict))
}

func triesSection(with *propose.Proposals) doc.Section {
	table := doc.TableOf(with.Tries, tryColumns())
	table.Headless = true
	for i, try := range with.Tries {
		table.Rows[i].Details = commandOutput(try)
	}
	return ranked(assumedRank, section("The command's tries", table))
}

func tryColumns() []doc.Column[*propose.Try] {
	return []doc.Column[*propose.Try]{
		{Name: "try", Layout: doc.Right, Cell: func(t *propose.Try) doc.Phrase { return doc.Plain.Sprintf("%d", t.Number) }},
		{Name: "outcome", Cell: func(t *propose.Try) doc.Phrase { return outcomeTone(t.Outcome).Of(string(t.Outcome)) }},
		{Name: "where", Layout: doc.Flow, Cell: func(t *propose.Try) doc.Phrase { return at(t.Place) }},
		{Name: "function", Layout: doc.Aside, Cell: func(t *propose.Try) doc.Phrase { return doc.Code.Of(t.Function) }},
		{Name: "why", Layout: doc.Below, Cell: func(t *propose.Try) doc.Phrase { return doc.Plain.Of(doc.OneLine(t.Why)) }},
		{Name: "left out", Layout: doc.Below, Cell: func(t *propose.Try) (cell doc.Phrase) {
			for _, line := range slices.Concat(
				caveatAbout("Dropped, as the edits earn nothing", t.Dropped), caveatAbout("Left out, as not source", t.LeftOut),
			) {
				cell = cell.Then(line.Attach(doc.Plain.Of(".")))
			}
			return cell
		}},
	}
}

func outcomeTone(outcome propose.Outcome) doc.Tone {
	switch outcome {
	case propose.Kept:
		return doc.Good
	case propose.Rejected, propose.Refused, propose.Failed, propose.TimedOut:
		return doc.Bad
	default:
		return doc.Doubt
	}
}

// commandOutput shows the command's last words, where it left nothing else to go by.
func commandOutput(try *propose.Try) []doc.Block {
	const most = 5 // lines, and --json has more
	if try.Output == "" || try.Diff != "" {
		return nil
	}
	lines := strings.Split(try.Output, "\n")
	text := strings.Join(lines[max(len(lines)-most, 0):], "\n")
	label := doc.PageOnly(aside(fmt.Sprintf("The end of the command's output in try %d:", try.Number)))
	return []doc.Block{label, doc.Indent(6, doc.Quote{Text: text})}
}

// FixWithFindings is [FixFindings] for a run that may have had a command.
func FixWithFindings(result *propose.Result, here workspace.Location) []finding.Finding {
	findings := FixFindings(result.Result, here)
	for i, r := range result.Kept {
		if !isProposed(r) {
			continue
		}
		findings[i].Kind = finding.Kind{
			Name: propose.Rule, Summary: "an edit that the command of --with proposed, and that whet accepted",
			Help: "This edit rests on evidence: measurements, tests and generated inputs. " +
				"No rule's precondition shows it to be safe, so read it before you apply it.",
		}
		for _, line := range judgedLines(result.With) {
			findings[i].Message += " " + line.String()
		}
	}
	return findings
}
