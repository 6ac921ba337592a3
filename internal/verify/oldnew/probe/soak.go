package probe

import (
	"bytes"
	"io"
	"reflect"
	"runtime"
	"time"
)

// A Soak is calls that are made over and over, unobserved, to see what they leave behind.
type Soak struct {
	Setup Program
	// Kept has one value or none. It is made once, and lives as long as the soak.
	Kept []Value
	// Argument says which item of each call the kept value replaces, from 1. With 0 it is the receiver.
	Argument int
	Steps    []Step // each turn takes the next, round and round
	From     int    // the number of the first turn
	// Split counts what runs after a turn's calls have returned apart from what runs before.
	Split bool
	// HoldEvery, if not 0, holds the results of one turn in so many, until the next census.
	HoldEvery int
}

// A Step is the calls of one turn, some of whose values differ from turn to turn.
type Step struct {
	Calls  Program
	Varied []Varied
	Way    Way
}

// A Stint asks for some turns of a soak, in stages that each end with a [Census].
type Stint struct {
	Soak   *Soak // or nil, to go on with the last one
	Stages []int // how many turns each has
	// Budget is the processor time after which a stage ends early.
	Budget time.Duration
	// Linger is a pause before each census, in which timers may fire.
	Linger time.Duration
	Dump   bool // whether to fill in Census.Dump
}

// A Census is the state of a process once its goroutines have come to rest.
type Census struct {
	Turns      int   // of the soak so far
	Live       int64 // the bytes that outlast two collections
	Pooled     int64 // and those that outlast only one, as what is in a sync.Pool does
	Held       int   // the turns whose results were held
	Pinned     int64 // and the bytes that only those kept, which are no part of Live
	Goroutines int
	Dump       string // of their stacks
	// Used is the processor time of the whole process, before the collections.
	Used time.Duration
	// Work is that of the stage's turns, and LateWork what followed their return, if Soak.Split.
	Work, LateWork time.Duration
}

// A Tally is what a stint found.
type Tally struct {
	Censuses []Census
	// Counts says how often each site has run in the soak, and LateCounts how often after a
	// return, if Soak.Split. Each run is in one of the two.
	Counts, LateCounts []uint32
}

const (
	// minTurns are made in a stage whatever its budget, so that it gives a rate.
	minTurns = 4
	// A stage whose calls wait ends after this many times its budget by the wall clock.
	waitFactor = 10
	// maxDump has room for hundreds of stacks. The rest are cut off.
	maxDump = 256 << 10
	// Goroutines get maxSettling of the processor to come to rest.
	maxSettling = 200 * time.Millisecond
)

// A soaker is a soak under way.
type soaker struct {
	Soak
	*run
	kept    reflect.Value
	sinks   []*bytes.Buffer // the writers that the kept value was given
	variers []varier        // one for each step
	turns   int
	held    int // the turns whose results are held
	tally   Tally
	dump    []byte
}

// soak carries out a stint. It has no fuel limit, as the request's timeout ends a call that hangs.
func (r *run) soak(stint *Stint) *Tally {
	if stint.Soak != nil {
		r.table.soaker = r.newSoaker(*stint.Soak)
	}
	s := r.table.soaker
	s.tally.Censuses = make([]Census, 0, len(stint.Stages))
	for _, turns := range stint.Stages {
		s.layOutFiles()
		work, lateWork := s.stage(turns, stint.Budget)
		time.Sleep(stint.Linger)
		census := s.census(stint.Dump)
		census.Work, census.LateWork = work, lateWork
		s.tally.Censuses = append(s.tally.Censuses, census)
	}
	return &s.tally
}

func (r *run) newSoaker(soak Soak) *soaker {
	r.quiet = true
	s := &soaker{Soak: soak, run: r, dump: make([]byte, maxDump)}
	s.tally.Counts, s.tally.LateCounts = make([]uint32, r.table.Sites), make([]uint32, r.table.Sites)
	for _, step := range soak.Steps {
		s.variers = append(s.variers, newVarier(step))
	}
	clear(meter.counts[:r.table.Sites])
	for _, root := range soak.Setup {
		r.root(root)
	}
	for _, v := range soak.Kept {
		s.keep(v)
	}
	if soak.Split {
		s.settle()
	}
	takeCounts(s.tally.Counts)
	return s
}

func (s *soaker) keep(v Value) {
	defer func() { _ = recover() }() // a maker rejected its arguments, and so every call will fail
	var t reflect.Type
	if s.Argument > 0 {
		call := s.Steps[0].Calls[0]
		t = s.function(call).Type().In(s.Argument - 1)
	}
	s.kept = s.build(v, t)
	s.findSinks(s.kept, 0)
}

// findSinks notes the buffers that a value holds as mere writers. They stand for files, and what
// piles up in them would hide the value's own growth.
func (s *soaker) findSinks(v reflect.Value, depth int) {
	const deepest = 8 // an encoder's buffered writer's writer, with room to spare
	if depth > deepest {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			s.findSinks(v.Field(i), depth+1)
		}
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			return
		}
		isWriter := v.Type() == reflect.TypeFor[io.Writer]()
		if isWriter && v.Elem().Type() == reflect.TypeFor[*bytes.Buffer]() && !v.Elem().IsNil() {
			s.sinks = append(s.sinks, (*bytes.Buffer)(v.Elem().UnsafePointer()))
		}
		s.findSinks(v.Elem(), depth+1)
	}
}

