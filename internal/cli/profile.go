package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
)

const sourcesHelp = `SRC is a profile, a folder or pattern of them, - for standard input, or the
address or /debug/pprof URL of a running program. Several are added up. Or it
is packages, by default the one here, and each benchmark is profiled, or
with --tests a few of their tests. With --exec, a command is profiled.`

// A profileJob is what the commands that show profiles have in common.
type profileJob struct {
	job
	req     inspect.Request
	query   prof.Query
	seconds string
}

// addFlags adds those for sources and filters, and then those for benchmarks.
func (j *profileJob) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&j.req.Base, "base", nil,
		"compare with the profile at `src`, or for packages with a git revision")
	flags.StringVar((*string)(&j.req.Kind), "type", "",
		"the `kind` of profile to take: cpu, heap, allocs, goroutine, mutex or block")
	flags.StringVar(&j.seconds, "seconds", "",
		"record for `n` seconds (default: 30 for a URL's CPU, 1 for a benchmark)")
	for _, param := range j.query.Params() {
		switch {
		case param.Name == "by": // only tables have rows
		case param.Value != nil:
			flags.StringVar(param.Value, param.Name, "", param.Usage)
		default:
			flags.StringArrayVar(param.Values, param.Name, nil, param.Usage)
		}
	}
	for _, sample := range []string{"inuse_space", "inuse_objects", "alloc_space", "alloc_objects", "contentions"} {
		addPprofSwitch(cmd, sample, &j.query.Sample, sample)
	}
	flags.SetNormalizeFunc(fromPprof)
	j.addWorkloadFlags(cmd)
	j.job.addFlags(cmd)
}

// addCodeFlags adds the flags of the commands that show source or machine code.
func (j *profileJob) addCodeFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&j.req.SourceDirs, "source", nil, "look for source in this `folder` too")
	cmd.Flags().StringArrayVar(&j.req.Binaries, "binary", nil, "the `program` that was profiled, for its machine code")
}

// fromPprof gives the flag that means what one of pprof's or go test's does.
func fromPprof(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(cmp.Or(map[string]string{
		"sample_index": "sample", "show_from": "show-from", "tagfocus": "label", "tagignore": "ignore-label",
		"diff_base": "base", "nodecount": "limit", "source_path": "source", "benchtime": "seconds",
	}[name], name))
}

// addPprofSwitch adds a hidden flag with no value, which sets another's.
func addPprofSwitch(cmd *cobra.Command, name string, target *string, value string) {
	cmd.Flags().BoolFunc(name, "as for pprof", func(text string) error {
		on, err := strconv.ParseBool(text)
		if on {
			*target = value
		}
		return err
	})
	cmd.Flags().Lookup(name).Hidden = true
}

// parse checks the flags. The first skip arguments are not sources.
func (j *profileJob) parse(cmd *cobra.Command, args []string, skip int) error {
	if err := j.job.parse(cmd, args); err != nil {
		return err
	}
	if len(j.patterns) < skip {
		return fmt.Errorf("give a regular expression for the functions to show, and then the profile; "+
			"see `%s --help`", cmd.CommandPath())
	}
	if err := j.query.Check(); err != nil {
		return fmt.Errorf("--%w", err)
	}
	j.opts.MostTests = testsToProfile
	j.req.Sources, j.req.Sample = j.patterns[skip:], j.query.Sample
	if !cmd.Flags().Changed("seconds") {
		return nil
	}
	var err error
	if j.req.Length, err = time.ParseDuration(j.seconds); err != nil {
		j.req.Length, err = time.ParseDuration(j.seconds + "s")
	}
	if err != nil || j.req.Length <= 0 {
		return fmt.Errorf("--seconds %q is not a positive number, or a duration such as 2m", j.seconds)
	}
	return nil
}

// openSubjects reads or takes the profiles, showing progress. The caller closes the set.
func (a *app) openSubjects(ctx context.Context, j *profileJob) (*inspect.Set, error) {
	progress := startProgress(a.stderr)
	defer progress.stop()
	j.opts.Status = progress.set
	j.req.Bench, j.req.Build, j.req.Stdin = j.opts, j.build, a.stdin
	j.req.Recording = func(name string, length time.Duration) { progress.show(recording{name, time.Now(), length}) }
	set, err := inspect.Open(ctx, j.req)
	if err != nil {
		return nil, err
	}
	if err := set.Check(j.query); err != nil {
		return nil, errors.Join(err, set.Close())
	}
	return set, nil
}

// inspecting runs work on the subjects. Any scratch copy is gone before a result
// is printed, since a closed pipe ends the process there.
func inspecting[R any](
	ctx context.Context, a *app, j *profileJob, work func(*inspect.Set) (R, error),
) (result R, err error) {
	set, err := a.openSubjects(ctx, j)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, set.Close()) }()
	return work(set)
}
