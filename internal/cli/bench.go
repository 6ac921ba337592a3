package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/render"
	"github.com/whet/whet/internal/workspace"
)

func (a *app) benchCommand() *cobra.Command {
	var j job
	var base string
	var out *output
	cmd := &cobra.Command{
		Use:   "bench [flags] [packages] [-- test binary flags]",
		Short: "Measure benchmarks, alone or against a git revision",
		Long: `Measure the time, bytes and allocations of each benchmark.

With --base, compare the working tree, uncommitted and untracked files included,
with a git revision. Each benchmark gets a verdict: better, worse, same or
unsure. The exit status is 1 if any is worse.`,
		Example: "  whet bench ./...\n  whet bench --base main --bench Parse ./parser",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch err := j.parse(cmd, args); {
			case err != nil:
				return err
			case base != "":
				return a.compare(cmd.Context(), &j, base, out)
			case cmd.Flags().Changed("base"):
				// In a script that is an unset variable, and the check must not pass.
				return errors.New("--base is empty; give a branch, tag or commit")
			}
			return a.measure(cmd.Context(), &j)
		},
	}
	cmd.Flags().StringVar(&base, "base", "", "compare with this git `revision`; a branch stands for its merge base")
	j.addSamplingFlags(cmd)
	j.addFlags(cmd)
	out = addOutputFlags(cmd)
	return cmd
}

func (a *app) measure(ctx context.Context, j *job) error {
	survey, err := inWorkspace(ctx, a, j, func(ws *workspace.Workspace) (*bench.Survey, error) {
		return bench.MeasureAll(ctx, ws, j.packages(), j.opts, func([]bench.Benchmark) ([][]bench.Benchmark, error) { return nil, nil })
	})
	switch {
	case err != nil:
		return err
	case j.json:
		return render.JSON(a.stdout, survey)
	}
	return render.Measurements(a.styledOut, survey)
}

func (a *app) compare(ctx context.Context, j *job, base string, out *output) error {
	report, err := inWorkspace(ctx, a, j, func(ws *workspace.Workspace) (*bench.Report, error) {
		return bench.CompareWith(ctx, ws, base, j.packages(), j.opts)
	})
	if err != nil {
		return err
	}
	return a.writeReports(out, report)
}
