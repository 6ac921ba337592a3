package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/measure/saved"
)

func (a *app) compareCommand() *cobra.Command {
	var gate bench.Gate
	cmd := &cobra.Command{
		Use:   "compare [flags] OLD NEW...",
		Short: "Compare saved output of go test -bench",
		Long: `Compare each NEW file with OLD. A file holds the output of go test -bench: plain,
-v or -json, or a CI log of it. One file may be -, for standard input.

Each benchmark gets a verdict: better, worse, same or unsure. The exit status is
1 if any is worse, and otherwise 2 if one failed or could not be read or paired.
A machine drifts between runs, so saved output shows only large changes in time;
whet bench --base finds small ones.`,
		Example: "  go test -run='^$' -bench=. -benchmem -count=10 > old.txt\n  whet compare old.txt new.txt",
		Args:    checkFileNames,
	}
	addGateFlags(cmd, &gate)
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		reports, err := a.compareFiles(cmd.Context(), names, gate)
		if err != nil {
			return err
		}
		return a.writeReports(out, reports...)
	}
	return cmd
}

func checkFileNames(_ *cobra.Command, names []string) error {
	if len(names) < 2 {
		return errors.New("compare needs two files or more: whet compare old.txt new.txt")
	}
	if at := slices.Index(names, "-"); at >= 0 && slices.Contains(names[at+1:], "-") {
		return errors.New("only one file can be -, as standard input is read once")
	}
	return nil
}

func (a *app) compareFiles(ctx context.Context, names []string, gate bench.Gate) ([]*bench.Report, error) {
	older, err := interrupt.Await(ctx, func() (*saved.File, error) { return a.readSaved(names[0]) })
	if err != nil {
		return nil, err
	}
	var reports []*bench.Report
	for _, name := range names[1:] {
		newer, err := interrupt.Await(ctx, func() (*saved.File, error) { return a.readSaved(name) })
		if err != nil {
			return nil, err
		}
		report, err := saved.Compare(older, newer, gate)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

func (a *app) readSaved(name string) (*saved.File, error) {
	if name == "-" {
		return saved.Read("standard input", a.stdin)
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%w; give a file that holds the output of go test -bench", err)
	}
	defer f.Close()
	return saved.Read(name, f)
}
