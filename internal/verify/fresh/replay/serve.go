package replay

import (
	"bufio"
	"encoding/gob"
	"io"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"
)

const (
	maxMemory = 1 << 30
	// garbage is how much may pile up before it is collected. That is done between timings, as
	// a collection would fall on one of them by chance.
	garbage = 8 << 20
	// warmUp is how long the inputs of a request's Warm are repeated.
	warmUp = 100 * time.Microsecond
)

// Serve ends the capture, and answers requests until the standard input ends. It does not return.
func Serve() {
	captured.Lock()
	On = false
	captured.Unlock()
	// The swap is in place, as the user's code may have kept os.Stdout.
	pipe := *os.Stdout
	*os.Stdout = *os.Stderr
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(maxMemory / 2)
	limitMemory()
	var deadline atomic.Int64
	go enforce(&deadline)

	_, _ = io.WriteString(&pipe, Greeting) // a broken pipe shows below
	requests, replies := gob.NewDecoder(bufio.NewReader(os.Stdin)), gob.NewEncoder(&pipe)
	err := replies.Encode(listTaps())
	s := &server{}
	s.touchHeap()
	for err == nil {
		var req Request
		if err = requests.Decode(&req); err == nil {
			start := processorTime()
			deadline.Store(int64(start + req.Limit))
			reply := s.answer(&req)
			deadline.Store(0)
			reply.Used = processorTime() - start
			err = replies.Encode(reply)
		}
	}
	os.Exit(1) // package testing may take a status of 0 for a fault
}

// enforce ends the process when its processor time passes a deadline, unless that is 0.
func enforce(deadline *atomic.Int64) {
	for range time.Tick(100 * time.Millisecond) {
		if end := deadline.Load(); end != 0 && int64(processorTime()) > end {
			os.Exit(ExitLimit)
		}
	}
}

type server struct {
	*Request
	stats runtime.MemStats
	live  uint64 // bytes, after the last collection
}

// touchHeap has the system supply pages now, and not during the first timings.
func (s *server) touchHeap() {
	runtime.GC()
	runtime.KeepAlive(slices.Repeat([]byte{1}, 2*garbage))
	s.collect()
}

func (s *server) collect() {
	runtime.GC()
	runtime.ReadMemStats(&s.stats)
	s.live = s.stats.HeapAlloc
}

func (s *server) collectIfDue() {
	if s.stats.HeapAlloc > s.live+max(garbage, s.live/2) {
		s.collect()
	}
}

func (s *server) answer(req *Request) (reply Reply) {
	s.Request = req
	if req.Try {
		for _, in := range req.Inputs {
			reply.Outcomes = append(reply.Outcomes, s.try(in))
		}
		return reply
	}
	s.collectIfDue()
	made := map[variant]reflect.Value{}
	warm, lead, timed := s.bindAll(req.Warm, made), s.bindAll(req.Lead, made), s.bindAll(req.Inputs, made)
	runAll(warm)
	// The other version has just had the processor, and its caches and branch history.
	for start := time.Now(); req.Consumed == 0 && len(warm) > 0 && time.Since(start) < warmUp; {
		runAll(warm)
	}
	reply.Cost, _ = s.measure(lead, timed)
	return reply
}

// A variant names one argument of an input.
type variant struct {
	Input
	arg int
}

func (s *server) callOf(in Input) *call { return captured.taps[s.Tap].calls[in.Call] }

// bindAll returns the calls for some inputs. made has the variants so far.
func (s *server) bindAll(inputs []Input, made map[variant]reflect.Value) (runs []func()) {
	for _, in := range inputs {
		c := s.callOf(in)
		args := make([]reflect.Value, len(c.args))
		for i := range args {
			switch v := (variant{in, i}); {
			case s.Consumed.Has(i):
				args[i], _ = c.copyOf(i, in.Variation)
			case !in.Args.Has(i) && i == 0 && s.KeepsReceiver:
				args[i] = captured.taps[s.Tap].receiverOf(c)
			case !in.Args.Has(i):
				args[i] = c.shared(i)
			case made[v].IsValid():
				args[i] = made[v]
			default:
				args[i], _ = c.copyOf(i, in.Variation)
				made[v] = args[i]
			}
		}
		run, _ := c.with(args)
		runs = append(runs, run)
	}
	return runs
}

