package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/rewrite/propose"
)

// A fixReport says in which forms a result of fix is wanted.
type fixReport struct {
	formats[*propose.Result]
}

// addFixReportFlags adds the flags that choose those forms. It sets the command's
// PreRunE to check them, so that a bad path doesn't waste a search.
func addFixReportFlags(cmd *cobra.Command) *fixReport {
	report := &fixReport{newFormats(cmd, func(result *propose.Result) any { return result })}
	report.addFormat("markdown", "the report and the patch as Markdown for a pull request",
		func(w io.Writer, result *propose.Result) error { return doc.Markdown(w, render.FixWith(result)) })
	report.addFormat("sarif", "SARIF 2.1.0 for code scanning", func(w io.Writer, result *propose.Result) error {
		here, err := workspace.Locate(cmd.Context(), ".")
		if err != nil {
			return err
		}
		return render.SARIF(w, version(), render.FixWithFindings(result, here))
	})
	cmd.PreRunE = func(*cobra.Command, []string) error {
		profiles, _ := cmd.Flags().GetStringArray("profile") // none, if it fails
		return report.check(profiles)
	}
	return report
}

// printFix writes the wanted forms. wanted says that --write was given, and
// written that it succeeded.
func (a *app) printFix(report *fixReport, result *propose.Result, wanted, written bool) error {
	return report.write(a.stdout, result, func() error { return a.printPatch(result, wanted, written) })
}

func (a *app) printPatch(result *propose.Result, wanted, written bool) error {
	if _, err := io.WriteString(a.stdout, result.Patch); err != nil {
		return err
	}
	if result.Patch != "" {
		fmt.Fprintln(a.stderr)
	}
	if err := doc.Terminal(a.styledErr, terminalWidth(a.stderr), render.FixWith(result)); err != nil {
		return err
	}
	switch files := unit.Plural(len(result.Changes), "file"); {
	case len(result.Changes) == 0:
	case written:
		fmt.Fprintf(a.stderr, "\nWrote %s.\n", files)
	case !wanted:
		fmt.Fprintf(a.stderr, "\nThe patch changes %s. "+
			"To apply it, use `git apply` at the root of the repository, or run again with --write.\n", files)
	}
	return nil
}
