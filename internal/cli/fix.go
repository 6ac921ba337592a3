package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/fix"
	"github.com/whet/whet/internal/workspace"
)

func (a *app) fixCommand() *cobra.Command {
	var j job
	var write bool
	var report *fixReport
	cmd := &cobra.Command{
		Use:   "fix [flags] [packages] [-- test binary flags]",
		Short: "Try safe rewrites on hot lines, and print a patch of the measured gains",
		Long: `Profile the benchmarks, try safe rewrites on the hot lines, run the tests, and
measure each rewrite against the code without it.

The patch goes to standard output, with paths from the git root, and the report
to standard error. Your files change only with --write.`,
		Example: "  whet fix ./... > faster.patch\n  whet fix --write --bench Parse ./parser",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := j.parse(cmd, args); err != nil {
				return err
			}
			return a.fix(cmd.Context(), &j, report, write)
		},
	}
	cmd.Flags().BoolVarP(&write, "write", "w", false, "apply the patch to your files as well")
	j.addSamplingFlags(cmd)
	j.addFlags(cmd)
	report = addFixReportFlags(cmd, &j)
	return cmd
}

// fix prints the patch even if it cannot be written, so that the work is not lost.
func (a *app) fix(ctx context.Context, j *job, report *fixReport, write bool) error {
	result, err := inWorkspace(ctx, a, j, func(ws *workspace.Workspace) (*fix.Result, error) {
		return fix.Run(ctx, ws, j.packages(), j.opts)
	})
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return err
	}
	var writeErr error
	if write {
		writeErr = workspace.Apply(result.Changes)
	}
	return errors.Join(a.printFix(report, result, write, write && writeErr == nil), writeErr)
}
