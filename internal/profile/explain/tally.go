package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/prof"
)

// A Tally sums the costs of one benchmark or profile by the user's line.
type Tally struct {
	source *locator
	name   bench.Benchmark
	total  Cost
	lines  map[position]*lineTally

	samples, collectorSamples float64 // of CPU
	waitSamples               float64
	harnessSamples            float64 // set-up and the testing package, while the timer ran

	vendored map[position]float64 // CPU samples by their innermost vendored line

	hiddenAllocs float64 // an operation: counted by the runtime, and in no profile

	profile  bool // totals come from the profile, and not from a run
	parallel bool
	notes    []string
}

// A position is a line of a scratch file.
type position struct {
	file string
	line int
}

func comparePositions(a, b position) int {
	return cmp.Or(strings.Compare(a.file, b.file), cmp.Compare(a.line, b.line))
}

type lineTally struct {
	function string
	cost     Cost
	// samples counts the CPU samples charged to the line, and within adds those
	// of the user's functions that it calls.
	samples, within float64
	memoryWithin    Cost // bytes and allocations, those of its callees too
	byActivity      map[activity]*Cost
	byCaller        map[position]*Cost // where it was inlined
}

func newTally(s *locator, name bench.Benchmark) *Tally {
	return &Tally{source: s, name: name, lines: map[position]*lineTally{}, vendored: map[position]float64{}}
}

// Files returns the files that any sample passed through, sorted.
func (t *Tally) Files() []string {
	files := map[string]bool{}
	for at := range t.lines {
		files[at.file] = true
	}
	return slices.Sorted(maps.Keys(files))
}

func (t *Tally) ownSamples() (sum float64) {
	for _, l := range t.lines {
		sum += l.samples
	}
	return sum
}

// addBenchmarkCPU charges each sample its share of an operation's CPU time. It
// returns the time so spent by the user's code and the harness.
func (t *Tally) addBenchmarkCPU(p *prof.Profile, cpuPerOp float64) (busy float64) {
	count, _ := p.TypeIndex("samples")
	for sample := range p.Samples() {
		if IsTimed(sample) {
			n := float64(sample.Values[count])
			t.addCPU(sample.Stack, n, n)
		}
	}
	each := cpuPerOp / max(t.samples, 1)
	t.scale(Cost{Ns: each})
	return each * (t.ownSamples() + t.harnessSamples)
}

// fitToClock makes the lines add up to an operation's wall time. What snapshots
// found the benchmark's goroutines waiting for goes to those lines. The rest goes
// by CPU time, which is more than the clock's on several cores, and less on a
// busy machine.
func (t *Tally) fitToClock(busy float64, snapshots []*prof.Profile) {
	var seen float64
	each := func(visit func(stack []prof.Frame, own []ownFrame, goroutines float64)) {
		for _, snapshot := range snapshots {
			for sample := range snapshot.Samples() {
				own := t.source.ownFrames(sample.Stack)
				if len(own) == 0 || !onBenchmarkGoroutine(sample.Stack) || !IsTimed(sample) {
					continue
				}
				if beneath := sample.Stack[:own[0].index]; !slices.ContainsFunc(beneath, isHarness) {
					visit(sample.Stack, own, float64(sample.Values[0]))
				}
			}
		}
	}
	each(func(stack []prof.Frame, _ []ownFrame, goroutines float64) {
		seen += goroutines
		if isParked(stack) {
			t.waitSamples += goroutines
		}
	})
	waiting := min(t.total.Ns*t.waitSamples/max(seen, 1), max(t.total.Ns-busy, 0))
	if busy > 0 {
		t.scale(Cost{Ns: (t.total.Ns - waiting) / busy})
	}
	each(func(stack []prof.Frame, own []ownFrame, goroutines float64) {
		if isParked(stack) {
			t.charge(stack, own, Cost{Ns: waiting * goroutines / t.waitSamples})
		}
	})
}

func isParked(stack []prof.Frame) bool {
	return hasAnyPrefix(stack[0].Function, "runtime.gopark", "syscall.", "internal/runtime/syscall", "runtime.cgocall")
}

// onBenchmarkGoroutine knows a benchmark's, a test's and a command's main one. It takes a
// stack that lost its root for one of them.
func onBenchmarkGoroutine(stack []prof.Frame) bool {
	const cpuStackDepth = 64 // the most frames that the runtime records for a CPU sample
	return len(stack) >= cpuStackDepth || slices.ContainsFunc(stack, func(f prof.Frame) bool {
		isRoot := f.Function == "testing.(*B).runN" || f.Function == "testing.tRunner" || f.Function == "runtime.main"
		return isRoot || strings.HasPrefix(f.Function, "testing.(*B).whet_RunParallel.")
	})
}

