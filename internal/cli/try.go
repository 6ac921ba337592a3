package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/render"
)

// try compares the working tree with itself under each setting. A setting that is worse is
// an answer and no regression, so only what could not be compared is an error.
func (a *app) try(ctx context.Context, j *job, req bench.Request, texts []string, out *output) error {
	settings, err := parseSettings(texts)
	if err != nil {
		return err
	}
	req.Patterns = j.packages()
	reports, err := inWorkspace(ctx, a, j, func(ws *workspace.Workspace) ([]*bench.Report, error) {
		return bench.Try(ctx, ws, req, settings, j.opts)
	})
	if err != nil {
		return err
	}
	if err := a.writeResults(out, render.Tried(reports)); err != nil {
		return err
	}
	return uncompared(reports)
}

func parseSettings(texts []string) ([]workspace.Setting, error) {
	settings := make([]workspace.Setting, len(texts))
	for i, text := range texts {
		if slices.Contains(texts[:i], text) {
			return nil, fmt.Errorf("--try %s is given twice; leave one out", unit.ShellWord(text))
		}
		words, err := proc.Words(text)
		if err == nil {
			settings[i], err = workspace.ParseSetting(strings.TrimSpace(text), words)
		}
		if err != nil {
			return nil, fmt.Errorf("--try %s: %w", unit.ShellWord(text), err)
		}
	}
	return settings, nil
}
