package render

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/finding"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/oldnew"
)

// CheckFindings returns a check's findings, and what it left unchecked, for [SARIF].
func CheckFindings(r *check.Report, here workspace.Location) (findings []finding.Finding, unchecked []string) {
	for _, f := range slices.Concat(r.Findings, ofKind(r.Notes, check.Holds)) {
		findings = append(findings, finding.Finding{
			Kind: checkKind(f.Kind), Level: checkLevel(f, r.Change != nil),
			Path: here.FromRoot(f.Path), Line: max(f.Line, 1), EndLine: f.EndLine, Function: f.Function,
			Message: wholeMessage(f), Related: relatedLines(f, here),
		})
	}
	for _, f := range withOutcome(r, oldnew.NotCompared) {
		unchecked = append(unchecked, "The behaviour of "+f.Name+": "+f.Reason)
	}
	return findings, append(unchecked, r.Unchecked...)
}

func checkLevel(f check.Finding, isOfChange bool) finding.Level {
	switch {
	case isFault(f):
		return finding.Error
	case f.Kind == check.Holds:
		return finding.Note
	case f.Kind == check.Shared || f.Hot || isOfChange:
		return finding.Warning
	}
	return finding.Note
}

// relatedLines returns those of a race's accesses that are in the repository.
func relatedLines(f check.Finding, here workspace.Location) (related []finding.Related) {
	for _, a := range f.Accesses {
		if a.Line > 0 && !filepath.IsAbs(a.Path) {
			message := a.Operation + " in " + accessLabel(a)
			related = append(related, finding.Related{Path: here.FromRoot(a.Path), Line: a.Line, Message: message})
		}
	}
	return related
}

func wholeMessage(f check.Finding) string {
	parts := []string{f.Message}
	if f.Output != "" {
		parts = append(parts, f.Output)
	}
	if f.Remedy != "" {
		parts = append(parts, "Fix: "+f.Remedy+".")
	}
	if f.Difference != nil && f.Difference.Test != "" {
		parts = append(parts, "A test that the old code passes:", f.Difference.Test)
	}
	return strings.Join(parts, "\n\n")
}

func checkKind(kind check.Kind) finding.Kind {
	return finding.Kind{Name: string(kind), Summary: map[check.Kind]string{
		check.Build:      "a package or its tests do not compile",
		check.Race:       "the race detector saw two goroutines use the same memory with no synchronisation",
		check.Behaviour:  "a changed function behaves differently from its earlier self",
		check.Test:       "a test fails",
		check.Shared:     "an HTTP handler, or a changed function, writes package-level state with no synchronisation",
		check.Growth:     "a changed function keeps memory that grows with its inputs or calls",
		check.Leak:       "a changed function leaves goroutines that pile up",
		check.Background: "a changed function returns before work that it used to finish",
		check.StartUp:    "loading a package, or the first call of a function, costs much more than it did",
		check.Holds:      "a change keeps a bounded amount of memory or of goroutines",
		check.Uncovered:  "no test reaches these lines",
		check.Untested:   "a package has no tests",
	}[kind]}
}
