package repeat

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

const (
	// Three batches tell growth, which shows twice, from a thing that happened once.
	batches = 3
	// A batch is this long, but has so few runs that an effect which begins late is
	// not multiplied much.
	batchLength = 3 * time.Millisecond
	mostInBatch = 500
	// longWait is more than a first run loses to page faults and new threads.
	longWait = 10 * time.Millisecond

	// A test that waits for its siblings hangs when it runs alone. It is given up after
	// this many times what it took in the survey, and a margin for TestMain.
	patienceFactor = 10
	patienceMargin = 10 * time.Second
)

// Qualify reports whether a test of the survey can be repeated, and if not gives it a
// Refusal. It runs the test only the first time that it is asked.
func (s *Survey) Qualify(ctx context.Context, t *Test) (bool, error) {
	if t.Refusal != nil || t.isQualified {
		return t.Refusal == nil, nil
	}
	launch := s.launch
	launch.Patience = min(launch.Patience, patienceMargin+patienceFactor*max(t.toReach, t.Time))
	err := s.tree.Use(func(disk workspace.OnDisk) error {
		process, err := launch.Drive(ctx, disk)
		if err != nil {
			return err
		}
		trial := &trial{test: t, process: process, watcher: s.newWatcher(ctx, disk), blocks: s.blocks}
		trial.run(ctx)
		process.Close()
		t.refuse(trial.watcher.judge(process.Effects(), driver.Observation{})) // of its parents' clean-up
		return ctx.Err()
	})
	t.isQualified = err == nil && t.Refusal == nil
	return t.isQualified, err
}

// A trial repeats one test in a process of its own.
type trial struct {
	test    *Test
	process *driver.Process
	watcher *watcher
	blocks  []Block
}

// A batch is some runs of a test.
type batch struct {
	driver.Sample
	ran    Coverage
	queued time.Duration // that its threads waited for a CPU
}

func (b batch) statements() float64 { return float64(b.ran.Statements()) / float64(b.N) }
func (b batch) allocs() float64     { return float64(b.Allocs) / float64(b.N) }
func (b batch) bytes() float64      { return float64(b.Bytes) / float64(b.N) }
func (b batch) each() time.Duration { return max(b.Time/time.Duration(b.N), 1) }

func (t *trial) run(ctx context.Context) {
	first, ok := t.take(FailsAlone, func() (driver.Sample, error) { return t.process.Seek(ctx, t.test.Name, nil) })
	if !ok {
		return
	}
	// A suite may have hundreds of tests that sleep, so one long wait settles it if the survey saw that too.
	isSlowAgain := min(first.Time, t.test.Time) > longWait
	if isSlowAgain && t.test.refuse(waiting([]batch{first})) {
		return
	}
	second, ok := t.repeat(ctx, 1)
	if !ok {
		return
	}
	n := int(min(max(batchLength/second.each(), 1), mostInBatch))
	later := make([]batch, batches)
	for i := range later {
		if later[i], ok = t.repeat(ctx, n); !ok {
			return
		}
	}
	warm := slices.MinFunc(later, func(a, b batch) int { return cmp.Compare(a.Time, b.Time) })
	for _, refusal := range []*Refusal{caching(t.test, first, warm), growth(later), variation(later), waiting(later)} {
		t.test.refuse(refusal)
	}
	t.test.Ran, t.test.Time = second.ran, warm.each()
	if t.test.Refusal == nil && t.test.isSubtest {
		t.test.refuse(t.usingUpInput(ctx, second))
	}
}

func (t *trial) repeat(ctx context.Context, n int) (batch, bool) {
	return t.take(FailsAgain, func() (driver.Sample, error) { return t.process.Run(ctx, driver.Run{N: n}) })
}

const (
	// One run on fresh set-up that is as cheap as a repeated one clears a subtest. On a busy
	// machine that may take several tries, which after the fewest go on only while they are quick.
	fewestFreshRuns = 3
	mostFreshRuns   = 10
	freshRunsTime   = time.Second
	// A single run after its parent's set-up finds colder caches, which these allow for.
	freshTimeFactor = 2
	freshTimeSlack  = 3 * time.Microsecond
)

// usingUpInput has a subtest's parent set it up again, now that the process is warm. If it
// then does more than when it is repeated, it reads its input to the end, or sorts it in
// place, or the like.
func (t *trial) usingUpInput(ctx context.Context, repeated batch) (refusal *Refusal) {
	quickest := repeated.Time
	for start, runs := time.Now(), 0; runs < mostFreshRuns; runs++ {
		if runs >= fewestFreshRuns && time.Since(start) > freshRunsTime {
			break
		}
		sample, err := t.process.Seek(ctx, t.test.Name, nil)
		if err != nil {
			return refusal // a parent need not be repeatable itself
		}
		fresh := t.batchOf(sample)
		switch {
		case fresh.statements() > steadyFactor*repeated.statements()+1:
			refusal = &Refusal{UsesUpInput, change(fresh.statements(), repeated.statements(), "statements")}
		case fresh.bytes() > steadyFactor*repeated.bytes()+strayBytes:
			refusal = &Refusal{UsesUpInput, change(fresh.bytes(), repeated.bytes(), "bytes")}
		case fresh.Time > freshTimeFactor*quickest+freshTimeSlack:
			refusal = &Refusal{UsesUpInput, changeInTime(fresh.Time, quickest)}
		default:
			return nil
		}
		again, ok := t.repeat(ctx, 1)
		if !ok {
			return nil
		}
		quickest = min(quickest, again.Time)
	}
	return refusal
}

// take reports whether the trial may go on. If the test fails, that is for the given reason.
func (t *trial) take(ifFails Reason, sample func() (driver.Sample, error)) (b batch, ok bool) {
	queued := t.process.Queued()
	taken, err := sample()
	b = t.batchOf(taken)
	b.queued = t.process.Queued() - queued
	switch {
	case errors.Is(err, driver.ErrMissing):
		t.test.refuse(&Refusal{ifFails, "it skips itself, or has another name"})
	case err != nil:
		t.test.refuse(&Refusal{ifFails, summary(err)})
	}
	return b, t.test.Refusal == nil
}

// batchOf also refuses the test for any effect so far.
func (t *trial) batchOf(sample driver.Sample) batch {
	t.test.refuse(t.watcher.judge(t.process.Effects(), sample.Observation))
	ran := counts{}
	ran.add(sample.Observation, t.blocks)
	return batch{Sample: sample, ran: ran.coverage(t.blocks)}
}
