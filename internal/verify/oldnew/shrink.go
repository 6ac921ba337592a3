package oldnew

import (
	"context"
	"iter"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// shrinkTime bounds one attempt to shrink a program or a history. Running out of it costs only
// a longer example.
const shrinkTime = time.Second

// shrinkConfirmed returns a smaller divergence that is confirmed too, or else d. It first shrinks
// in long-lived processes, which is quick. If the result leans on what they had run before, it
// starts again with fresh ones for each step.
func (f *fuzzer) shrinkConfirmed(ctx context.Context, d *divergence) (*divergence, error) {
	for _, isolated := range []bool{false, true} {
		small, err := f.shrink(ctx, d, isolated)
		if err == nil && small != d {
			small, _, err = f.confirm(ctx, small)
		}
		if err != nil {
			return d, err
		}
		if small == nil {
			continue
		}
		// If it now takes several runs to show, the processes' history stood in for a part of it.
		becameIntermittent := small.intermittent && !d.intermittent
		if isolated || !becameIntermittent {
			return small, nil
		}
	}
	return d, nil
}

// shrink takes the first simpler program that still diverges, again and again, until there is
// none or the time is up. If isolated, each program gets fresh processes.
func (f *fuzzer) shrink(ctx context.Context, d *divergence, isolated bool) (*divergence, error) {
	defer f.stop()
	deadline := f.spent + shrinkTime
	atOnce := batchSize / 2
	batchWouldOverrun := d.runs[oldSide].Took > slowRun || f.namedSize >= hugeSize
	if isolated || batchWouldOverrun {
		atOnce = 1
	}
	// Steps that have failed mostly fail again, so each pass resumes where the last one gained.
	// Only a whole pass with no gain ends the search.
	for skip := 0; ; {
		f.stop() // a divergence may have left the two processes out of step
		next, at, err := f.firstShrink(ctx, d, skip, atOnce, deadline)
		switch {
		case err != nil:
			return d, err
		case next != nil:
			d, skip = next, at
		case skip > 0:
			skip = 0
		default:
			return d, nil
		}
	}
}

// firstShrink returns the first simpler program that still diverges, and its index among the
// candidates. It passes over the first skip of those, and sends the rest atOnce at a time.
func (f *fuzzer) firstShrink(ctx context.Context, d *divergence, skip, atOnce int, deadline time.Duration) (_ *divergence, at int, _ error) {
	next, stop := iter.Pull(f.plan.Shrink(d.program))
	defer stop()
	var queue []probe.Program // the candidates from at on
	for f.spent < deadline {
		for len(queue) < atOnce {
			program, ok := next()
			if !ok {
				break
			}
			if at < skip {
				at++
			} else {
				queue = append(queue, program)
			}
		}
		if atOnce == 1 {
			f.stop()
		}
		if len(queue) == 0 {
			break
		}
		// A program that ends a process cuts the batch short, and the rest stay in the queue.
		batch, err := f.send(ctx, f.request(queue...))
		for i, runs := range batch {
			if found := f.divergeLike(d, queue[i], runs); found != nil && isValidShrink(found, d) {
				return found, at + i, nil
			}
		}
		if err != nil {
			return nil, 0, err
		}
		at += len(batch)
		queue = queue[len(batch):]
	}
	return nil, 0, nil
}

// isValidShrink reports whether a simpler divergence shows the same fault as d. A wrong answer
// must not shrink into a panic on an input that nobody passes.
func isValidShrink(simpler, d *divergence) bool {
	// The old version may lack the package variable, and then no test could show it.
	if simpler.sharesWith(probe.WithState) && !d.sharesWith(probe.WithState) {
		return false
	}
	endsAlike := simpler.runs[newSide].end == d.runs[newSide].end
	sharesAlike := (simpler.share == nil) == (d.share == nil)
	return endsAlike && sharesAlike && simpler.isOfKind(d)
}
