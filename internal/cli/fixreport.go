package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/fix"
	"github.com/whet/whet/internal/render"
	"github.com/whet/whet/internal/unit"
)

// A fixReport says in which forms a result of fix is wanted.
type fixReport struct {
	json *bool
}

// addFixReportFlags adds the flags that choose those forms, beside the job's --json.
func addFixReportFlags(_ *cobra.Command, j *job) *fixReport {
	return &fixReport{json: &j.json}
}

// printFix prints the patch and its report. wanted says that --write was given,
// and written that it succeeded.
func (a *app) printFix(report *fixReport, result *fix.Result, wanted, written bool) error {
	if *report.json {
		return render.JSON(a.stdout, result)
	}
	if _, err := io.WriteString(a.stdout, result.Patch); err != nil {
		return err
	}
	if result.Patch != "" {
		fmt.Fprintln(a.stderr)
	}
	if err := render.Fix(a.styledErr, result); err != nil {
		return err
	}
	switch files := unit.Plural(len(result.Changes), "file"); {
	case len(result.Changes) == 0:
	case written:
		fmt.Fprintf(a.stderr, "\nWrote %s.\n", files)
	case !wanted:
		fmt.Fprintf(a.stderr, "\nThe patch changes %s. To apply it, use `git apply` at the root of the repository, or run again with --write.\n", files)
	}
	return nil
}
