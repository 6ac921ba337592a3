package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
)

// An output holds the formats in which the user wants measurements.
type output struct {
	formats[render.Results]
	svg string // a folder
}

// addOutputFlags adds the flags that choose formats, --json among them unless
// the command has it already. It sets the command's PreRunE to check them, so
// that a bad path doesn't waste a measurement.
func addOutputFlags(cmd *cobra.Command) *output {
	o := &output{formats: newFormats(cmd, render.Results.Object)}
	o.addFormat("markdown", "Markdown for a pull request", pageOf(doc.Markdown))
	o.addFormat("csv", "CSV", func(w io.Writer, r render.Results) error { return r.WriteCSV(w) })
	o.addFormat("html", "a page with charts", pageOf(doc.HTML))
	cmd.Flags().StringVar(&o.svg, "svg", "", "write charts into this `folder`")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		if err := o.check(args); err != nil || !cmd.Flags().Changed("svg") {
			return err
		}
		if err := checkFolder(o.svg); err != nil {
			return fmt.Errorf("--svg: %w", err)
		}
		return nil
	}
	return o
}

// pageOf returns the format that gives the results' reports to one of doc's writers.
func pageOf(write func(io.Writer, ...doc.Report) error) func(io.Writer, render.Results) error {
	return func(w io.Writer, r render.Results) error { return write(w, r.Reports()...) }
}

// show writes reports to standard output, as text for a terminal.
func (a *app) show(reports ...doc.Report) error {
	return doc.Terminal(a.styledOut, terminalWidth(a.stdout), reports...)
}

// writeReports returns errCheckFailed if any report holds a regression, and
// otherwise an error if any left something uncompared.
func (a *app) writeReports(out *output, reports ...*bench.Report) error {
	if err := a.writeResults(out, render.Compared(reports...)); err != nil {
		return err
	}
	err := uncompared(reports)
	if !slices.ContainsFunc(reports, (*bench.Report).Regressed) {
		return err
	}
	if err != nil {
		a.printError(err)
	}
	return errCheckFailed
}

// uncompared gives the cause of each gap in the reports, and the next step.
func uncompared(reports []*bench.Report) error {
	const most = 10 // causes often repeat, and --json has them all
	var gaps []bench.Note
	for _, r := range reports {
		gaps = append(gaps, r.Uncompared...)
	}
	var lines []string
	shown := gaps[:min(len(gaps), most)]
	for i, gap := range shown {
		lines = append(lines, gap.String())
		nextSharesFix := i+1 < len(shown) && shown[i+1].Fix == gap.Fix
		if !nextSharesFix {
			lines = append(lines, gap.Fix)
		}
	}
	if len(gaps) > most {
		lines = append(lines, fmt.Sprintf("%d more were not compared; --json lists them all", len(gaps)-most))
	}
	if len(lines) == 0 {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}

func (a *app) writeResults(out *output, results render.Results) error {
	var chartErr error
	if out.svg != "" {
		if err := saveCharts(out.svg, render.Charts(results)); err != nil {
			chartErr = fmt.Errorf("--svg: %w", err)
		}
	}
	show := func() error { return a.show(results.Reports()...) }
	return errors.Join(out.write(a.stdout, results, show), chartErr)
}

func saveCharts(dir string, charts []render.File) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, chart := range charts {
		if err := saveFile(filepath.Join(dir, chart.Name), []byte(chart.SVG)); err != nil {
			return err
		}
	}
	return nil
}
