package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/report/render"
)

type explainJob struct {
	job
	sources []string
	length  time.Duration
	order   string
	top     int
	apart   bool
	out     formats[*explain.Report]
}

func (a *app) explainCommand() *cobra.Command {
	var j explainJob
	cmd := &cobra.Command{
		Use:   "explain [flags] [packages] [profiles] [-- test binary flags]",
		Short: "Show what each source line costs, why, and what to do",
		Long: `Profile each benchmark, and rank your own source lines by time, bytes and
allocations, across all the benchmarks. A function's lesser lines are ranked
together. What libraries and the runtime cost is charged to the line that
calls them. Set-up and the benchmark harness are left out.

A package with no benchmark is explained by a few of its tests. With --exec, a
run of a main package is explained.

Given a CPU, heap, mutex or block profile, as an argument or with --profile,
explain that instead.`,
		Example: `  whet explain --bench Parse ./parser
  whet explain --exec './cmd/app -format json' --stdin big.json
  whet explain --diagnostics - ./...
  whet explain cpu.pprof
  whet explain 'http://localhost:6060/debug/pprof/profile?seconds=10'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(j.parse(cmd, args), j.check()); err != nil {
				return err
			}
			j.useTestsUnasked(cmd)
			j.sources = j.takeProfiles(cmd.Context(), j.sources)
			if err := j.out.check(j.sources); err != nil {
				return err
			}
			return a.explain(cmd.Context(), &j)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&j.sources, "profile", nil,
		"explain the profile at `src`: a file or folder, a program's address or URL, or - for standard input")
	flags.StringVar(&j.order, "sort", "time", "rank lines by this `unit`: time, bytes or allocs")
	flags.IntVar(&j.top, "top", 8, "show at most `n` lines or functions; --json has all")
	flags.BoolVar(&j.apart, "by-workload", false, "show the lines of each workload apart, in place of one ranking")
	flags.DurationVar(&j.length, "benchtime", time.Second,
		"profile each benchmark's CPU for this long; for a URL, add ?seconds=N to it")
	j.addWorkloadFlags(cmd)
	j.addFlags(cmd)
	j.addReportFlags(cmd)
	return cmd
}

func (j *explainJob) addReportFlags(cmd *cobra.Command) {
	j.out = newFormats(cmd, func(r *explain.Report) any { return r })
	j.out.addFormat("diagnostics", "file:line:column: message lines for an editor", render.Diagnostics)
	j.out.addFormat("sarif", "SARIF 2.1.0 for code scanning", func(w io.Writer, r *explain.Report) error {
		here, err := workspace.Locate(cmd.Context(), ".")
		if err != nil {
			return err
		}
		return render.SARIF(w, version(), render.ExplainFindings(r, here))
	})
}

func (j *explainJob) check() error {
	switch {
	case j.order != "time" && j.order != "bytes" && j.order != "allocs":
		return errors.New("--sort takes time, bytes or allocs")
	case j.top < 1:
		return errors.New("--top must be at least 1")
	case j.length <= 0:
		return errors.New("--benchtime must be positive, such as 5s")
	}
	j.opts.Timeout += 2 * j.length
	return nil
}

func (a *app) explain(ctx context.Context, j *explainJob) error {
	report, err := inWorkspace(ctx, a, &j.job, func(ws *workspace.Workspace) (*explain.Report, error) {
		if len(j.sources) == 0 {
			return explain.Benchmarks(ctx, ws.Head, j.packages(), j.opts, j.length)
		}
		profiles, err := a.openProfiles(ctx, j)
		if err != nil {
			return nil, err
		}
		j.opts.Status("reading the source")
		return explain.Profiles(ctx, ws, j.patterns, profiles)
	})
	if err != nil {
		return err
	}
	report.SortBy(unit.Named(j.order))
	view := render.Explanation
	if j.apart {
		view = render.ByWorkload
	}
	return j.out.write(a.stdout, report, func() error { return a.show(view(report, j.top)) })
}

// takeProfiles moves the arguments that name profiles to the end of sources.
func (j *job) takeProfiles(ctx context.Context, sources []string) []string {
	profiles, packages := inspect.SplitProfiles(ctx, j.patterns)
	j.patterns = packages
	return append(sources, profiles...)
}

// openProfiles reads those of --profile, as top would.
func (a *app) openProfiles(ctx context.Context, j *explainJob) ([]explain.Profile, error) {
	return inspect.ReadEach(ctx, inspect.Request{
		Sources: j.sources, Stdin: a.stdin, Bench: j.opts,
		Recording: func(name string, length time.Duration) { j.opts.Status("recording %v of %s", length, name) },
	})
}
