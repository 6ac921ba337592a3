package cli

import (
	"errors"
	"regexp"
	"time"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/oldnew"
)

// raceBudget is how long a package's benchmarks run under the race detector, unless the user says.
const raceBudget = 5 * time.Second

// safetyFlags are those of the commands that check a change. The zero value has the defaults.
type safetyFlags struct {
	skip, unsafe string
	noWaivers    bool
	oldNew       oldnew.Options
}

func (s *safetyFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.unsafe, "unsafe", "",
		"let old against new run the functions that match `regexp`, though they can reach files, the network or other processes")
	flags.DurationVar(&s.oldNew.Budget, "fuzztime", 0,
		"let old against new try inputs for about this long in all (default: a few seconds)")
	flags.BoolVar(&s.noWaivers, "no-waivers", false, "ignore //whet:waive comments, as for a change that nobody has read")
	flags.StringVar(&s.skip, "skip", "", "leave out the tests that match `regexp`, as go test does")
}

func (s *safetyFlags) parse(cmd *cobra.Command) (err error) {
	switch err = checkRegexps(map[string]string{"skip": s.skip, "unsafe": s.unsafe}); {
	case err != nil:
	case cmd.Flags().Changed("fuzztime") && s.oldNew.Budget <= 0:
		err = errors.New("--fuzztime must be positive, such as 30s")
	case s.unsafe != "":
		s.oldNew.Unsafe, err = regexp.Compile(s.unsafe)
	}
	return err
}

// checkOptions takes the time for which a package's benchmarks may run.
func (j *job) checkOptions(s safetyFlags, budget time.Duration) check.Options {
	return check.Options{
		Importers: true, Bench: j.opts.Bench, OldNew: s.oldNew, NoWaivers: s.noWaivers,
		Tests:      gotest.Options{Skip: s.skip, Short: j.opts.Short, Patience: j.opts.Timeout, Args: j.opts.Args},
		Benchmarks: gotest.BriefOptions{Skip: j.opts.Skip, CPUs: j.opts.CPUs, Budget: budget},
	}
}
