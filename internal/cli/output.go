package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/render"
)

// An output holds the formats that the user asked for.
type output struct{ cmd *cobra.Command }

// addOutputFlags adds the flags that choose formats, --json among them unless
// the command has it already.
func addOutputFlags(cmd *cobra.Command) *output {
	if cmd.Flags().Lookup("json") == nil {
		cmd.Flags().Bool("json", false, "print one JSON object")
	}
	return &output{cmd}
}

func (o *output) json() bool { return o.cmd.Flag("json").Value.String() == "true" }

// writeReports returns errCheckFailed if any report holds a regression.
func (a *app) writeReports(out *output, reports ...*bench.Report) error {
	if out.json() {
		if err := render.JSON(a.stdout, render.Merged(reports)); err != nil {
			return err
		}
	} else {
		for _, report := range reports {
			if err := render.Comparison(a.styledOut, report); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(reports, (*bench.Report).Regressed) {
		return errCheckFailed
	}
	return nil
}
