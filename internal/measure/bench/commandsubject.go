package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A commandSubject is a [subject] whose every sample is one run of a command, in a new
// process and from the same files.
type commandSubject struct {
	suite *Suite
	bench Benchmark
	build workspace.Build // of its next run
}

func (s *Suite) commandSubject(b Benchmark) *commandSubject {
	return &commandSubject{suite: s, bench: b, build: s.buildOf(b.Package, 0)}
}

func (c *commandSubject) link(ctx context.Context, alignment int) error {
	return c.suite.linkAlignment(ctx, c.bench.Package, alignment)
}

func (c *commandSubject) use(_ context.Context, alignment int) (cold bool, _ error) {
	c.build = c.suite.buildOf(c.bench.Package, alignment)
	return false, nil
}

// A commandRun is a run that is ready to start, and its stage.
type commandRun struct {
	*driver.Command
	stage *workspace.Stage
	stdin *os.File // which the caller closes
}

func (c *commandSubject) prepare(ctx context.Context, stage int) (run commandRun, err error) {
	s := c.suite
	if err := s.link(ctx, c.build); err != nil {
		return run, err
	}
	if run.stage, err = s.command.stage(s.Tree.Workspace(), stage); err != nil {
		return run, err
	}
	cmd, err := run.stage.Command(ctx, s.Tree, c.build.Package, s.binaries[c.build])
	if err != nil {
		return run, err
	}
	cmd.Env = append(cmd.Env, s.Env...)
	if c.bench.Procs > 0 {
		cmd.Env = append(cmd.Env, fmt.Sprint("GOMAXPROCS=", c.bench.Procs))
	}
	run.stdin, err = os.Open(s.command.stdin)
	cmd.Stdin = run.stdin
	run.Command = &driver.Command{Name: c.bench.Name, Cmd: cmd, Folder: run.stage.Output, Timeout: s.Timeout, Status: s.ExitStatus}
	s.lastCommand = s.binaries[c.build].Path
	return run, err
}

// run takes one run, however many iterations are asked for, unless that is none.
func (c *commandSubject) run(ctx context.Context, asked driver.Run) (driver.Sample, error) {
	if asked.N == 0 {
		return driver.Sample{}, nil
	}
	run, err := c.prepare(ctx, 0)
	if err != nil {
		return driver.Sample{}, err
	}
	defer run.stdin.Close()
	sample, err := run.Run(ctx)
	if err == nil {
		c.suite.behaviours.add(run)
	}
	return sample, c.blame(err)
}

// tryAtTerminal runs the command once, and finds out whether it would wait for a user to
// type. With an empty input it would pass, and nothing would be measured.
func (c *commandSubject) tryAtTerminal(ctx context.Context) error {
	terminal, err := proc.OpenTerminal()
	if err != nil {
		return nil // then its input is only empty
	}
	defer terminal.Close()
	if c.suite.Stdin != "" {
		_, err := c.calibrate(ctx)
		return err
	}
	run, err := c.prepare(ctx, 0)
	if err != nil {
		return err
	}
	defer run.stdin.Close()
	run.Cmd.Stdin = terminal.Input
	if _, err = run.Run(ctx); terminal.WasRead() && ctx.Err() == nil {
		err = &driver.Failure{
			Benchmark: c.bench.Name,
			What:      "waits for input; give it a file with --stdin FILE, or --stdin " + os.DevNull + " for none",
		}
	}
	return c.blame(err)
}

const (
	// A run is cut into about this many turns, within the bounds below, so that even a
	// short spell of the machine falls on both versions.
	turnsPerRun         = 200
	shortestCommandTurn = time.Millisecond
	longestCommandTurn  = 10 * time.Millisecond
	// A run that takes turns may wait for ever for a lock that the paused one holds. It is
	// given up after this many times its usual length, and a little more.
	patienceFactor = 20
	patienceMargin = 2 * time.Second
)

func (c *commandSubject) interleave(ctx context.Context, other subject, _ [2]driver.Run, _ bool) (driver.Interleaved, error) {
	both := [2]*commandSubject{c, other.(*commandSubject)}
	var commands [2]*driver.Command
	for i, s := range both {
		run, err := s.prepare(ctx, i)
		if err != nil {
			return driver.Interleaved{}, err
		}
		defer run.stdin.Close()
		run.Timeout = min(run.Timeout, patienceFactor*s.first().Time+patienceMargin)
		commands[i] = run.Command
	}
	turn := min(max(c.first().Time/turnsPerRun, shortestCommandTurn), longestCommandTurn)
	result, err := driver.InterleaveCommands(ctx, commands, turn)
	if err != nil {
		return result, both[result.Failed].blame(err)
	}
	for i, s := range both {
		// A clash may end a run early, with a status that the user accepts for another reason.
		if state := commands[i].Cmd.ProcessState; !s.suite.behaviours.haveStatus(state.ExitCode()) {
			return result, s.blame(&driver.Failure{Benchmark: s.bench.Name, What: fmt.Sprintf("ended otherwise than before (%v)", state)})
		}
	}
	return result, nil
}

func (c *commandSubject) first() driver.Sample { return c.suite.calibrations[c.bench].single }

const (
	// A command is calibrated by the middle one of up to this many runs, which stop after this long.
	calibrationRuns = 5
	calibrationTime = 100 * time.Millisecond
)

func (c *commandSubject) calibrate(ctx context.Context) (calibration, error) {
	if known, ok := c.suite.calibrations[c.bench]; ok {
		return known, nil
	}
	var samples []driver.Sample
	for spent := time.Duration(0); len(samples) < calibrationRuns && spent < calibrationTime; {
		sample, err := c.run(ctx, driver.Run{N: 1})
		if err != nil {
			return calibration{}, err
		}
		samples, spent = append(samples, sample), spent+sample.Time
	}
	slices.SortFunc(samples, func(a, b driver.Sample) int { return int(a.Time - b.Time) })
	middle := samples[(len(samples)-1)/2]
	c.suite.calibrations[c.bench] = calibration{single: middle, full: middle}
	return c.suite.calibrations[c.bench], nil
}

func (*commandSubject) pin() (func() error, error) { return nil, errors.ErrUnsupported }

// timeToReach is endless, as there is never a reason to ask for new processes: each run is one.
func (*commandSubject) timeToReach() time.Duration { return math.MaxInt64 }

func (*commandSubject) end(int) {}

func (*commandSubject) release() {}

func (c *commandSubject) blame(err error) error {
	err = c.suite.blame(c.bench.Package, err)
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.bench = c.bench
		for _, stage := range c.suite.command.stages {
			if stage != nil {
				failure.cause.Output = stage.UserText(failure.cause.Output)
			}
		}
	}
	return err
}
