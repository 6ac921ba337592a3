package render

import (
	"fmt"
	"slices"

	"github.com/whet/whet/internal/gocode/finding"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/rewrite/rules"
)

// FixFindings returns what a user could act on, at its lines before the patch.
// A rejected rewrite is no such thing. The kept ones come first, in order.
func FixFindings(result *fix.Result, here workspace.Location) (findings []finding.Finding) {
	add := func(level finding.Level, r fix.Rewrite, message string) {
		kind := finding.Kind{Name: r.Rule}
		if rule, err := rules.Named(r.Rule); err == nil {
			kind = ruleKind(rule)
		}
		findings = append(findings, finding.Finding{
			Kind: kind, Level: level, Path: here.FromRoot(r.Path), Line: r.Line, EndLine: r.EndLine,
			Function: r.Function, Message: message,
		})
	}
	// A fix can only replace text in a file.
	hasFix := !slices.ContainsFunc(result.Changes, func(c workspace.Change) bool { return c.Old == nil || c.New == nil })
	for i, r := range result.Kept {
		message := fmt.Sprintf("Measured gain: %s (%s).", r.Title, r.Reason)
		if r.Assumes != "" {
			message += " It assumes that " + r.Assumes + "."
		}
		if !hasFix {
			message += " The patch adds or deletes a file, so take it from whet's standard output."
		} else if i > 0 {
			message += fmt.Sprintf(" The fix at %s:%d includes this.", findings[0].Path, findings[0].Line)
		}
		add(finding.Warning, r, message)
	}
	if len(result.Kept) > 0 && hasFix {
		findings[0].Fix = wholePatch(result, here)
	}
	if result.Assumed != nil {
		for _, r := range result.Assumed.Rewrites {
			add(finding.Note, r, fmt.Sprintf("Measured gain, if %s: %s (%s). `%s` adds it to the patch.",
				r.Assumes, r.Title, r.Reason, assumeFlags([]fix.Rewrite{r})))
		}
	}
	for _, u := range result.Unmeasured {
		add(finding.Note, u.Rewrite, fmt.Sprintf("Unmeasured: %s (%s). A benchmark to start from, as %s:\n\n%s",
			u.Title, u.Reason, here.FromRoot(u.SkeletonPath), u.Skeleton))
	}
	for _, u := range result.Undecided {
		add(finding.Note, u.Rewrite, fmt.Sprintf("Undecided: %s (%s). A benchmark would decide, and `%s` writes one.",
			u.Title, u.Reason, keepCommand(u.Test)))
	}
	for _, r := range result.Untried {
		add(finding.Note, r, fmt.Sprintf("Untried: %s (%s).", r.Title, r.Reason))
	}
	for _, a := range rankAdvice(result.Remaining) {
		line := result.OriginalLine(a.item.Place, here)
		findings = append(findings, adviceFinding(a, here.FromRoot(a.item.Path), line))
	}
	return findings
}

// wholePatch is one fix, since rewrites build on each other, and only all of
// them together were tested.
func wholePatch(result *fix.Result, here workspace.Location) *finding.Fix {
	whole := &finding.Fix{Description: "Apply the patch of " + describePatch(result.Kept, "rewrite") + "."}
	for _, line := range testLines(result.Tests) {
		whole.Description += " " + line.String()
	}
	for _, c := range result.Changes {
		change := finding.Change{Path: here.FromRoot(c.File), Old: string(c.Old), New: string(c.New)}
		whole.Changes = append(whole.Changes, change)
	}
	return whole
}

func adviceFinding(a weighed[explain.Advice], path string, line int) finding.Finding {
	tip := a.item
	return finding.Finding{
		Kind: finding.Kind{
			Name: "advice/" + string(tip.Kind), Summary: tip.Kind.Summary(),
			Help: "Advice: " + tip.Kind.Summary() + ". " +
				"whet never applies or measures it, since it can change behaviour. " +
				"Each result has an example, and says what to watch out for.",
		},
		Level: finding.Note, Path: path, Line: line, Function: tip.Function,
		Message: fmt.Sprintf("Advice: %s (%s).\n\n%s\n\nWatch out: %s", tip.Title, stake(a), example(tip), tip.Caution),
	}
}
