package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/render"
)

func (a *app) callersCommand() *cobra.Command {
	var j reportJob
	j.req.NoLines = true
	report := functionReport[prof.Neighbourhood]{find: neighbourhoods, render: render.Neighbourhoods}
	cmd := &cobra.Command{
		Use:     "callers [flags] REGEXP [SRC...]",
		Aliases: []string{"callees", "peek"},
		Short:   "Show what calls a function in a profile, and what it calls",
		Long: `For each function that matches, split its cost among those that call it, and
among itself and those that it calls.

` + sourcesHelp,
		Example: "  whet callers 'runtime.mallocgc$' cpu.pprof\n  whet callers --hide '^runtime\\.' Parse ./parser",
		RunE:    func(cmd *cobra.Command, args []string) error { return report.run(a, &j, cmd, args) },
	}
	j.addFlags(cmd, "functions, and calls of each")
	return cmd
}

func neighbourhoods(
	_ context.Context, _ *inspect.Subject, view *prof.View, match func(string) bool, _ *inspect.Overview,
) ([]prof.Neighbourhood, error) {
	return view.Neighbourhoods(match), nil
}
