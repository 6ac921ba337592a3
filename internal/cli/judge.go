package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/verify/judge"
)

type judgeJob struct {
	job
	safety safetyFlags
	base   string
	out    formats[*judge.Report]
}

func (a *app) judgeCommand() *cobra.Command {
	var j judgeJob
	cmd := &cobra.Command{
		Use:   "judge --base REV [flags] [packages] [-- test binary flags]",
		Short: "Accept or reject an optimisation: is it faster, and does it do the same?",
		Long: `Give one answer on the change since a git revision: accept, reject or unsure.

To be accepted, it needs a measured gain and nothing slower. It must lose no test
and add no race, and each function that it edits must behave as before on generated
inputs, or have a waiver. The gain must not come from an edited benchmark, a special
case, memory that grows without bound, or work that was only moved elsewhere.

The packages choose the workloads. Every package that the change can reach is checked.

The exit status is 0 for accept, 1 for reject and unsure, and 2 if whet could not run.`,
		Example: `  whet judge --base HEAD
  whet judge --base origin/main --markdown comment.md ./...
  whet judge --base main --tests TestParse ./parser`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(j.parse(cmd, args), j.safety.parse(cmd), j.out.check(nil)); err != nil {
				return err
			}
			switch {
			case !cmd.Flags().Changed("base"):
				return errors.New("judge needs --base, the git revision from before the change; for uncommitted edits give --base HEAD")
			case j.base == "":
				return errEmptyBase
			case !cmd.Flags().Changed("budget"):
				j.opts.BusyBudget = busyBudget
			}
			return a.judge(cmd.Context(), &j)
		},
	}
	cmd.Flags().StringVar(&j.base, "base", "", "judge the change since this git `revision`; a branch stands for its merge base")
	j.addSetupFlag(cmd)
	j.safety.addFlags(cmd)
	j.addSamplingFlags(cmd)
	j.addWorkloadFlags(cmd)
	j.addFlags(cmd)
	cmd.Flags().Lookup("timeout").Usage = "take a workload or a test for hung if one run lasts this long"
	j.out = newFormats(cmd, func(r *judge.Report) any { return r })
	j.out.addFormat("markdown", "one comment for a pull request", func(w io.Writer, r *judge.Report) error {
		return doc.Markdown(w, render.Judge(r))
	})
	return cmd
}

// judgeOptions needs the Status that [inWorkspace] sets.
func (j *job) judgeOptions(safety safetyFlags) judge.Options {
	opts := judge.Options{Patterns: j.packages(), Bench: j.opts, Check: j.checkOptions(safety, raceBudget)}
	opts.Bench.SameOutput = true
	return opts
}

func (a *app) judge(ctx context.Context, j *judgeJob) error {
	report, err := inWorkspace(ctx, a, &j.job, func(ws *workspace.Workspace) (*judge.Report, error) {
		return judge.Run(ctx, ws, j.base, j.judgeOptions(j.safety))
	})
	if err != nil {
		return err
	}
	if err := j.out.write(a.stdout, report, func() error { return a.show(render.Judge(report)) }); err != nil {
		return err
	}
	if report.Verdict != judge.Accept {
		return errCheckFailed
	}
	return nil
}
