package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/verify/check"
)

type checkJob struct {
	explainJob
	safety    safetyFlags
	base      string
	importers bool
	out       formats[*check.Report]
}

func (a *app) checkCommand() *cobra.Command {
	var j checkJob
	cmd := &cobra.Command{
		Use:   "check [flags] [packages] [-- test binary flags]",
		Short: "Say whether code is safe to optimise, or whether a change was safe",
		Long: `Before you optimise: run the tests, and briefly the benchmarks, under the race
detector, find state that HTTP handlers share with no lock, and show the hot
lines that no test reaches.

Afterwards, with --base: find tests that passed and now fail, new races and
changed lines that no test reaches, and run each changed function against its
earlier self on generated inputs, alone and concurrently.

The exit status is 1 for a race, a failing test or a change of behaviour. With
--base it is also 1 for a new write with no lock that the detector could not try.`,
		Example: `  whet check ./...
  whet check --base main ./...
  whet check --profile cpu.pprof --html check.html ./...`,
		RunE: func(cmd *cobra.Command, args []string) error {
			flagErr := j.parse(cmd, args)
			opts, ownErr := j.parseOwn(cmd)
			if err := errors.Join(flagErr, ownErr, j.out.check(j.sources)); err != nil {
				return err
			}
			return a.check(cmd.Context(), &j, opts)
		},
	}
	j.addCheckFlags(cmd)
	j.addReportFlags(cmd)
	return cmd
}

func (j *checkJob) addCheckFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&j.base, "base", "",
		"check the change since this git `revision`; a branch stands for its merge base")
	j.addSetupFlag(cmd)
	flags.StringArrayVar(&j.sources, "profile", nil,
		"take what is hot from the profile at `src`: a file or folder, a program's address or URL, or -")
	j.safety.addFlags(cmd)
	flags.DurationVar(&j.opts.Budget, "budget", raceBudget,
		"run a package's benchmarks for at most this long, for races and again for heat")
	flags.BoolVar(&j.importers, "importers", true, "also run the tests of your packages that import these")
	flags.IntVar(&j.top, "top", 10, "show at most `n` of each sort of thing that cannot fail the check")
	j.addFlags(cmd)
	flags.Lookup("timeout").Usage = "take a test for hung if it lasts this long"
	flags.Lookup("cpu").Usage = "run benchmarks under the race detector with each GOMAXPROCS in the `list` (default 4)"
	flags.Lookup("run").Usage = "run only the tests that match `regexp`, as go test does"
	flags.Lookup("run").Hidden = false
	flags.Lookup("race").Hidden = true // it is always on
}

func (j *checkJob) addReportFlags(cmd *cobra.Command) {
	j.out = newFormats(cmd, func(r *check.Report) any { return r })
	j.out.addFormat("html", "the report with annotated source", func(w io.Writer, r *check.Report) error {
		return doc.HTML(w, render.Check(r, 0))
	})
	j.out.addFormat("markdown", "Markdown for a pull request", func(w io.Writer, r *check.Report) error {
		return doc.Markdown(w, render.Check(r, j.top))
	})
	j.out.addFormat("sarif", "SARIF 2.1.0 for code scanning", func(w io.Writer, r *check.Report) error {
		here, err := workspace.Locate(cmd.Context(), ".")
		if err != nil {
			return err
		}
		findings, unchecked := render.CheckFindings(r, here)
		return render.SARIF(w, version(), findings, unchecked...)
	})
}

// parseOwn checks the flags that only check has, and gathers the options.
func (j *checkJob) parseOwn(cmd *cobra.Command) (o check.Options, _ error) {
	flags := cmd.Flags()
	run := cmd.Flag("run").Value.String()
	if err := cmp.Or(checkRegexps(map[string]string{"run": run}), j.safety.parse(cmd)); err != nil {
		return o, err
	}
	tunesOldNew := flags.Changed("unsafe") || flags.Changed("fuzztime")
	switch {
	case flags.Changed("base") && j.base == "":
		return o, errEmptyBase
	case j.base == "" && tunesOldNew:
		return o, errors.New("--unsafe and --fuzztime are for old against new; give --base too")
	case j.top < 1:
		return o, errors.New("--top must be at least 1")
	}
	j.build.Race = false
	o = j.checkOptions(j.safety, j.opts.Budget)
	o.Patterns, o.Base, o.Importers, o.Tests.Run, o.Annotate = j.packages(), j.base, j.importers, run, flags.Changed("html")
	return o, nil
}

func (a *app) check(ctx context.Context, j *checkJob, opts check.Options) error {
	report, err := inWorkspace(ctx, a, &j.job, func(ws *workspace.Workspace) (_ *check.Report, err error) {
		opts.Status = j.opts.Status
		if opts.Profiles, err = a.openProfiles(ctx, &j.explainJob); err != nil {
			return nil, err
		}
		return check.Run(ctx, ws, opts)
	})
	if err != nil {
		return err
	}
	switch err := j.out.write(a.stdout, report, func() error { return a.show(render.Check(report, j.top)) }); {
	case err != nil:
		return err
	case report.Failed():
		return errCheckFailed
	case report.Incomplete != "":
		return errors.New(report.Incomplete)
	}
	return nil
}
