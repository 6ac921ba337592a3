package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/rewrite/propose"
)

// broadTests is how many tests fix profiles whatever its sites, so as to say where the
// cost is even if no rule fits. It chooses more for the sites.
const broadTests = 4

type fixJob struct {
	job
	report     *fixReport
	with       propose.Options
	write      bool
	sources    []string
	only, skip []string // rules
	assume     []string
	safeOnly   bool
	total      time.Duration
}

func (a *app) fixCommand() *cobra.Command {
	var j fixJob
	cmd := &cobra.Command{
		Use:   "fix [flags] [packages] [-- test binary flags]",
		Short: "Try safe rewrites on hot lines, and print a patch of the measured gains",
		Long: `Profile the benchmarks, try safe rewrites on the hot lines, run the tests, and
measure each rewrite against the code without it. Small ones are measured in bundles.

A rewrite that needs an assumption, such as a pool, is measured and reported too.
It joins the patch only if you name it with --assume.

In a package with no benchmark the tests are the workloads, and only rewrites that
win at any size are tried. With --exec a command is, and must print the same output.

With --profile, try only the lines that are hot in a production profile, and list
those that no workload measures. The packages are then ./... by default.

With --with, a command of yours, such as a coding agent, then proposes edits. It
gets a brief on standard input, and edits a scratch copy in its working directory.
An edit is kept only if whet judge accepts it, and then again with the whole patch.

The patch goes to standard output, with paths from the git root, and the report
to standard error. Your files change only with --write.`,
		Example: `  whet fix ./... > faster.patch
  whet fix --write --bench Parse ./parser
  whet fix --exec './cmd/app big.json'
  whet fix --profile cpu.pprof --total 5m
  whet fix --with ./propose.sh --total 20m`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(j.parse(cmd, args), j.checkWith(cmd)); err != nil {
				return err
			}
			j.useTestsUnasked(cmd)
			j.opts.MostTests, j.opts.SameOutput = broadTests, true
			j.sources = j.takeProfiles(cmd.Context(), j.sources)
			req, err := j.request(cmd)
			if err != nil {
				return err
			}
			return a.fix(cmd.Context(), &j, req)
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&j.write, "write", "w", false, "apply the patch to your files as well")
	flags.StringArrayVar(&j.sources, "profile", nil,
		"take the sites from the profile at `src`: "+
			"a file or folder, a program's address or URL, or - for standard input")
	flags.StringSliceVar(&j.only, "rule", nil, "try only the rules with these `names`")
	flags.StringSliceVar(&j.skip, "skip", nil, "leave out the rules with these `names`")
	flags.StringSliceVar(&j.assume, "assume", nil,
		"accept the assumption of the rewrites with these `names`: rules, a file:line from the report, or all")
	flags.BoolVar(&j.safeOnly, "safe-only", false, "save time by not measuring the other rewrites that need an assumption")
	flags.DurationVar(&j.total, "total", 0, "finish in about this long, with the best patch verified by then")
	j.addWithFlags(cmd)
	j.addSamplingFlags(cmd)
	j.addWorkloadFlags(cmd)
	j.addFlags(cmd)
	flags.Lookup("timeout").Usage = "take a benchmark or a test for hung if one run lasts this long"
	j.report = addFixReportFlags(cmd)
	return cmd
}

// request starts the clock of --total.
func (j *fixJob) request(cmd *cobra.Command) (req fix.Request, err error) {
	switch {
	case j.total < 0:
		return req, errors.New("--total must be positive, such as 5m")
	case cmd.Flags().Changed("rule") && len(j.only) == 0:
		return req, errors.New("--rule is empty, which selects nothing; leave it out to select all")
	case j.total > 0:
		req.Deadline = time.Now().Add(j.total)
	}
	req.Patterns = j.packages()
	if len(j.patterns) == 0 && len(j.sources) > 0 {
		req.Patterns = []string{"./..."}
	}
	req.Assume, req.SafeOnly = j.assume, j.safeOnly
	req.Rules, err = chooseRules(j.only, j.skip)
	return req, errors.Join(err, checkAssumptions(j.assume))
}

// fix prints the patch even if it cannot be written, so that the work is not lost.
func (a *app) fix(ctx context.Context, j *fixJob, req fix.Request) error {
	result, err := inWorkspace(ctx, a, &j.job, func(ws *workspace.Workspace) (_ *propose.Result, err error) {
		if req.Profiles, err = a.openProfiles(ctx, &explainJob{job: j.job, sources: j.sources}); err != nil {
			return nil, err
		}
		j.with.Judge = j.judgeOptions(safetyFlags{})
		return propose.Run(ctx, ws, req, j.with)
	})
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return err
	}
	var writeErr error
	if j.write {
		writeErr = workspace.Apply(result.Changes)
	}
	return errors.Join(a.printFix(j.report, result, j.write, j.write && writeErr == nil), writeErr)
}
