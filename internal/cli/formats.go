package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/report/render"
)

// formats are the ways in which a command can write its result, an R.
type formats[R any] struct {
	cmd    *cobra.Command
	list   []*format[R]
	object func(R) any // for --json
}

// A format is a flag that names a file.
type format[R any] struct {
	flag  string
	write func(io.Writer, R) error
	path  string
}

// newFormats adds --json, unless the command has it already.
func newFormats[R any](cmd *cobra.Command, object func(R) any) formats[R] {
	if cmd.Flags().Lookup("json") == nil {
		cmd.Flags().Bool("json", false, "print one JSON object")
	}
	return formats[R]{cmd: cmd, object: object}
}

func (o *formats[R]) addFormat(flag, what string, write func(io.Writer, R) error) {
	f := &format[R]{flag: flag, write: write}
	o.list = append(o.list, f)
	o.cmd.Flags().StringVar(&f.path, flag, "", "write "+what+" to `file`, or with - to stdout")
}

// wanted returns the formats that have a destination.
func (o *formats[R]) wanted() []*format[R] {
	wanted := slices.DeleteFunc(slices.Clone(o.list), func(f *format[R]) bool { return !o.cmd.Flags().Changed(f.flag) })
	if o.cmd.Flag("json").Value.String() == "true" {
		write := func(w io.Writer, r R) error { return render.JSON(w, o.object(r)) }
		wanted = append(wanted, &format[R]{"json", write, "-"})
	}
	return wanted
}

// check finds out whether each format can be written, harming no other and no input.
func (o *formats[R]) check(inputs []string) error {
	wanted := o.wanted()
	for i, f := range wanted {
		for _, earlier := range wanted[:i] {
			if isStdout(f.path) && isStdout(earlier.path) {
				return fmt.Errorf("--%s and --%s both write to stdout; give --%[1]s a file", earlier.flag, f.flag)
			}
			if samePath(f.path, earlier.path) {
				return fmt.Errorf("--%s and --%s both write to %s; give each a file of its own",
					earlier.flag, f.flag, f.path)
			}
		}
		if isStdout(f.path) {
			continue
		}
		if err := checkNotInput(f.flag, f.path, inputs); err != nil {
			return err
		}
		if err := checkFile(f.path); err != nil {
			return fmt.Errorf("--%s: %w", f.flag, err)
		}
	}
	return nil
}

// write calls show unless a format takes stdout. It prints last, as a closed pipe
// ends the process, and even if a file can't be written, so that the work isn't lost.
func (o *formats[R]) write(stdout io.Writer, result R, show func() error) error {
	var errs []error
	for _, f := range o.wanted() {
		if isStdout(f.path) {
			show = func() error { return f.write(stdout, result) }
		} else if err := f.save(result); err != nil {
			errs = append(errs, fmt.Errorf("--%s: %w", f.flag, err))
		}
	}
	return errors.Join(append(errs, show())...)
}

func (f *format[R]) save(result R) error {
	var data bytes.Buffer
	if err := f.write(&data, result); err != nil {
		return err
	}
	return saveFile(f.path, data.Bytes())
}
