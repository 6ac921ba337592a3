package cli

import (
	"errors"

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
}

// checkWorkloads refuses flags that choose more than one kind of workload.
func (j *job) checkWorkloads(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case given("tests") && j.opts.Tests == "":
		return errors.New("--tests is empty, which selects nothing; give . to select all")
	case given("exec") && j.opts.Exec == "":
		return errors.New("--exec is empty; give a main package and its arguments, such as './cmd/app -n 100'")
	case given("tests") && given("bench"), given("exec") && given("bench"), given("exec") && given("tests"):
		return errors.New("--bench, --tests and --exec each choose the workloads; give only one")
	case given("stdin") && !given("exec"):
		return errors.New("--stdin is the input of a command; give that with --exec")
	}
	return nil
}

// useTestsUnasked lets tests stand in for the benchmarks that a package lacks, unless
// the user has chosen among the benchmarks.
func (j *job) useTestsUnasked() {
	j.opts.TestsUnasked, j.opts.MostTests = j.opts.Bench == ".", testsToProfile
}
