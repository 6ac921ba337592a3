package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/fix"
	"github.com/whet/whet/internal/render"
	"github.com/whet/whet/internal/unit"
	"github.com/whet/whet/internal/workspace"
)

func (a *app) fixCommand() *cobra.Command {
	var j job
	var write bool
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
			return a.fix(cmd.Context(), &j, write)
		},
	}
	cmd.Flags().BoolVarP(&write, "write", "w", false, "apply the patch to your files as well")
	j.addSamplingFlags(cmd)
	j.addFlags(cmd)
	return cmd
}

// fix prints the patch even if it cannot be written, so that the work is not lost.
func (a *app) fix(ctx context.Context, j *job, write bool) error {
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
	if err := a.printFix(j, result); err != nil {
		return err
	}
	switch files := unit.Plural(len(result.Changes), "file"); {
	case writeErr != nil || j.json || len(result.Changes) == 0:
	case write:
		fmt.Fprintf(a.stderr, "\nWrote %s.\n", files)
	default:
		fmt.Fprintf(a.stderr, "\nThe patch changes %s. To apply it, use `git apply` at the root of the repository, or run again with --write.\n", files)
	}
	return writeErr
}

func (a *app) printFix(j *job, result *fix.Result) error {
	if j.json {
		return render.JSON(a.stdout, result)
	}
	if _, err := io.WriteString(a.stdout, result.Patch); err != nil {
		return err
	}
	if result.Patch != "" {
		fmt.Fprintln(a.stderr)
	}
	return render.Fix(a.styledErr, result)
}
