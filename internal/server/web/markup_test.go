package web

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/markuptest"
)

func TestEachPageAndDrawingIsWellFormed(t *testing.T) {
	const name = "main.</script><b>&"
	subjects := Subjects{subjectOf(t, name, name, "", 10)}
	var saved strings.Builder
	if err := subjects.Save(t.Context(), &saved, prof.Query{}); err != nil {
		t.Fatal(err)
	}
	for what, err := range map[string]error{
		"the saved page":    markuptest.HTML(saved.String()),
		"the viewer":        markuptest.HTML(get(subjects.Handler(), "/").Body.String()),
		"the server's page": markuptest.HTML(get(newMux(historyApp, nil), "/").Body.String()),
		"the flame graph":   markuptest.SVG(get(subjects.Handler(), "/api/v1/svg").Body.String()),
	} {
		if err != nil {
			t.Errorf("%s: %v", what, err)
		}
	}
}
