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
)

// An Interleaved is two samples that were taken a turn at a time.
type Interleaved struct {
	Samples [2]Sample // their times leave out the other's turns
	Turns   int       // that each had, at least
	Failed  int       // which process the error is of, if there is one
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
	for i, p := range processes {
		runners[i] = runner{Process: p, unpaused: unpaused, watchdog: p.newWatchdog()}
		p.send(request{Run: &runs[i]})
	}
	for i := 0; runners[0].sample == nil || runners[1].sample == nil; i = 1 - i {
		if runners[i].sample != nil {
			continue
		}
		if err := runners[i].takeTurn(ctx); err != nil {
			return Interleaved{Failed: i}, err
		}
	}
	for i, r := range runners {
		result.Samples[i] = r.ownSample()
	}
	result.Turns = min(len(runners[0].turns), len(runners[1].turns))
	return result, nil
}

// A runner is a process in the middle of a run.
type runner struct {
	*Process
	unpaused    bool
	watchdog    *proc.Watchdog
	turns, idle spans
	own         time.Duration // the length of its turns
	sample      *Sample       // once it has finished
}

func (r *runner) takeTurn(ctx context.Context) error {
	start := time.Now()
	r.resume()
	defer func() {
		r.pause()
		r.turns.add(start, time.Now())
		r.own += time.Since(start)
	}()
	length := turnLength/2 + rand.N(turnLength) // a fixed one could fall in step with the kernel's tick
	for polled := start; ; {
		if sample, err := sampleOf(r.await(ctx, pollInterval)); !errors.Is(err, errNoReply) {
			r.sample = &sample
			return err
		}
		switch isRunnable := proc.IsRunnable(r.cmd.Process.Pid); {
		case r.watchdog.IsUp(r.own + time.Since(start)):
			return r.hung()
		case !isRunnable:
			r.idle.add(polled, time.Now())
		case time.Since(start) >= length && !r.unpaused:
			return nil
		}
		polled = time.Now()
	}
}

// ownSample takes the pauses out of the sample, whose timer ran on through them.
func (r *runner) ownSample() Sample {
	s := *r.sample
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