// layOutFiles gives the calls the files that they name, and clears away those that they wrote.
func (s *soaker) layOutFiles() {
	var calls Program
	for _, step := range s.Steps {
		calls = append(calls, step.Calls...)
	}
	home.begin(s.req.Files, calls)
	home.give()
}

// stage makes some turns, or as many as a budget allows.
func (s *soaker) stage(turns int, budget time.Duration) (work, lateWork time.Duration) {
	start, used := time.Now(), processorTime()
	isSpent := func() bool {
		elapsed := time.Since(start) // which is the cheaper clock
		return elapsed > budget && (processorTime()-used > budget || elapsed > waitFactor*budget)
	}
	for i := 0; i < turns && (i < minTurns || !isSpent()); i++ {
		if !s.Split {
			s.takeTurn()
			runtime.Gosched() // or else goroutines that would end at once pile up unstarted
			continue
		}
		work += timed(s.takeTurn, s.tally.Counts)
		lateWork += timed(s.yield, s.tally.LateCounts)
	}
	if !s.Split {
		work = processorTime() - used
	}
	return work, lateWork
}

// timed returns the processor time that passes during f, and adds the sites that run to counts.
func timed(f func(), counts []uint32) time.Duration {
	used := processorTime()
	f()
	used = processorTime() - used
	takeCounts(counts)
	return used
}

func takeCounts(into []uint32) {
	for site, n := range meter.counts[:len(into)] {
		if n > 0 {
			into[site] += n
			meter.counts[site] = 0
		}
	}
}

func (s *soaker) takeTurn() {
	i := s.turns % len(s.Steps)
	s.variers[i].vary(s.From + s.turns)
	s.turns++
	if s.holding = s.HoldEvery > 0 && s.turns%s.HoldEvery == 0; s.holding {
		s.held++
	}
	for _, call := range s.Steps[i].Calls {
		if len(s.Kept) == 0 {
			s.root(call)
		} else {
			s.callOnKept(call)
		}
	}
	s.forgetCalls()
	for _, sink := range s.sinks {
		sink.Reset()
	}
}

// forgetCalls drops what the probe notes of them, which must not pass for the code's own growth.
func (r *run) forgetCalls() {
	r.mu.Lock()
	r.calls, r.callbackArgs = nil, nil
	r.mu.Unlock()
	r.takeOutput()
}

// holdResults keeps those of a call, if this turn's are held.
func (r *run) holdResults(out []reflect.Value) {
	if r.holding {
		r.heldResults = append(r.heldResults, out...)
	}
}

func (s *soaker) callOnKept(call Value) {
	defer func() { _ = recover() }() // panics are compared elsewhere
	if s.Argument == 0 {
		s.holdResults(s.function(call).Call(s.arguments(call, s.kept)))
		return
	}
	args := s.arguments(call, reflect.Value{})
	args[s.Argument-1] = s.kept
	s.holdResults(s.function(call).Call(args))
}

// yield lets other goroutines run. With one processor that takes no look at them, whose cost would
// count as theirs.
func (s *soaker) yield() {
	if runtime.GOMAXPROCS(0) > 1 {
		s.settle()
		return
	}
	const handovers = 4 // from one goroutine to the next, as along a pipeline
	for range handovers {
		runtime.Gosched()
	}
}

// settle waits until no other goroutine can run, and returns their stacks. It goes by their
// states, and not by the clock, so that a busy machine gives the same answer.
func (s *soaker) settle() (dump []byte) {
	for used := processorTime(); ; {
		runtime.Gosched()
		dump = s.dump[:runtime.Stack(s.dump, true)]
		_, others, _ := bytes.Cut(dump, []byte("\n")) // the first is this one
		isBusy := bytes.Contains(others, []byte(" [runnable")) || bytes.Contains(others, []byte(" [running"))
		if !isBusy || processorTime()-used > maxSettling {
			return dump
		}
	}
}

func (s *soaker) census(withDump bool) Census {
	s.settle()
	c := Census{Turns: s.turns, Used: processorTime()}
	first := s.collect()
	c.Live = s.collect()
	c.Pooled = max(first-c.Live, 0)
	if s.held > 0 {
		c.Held, s.held, s.heldResults = s.held, 0, nil
		live := s.collect()
		c.Pinned, c.Live = max(c.Live-live, 0), live
	}
	c.Goroutines = runtime.NumGoroutine()
	if withDump {
		c.Dump = string(s.settle())
	}
	if s.Split {
		takeCounts(s.tally.LateCounts)
	} else {
		takeCounts(s.tally.Counts)
	}
	return c
}

// collect returns the bytes that are live, and lets finalizers run.
func (s *soaker) collect() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	s.settle()
	return int64(stats.HeapAlloc)
}
