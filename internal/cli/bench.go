package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/grid"
	"github.com/whet/whet/internal/report/render"
)

// busyBudget is what the default budget of a comparison grows to while other work is taking the CPUs.
const busyBudget = 12 * time.Second

const layoutFlagsAre = "--columns, --rows, --baseline and --unranked set one version's benchmarks side by side"

func (a *app) benchCommand() *cobra.Command {
	var j job
	req := bench.Request{Diagnose: explain.Shifts}
	var out *output
	var layout grid.Options
	var settings []string
	cmd := &cobra.Command{
		Use:   "bench [flags] [packages] [-- test binary flags]",
		Short: "Measure benchmarks, alone, against a git revision or under a setting",
		Long: `Measure the time, bytes and allocations of each benchmark. Those with names like
BenchmarkSort/impl=quick/n=100 are set side by side, and ranked.

With --base, compare the working tree, uncommitted and untracked files included,
with a git revision. Each benchmark gets a verdict: better, worse, same or
unsure. Both sides run one version of the test files and their inputs. The exit
status is 1 if any is worse, and otherwise 2 if a change could not be compared.

With --try, compare the working tree with itself under a setting, such as
GOGC=400, -pgo or go1.27.0, in time, CPU time and peak memory. A setting that is
worse is an answer, so the exit status is 0 whatever the verdicts.`,
		Example: `  whet bench ./...
  whet bench --base main --bench Parse ./parser
  whet bench --try GOGC=400 --try -pgo --exec './cmd/app input.txt'
  whet bench --columns impl --baseline std --html report.html`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := j.parse(cmd, args); err != nil {
				return err
			}
			if !cmd.Flags().Changed("budget") {
				j.opts.BusyBudget = busyBudget
			}
			if cmd.Flags().Changed(keepFlag) {
				return a.keep(cmd, &j)
			}
			hasLayout := layout.Columns != "" || len(layout.Rows) > 0 ||
				layout.Baseline != "" || len(layout.Unranked) > 0
			switch {
			case len(settings) > 0 && (cmd.Flags().Changed("base") || req.All):
				return errors.New("--try compares the working tree with itself, and --base with a revision; " +
					"leave out --try, or else --base and --all")
			case len(settings) > 0 && hasLayout:
				return errors.New(layoutFlagsAre + "; leave them or --try out")
			case len(settings) > 0:
				return a.try(cmd.Context(), &j, req, settings, out)
			case req.Against != "" && hasLayout:
				return errors.New(layoutFlagsAre + "; leave them or --base out")
			case req.Against != "":
				return a.compare(cmd.Context(), &j, req, out)
			case cmd.Flags().Changed("base"):
				return errEmptyBase
			}
			return a.measure(cmd.Context(), &j, req, layout, out)
		},
	}
	cmd.Flags().StringVar(&req.Against, "base", "",
		"compare with this git `revision`; a branch stands for its merge base")
	cmd.Flags().StringArrayVar(&settings, "try", nil,
		"compare with and without this `setting`: variables, build flags or a toolchain; may be repeated")
	cmd.Flags().BoolVar(&req.All, "all", false, "with --base, compare packages whose inputs are unchanged too")
	cmd.Flags().DurationVar(&req.Total, "total", 0, "cut the benchmarks' budgets so as to finish in about this long")
	j.addSetupFlag(cmd)
	j.addSamplingFlags(cmd)
	j.addWorkloadFlags(cmd)
	addKeepFlag(cmd)
	j.addFlags(cmd)
	out = addOutputFlags(cmd)
	out.addFormat("markdown-full", "Markdown that is not cut to fit a comment", pageOf(doc.FullMarkdown))
	out.addFormat("text", "the samples as go test would", render.GoText)
	cmd.Flags().StringVar(&layout.Columns, "columns", "",
		"set side by side the values of this `key`, such as impl, or 1 for a name's first part")
	cmd.Flags().StringSliceVar(&layout.Rows, "rows", nil,
		"make rows of these `keys`, and a table for each value of the rest")
	cmd.Flags().StringVar(&layout.Baseline, "baseline", "",
		"give ratios to the column with this `value` (default: the first)")
	cmd.Flags().StringSliceVar(&layout.Unranked, "unranked", nil,
		"show the columns with these `values` but give them no rank, as for an empty harness")
	return cmd
}

func (a *app) measure(ctx context.Context, j *job, req bench.Request, layout grid.Options, out *output) error {
	req.Patterns = j.packages()
	var grids []*grid.Grid
	rivals := func(benchmarks []bench.Benchmark) (_ [][]bench.Benchmark, err error) {
		grids, err = grid.Plan(benchmarks, layout)
		return grid.Rivals(grids), err
	}
	survey, err := inWorkspace(ctx, a, j, func(ws *workspace.Workspace) (*bench.Survey, error) {
		return bench.MeasureAll(ctx, ws, req, j.opts, rivals)
	})
	if err != nil {
		return err
	}
	return a.writeResults(out, render.Measured(survey, grid.Tables(grids, survey)))
}

func (a *app) compare(ctx context.Context, j *job, req bench.Request, out *output) error {
	req.Patterns = j.packages()
	report, err := inWorkspace(ctx, a, j, func(ws *workspace.Workspace) (*bench.Report, error) {
		report, err := bench.CompareWith(ctx, ws, req, j.opts)
		if err == nil {
			report.Machine = ws.Machine()
		}
		return report, err
	})
	if err != nil {
		return err
	}
	return a.writeReports(out, report)
}
