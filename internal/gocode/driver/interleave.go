package driver

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/whet/whet/internal/base/proc"
)

const (
	// turnLength is, on average, short beside the machine's drift and long beside
	// the refilling of caches that starts each turn.
	turnLength = 10 * time.Millisecond
	// pollInterval is how often a process is looked at, to see whether it is idle.
	pollInterval = time.Millisecond
	// latestPoll is how long that takes at most on a quiet machine.
	latestPoll = 3 * pollInterval / 2
)

// An Interleaved is two samples that were taken a turn at a time.
type Interleaved struct {
	Samples [2]Sample  // their times leave out the other's turns
	Turns   int        // that each had, at least
	Threads [2]float64 // of a command: that computed at once, on average, and at least 1; 0 if not known
	Failed  int        // which process the error is of, if there is one
}

// Interleave takes one unbroken run of each of two processes, and lets only one go
// on at a time, so that both meet the same spells of a drifting machine.
//
// A process keeps its turn while it sleeps or waits, since that time would
// otherwise pass during the other's turn, unseen. Only Linux tells when that is,
// so elsewhere each run is a single turn.
//
// The wall clock goes on during the other's turns, which code that reads it can tell.
// With unpaused, each run is a single turn too.
func Interleave(
	ctx context.Context, processes [2]*Process, runs [2]Run, unpaused bool,
) (result Interleaved, err error) {
	var runners [2]runner
	var runsOf [2]processRun
	for i, p := range processes {
		runsOf[i].Process = p
		runners[i] = runner{pausable: &runsOf[i], length: turnLength, unpaused: unpaused, timeout: p.timeout, afterTurn: func() {}}
		p.send(request{Run: &runs[i]})
	}
	if result, err = alternate(ctx, &runners); err != nil {
		return result, err
	}
	for i, r := range runners {
		result.Samples[i] = r.withoutPauses(runsOf[i].sample)
	}
	return result, nil
}

// InterleaveCommands is [Interleave] for a run of each of two commands, in turns of
// about that length.
func InterleaveCommands(ctx context.Context, commands [2]*Command, length time.Duration) (result Interleaved, err error) {
	var runners [2]runner
	for i, c := range commands {
		defer c.close()
		if err := c.prepare(); err != nil {
			return result, err
		}
		runners[i] = runner{pausable: c, length: length, isBrief: true, timeout: c.Timeout, afterTurn: c.countThreads}
	}
	if result, err = alternate(ctx, &runners); err != nil {
		return result, err
	}
	for i, r := range runners {
		from, to := r.turns[0][0], commands[i].ended.UnixNano()
		if result.Samples[i], err = commands[i].sample(time.Duration(r.turns.within(from, to))); err != nil {
			return Interleaved{Failed: i}, err
		}
		result.Samples[i].Idle = time.Duration(r.idle.within(from, commands[i].exiting))
		result.Threads[i] = float64(commands[i].threadsSeen) / float64(max(commands[i].pauses, 1))
	}
	return result, nil
}

// alternate gives turns until both are done. It leaves the samples to its caller.
func alternate(ctx context.Context, runners *[2]runner) (result Interleaved, _ error) {
	for i := 0; !runners[0].isDone || !runners[1].isDone; i = 1 - i {
		if runners[i].isDone {
			continue
		}
		if err := runners[i].takeTurn(ctx); err != nil {
			return Interleaved{Failed: i}, err
		}
	}
	result.Turns = min(len(runners[0].turns), len(runners[1].turns))
	return result, nil
}

// A pausable is a run of a benchmark or of a command.
type pausable interface {
	goOn() error
	pause()
	// poll waits for the run's end, up to a limit.
	poll(ctx context.Context, limit time.Duration) (isDone bool, _ error)
	pid() int
	// hung ends the run, and says where it was.
	hung() error
}

// A processRun is a test binary that has been asked for a sample.
type processRun struct {
	*Process
	sample Sample // once it has finished
}

func (r *processRun) goOn() error {
	r.resume()
	return nil
}

func (r *processRun) poll(ctx context.Context, limit time.Duration) (isDone bool, err error) {
	if r.sample, err = sampleOf(r.await(ctx, limit)); errors.Is(err, errNoReply) {
		return false, nil
	}
	return true, err
}

func (r *processRun) pid() int { return r.cmd.Process.Pid }

// A runner is a run that takes turns.
type runner struct {
	pausable
	length    time.Duration // of a turn, on average
	unpaused  bool
	isBrief   bool // the run may last only milliseconds
	timeout   time.Duration
	afterTurn func() // in no run's time

	watchdog    *proc.Watchdog
	turns, idle spans
	own         time.Duration // the length of its turns
	isDone      bool
}

func (r *runner) takeTurn(ctx context.Context) (err error) {
	start := time.Now()
	if err := r.goOn(); err != nil {
		return err
	}
	defer func() {
		r.pause()
		r.turns.add(start, time.Now())
		r.own += time.Since(start)
		r.afterTurn()
	}()
	if r.watchdog == nil {
		r.watchdog = proc.NewWatchdog(r.pid(), r.timeout)
	}
	length := r.length/2 + rand.N(r.length) // a fixed one could fall in step with the kernel's tick
	for polled, wasIdle := start, false; ; polled = time.Now() {
		if r.isDone, err = r.poll(ctx, pollInterval); r.isDone || err != nil {
			return err
		}
		if r.watchdog.IsUp(r.own + time.Since(start)) {
			return r.hung()
		}
		isIdle := !proc.IsRunnable(r.pid())
		switch now := time.Now(); {
		case isIdle && (wasIdle || !r.isBrief):
			r.idle.add(polled, now)
		case isIdle:
			// On a busy machine this poll may be late, and the process have run until just now.
			// That error is small in a long run, where a wait must not be missed.
			r.idle.add(now.Add(-min(now.Sub(polled), latestPoll)), now)
		case now.Sub(start) >= length && !r.unpaused:
			return nil
		}
		wasIdle = isIdle
	}
}

// withoutPauses takes the pauses out of a sample whose timer ran on through them.
func (r *runner) withoutPauses(s Sample) Sample {
	if running := r.turns.within(s.From, s.To); running > 0 {
		timedShare := float64(s.Time) / float64(s.To-s.From) // under 1 if the loop stops the timer
		s.Time, s.Idle = time.Duration(timedShare*running), time.Duration(timedShare*r.idle.within(s.From, s.To))
	}
	s.Elapsed = r.own
	return s
}

// spans are in Unix nanoseconds, the clock that both ends of the pipe can read.
type spans [][2]int64

func (s *spans) add(from, to time.Time) { *s = append(*s, [2]int64{from.UnixNano(), to.UnixNano()}) }

// within returns how many nanoseconds of the spans lie in a range.
func (s spans) within(from, to int64) (sum float64) {
	for _, span := range s {
		sum += float64(max(min(span[1], to)-max(span[0], from), 0))
	}
	return sum
}
