package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/render"
)

// An output holds the formats that the user asked for.
type output struct {
	cmd     *cobra.Command
	formats []*format
	svg     string // a folder
}

// A format is a flag that names a file.
type format struct {
	flag  string
	write func(io.Writer, render.Results) error
	path  string // "" if it is not wanted
}

// addOutputFlags adds the flags that choose formats, --json among them unless
// the command has it already. It sets the command's PreRunE to check them, so
// that a bad path doesn't waste a measurement.
func addOutputFlags(cmd *cobra.Command) *output {
	o := &output{cmd: cmd}
	if cmd.Flags().Lookup("json") == nil {
		cmd.Flags().Bool("json", false, "print one JSON object")
	}
	o.addFormat("markdown", "Markdown for a pull request", render.Markdown)
	o.addFormat("csv", "CSV", render.CSV)
	o.addFormat("html", "a page with charts", render.HTML)
	cmd.Flags().StringVar(&o.svg, "svg", "", "write charts into this `folder`")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error { return o.check(args) }
	return o
}

func (o *output) addFormat(flag, what string, write func(io.Writer, render.Results) error) {
	f := &format{flag: flag, write: write}
	o.formats = append(o.formats, f)
	o.cmd.Flags().StringVar(&f.path, flag, "", "write "+what+" to `file`, or with - to stdout")
}

// wanted returns the formats that have a destination.
func (o *output) wanted() []*format {
	wanted := slices.DeleteFunc(slices.Clone(o.formats), func(f *format) bool { return !o.cmd.Flags().Changed(f.flag) })
	if o.cmd.Flag("json").Value.String() == "true" {
		write := func(w io.Writer, r render.Results) error { return render.JSON(w, r.Object()) }
		wanted = append(wanted, &format{"json", write, "-"})
	}
	return wanted
}

func (o *output) check(inputs []string) error {
	wanted := o.wanted()
	for i, f := range wanted {
		for _, earlier := range wanted[:i] {
			if isStdout(f.path) && isStdout(earlier.path) {
				return fmt.Errorf("--%s and --%s both write to stdout; give --%[1]s a file", earlier.flag, f.flag)
			}
			if samePath(f.path, earlier.path) {
				return fmt.Errorf("--%s and --%s both write to %s; give each a file of its own", earlier.flag, f.flag, f.path)
			}
		}
		if isStdout(f.path) {
			continue
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(f.path, input) }) {
			return fmt.Errorf("--%s would overwrite the input %s; give another file", f.flag, f.path)
		}
		if err := checkFile(f.path); err != nil {
			return fmt.Errorf("--%s: %w", f.flag, err)
		}
	}
	if o.cmd.Flags().Changed("svg") {
		if err := checkFolder(o.svg); err != nil {
			return fmt.Errorf("--svg: %w", err)
		}
	}
	return nil
}

// writeReports returns errCheckFailed if any report holds a regression.
func (a *app) writeReports(out *output, reports ...*bench.Report) error {
	err := a.writeResults(out, render.Compared(reports...))
	if err == nil && slices.ContainsFunc(reports, (*bench.Report).Regressed) {
		return errCheckFailed
	}
	return err
}

// writeResults prints last, as a closed pipe ends the process. It prints even if
// a file can't be written, so that the measurement isn't lost.
func (a *app) writeResults(out *output, results render.Results) error {
	var errs []error
	show := func() error { return render.Terminal(a.styledOut, results, terminalWidth(a.stdout)) }
	for _, f := range out.wanted() {
		if isStdout(f.path) {
			show = func() error { return f.write(a.stdout, results) }
		} else if err := f.save(results); err != nil {
			errs = append(errs, fmt.Errorf("--%s: %w", f.flag, err))
		}
	}
	if out.svg != "" {
		if err := saveCharts(out.svg, render.Charts(results)); err != nil {
			errs = append(errs, fmt.Errorf("--svg: %w", err))
		}
	}
	return errors.Join(append(errs, show())...)
}

func (f *format) save(results render.Results) error {
	var data bytes.Buffer
	if err := f.write(&data, results); err != nil {
		return err
	}
	return saveFile(f.path, data.Bytes())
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

func terminalWidth(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 120
}