func (c *call) with(args []reflect.Value) (run func(), results []reflect.Value) {
	var pointers []any
	for _, arg := range args {
		pointers = append(pointers, arg.Addr().Interface())
	}
	run, pointers = c.bind(pointers)
	for _, pointer := range pointers {
		results = append(results, reflect.ValueOf(pointer).Elem())
	}
	return run, results
}

// runAll goes on after a call that panics, and reports whether any did.
func runAll(runs []func()) (panicked bool) {
	next := 0
	defer func() {
		if recover() != nil {
			runAll(runs[next+1:])
			panicked = true
		}
	}()
	for ; next < len(runs); next++ {
		runs[next]()
	}
	return false
}

// measure takes the wall's time, which is the finer, unless the processor's is less.
func (s *server) measure(lead, runs []func()) (_ Cost, panicked bool) {
	runAll(lead)
	if s.Counts || s.Try {
		runtime.ReadMemStats(&s.stats)
	}
	bytes, allocs := s.stats.TotalAlloc, s.stats.Mallocs
	used := processorTime()
	start := time.Now()
	panicked = runAll(runs)
	took := time.Since(start)
	if used = processorTime() - used; used > 0 && hasFineClock {
		took = min(took, used+time.Microsecond) // which is what it is rounded down to
	}
	runtime.ReadMemStats(&s.stats)
	return Cost{float64(max(took, 1)), float64(s.stats.TotalAlloc - bytes), float64(s.stats.Mallocs - allocs)}, panicked
}

// A trial is one run of an input.
type trial struct {
	args, results []reflect.Value
	private       bool
	cost          Cost
	panicked      bool
}

func (c *call) newTrial(v Variation) *trial {
	t := &trial{}
	for i := range c.args {
		arg, private := c.copyOf(i, v)
		t.args, t.private = append(t.args, arg), t.private || private
	}
	return t
}

func (s *server) run(c *call, t *trial) (result uint64) {
	s.collectIfDue()
	run, results := c.with(t.args)
	t.cost, t.panicked = s.measure(nil, []func(){run})
	t.results = results
	return mix(publicDigestOf(t.results...), publicDigestOf(t.args...))
}

func (s *server) try(in Input) (o Outcome) {
	c := s.callOf(in)
	first, second := c.newTrial(in.Variation), c.newTrial(in.Variation)
	o.Input, o.Public, o.Private = digestOf(first.args...), publicDigestOf(first.args...), first.private
	if s.Describe {
		o.Args = describeAll(first.args)
		o.Found, o.Whole = find(s.Find, first.args)
	}
	o.Result = s.run(c, first)
	o.Panicked, o.Shape = first.panicked, shapeOf(first.results)
	o.Failed = slices.ContainsFunc(first.results, func(v reflect.Value) bool { return v.Type() == reflect.TypeFor[error]() && !v.IsNil() })
	if s.Describe {
		o.Results = describeAll(first.results)
	}
	isCaptured := in.Way == 0
	for i := range first.args {
		if isCaptured && digestOf(first.args[i]) != digestOf(second.args[i]) {
			o.Consumed |= Only(i)
		}
	}
	o.Steady = s.run(c, second) == o.Result
	o.Cost = Cost{min(first.cost.Nanoseconds, second.cost.Nanoseconds), min(first.cost.Bytes, second.cost.Bytes), min(first.cost.Allocs, second.cost.Allocs)}
	if o.Consumed.Has(0) {
		third := c.newTrial(in.Variation)
		third.args[0] = second.args[0]
		s.run(c, third)
		o.Reusable = !third.panicked && publicDigestOf(third.results...) == publicDigestOf(first.results...)
	}
	return o
}
