package bench

import (
	"fmt"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
)

// Options say which workloads to run, and how.
type Options struct {
	// Tests, as go test's -run, makes tests the workloads in place of benchmarks.
	Tests string
	// TestsUnasked makes them so in each package that has no benchmark.
	TestsUnasked bool
	// MostTests bounds how many tests become workloads, which are then those that run
	// the most code between them. With 0, all do that can be repeated.
	MostTests int
	// OnlyTests, unless it is empty, leaves out every other test, such as the subtests of these.
	OnlyTests []Benchmark

	// Exec makes a command the one workload: a main package, and then its arguments.
	Exec  string
	Stdin string // the user's file that the command reads as its standard input
	// ExitStatus is one with which the command may end, besides 0.
	ExitStatus int
	// SameOutput makes it a [Failure] of the head if its command prints or exits
	// otherwise than the base's.
	SameOutput bool

	// AddsNoRareCost says that the head has no work that it does only now and then, unless the
	// base has too. Brief long runs then confirm a large gain.
	AddsNoRareCost bool

	// Resources adds CPU time and peak memory to the units of every workload.
	Resources bool

	Bench, Skip string   // as go test's -bench and -skip
	CPUs        []int    // values of GOMAXPROCS; none for the default
	Short       bool     // as go test's -short
	Args, Env   []string // for the test binaries; Env adds to the user's

	SampleTime time.Duration // the length of a sample; 0 to calibrate
	Iterations int           // of a sample; 0 to calibrate
	MinRounds  int
	Budget     time.Duration // a benchmark, once the fewest rounds that give an interval are in
	BusyBudget time.Duration // if larger, replaces Budget for a comparison that a busy machine disturbs
	Timeout    time.Duration // for one run of a benchmark
	Method     Method
	Gate       Gate

	// Status is told what is being done now. It must not be nil.
	Status func(format string, args ...any)

	isSpotCheck bool // samples give only figures to show, and so may be shorter
}

// A Benchmark is a workload of any [Kind]: a benchmark that has no sub-benchmarks, a test
// or a command.
type Benchmark struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	Procs   int    `json:"procs,omitempty"` // 0 for the default
}

// String returns the name, with GOMAXPROCS where the user chose it.
func (b Benchmark) String() string {
	if b.Procs > 0 {
		return fmt.Sprintf("%s-%d", b.Name, b.Procs)
	}
	return b.Name
}

// A Verdict says how the head compares with the base.
type Verdict string

// Better and Worse are changes past the threshold, and Same is shown to lie
// within it. Unsure is neither: the evidence did not suffice.
const (
	Better Verdict = "better"
	Worse  Verdict = "worse"
	Same   Verdict = "same"
	Unsure Verdict = "unsure"
)

// A Comparison is the verdict on one benchmark in one unit.
type Comparison struct {
	Benchmark
	Unit string  `json:"unit"`
	Base float64 `json:"base"`
	Head float64 `json:"head"`
	// Ratio is Head over Base, and Low and High bound it. All three are nil
	// where Base is 0.
	Ratio   *float64 `json:"ratio"`
	Low     *float64 `json:"low"`
	High    *float64 `json:"high"`
	Verdict Verdict  `json:"verdict"`
	Method  Method   `json:"method,omitempty"`  // by which the ratio of times was observed
	Seconds float64  `json:"seconds,omitempty"` // that the comparison took, given with its time
}

// An Outcome holds a benchmark's comparisons in every unit.
type Outcome struct {
	Time, Bytes, Allocs Comparison
	Metrics             []Comparison // the benchmark's own, and then any CPU time and peak memory
	Runs                [2]Run       // base, head
	Faults              []Note       // in the head's benchmark itself
}

// Comparisons returns time, bytes, allocations and then the rest.
func (o Outcome) Comparisons() []Comparison {
	return append([]Comparison{o.Time, o.Bytes, o.Allocs}, o.Metrics...)
}

// Any reports whether time, bytes or allocations have the verdict.
func (o Outcome) Any(v Verdict) bool {
	return o.Time.Verdict == v || o.Bytes.Verdict == v || o.Allocs.Verdict == v
}

// A Run is one version's samples of a benchmark, in round order.
type Run struct {
	Samples []driver.Sample
	// Single is a sample of one iteration. It holds whatever the benchmark does
	// once however many iterations there are.
	Single driver.Sample
	// HasResources makes CPU time and peak memory two of [Run.OtherUnits].
	HasResources bool
}
