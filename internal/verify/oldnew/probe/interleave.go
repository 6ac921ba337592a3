package probe

import (
	"reflect"
	"runtime"
	"slices"
	"strconv"
)

const (
	// An anomaly must show anomalyRepeats times in a row, each beside new runs in sequence. The
	// order of a map, or the clock, does not keep that up.
	anomalyRepeats = 12
	// After maxYields turns of the scheduler, a call that has not returned waits for the paused one.
	maxYields = 8
)

// An Interleaving asks for a [Pair] to be run with its first call paused while the second runs, and
// for the outcome to be held against those of the two calls in sequence. It needs the counters.
type Interleaving struct {
	Sites []int   // where to pause; with none, the calls are only made in sequence
	After []Value // calls that show the state afterwards, on the first receiver if there is one
}

// An Anomaly is an outcome that neither order of two calls has.
type Anomaly struct {
	Site int  // before which the first call was paused
	Warm bool // whether that call had been made once before
	// Part is the first that is amiss: the results of either call, [Alike], or from [FirstAfter] on
	// those of a later call.
	Part int
	Got  string
	Want [2]string // in each order
}

// Alike is the part that says whether the two calls gave the same. It holds where their results
// are new each time, as serial numbers are.
const (
	Alike      = 2
	FirstAfter = 3
)

// A schedule makes two calls in some way, and returns when both have.
type schedule func(first, second func())

// An interleaver holds what one pair gives in sequence.
type interleaver struct {
	*run
	pair   Pair
	warm   bool
	serial [2][]string  // the latest outcome of each order
	varies map[int]bool // the parts that one order does not always give alike
}

// interleave returns the first anomaly that one pause brings about, or nil.
func (r *run) interleave(pair Pair) *Anomaly {
	runtime.GOMAXPROCS(1) // so that to yield is to let the other call run
	r.quiet = true
	defer func() { _ = recover() }() // a maker rejected its arguments
	for _, warm := range []bool{false, true} {
		in := &interleaver{run: r, pair: pair, warm: warm, varies: map[int]bool{}}
		in.runInSequence()
		in.runInSequence()
		visits := in.countVisits()
		for _, site := range pair.Interleaving.Sites {
			// A loop is paused in its first turn and its last.
			for _, visit := range slices.Compact([]uint32{min(visits[site], 1), visits[site]}) {
				if anomaly := in.try(site, visit); anomaly != nil {
					return anomaly
				}
			}
		}
	}
	return nil
}

func (in *interleaver) runInSequence() {
	orders := [2]schedule{func(a, b func()) { a(); b() }, func(a, b func()) { b(); a() }}
	for i, order := range orders {
		outcome := in.outcome(order)
		for part, was := range in.serial[i] {
			in.varies[part] = in.varies[part] || was != outcome[part]
		}
		in.serial[i] = outcome
	}
}

// countVisits returns how often the first call passes each site.
func (in *interleaver) countVisits() (visits []uint32) {
	in.outcome(func(first, second func()) {
		clear(meter.counts[:in.table.Sites])
		first()
		visits = slices.Clone(meter.counts[:in.table.Sites])
		second()
	})
	return visits
}

// try pauses the first call at a visit of a site, counted from 1.
func (in *interleaver) try(site int, visit uint32) (anomaly *Anomaly) {
	if visit == 0 {
		return nil
	}
	for range anomalyRepeats {
		got := in.outcome(pausingAt(site, visit))
		if in.firstAmiss(got) < 0 {
			return nil
		}
		in.runInSequence()
		part := in.firstAmiss(got)
		if part < 0 {
			return nil
		}
		anomaly = &Anomaly{site, in.warm, part, got[part], [2]string{in.serial[0][part], in.serial[1][part]}}
	}
	return anomaly
}

// firstAmiss returns the part by which an outcome has departed from both orders, or -1.
func (in *interleaver) firstAmiss(outcome []string) int {
	var departed [2]bool
	for part, got := range outcome {
		for i, serial := range in.serial {
			departed[i] = departed[i] || !in.varies[part] && got != serial[part]
		}
		if departed[0] && departed[1] {
			return part
		}
	}
	return -1
}

// pausingAt runs the second call inside the first, until it returns or has to wait.
func pausingAt(site int, visit uint32) schedule {
	return func(first, second func()) {
		done, started := make(chan struct{}), false
		start := func() {
			meter.atHit, started = nil, true
			go func() {
				defer close(done)
				second()
			}()
		}
		meter.counts[site], meter.fuel = 0, 0
		meter.atHit = func() {
			if meter.counts[site] == visit {
				start()
				yieldUntil(done)
			}
		}
		first()
		if !started {
			start()
		}
		<-done
	}
}

func yieldUntil(done <-chan struct{}) {
	for range maxYields {
		select {
		case <-done:
			return
		default:
			runtime.Gosched()
		}
	}
}

// outcome builds the pair afresh, makes its calls by a schedule, and describes each part.
func (in *interleaver) outcome(by schedule) []string {
	calls := in.pair.Calls
	receivers, args := in.prepare(in.pair)
	if in.warm {
		in.tell(calls[0], in.arguments(calls[0], receivers[0]))()
	}
	var told [2]func() string
	by(func() { told[0] = in.tell(calls[0], args[0]) }, func() { told[1] = in.tell(calls[1], args[1]) })
	parts := []string{told[0](), told[1](), ""}
	parts[Alike] = strconv.FormatBool(parts[0] == parts[1])
	for _, call := range in.pair.Interleaving.After {
		parts = append(parts, in.tell(call, in.arguments(call, receivers[0]))())
	}
	return parts
}

// tell makes a call. What it returns describes the results, which can wait until no call is under way.
func (r *run) tell(call Value, args []reflect.Value) (told func() string) {
	defer func() {
		if recover() != nil {
			told = func() string { return "a panic" }
		}
	}()
	out := results(r.function(call), args)
	return func() (text string) {
		for i, value := range out {
			if i > 0 {
				text += ", "
			}
			text += describe(r.table, "", value, limits{}).Text
		}
		return text
	}
}
