package gotest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/workspace"
)

// dumpTime is how long a hung binary gets to print its goroutines.
const dumpTime = time.Second

// An execution is all that one process of a test binary left.
type execution struct {
	*testLog
	succeeded bool   // it exited with status 0
	races     string // the detector's reports
	coverage  Coverage
	profile   []byte // of the CPU

	coverageIsWhole bool // it was written, and each of its files was placed
}

// execute runs one of the tester's binaries to its end. The launch needs only the package
// and what to run. Where the context ends it, what it left comes with the error.
func (t *Tester) execute(ctx context.Context, disk workspace.OnDisk, l Launch, profile bool) (*execution, error) {
	records := t.tree.Workspace().TempFile("records")
	if err := os.Mkdir(records, 0o700); err != nil {
		return nil, err
	}
	defer os.RemoveAll(records)
	coverFile, profileFile := filepath.Join(records, "cover.out"), filepath.Join(records, "cpu.pprof")

	l.Binary = t.binary(ctx, disk, l.Package).path
	l.Short, l.Args, l.Patience = t.opts.Short, t.opts.Args, t.opts.Patience
	// The race detector would otherwise wait a second at each exit.
	const raceOptions = `GORACE=atexit_sleep_ms=0 %s strip_path_prefix="" log_path="%s"`
	l.Env = []string{fmt.Sprintf(raceOptions, os.Getenv("GORACE"), filepath.Join(records, "race"))}
	recording := []string{"-test.v=test2json", "-test.paniconexit0"}
	covered := t.opts.Cover[l.Package.ImportPath]
	if len(covered) > 0 {
		recording = append(recording, "-test.coverprofile="+coverFile, "-test.gocoverdir="+records)
		l.Env = append(l.Env, "GOCOVERDIR="+records)
	}
	if profile {
		recording = append(recording, "-test.cpuprofile="+profileFile)
	}

	e, err := watch(l.command(ctx, disk, recording...), l.Patience)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("start the tests of %s: %w", l.Package.ImportPath, err))
	}
	// A binary that died wrote neither.
	e.coverage, e.coverageIsWhole = readCoverage(coverFile, covered)
	e.profile, _ = os.ReadFile(profileFile)
	e.races = readRaceLogs(records)
	return e, ctx.Err()
}

// readRaceLogs joins the detector's files, of which each process writes its own.
func readRaceLogs(dir string) string {
	var logs [][]byte
	names, _ := fs.Glob(os.DirFS(dir), "race.*") // the pattern is well formed
	for _, name := range names {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		logs = append(logs, data)
	}
	return string(slices.Concat(logs...))
}

// watch runs a test binary, and ends it if it goes too long without an event.
func watch(cmd *exec.Cmd, patience time.Duration) (*execution, error) {
	events := make(chan struct{}, 1)
	log := newTestLog(func() {
		select {
		case events <- struct{}{}:
		default:
		}
	})
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	hung, err := awaitExit(cmd, exited, events, patience)
	proc.Kill(cmd)
	log.end(hung)
	return &execution{testLog: log, succeeded: err == nil || errors.Is(err, exec.ErrWaitDelay)}, nil
}

// awaitExit returns what comes from exited, and whether it had to end the binary for that.
func awaitExit(
	cmd *exec.Cmd, exited <-chan error, events <-chan struct{}, patience time.Duration,
) (hung bool, _ error) {
	watchdog, lastEvent := proc.NewWatchdog(cmd.Process.Pid, patience), time.Now()
	for !hung {
		select {
		case err := <-exited:
			return false, err
		case <-events:
			watchdog, lastEvent = proc.NewWatchdog(cmd.Process.Pid, patience), time.Now()
		case <-time.After(watchdog.Interval()):
			hung = watchdog.IsUp(time.Since(lastEvent))
		}
	}
	if proc.DumpStacks(cmd) != nil {
		proc.Kill(cmd)
	}
	kill := time.AfterFunc(dumpTime, func() { proc.Kill(cmd) })
	defer kill.Stop()
	return true, <-exited
}
