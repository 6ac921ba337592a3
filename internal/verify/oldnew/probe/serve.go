package probe

import (
	"bufio"
	"encoding/gob"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	maxMemory = 512 << 20
	tick      = 10 * time.Millisecond // between two looks at the limits
	maxPauses = 24                    // of a program, under Request.Jitter
)

// meter is global because instrumented code has no other way to reach it. Races on
// it only blur the counts.
var meter struct {
	counts        [MaxSites]uint32
	fuel, reserve int64
	pauses        int
	stride        int64 // the most sites between two pauses
	running       bool
	atHit         func()       // if not nil, is called at every site in place of all else
	timing        bool         // whether a program is run for its cost
	op            atomic.Int64 // of the latest call
}

// Hit is called by instrumented code as it passes a site.
func Hit(site uint16) {
	meter.counts[site]++
	meter.fuel--
	if meter.fuel < 0 {
		refuel()
	}
}

// Either is what a changed condition passes through. Its site for true follows that for false.
func Either(whenFalse uint16, condition bool) bool {
	if condition {
		meter.counts[whenFalse+1]++
	} else {
		meter.counts[whenFalse]++
	}
	return condition
}

// refuel keeps Hit to one test. A program starts with no fuel, and takes its pauses here before it
// gets the reserve. Outside a program, as in an initialiser, there is no limit.
func refuel() {
	switch {
	case meter.atHit != nil:
		meter.atHit()
	case !meter.running:
		meter.fuel = 1 << 20
	case meter.pauses > 0:
		meter.pauses--
		meter.fuel = rand.Int64N(meter.stride)
		time.Sleep(time.Millisecond + rand.N(time.Millisecond))
	case meter.reserve > 0:
		meter.fuel, meter.reserve = meter.reserve, 0
	default:
		// Unwinding would leave the user's state half changed.
		stop(ExitFuel)
	}
}

// stop ends the process at a limit.
func stop(status int) {
	fmt.Fprintf(os.Stderr, "\n"+LimitFormat+"\n", meter.op.Load())
	os.Exit(status)
}

// Serve answers requests until the standard input ends.
func Serve(table *Table) {
	// What the user's code prints goes to a file of the process's own. The
	// swap is in place, as initialisers may have kept os.Stdout.
	output, err := newOutput()
	if err != nil {
		panic(err)
	}
	pipe := *os.Stdout
	*os.Stdout = *output
	// Nor may it read the requests.
	input := *os.Stdin
	if null, err := os.Open(os.DevNull); err == nil {
		*os.Stdin = *null
	}
	home = openFolder()
	loading := &Loading{Features: takeFeatures(table), Accesses: home.takeAccesses()}
	debug.SetMemoryLimit(maxMemory / 2)
	var current atomic.Pointer[allowance]
	go enforce(&current)
	if os.Getenv(EnvDetector) == "" { // which maps far more than it uses
		limitMemory()
	}
	_, _ = io.WriteString(&pipe, Greeting) // a broken pipe shows below
	requests, replies := gob.NewDecoder(bufio.NewReader(&input)), gob.NewEncoder(&pipe)
	for {
		var req Request
		if requests.Decode(&req) != nil {
			return
		}
		debug.SetMaxStack(int(min(req.Fuel, maxMemory/2)))
		for i := range len(req.Programs) + len(req.Pairs) {
			current.Store(&allowance{time.Now().Add(req.Timeout), req.Waits || req.Stint != nil})
			var trace Trace
			r := newRun(table, &req, output)
			if i < len(req.Programs) {
				trace = measure(&req, r, req.Programs[i])
			} else if pair := req.Pairs[i-len(req.Programs)]; pair.Interleaving != nil {
				trace = Trace{Anomaly: r.interleave(pair), Used: processorTime()}
			} else {
				r.runPair(pair)
			}
			current.Store(nil)
			trace.Loading, loading = loading, nil
			if replies.Encode(trace) != nil {
				return
			}
		}
	}
}

// EnvDetector is set for a binary that has the race detector.
const EnvDetector = "WHET_PROBE_DETECTOR"

// measure runs a program with the meter on.
func measure(req *Request, r *run, program Program) Trace {
	if req.Stint != nil {
		return Trace{Tally: r.soak(req.Stint), Used: processorTime()}
	}
	if req.Timed {
		return Trace{Cost: r.cost(program), Used: processorTime()}
	}
	clear(meter.counts[:r.table.Sites])
	home.begin(req.Files, program)
	meter.running, meter.fuel, meter.reserve, meter.pauses = true, 0, req.Fuel, 0
	if req.Jitter {
		meter.pauses, meter.stride = maxPauses, meter.stride%4+1
	}
	start, used := time.Now(), processorTime()
	for _, root := range program {
		r.root(root)
	}
	r.restoreSettings()
	if req.Snapshot {
		r.events = append(r.events, Event{})
		r.observe(&r.events[len(r.events)-1], false)
	}
	meter.running = false
	trace := Trace{Events: r.events, Mismatches: takeMismatches(), Took: time.Since(start), Slowest: r.slowest, Used: processorTime()}
	if !req.Waits {
		trace.Took = min(trace.Took, trace.Used-used)
	}
	trace.Features = takeFeatures(r.table)
	return trace
}

// takeFeatures returns those of the sites that were passed since it was last called.
func takeFeatures(table *Table) (features []uint32) {
	for site, n := range meter.counts[:table.Sites] {
		if n > 0 {
			features, meter.counts[site] = append(features, featureOf(site, n)), 0
		}
	}
	return features
}

// inSurroundings gives a call its time, random numbers and files, and notes its accesses.
func (r *run) inSurroundings(event *Event, call func() []reflect.Value) func() []reflect.Value {
	nextSteadyCall()
	event.Accesses = home.takeAccesses() // of building its arguments
	if given := home.give(); r.req.Detail {
		event.Given = given
	}
	return func() []reflect.Value {
		defer func() { event.Accesses += home.takeAccesses() }()
		return call()
	}
}

// An allowance is the time that one program has.
type allowance struct {
	end     time.Time
	mayWait bool // as Request.Waits, or as a stint does
}

// enforce ends the process when a program passes its deadline or the memory limit, or is blocked for good.
func enforce(current *atomic.Pointer[allowance]) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	var deadlock deadlockDetector
	for range time.Tick(tick) {
		program := current.Load()
		if program != nil && time.Now().After(program.end) {
			stop(ExitTime)
		}
		if deadlock.sees(program) {
			stop(ExitBlocked)
		}
		metrics.Read(heap)
		if heap[0].Value.Uint64() > maxMemory {
			stop(ExitMemory)
		}
	}
}
