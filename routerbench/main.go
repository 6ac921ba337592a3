package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/whet/whet/routerbench/suite"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case interrupted:
		os.Exit(130)
	case err != nil && !errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(os.Stderr, "routerbench:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	c, err := parseFlags(args, stderr)
	if err != nil {
		return err
	}
	if c.out, err = makeFolder(c.out); err != nil {
		return fmt.Errorf("-out: %w", err)
	}
	if c.temporary {
		defer os.Remove(c.out) // which works only if nothing was written
	}
	fmt.Fprintln(stderr, "checking the routers")
	plan, cells := suite.Check(c.suites, c.tables, c.routers)
	r := report{config: c, cells: cells, versions: linkedVersions()}
	if c.conformance {
		r.conformance = tryBehaviours(c.routers)
	}
	if len(cells) > 0 && !c.checkOnly {
		fmt.Fprintf(stderr, "measuring %d benchmarks\n", len(plan.Passed))
		if r.measured, err = measure(ctx, c, plan, stderr); err != nil {
			return err
		}
	}
	return publish(r, stdout, stderr)
}

// makeFolder returns an absolute path, of a new temporary folder by default.
func makeFolder(path string) (string, error) {
	if path == "" {
		return os.MkdirTemp("", "routerbench-")
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func publish(r report, stdout, stderr io.Writer) error {
	summary, path := r.markdown(), filepath.Join(r.out, "summary.md")
	err := os.WriteFile(path, []byte(summary), 0o666)
	if r.page != "" {
		err = errors.Join(err, updatePage(r.page, summary))
	}
	fmt.Fprint(stdout, summary)
	fmt.Fprintln(stderr, "\nthe results are in", r.out)
	return err
}
