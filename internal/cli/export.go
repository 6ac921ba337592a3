package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/chart"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
)

type exportJob struct {
	profileJob
	path, format string
	nodes        int
}

// An export is a file to be written, and what it holds.
type export struct {
	inspect.Overview
	File   string                `json:"file"`
	Format string                `json:"format"`
	write  func(io.Writer) error // folded stacks can be far larger than their profile
}

func (a *app) exportCommand() *cobra.Command {
	var j exportJob
	cmd := &cobra.Command{
		Use:   "export [flags] [SRC...]",
		Short: "Write a profile as pprof, folded stacks, DOT or a flame graph",
		Long: `Write what passes the filters as one pprof file, as folded stacks, as a call
graph in DOT, or as a flame graph in SVG. With no --base, a pprof file of CPU
profiles is fit for default.pgo.

` + sourcesHelp,
		Example: `  whet export -o default.pgo profiles/
  whet export -o flame.svg --base old.pprof new.pprof
  whet export --format folded ./parser`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(j.parse(cmd, args, 0), j.check(a.stdout)); err != nil {
				return err
			}
			j.req.NoLines = j.format != "pprof"
			result, err := inspecting(cmd.Context(), a, &j.profileJob, j.export)
			if err != nil {
				return err
			}
			return a.writeExport(cmd.Context(), result, j.json)
		},
	}
	cmd.Flags().StringVarP(&j.path, "output", "o", "-", "write to `file`, or with - to stdout")
	cmd.Flags().StringVar(&j.format, "format", "",
		"write this `format`: pprof, folded, dot or svg (default: by the file's name)")
	cmd.Flags().IntVarP(&j.nodes, "limit", "n", 80, "draw at most `n` functions in a call graph")
	j.addFlags(cmd)
	return cmd
}

func formatOf(path string) string {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case "", ".pprof", ".pgo", ".prof", ".profile", ".pb", ".gz", ".out":
		return "pprof"
	case ".txt", ".collapsed":
		return "folded"
	case ".gv":
		return "dot"
	default:
		return extension[1:]
	}
}

// check settles the format, before any time is spent on a profile.
func (j *exportJob) check(stdout io.Writer) error {
	if j.format == "" {
		j.format = formatOf(j.path)
	}
	switch {
	case !slices.Contains([]string{"pprof", "folded", "dot", "svg"}, j.format):
		return fmt.Errorf("whet does not export %s; --format takes pprof, folded, dot or svg", j.format)
	case j.nodes < 1:
		return errors.New("--limit must be at least 1")
	case !isStdout(j.path):
		if err := checkFile(j.path); err != nil {
			return fmt.Errorf("--output: %w", err)
		}
	case j.json:
		return errors.New("--json and the export both write to stdout; give --output a file")
	case j.format == "pprof" && isTerminal(stdout):
		return errors.New("pprof is binary, and stdout is a terminal; give --output a file, or choose another --format")
	}
	return nil
}

func (j *exportJob) export(set *inspect.Set) (_ *export, err error) {
	if err := checkNotInput("output", j.path, set.Inputs); err != nil {
		return nil, err
	}
	subject := set.Subjects[0]
	if len(set.Subjects) > 1 {
		if subject, err = set.Whole(); err != nil {
			return nil, err
		}
	}
	if strings.EqualFold(filepath.Ext(j.path), ".pgo") {
		switch {
		case subject.Base != nil || subject.Head.IsComparison():
			return nil, fmt.Errorf("the compiler reads %s as one CPU profile, and this is a comparison; "+
				"export one side of it", j.path)
		case subject.Head.Kind() != prof.CPU || j.format != "pprof":
			return nil, fmt.Errorf("the compiler reads %s as one CPU profile in pprof's format; give it that", j.path)
		}
	}
	view, err := subject.View(j.query)
	if err != nil {
		return nil, err
	}
	write := func(w io.Writer) error { return j.write(w, subject, view) }
	return &export{Overview: subject.Overview(view, j.query), File: j.path, Format: j.format, write: write}, nil
}

func (j *exportJob) write(w io.Writer, subject *inspect.Subject, view *prof.View) (err error) {
	switch j.format {
	case "pprof":
		err = view.WritePprof(w)
	case "folded":
		err = view.WriteFolded(w)
	case "dot":
		_, err = io.WriteString(w, view.Graph(j.nodes).DOT())
	case "svg":
		title := subject.Name
		if subject.Base != nil {
			title = subject.BaseName + " → " + title
		}
		_, err = io.WriteString(w, chart.Flame{Title: title, View: view}.SVG())
	}
	return err
}

func (a *app) writeExport(ctx context.Context, e *export, asJSON bool) error {
	if err := doc.Terminal(a.styledErr, 0, render.ProfileNotes(e.Notes)); err != nil {
		return err
	}
	write := func(w io.Writer) error { return e.write(interrupt.Writer(ctx, w)) }
	if isStdout(e.File) {
		return write(a.stdout)
	}
	if err := streamFile(e.File, write); err != nil || !asJSON {
		return err
	}
	return render.JSON(a.stdout, e)
}
