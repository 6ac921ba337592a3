package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/rewrite/propose"
)

func (j *fixJob) addWithFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&j.with.Command, "with", "", "also judge the edits that this shell `command` makes, given a brief on standard input")
	flags.IntVar(&j.with.Spots, "spots", propose.DefaultSpots, "with --with, ask about at most `n` hot functions")
	flags.IntVar(&j.with.Tries, "tries", propose.DefaultTries, "with --with, run the command at most `n` times for each")
	flags.DurationVar(&j.with.Timeout, "with-timeout", 0, "stop a run of that command after this long (default 10m, or less under --total)")
}

func (j *fixJob) checkWith(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case given("with") && strings.TrimSpace(j.with.Command) == "":
		return errors.New("--with is empty; give a shell command that edits the files in its working directory")
	case !given("with") && (given("spots") || given("tries") || given("with-timeout")):
		return errors.New("--spots, --tries and --with-timeout are for a command that proposes edits; give that with --with")
	case j.with.Spots < 1 || j.with.Tries < 1:
		return errors.New("--spots and --tries must be at least 1")
	case given("with-timeout") && j.with.Timeout <= 0:
		return errors.New("--with-timeout must be positive, such as 5m")
	}
	return nil
}
