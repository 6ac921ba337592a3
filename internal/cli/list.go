package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/render"
)

func (a *app) listCommand() *cobra.Command {
	var j reportJob
	var why bool
	report := functionReport[inspect.Listing]{render: render.Listings}
	report.find = func(
		ctx context.Context, s *inspect.Subject, view *prof.View, match func(string) bool, o *inspect.Overview,
	) ([]inspect.Listing, error) {
		listings := s.Listings(view, match)
		if !why || len(listings) == 0 {
			return listings, nil
		}
		progress := startProgress(a.stderr)
		defer progress.stop()
		progress.set("reading the compiler's notes")
		if causes, err := s.Causes(ctx); err == nil {
			causes.Annotate(listings)
		} else {
			o.Notes = append(o.Notes, "There are no causes: "+err.Error())
		}
		return listings, ctx.Err()
	}
	cmd := &cobra.Command{
		Use:   "list [flags] REGEXP [SRC...]",
		Short: "Show the source of functions, with the cost of each line",
		Long: `Show the source of each function that matches, with the cost of each line.
Source comes from the module here, GOROOT, the module cache and --source folders.

` + sourcesHelp,
		Example: `  whet list 'Parse$' cpu.pprof
  whet list --why --sample alloc_space '(*Server).handle' heap.pprof
  whet list --base main Parse ./parser`,
		RunE: func(cmd *cobra.Command, args []string) error { return report.run(a, &j, cmd, args) },
	}
	cmd.Flags().BoolVar(&why, "why", false, "add the causes and advice of whet explain, which compiles the module")
	cmd.Flags().BoolVar(&j.fit.Whole, "whole", false, "show all of a long function, and not only what is near a cost")
	j.addCodeFlags(cmd)
	j.addFlags(cmd, "functions")
	cmd.Flags().Lookup("binary").Hidden = true // pprof needs one here, and whet does not
	return cmd
}
