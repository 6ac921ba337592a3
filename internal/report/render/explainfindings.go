package render

// This file has explain's forms for editors and for code scanning.

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/finding"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/rules"
)

var costlyLine = finding.Kind{
	Name: "costly-line", Summary: "a line takes a notable share of a workload's time or memory",
	Help: "The line's cost includes that of the libraries that it calls. " +
		"The result gives its cause, and a remedy where one is known to fit the code.",
}

// notableLines asks less of a line with a remedy. It leaves out those whose source has
// changed since the profile, as they would mark other code.
func notableLines(report *explain.Report) []explain.Ranked {
	return subset.Where(report.Ranking, func(line explain.Ranked) bool {
		share := line.Peak.Largest()
		return line.Source != "" && (share >= listedShare || line.Advice != "" && share >= remediedShare)
	})
}

// diagnosis says all about a line in one line of text.
func diagnosis(line explain.Ranked) string {
	text := peak(line) + ": " + line.Cause
	if line.Advice != "" {
		text += ". Do: " + adviceWithRule(line.Advice, line.Rule).String()
	}
	return doc.OneLine(text)
}

// Diagnostics writes "file:line:column: message" for each notable line, the costliest first.
// As a compiler's are, its paths are from the working directory and its columns count bytes.
func Diagnostics(w io.Writer, report *explain.Report) error {
	var out strings.Builder
	for _, line := range notableLines(report) {
		fmt.Fprintf(&out, "%s:%d:%d: %s\n", doc.OneLine(line.Path), line.Line.Line, line.Column, diagnosis(line))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// ExplainFindings returns the notable lines and the advice that lie in the repository, for [SARIF].
func ExplainFindings(report *explain.Report, here workspace.Location) (findings []finding.Finding) {
	for _, line := range notableLines(report) {
		if line.Rule != "" || line.AdviceKind == "" { // else its advice is the finding
			findings = append(findings, lineFinding(line, here))
		}
	}
	for _, a := range rankAdvice(report.Benchmarks) {
		findings = append(findings, adviceFinding(a, here.FromRoot(a.item.Path), a.item.Line))
	}
	return subset.Where(findings, func(f finding.Finding) bool { return filepath.IsLocal(f.Path) })
}

func lineFinding(line explain.Ranked, here workspace.Location) finding.Finding {
	f := finding.Finding{
		Kind: costlyLine, Level: finding.Note, Path: here.FromRoot(line.Path), Line: line.Line.Line,
		Column: line.Column, EndColumn: line.Column + len(utf16.Encode([]rune(line.Source))),
		Function: line.Function, Message: diagnosis(line) + ".",
	}
	if rule, err := rules.Named(line.Rule); err == nil {
		f.Kind = ruleKind(rule)
		if line.Assumes == "" {
			f.Level = finding.Warning
		}
	}
	callers, _ := limited(line.Callers, maxCallers)
	for _, c := range callers {
		if path := here.FromRoot(c.Path); filepath.IsLocal(path) {
			message := "Inlined into " + c.Function + ", which pays " + inWords(c.Cost) + "."
			f.Related = append(f.Related, finding.Related{Path: path, Line: c.Line, Message: message})
		}
	}
	return f
}

func ruleKind(rule *rules.Rule) finding.Kind {
	return finding.Kind{Name: rule.Name, Summary: rule.Summary, Help: rule.Doc}
}
