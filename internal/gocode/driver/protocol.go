package driver

// This file is compiled into whet and into every test binary, so that both ends
// of the pipe share one definition. It can import only the standard library.

import "time"

// A test binary serves requests, a JSON line each on its standard input, when
// envActive is set. Replies share standard output with whatever the benchmarks
// print, and are the lines that start with replyMark.
const (
	envActive = "WHET_DRIVER"
	envTests  = "WHET_TESTS"
	envWatch  = "WHET_WATCH"
	envPeak   = "WHET_PEAK"
	replyMark = "\x00whet:"
)

// UntimedLabel marks the CPU samples and the goroutines seen while the benchmark's timer was stopped.
const UntimedLabel = "whet.untimed"

// namesakeMark and a count follow the name of a benchmark function that an earlier
// one has too, as one in a package and one in its external tests may.
const namesakeMark = "#"

type request struct {
	List bool   `json:",omitempty"` // run each benchmark once, and name the leaves
	Seek string `json:",omitempty"` // run this leaf once, and hold it for Run
	// Via names the leaves to run once on the way there, for what they leave behind.
	Via []string `json:",omitempty"`
	Run *Run     `json:",omitempty"`
	// Done names the top-level tests that a list passes over.
	Done []string `json:",omitempty"`
}

type reply struct {
	Entered string            `json:",omitempty"` // progress, and not yet the answer
	Step    *Step             `json:",omitempty"` // as is this
	Failed  string            `json:",omitempty"` // the benchmark that failed
	Log     string            `json:",omitempty"` // and what it logged
	Names   []string          `json:",omitempty"`
	Skipped map[string]string `json:",omitempty"` // with Names: what each benchmark that skips itself logged
	Files   map[string]bool   `json:",omitempty"` // with Names: the paths looked at so far, and whether each was opened
	Sample  *Sample           `json:",omitempty"` // nil if the benchmark is missing or skips itself
}

// A Run asks for one sample of the benchmark that is held.
type Run struct {
	N       int     // 0 only ends a b.Loop loop that was kept going, so that what follows it runs
	Procs   int     `json:",omitempty"` // GOMAXPROCS; 0 for the process's own
	SkipGC  bool    `json:",omitempty"` // leave out the collection that precedes a run
	Profile Profile `json:",omitempty"`
	File    string  `json:",omitempty"` // where the profile goes
}

// A Profile is a kind of profile. Each covers only what follows the benchmark's
// last ResetTimer.
type Profile string

// The kinds of profile.
const (
	// CPUProfile is of one run, with UntimedLabel where the timer was stopped.
	CPUProfile Profile = "cpu"
	// AllocProfile, BlockProfile and MutexProfile hold only timed work, summed over
	// all the process's profiled runs. Every allocation counts, unscaled.
	AllocProfile Profile = "allocs"
	BlockProfile Profile = "block"
	MutexProfile Profile = "mutex"
	// Snapshots is a series of goroutine profiles, begun while the timer ran, with
	// UntimedLabel where it had stopped meanwhile. Each is a JSON string of its bytes.
	Snapshots Profile = "goroutine"
	// HeapSnapshots is such a series of heap profiles, each after a collection.
	// They hold what the process's timed work allocated, unscaled.
	HeapSnapshots Profile = "heap"
)

// A Sample holds the totals of one run of N iterations. All but Elapsed cover
// only the time during which the benchmark's timer ran.
type Sample struct {
	N             int
	Time          time.Duration
	CPU           time.Duration // of the whole process
	Elapsed       time.Duration // with set-up
	From, To      int64         // the timer's last reset and last stop, in Unix nanoseconds
	Allocs, Bytes uint64
	GCs           uint32
	// Idle is the part of Time in which no thread could run, as all slept or waited.
	// Only Interleave gives it.
	Idle time.Duration `json:"-"`
	// HadChildren says that a command started other programs. Windows does not tell.
	HadChildren bool `json:"-"`

	Memory     uint64 // that the runtime has taken from the system
	Peak       uint64 // the most that was resident; 0 where that is not known
	LiveHeap   uint64 // before the run
	Goroutines int    // after it
	Procs      int

	File      string            `json:",omitempty"` // of the benchmark's function
	Line      int               `json:",omitempty"`
	Loops     bool              `json:",omitempty"` // it called Loop
	Parallel  bool              `json:",omitempty"` // it called RunParallel
	Processed int64             `json:",omitempty"` // SetBytes
	Metrics   map[string]string `json:",omitempty"` // ReportMetric; as text, since JSON has no NaN

	Observation Observation `json:",omitzero"`
}

// A Step is the beginning or the end of a test, in a list.
type Step struct {
	Test            string
	Begins          bool
	IsPartial       bool // the pattern selects only some of its subtests
	Failed, Skipped bool

	// These are of all that happened since the step before.
	Time        time.Duration
	Observation Observation

	Blocks []Block `json:",omitempty"` // with the first step: all that have a counter
}

// An Observation is what a binary that watches tests saw of some code as it ran.
type Observation struct {
	// Hits is pairs of varints: the index of a block that ran, and how often it did.
	Hits   []byte `json:",omitempty"`
	CallsC bool   `json:",omitempty"`
	// LeftTimer says that a sample started a timer with time.AfterFunc, which was still pending.
	LeftTimer bool `json:",omitempty"`
}

// A Block is some statements that always run together.
type Block struct {
	File       string // its package's import path, a slash and its name
	From, To   int    // lines
	Statements int
}
