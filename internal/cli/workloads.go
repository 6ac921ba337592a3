package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// testsToProfile is how many tests a report on profiles has at most. A package's tests
// run much the same lines, so a few that are chosen to differ show nearly all.
const testsToProfile = 8

// addWorkloadFlags adds the flags that choose workloads other than benchmarks.
func (j *job) addWorkloadFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&j.opts.Tests, "tests", "", "make workloads of the tests and examples that match `regexp`, as go test -run does")
	flags.StringVar(&j.opts.Exec, "exec", "", "make a workload of this `command`: a main package and its arguments")
	flags.StringVar(&j.opts.Stdin, "stdin", "", "give the command this `file` as its standard input")
	flags.IntVar(&j.opts.ExitStatus, "exit-status", 0, "let the command end with this `status` too, as a linter does that finds something")
}

// checkWorkloads refuses flags that choose more than one kind of workload.
func (j *job) checkWorkloads(cmd *cobra.Command) error {
	given, packages := cmd.Flags().Changed, j.patterns
	if strings.Contains(cmd.Use, "REGEXP") && len(packages) > 0 {
		packages = packages[1:] // the first is that
	}
	switch {
	case given("tests") && j.opts.Tests == "":
		return errors.New("--tests is empty, which selects nothing; give . to select all")
	case given("exec") && j.opts.Exec == "":
		return errors.New("--exec is empty; give a main package and its arguments, such as './cmd/app -n 100'")
	case given("tests") && given("bench"), given("exec") && given("bench"), given("exec") && given("tests"):
		return errors.New("--bench, --tests and --exec each choose the workloads; give only one")
	case given("stdin") && !given("exec"):
		return errors.New("--stdin is the input of a command; give that with --exec")
	case given("exit-status") && !given("exec"):
		return errors.New("--exit-status is that of a command; give that with --exec")
	case given("exec") && len(j.opts.Args) > 0:
		return errors.New("what follows -- is for test binaries; put the command's arguments inside --exec, in quotes")
	case given("exec") && len(packages) > 0:
		return fmt.Errorf("--exec names its own package, so %s is one argument too many; "+
			"put the whole command in quotes, such as --exec './cmd/app -n 100'", packages[0])
	}
	return nil
}

// useTestsUnasked lets tests stand in for the benchmarks that a package lacks, unless
// the user has chosen among the benchmarks.
func (j *job) useTestsUnasked(cmd *cobra.Command) {
	hasChosen := cmd.Flags().Changed("bench") || j.opts.Bench != "." // GOFLAGS may choose too
	j.opts.TestsUnasked, j.opts.MostTests = !hasChosen, testsToProfile
}
