package fix

import (
	"context"
	"time"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/rules"
	"github.com/whet/whet/internal/verify/oldnew"
)

// A project is the user's code, with the tools that read, build and run it. It
// observes, and leaves every decision about an edit to the search.
//
// [scratchProject] is the real one. The tests have a fake.
type project interface {
	// sites returns those of every rule, in the packages that hold the files.
	sites(ctx context.Context, v *version, files []string) ([]explain.Site, error)
	// sitesIn returns those of one function, and is much quicker.
	sitesIn(ctx context.Context, v *version, f function) ([]explain.Site, error)
	// rewrite applies a candidate of a site in a function. An error says why the result does not compile.
	rewrite(ctx context.Context, v *version, f function, c rules.Candidate) (snapshot, error)
	// locate returns where a site of some version starts and ends in the original source.
	locate(v *version, s site) (start explain.Place, endLine int, err error)
	// linesOf returns the lines of a function, in order.
	linesOf(v *version, f function) []int

	// build compiles the benchmarks of some packages.
	build(ctx context.Context, v *version, importPaths []string) error
	// profile runs a benchmark under the profilers, for longer if its cost is spread thin.
	// The error may be a [*benchmarkFailure].
	profile(ctx context.Context, v *version, b bench.Benchmark, isFlat bool) (*profile, error)
	// cost returns what some lines cost in a profile, with what they call, and the
	// largest share that this is of its time, bytes or allocations.
	cost(p *profile, file string, lines []int) (cost explain.Cost, share float64)
	// ownCost is like cost, but leaves out the user's functions that the lines call.
	ownCost(p *profile, file string, lines []int) (cost explain.Cost, share float64)
	// trace finds what each benchmark proper runs of the original, in the packages that hold
	// the files. The profiles say how long to wait. Even with an error it returns what it has.
	trace(ctx context.Context, files []string, profiles map[bench.Benchmark]*profile) (*coverage, error)
	// compare is [bench.Suite.Compare]. The error may be a [*benchmarkFailure].
	compare(ctx context.Context, before, after *version, b bench.Benchmark, enough stopRule) (bench.Outcome, error)
	// timeThreshold is the least change in time that compare calls better or worse.
	timeThreshold() float64

	// qualify reports whether a spare test can be repeated. If so, it updates the test to
	// what a warm run shows.
	qualify(ctx context.Context, t *test) (bool, error)
	// admit makes a workload of a test that has qualified.
	admit(t *test)
	// leaveOut gives up a test that failed through no edit's fault.
	leaveOut(failure *benchmarkFailure)

	// test runs the tests that can see the edits that a version adds to a base. It returns
	// the first that passes on the original and that they break, or else a summary.
	test(ctx context.Context, base, v *version) (Tests, *brokenTest, error)
	// retest runs only the package of a test that another version broke, in the same way.
	retest(ctx context.Context, v *version, earlier brokenTest) (*brokenTest, error)
	// compareBehaviour runs the edited functions and those of a base on the same inputs.
	compareBehaviour(ctx context.Context, base, v *version) (oldnew.Report, error)

	now() time.Time
	// status tells the user what is being done.
	status(format string, args ...any)
}

// A baseline is what is known of a project before the search begins.
type baseline struct {
	original   *version
	benchmarks []bench.Benchmark // the workloads, of any kind
	tests      []*test           // those of the workloads that are tests
	spareTests []*test           // that could become workloads
	production []*profile        // the profiles that the user gave, if any
	notes      []bench.Note      // for the report
}

// A snapshot is the files and binaries of a version. The search never looks inside one.
type snapshot struct {
	tree  *workspace.Tree
	suite *bench.Suite // nil where there is no benchmark
}

// A profile is of one benchmark in one version, or of production.
type profile struct {
	version *version
	files   []string       // of the user's, that its stacks pass through
	tally   *explain.Tally // the search reads it only through [project.cost]
	// The profiler fills these in for a benchmark, with the sites that are warm. Unlike the
	// profile's line numbers, they stay valid after edits.
	shares map[siteID]float64
	memory map[siteID]explain.Cost // what the lines of its own file allocate themselves
}

// shareOf returns a site's share if it is warm, and otherwise 0. The profile may be nil.
func (p *profile) shareOf(id siteID) float64 {
	if p == nil {
		return 0
	}
	return p.shares[id]
}

// A coverage says which lines of the original each benchmark runs, set-up included.
type coverage struct {
	instrumented map[string]bool // by file
	// ran holds, by file, the first line of each block that ran. It lacks the
	// benchmarks that could not be traced.
	ran map[bench.Benchmark]map[string][]int
}

// A benchmarkFailure says that a benchmark failed, crashed or hung in a version.
type benchmarkFailure struct {
	version   *version
	benchmark bench.Benchmark
	summary   string // one line
	cause     error
}

func (f *benchmarkFailure) Error() string { return f.cause.Error() }

func (f *benchmarkFailure) Unwrap() error { return f.cause }

// harm words the failure as a reason to reject an edit.
func (f *benchmarkFailure) harm() string { return "with it, " + f.summary }

// A brokenTest fails with some edits, and not on the original.
type brokenTest struct {
	id        gotest.ID
	underRace bool
}

// harm words the failure as a reason to reject an edit. It gives "" for nil.
func (t *brokenTest) harm() string {
	switch {
	case t == nil:
		return ""
	case t.underRace:
		return "breaks " + t.id.String() + " under the race detector"
	}
	return "breaks " + t.id.String()
}
