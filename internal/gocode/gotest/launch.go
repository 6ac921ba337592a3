package gotest

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A Launch says how to start a test binary.
//
// It runs as under go test: in its package's folder, with the toolchain first on its
// PATH. Its temporary files go to the scratch folder. It leads a process group, which
// is ended when it exits or its context is done.
type Launch struct {
	Binary  string
	Package *workspace.Package

	// Run and Bench select as for go test, but no test runs beside benchmarks.
	Run, Bench, Skip string
	Benchtime        string // such as 10ms or 1x; "" to run tests and no benchmarks
	CPUs             []int
	Short            bool

	Args []string // the user's flags, which come last and so win
	Env  []string // adds to the user's

	// Patience is how long the binary may go without progress before it is taken for
	// hung, and asked for its goroutines. The binary's own -test.timeout is not used, as
	// that bounds the sum of all its tests, and goes on while it is paused.
	Patience time.Duration
}

// Drive starts a binary that was built with [driver.Overlay], and has it wait for requests.
// The process finds that version's test data only until another is put on disk.
func (l Launch) Drive(ctx context.Context, disk workspace.OnDisk) (*driver.Process, error) {
	return driver.Start(l.command(ctx, disk), l.Patience)
}

// RunUnjudged runs a binary to its end for what it writes to a file, however its tests go.
func (l Launch) RunUnjudged(ctx context.Context, disk workspace.OnDisk) {
	cmd := l.command(ctx, disk)
	if cmd.Start() == nil {
		_ = cmd.Wait()
		proc.Kill(cmd)
	}
}

// command takes the flags that say what the binary is to record.
func (l Launch) command(ctx context.Context, disk workspace.OnDisk, recording ...string) *exec.Cmd {
	cmd := disk.Command(ctx, l.Package.Dir, l.Binary, slices.Concat(l.flags(), recording, l.Args)...)
	cmd.Env = append(cmd.Env, l.Env...)
	return cmd
}

func (l Launch) flags() []string {
	flags := []string{"-test.run=" + l.Run}
	if l.Benchtime != "" {
		flags = []string{"-test.run=^$", "-test.bench=" + l.Bench, "-test.benchtime=" + l.Benchtime}
	}
	flags = append(flags, "-test.skip="+l.Skip, fmt.Sprint("-test.short=", l.Short))
	if len(l.CPUs) > 0 {
		var counts []string
		for _, n := range l.CPUs {
			counts = append(counts, strconv.Itoa(n))
		}
		flags = append(flags, "-test.cpu="+strings.Join(counts, ","))
	}
	return flags
}
