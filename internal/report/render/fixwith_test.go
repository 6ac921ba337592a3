package render

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/rewrite/propose"
	"github.com/whet/whet/internal/verify/judge"
)

func TestEveryFormRepeatsWhatTheJudgeSaysOfAProposal(t *testing.T) {
	const holds, doubt = "It holds 8 entries.", "Label was not compared."
	result := &propose.Result{
		Result: &fix.Result{
			Kept:    []fix.Rewrite{{Rule: "sprintf-concat"}, {Rule: propose.Rule}},
			Changes: []workspace.Change{{File: "new.go", New: []byte("package m\n")}},
		},
		With: &propose.Proposals{Statements: []judge.Reason{{Verdict: judge.Unsure, Message: doubt}, {Verdict: judge.Accept, Message: holds}}},
	}
	var terminal, markdown strings.Builder
	if doc.Terminal(&terminal, 0, FixWith(result)) != nil || doc.Markdown(&markdown, FixWith(result)) != nil {
		t.Fatal("the report cannot be written")
	}
	findings := FixWithFindings(result, workspace.Location{})
	for _, text := range []string{terminal.String(), markdown.String(), findings[1].Message} {
		if !strings.Contains(text, holds) || !strings.Contains(text, doubt) || strings.Contains(text, "accepted the whole patch") {
			t.Errorf("got\n%s", text)
		}
	}
	for _, want := range []string{"1 measured rewrite and 1 proposed edit", "Kept from the rules", "Kept from the command"} {
		if !strings.Contains(markdown.String(), want) {
			t.Errorf("no %q in\n%s", want, &markdown)
		}
	}
	if findings[0].Fix != nil {
		t.Error("a patch that adds a file is offered as a fix")
	}
}
