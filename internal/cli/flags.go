package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
)

// errEmptyBase is for what in a script is an unset variable, with which a check must not pass.
var errEmptyBase = errors.New("--base is empty; give a branch, tag or commit")

// A job is what the commands that run benchmarks have in common.
type job struct {
	patterns []string
	build    workspace.BuildFlags
	opts     bench.Options
	json     bool

	benchtime string
}

// addFlags adds the flags that select and build benchmarks.
func (j *job) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&j.opts.Bench, "bench", ".", "run only the benchmarks that match `regexp`, as go test does")
	flags.StringVar(&j.opts.Skip, "skip-bench", "", "leave out the benchmarks or tests that match `regexp`")
	flags.BoolVar(&j.json, "json", false, "print one JSON object")
	flags.DurationVar(&j.opts.Timeout, "timeout", time.Minute, "take a workload for hung if one run lasts this long")
	flags.IntSliceVar(&j.opts.CPUs, "cpu", nil, "run with each GOMAXPROCS in the `list`")
	flags.BoolVar(&j.opts.Short, "short", false, "as for go test")
	flags.StringVar(&j.build.Tags, "tags", "", "as for go build")
	flags.StringArrayVar(&j.build.GCFlags, "gcflags", nil, "`flags` as for go build")
	flags.StringVar(&j.build.LDFlags, "ldflags", "", "`flags` as for go build")
	flags.StringVar(&j.build.ASMFlags, "asmflags", "", "`flags` as for go build")
	flags.StringVar(&j.build.Mod, "mod", "", "`mode` as for go build")
	flags.StringVar(&j.build.PGO, "pgo", "", "`file` as for go build")
	flags.BoolVar(&j.build.Race, "race", false, "as for go build")
	// Go users type these by habit.
	flags.Bool("benchmem", true, "memory is always measured")
	flags.String("run", "", "no test runs with the benchmarks; see --tests")
	flags.Lookup("benchmem").Hidden, flags.Lookup("run").Hidden = true, true
	flags.BoolVar(&j.build.TrimPath, "trimpath", false, "as for go build")
}

// addSetupFlag adds the flag of the commands that build a revision too.
func (j *job) addSetupFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&j.build.Setup, "setup", "",
		"run this shell `command` in each side's copy first, to generate files that git ignores")
}

// addSamplingFlags adds the flags of the commands that give intervals.
func (j *job) addSamplingFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	addGateFlags(cmd, &j.opts.Gate)
	flags.DurationVar(&j.opts.Budget, "budget", 4*time.Second, "stop sampling a benchmark after about this long")
	flags.StringVar(&j.benchtime, "benchtime", "",
		"make each sample last `t`, such as 100ms or 500x (default: calibrated)")
	flags.StringVar((*string)(&j.opts.Method), "method", string(bench.Auto),
		"observe small changes by this `method`: auto, steady, burst, cpu or parallel")
	flags.IntVar(&j.opts.MinRounds, "count", 0, "take at least `n` samples")
}

// parse checks the flags, and parts the packages from the test binary's arguments.
func (j *job) parse(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, j.opts.Args = args[:dash], args[dash:]
	}
	j.patterns = args
	if err := j.inheritTestFlags(cmd); err != nil {
		return err
	}
	patterns := map[string]string{"bench": j.opts.Bench, "skip-bench": j.opts.Skip, "tests": j.opts.Tests}
	if err := cmp.Or(checkRegexps(patterns), j.checkWorkloads(cmd)); err != nil {
		return err
	}
	switch {
	case j.opts.Bench == "":
		return errors.New("--bench is empty, which selects nothing; leave it out to select all")
	case slices.ContainsFunc(j.opts.CPUs, func(n int) bool { return n < 1 || n > 4096 }):
		return errors.New("--cpu takes numbers from 1 to 4096, such as 1,4")
	case j.opts.Timeout <= 0:
		return errors.New("--timeout must be positive, such as 5m")
	case cmd.Flags().Changed("budget") && j.opts.Budget <= 0:
		return errors.New("--budget must be positive, such as 10s")
	case cmd.Flags().Changed("method") && !slices.Contains(bench.Methods(), j.opts.Method):
		return fmt.Errorf("--method %q is none of %v", j.opts.Method, bench.Methods())
	case j.opts.MinRounds < 0:
		return errors.New("--count must not be negative")
	}
	return j.parseBenchtime()
}

// checkRegexps takes patterns by the names of their flags.
func checkRegexps(patterns map[string]string) error {
	for flag, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("--%s: %w", flag, err)
		}
	}
	return nil
}

// inheritTestFlags takes what GOFLAGS says to go test for the defaults of whet's
// flags of the same meaning.
func (j *job) inheritTestFlags(cmd *cobra.Command) error {
	if len(j.patterns) > 0 && !mayBePackage(j.patterns[len(j.patterns)-1]) {
		return nil // a report on a saved profile need not wait for the go command
	}
	values := workspace.TestFlags(cmd.Context(),
		"bench", "benchtime", "count", "cpu", "parallel", "run", "short", "skip", "timeout")
	values["skip-bench"] = values["skip"]
	if limit, err := time.ParseDuration(values["timeout"]); err == nil && limit <= 0 {
		delete(values, "timeout") // go test would wait for ever, and whet never does
	}
	if n := values["parallel"]; n != "" {
		j.opts.Args = append([]string{"-test.parallel=" + n}, j.opts.Args...)
	}
	for name, value := range values {
		if flag := cmd.Flags().Lookup(name); flag != nil && !flag.Changed && value != "" {
			if err := flag.Value.Set(value); err != nil {
				return fmt.Errorf("GOFLAGS has -%s=%s: %w", name, value, err)
			}
		}
	}
	return nil
}

// mayBePackage is false for a file, a URL and standard input.
func mayBePackage(arg string) bool {
	info, err := os.Stat(arg)
	isFile := err == nil && !info.IsDir()
	return !isFile && arg != "-" && !strings.Contains(arg, "://")
}

func (j *job) parseBenchtime() (err error) {
	if j.benchtime == "" {
		return nil
	}
	if count, ok := strings.CutSuffix(j.benchtime, "x"); ok {
		j.opts.Iterations, err = strconv.Atoi(count)
	} else {
		j.opts.SampleTime, err = time.ParseDuration(j.benchtime)
	}
	isPositive := j.opts.Iterations > 0 || j.opts.SampleTime > 0
	if err != nil || !isPositive {
		return fmt.Errorf("--benchtime %q is neither a duration, such as 100ms, nor a count, such as 500x", j.benchtime)
	}
	j.opts.Timeout += 2 * j.opts.SampleTime
	return nil
}

// packages returns the patterns, or the default.
func (j *job) packages() []string {
	if len(j.patterns) == 0 {
		return []string{"."}
	}
	return j.patterns
}

// inWorkspace runs work on a scratch copy, showing progress. The copy is gone
// before any result is printed, since a closed pipe ends the process there.
func inWorkspace[R any](
	ctx context.Context, a *app, j *job, work func(*workspace.Workspace) (R, error),
) (result R, err error) {
	progress := startProgress(a.stderr)
	defer progress.stop()
	j.opts.Status = progress.set
	progress.set("copying the module")
	ws, err := workspace.Open(ctx, ".", j.build)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, ws.Close()) }()
	return work(ws)
}