func (t *Tally) addCPU(stack []prof.Frame, samples, ns float64) {
	t.samples += samples
	if slices.ContainsFunc(stack, isCollector) {
		t.collectorSamples += samples
	}
	own := t.source.ownFrames(stack)
	if !t.charge(stack, own, Cost{Ns: ns}) {
		if len(own) > 0 && !inTimerCall(stack) {
			t.harnessSamples += samples
		}
		return
	}
	t.line(own[0]).samples += samples
	t.eachLine(own, func(line *lineTally) { line.within += samples })
	if at, ok := t.source.vendoredFrame(stack[:own[0].index]); ok {
		t.vendored[at] += samples
	}
}

// eachLine visits the lines of a stack, a recursive one only once.
func (t *Tally) eachLine(own []ownFrame, visit func(*lineTally)) {
	for i, frame := range own {
		if !slices.ContainsFunc(own[:i], func(f ownFrame) bool { return f.position == frame.position }) {
			visit(t.line(frame))
		}
	}
}

// addBreakdown adds those units in which pick is 1. It returns their sum over
// all samples, whether the user's or not.
func (t *Tally) addBreakdown(breakdown bench.Breakdown, pick Cost) (sum Cost) {
	for _, term := range breakdown.Terms {
		read := costReader(term.Profile)
		for sample := range term.Profile.Samples() {
			var cost Cost
			cost.Add(read(sample.Values).times(pick), term.Factor)
			if !inTimerCall(sample.Stack) {
				sum.Add(cost, 1)
				t.charge(sample.Stack, t.source.ownFrames(sample.Stack), cost)
			}
		}
	}
	return sum
}

// charge gives a cost to the innermost of the user's frames, and reports whether
// it did. The harness and set-up are charged to nobody.
func (t *Tally) charge(stack []prof.Frame, own []ownFrame, cost Cost) bool {
	if len(own) == 0 {
		return false
	}
	frame, beneath := own[0], stack[:own[0].index]
	if slices.ContainsFunc(beneath, isHarness) || slices.ContainsFunc(own, t.source.isSetup) {
		return false
	}
	if t.isOfTheTest(frame, beneath) {
		return false
	}
	line := t.line(frame)
	line.cost.Add(cost, 1)
	if memory := (Cost{Bytes: cost.Bytes, Allocs: cost.Allocs}); memory != (Cost{}) {
		t.eachLine(own, func(line *lineTally) { line.memoryWithin.Add(memory, 1) })
	}
	entry(line.byActivity, whenStartingUp(classify(beneath), stack)).Add(cost, 1)
	if stack[frame.index].Inlined && len(own) > 1 && own[1].index == frame.index+1 {
		t.line(own[1])
		entry(line.byCaller, own[1].position).Add(cost, 1)
	}
	return true
}

// isOfTheTest reports whether a test workload's frame is its own code, which prepares
// inputs and checks results, and is no part of the product. Nor is growing the stack, which
// happens again only because each run of a test starts on a new goroutine.
func (t *Tally) isOfTheTest(frame ownFrame, beneath []prof.Frame) bool {
	if t.profile || t.name.Kind() != bench.TestKind {
		return false
	}
	growsStack := func(f prof.Frame) bool { return hasAnyPrefix(f.Function, "runtime.morestack", "runtime.newstack") }
	return strings.HasSuffix(frame.file, "_test.go") || slices.ContainsFunc(beneath, growsStack)
}

func (t *Tally) line(frame ownFrame) *lineTally {
	line := entry(t.lines, frame.position)
	if line.byActivity == nil {
		line.function, line.byActivity, line.byCaller = frame.function, map[activity]*Cost{}, map[position]*Cost{}
	}
	return line
}

func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// scale multiplies every line's cost, unit by unit.
func (t *Tally) scale(factors Cost) {
	for _, line := range t.lines {
		line.cost, line.memoryWithin = line.cost.times(factors), line.memoryWithin.times(factors)
		for _, cost := range line.byActivity {
			*cost = cost.times(factors)
		}
		for _, cost := range line.byCaller {
			*cost = cost.times(factors)
		}
	}
}

func (t *Tally) attributed() (sum Cost) {
	for _, line := range t.lines {
		sum.Add(line.cost, 1)
	}
	return sum
}

func isHarness(f prof.Frame) bool { return symbol.IsTesting(f.Function) }

// inTimerCall reports whether a sample is of starting or stopping the timer,
// which no benchmark counts.
func inTimerCall(stack []prof.Frame) bool {
	return slices.ContainsFunc(stack, func(f prof.Frame) bool {
		return isHarness(f) && strings.HasSuffix(f.Function, "Timer")
	})
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
