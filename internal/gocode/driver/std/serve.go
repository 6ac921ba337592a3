//go:build ignore

// This file joins package testing/internal/testdeps, which every test binary
// links. It answers whet's requests from within the walk over the benchmarks,
// so that TestMain and a parent's set-up run once for many samples.

package testdeps

import (
	"encoding/json"
	"fmt"
	"internal/platform"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

type server struct {
	requests *json.Decoder
	replies  *os.File
	procs    int // GOMAXPROCS as TestMain left it

	pending   *request // nil once answered
	closed    bool
	fromStart bool     // the walk began after the pending request came
	leaves    []string // found so far, for a list
	skipped   map[string]string
	met       map[string]int // how often the walk has come to each name

	entered time.Time
	peak    *peakMeter // nil unless whet asks
	timer
}

func init() {
	if os.Getenv(envActive) == "" {
		return
	}
	os.Unsetenv(envActive) // a test binary that starts itself must run as usual
	s := &server{requests: json.NewDecoder(os.Stdin), replies: os.Stdout}
	testing.Whet = s
	if os.Getenv(envPeak) != "" {
		s.peak = new(peakMeter)
	}
	if os.Getenv(envTests) != "" {
		os.Unsetenv(envTests)
		testing.WhetTests = &testServer{server: s}
		releasePortsAtOnce()
	}
	os.Stdin, _ = os.Open(os.DevNull)
	runtime.MemProfileRate = 0
}

// next waits for a request, unless one is pending. It is nil when whet has gone.
func (s *server) next() *request {
	if s.pending == nil && !s.closed {
		s.pending, s.fromStart, s.leaves, s.skipped = new(request), false, nil, map[string]string{}
		if s.requests.Decode(s.pending) != nil {
			s.pending, s.closed = nil, true
		} else if s.pending.Seek != "" {
			filesSeen()
		}
	}
	return s.pending
}

func (s *server) send(r reply) {
	line, err := json.Marshal(r)
	if err != nil {
		panic(err)
	}
	s.replies.WriteString("\n" + replyMark + string(line) + "\n")
}

func (s *server) answer(r reply) {
	s.pending = nil
	s.send(r)
}

func (s *server) Walk() bool {
	if s.procs == 0 {
		s.procs = runtime.GOMAXPROCS(0)
	}
	if s.pending != nil && s.fromStart {
		s.answer(reply{Names: s.leaves, Skipped: s.skipped, Files: filesSeen()}) // a whole walk has passed
	}
	waiting := s.next() != nil
	s.fromStart, s.met = true, map[string]int{}
	return waiting
}

func filesSeen() map[string]bool {
	files := map[string]bool{}
	platform.WhetFiles(func(dir, name string, opened bool) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		name = filepath.Clean(name)
		files[name] = files[name] || opened
	})
	return files
}

// id tells the benchmark that the walk met last under a name from its namesakes.
// Package testing does that itself only for sub-benchmarks.
func (s *server) id(name string) string {
	if earlier := s.met[name] - 1; earlier > 0 {
		return fmt.Sprintf("%s%s%02d", name, namesakeMark, earlier)
	}
	return name
}

// leadsTo reports whether the benchmark that the walk has come to is a leaf, or above it.
func (s *server) leadsTo(name, leaf string) bool {
	return leaf == s.id(name) || strings.HasPrefix(leaf, name+"/")
}

func (s *server) Enter(name string) bool {
	s.met[name]++
	r := s.pending
	if r == nil {
		return false
	}
	isListing := r.List && s.fromStart
	isOnTheWay := slices.ContainsFunc(r.Via, func(leaf string) bool { return s.leadsTo(name, leaf) })
	if !isListing && !isOnTheWay && !s.leadsTo(name, r.Seek) {
		return false
	}
	s.send(reply{Entered: s.id(name)})
	if s.peak != nil {
		s.peak.begin(name, 1)
	}
	s.entered = time.Now()
	s.timer.begin()
	return true
}

func (s *server) Left(b *testing.B, leaf bool) {
	switch r, id := s.pending, s.id(b.Name()); {
	case r == nil:
	case r.Seek != "" && !s.leadsTo(b.Name(), r.Seek):
		// go test too goes on after a failure.
	case b.Failed():
		s.answerRun(b)
	case r.List && b.Skipped():
		s.skipped[id] = b.WhetResult().Log
	case leaf && r.List:
		s.leaves = append(s.leaves, id)
	case leaf && r.Seek == id:
		s.hold(b)
	}
}

// costlySetup is from where a b.Loop loop is kept going between samples.
const costlySetup = 2 * time.Millisecond

// hold serves runs of a leaf until another is asked for.
func (s *server) hold(b *testing.B) {
	// Metrics are reported after the loop, so then it must end each time.
	first := b.WhetResult()
	stay := first.Loops && len(first.Extra) == 0 && time.Since(s.entered)-first.T > costlySetup
	s.answerRun(b)
	for r := s.next(); r != nil && r.Run != nil; r = s.next() {
		if r.Run.N == 0 {
			endLoop(b)
		} else {
			s.run(b, r.Run, stay)
		}
		s.answerRun(b)
	}
	if endLoop(b); b.Failed() && s.pending != nil {
		s.answerRun(b)
	}
	s.setProcs(0)
}

func (s *server) run(b *testing.B, run *Run, stay bool) {
	if s.peak != nil && !run.SkipGC {
		s.peak.begin(b.Name(), run.N)
	}
	s.setProcs(run.Procs)
	if stay && !testing.WhetWaiting() {
		b.WhetSample(1, false, true)
		s.timer.resets = 1 // as each sample will now have
	}
	s.timer.profile(run, func() {
		s.entered = time.Now()
		b.WhetSample(run.N, run.SkipGC, stay)
	})
}

func endLoop(b *testing.B) {
	if testing.WhetWaiting() {
		b.WhetSample(0, false, false)
	}
}

func (s *server) setProcs(procs int) {
	if procs == 0 {
		procs = s.procs
	}
	if procs != runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(procs)
	}
}

// goroutines leaves out the one that keeps a loop going.
func goroutines() int {
	if testing.WhetWaiting() {
		return runtime.NumGoroutine() - 1
	}
	return runtime.NumGoroutine()
}

func (s *server) answerRun(b *testing.B) {
	result := b.WhetResult()
	switch {
	case result.Failed:
		s.answer(reply{Failed: s.id(b.Name()), Log: result.Log})
	case result.Skipped:
		s.answer(reply{})
	default:
		sample := &Sample{
			N: result.N, Time: result.T, CPU: s.timer.cpu, Elapsed: time.Since(s.entered),
			Allocs: result.MemAllocs, Bytes: result.MemBytes, GCs: result.GCs, Memory: result.Memory,
			Procs: runtime.GOMAXPROCS(0), Parallel: result.Parallel, Processed: result.Bytes,
			From: s.timer.from.UnixNano(), To: s.timer.to.UnixNano(), Goroutines: goroutines(),
			LiveHeap: result.LiveHeap, Loops: result.Loops, Metrics: map[string]string{},
		}
		sample.File, sample.Line = result.Function.FileLine(result.Function.Entry())
		for unit, value := range result.Extra {
			sample.Metrics[unit] = strconv.FormatFloat(value, 'g', -1, 64)
		}
		if s.peak != nil {
			sample.Peak = peakMemory()
		}
		if observe != nil {
			sample.Observation = *observe(true)
		}
		s.answer(reply{Sample: sample})
	}
}
