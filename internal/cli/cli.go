// Package cli is the command line: flags, a call and a report for each command.
// It alone touches the standard streams and the exit status.
//
// Each command has a file, and a job: a struct that its flags fill. The command
// checks the job, and the paths that it will write to, before any slow work. It
// then calls the package that does the work, and gives the result to package
// render. [Main] turns the error that it returns into the exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
)

// Exit statuses.
const (
	statusOK          = 0
	statusFailed      = 1
	statusCannotRun   = 2
	statusInterrupted = 130 // 128 plus SIGINT, as a shell reports it
)

// errCheckFailed ends a command whose report already says what failed.
var errCheckFailed = errors.New("check failed")

// An app holds the streams. Reports go through the styled ones, which drop
// colour where it is unwanted.
type app struct {
	stdin                io.Reader
	stdout, stderr       io.Writer
	styledOut, styledErr io.Writer
}

// Main runs whet with the process's arguments, and returns its exit status.
func Main() int {
	// The handler stays for the whole run, so that a second Ctrl-C cannot cut clean-up short.
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	a := &app{os.Stdin, os.Stdout, os.Stderr, styled(os.Stdout), styled(os.Stderr)}
	root := a.rootCommand()
	root.SetArgs(doubleDashes(root, os.Args[1:]))
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return statusOK
	case errors.Is(err, errCheckFailed):
		return statusFailed
	case ctx.Err() != nil:
		fmt.Fprintln(a.stderr, "whet: interrupted")
		return statusInterrupted
	default:
		a.printError(withoutSecrets(err, os.Args[1:]))
		return statusCannotRun
	}
}

// withoutSecrets is for a URL that was given where none is taken, so that the
// error is that of git, the go command or a flag, and quotes it.
func withoutSecrets(err error, args []string) error {
	text := err.Error()
	for _, arg := range args {
		for _, scheme := range []string{"http://", "https://"} {
			if i := strings.Index(arg, scheme); i >= 0 {
				text = prof.Scrub(text, arg[i:])
			}
		}
	}
	return errors.New(text)
}

func (a *app) printError(err error) {
	fmt.Fprintln(a.stderr, "whet:", doc.Printable(strings.ReplaceAll(strings.TrimSpace(err.Error()), "\t", "    ")))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "whet",
		Short: "Find what is slow in Go code, say why, and fix it",
		Long: `whet measures a Go module's benchmarks, finds the lines that cost most, says
why, tries safe rewrites and checks your own. It works in a scratch copy: only
fix --write changes your files. It also reads profiles, and collects them from
running services.`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.benchCommand(), a.compareCommand(), a.explainCommand(), a.fixCommand(), a.checkCommand(), a.judgeCommand(),
		a.loadCommand(), a.rulesCommand(), a.guideCommand(),
		a.topCommand(), a.listCommand(), a.disasmCommand(), a.callersCommand(), a.exportCommand(), a.viewCommand(),
		a.serveCommand(), a.pushCommand(),
	)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "unknown"
}

// doubleDashes lets flags be typed as for go test: -bench for --bench.
func doubleDashes(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args[:min(len(args), 1)])
	if err != nil {
		return args
	}
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !strings.HasPrefix(args[i], "-") {
			continue
		}
		args[i] = "--" + strings.TrimLeft(args[i], "-")
		if !hasValue && flag.NoOptDefVal == "" {
			i++ // its value, which may look like a flag
		}
	}
	return args
}
