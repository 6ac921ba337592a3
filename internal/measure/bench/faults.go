package bench

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
)

const (
	// A run of this many times fewer iterations shows whether cost depends on the count.
	growthSpan = 32
	// Short runs fit in caches, so only more than this is growth.
	clearGrowth = 2.5
	// They escape the collector too, which can be worth this much again.
	collectorFactor = 3
	// Less will do where the source passes b.N on as a number.
	sizeGrowth = 1.25

	// A benchmark that ignores b.N takes a small share of an empty loop's time.
	// One whose work was optimised away takes about as long as that loop, and so no more
	// than a nanosecond or two on any machine.
	ignoredCountFactor = 10
	emptyLoopFactor    = 1.4
	slowestEmptyLoopNs = 2

	// Time drifts if each of at least this many samples costs more than the one before, by
	// the first factor, and the last ones more than the first, by the second. Noise seldom
	// does both.
	minDriftSamples = 4
	driftStepFactor = 1.02
	driftFactor     = 2

	// From these lengths set-up costs enough to be worth a note.
	slowTimedSetup   = 20 * time.Millisecond
	slowUntimedSetup = 100 * time.Millisecond
)

// An inspection looks for mistakes in a benchmark itself.
type inspection struct {
	bench Benchmark
	calibration
	run   Run
	short []driver.Sample // of far fewer iterations than the run's
}

// A diagnosis is what an inspection found.
type diagnosis struct {
	faults []Note
	drifts bool // its time depends on what has run before
	// growth is the power of the iteration count with which an operation's cost
	// rises. It is 0 unless that is among the faults.
	growth float64
}

// applyTo adds the faults to an outcome. If time drifts, the two sides' histories
// differ, and so its verdict cannot stand.
func (d diagnosis) applyTo(o Outcome) Outcome {
	o.Faults = d.faults
	if d.drifts && o.Time.Method != Unaffected {
		o.Time.Verdict = Unsure
	}
	return o
}

func inspect(ctx context.Context, s subject, b Benchmark, c calibration, run Run) (r diagnosis, _ error) {
	in := inspection{bench: b, calibration: c, run: run}
	if c.reportsTime() {
		return r, nil
	}
	n := run.Samples[0].N / growthSpan
	areShortRunsTelling := n > 0 && c.setupTime() < slowUntimedSetup && c.fixedTime() < notableFixedTime
	if areShortRunsTelling {
		for range 3 { // of which the least disturbed counts
			sample, err := s.run(ctx, driver.Run{N: n})
			if err != nil {
				return r, err
			}
			in.short = append(in.short, sample)
		}
	}
	growth, drift := in.growth(), in.drift()
	faults := []Note{in.noWork(), growth, drift, in.slowSetup()}
	if b.Kind() != BenchmarkKind {
		faults = []Note{{Message: growth.Message}, {Message: drift.Message}} // it has no loop to mend
	}
	for _, fault := range faults {
		if fault.Message != "" {
			fault.Benchmark = b
			r.faults = append(r.faults, fault)
		}
	}
	if growth.Message != "" {
		r.growth = math.Log(in.growthFactor()) / math.Log(growthSpan)
	}
	r.drifts = drift.Message != ""
	return r, nil
}

// busyNs is the time of an operation, less what a busy machine or a second CPU adds.
func busyNs(s driver.Sample) float64 {
	if s.CPU > 0 {
		s.Time = min(s.Time, s.CPU)
	}
	return nsPerOp(s)
}

func leastBusyNs(samples []driver.Sample) float64 { return least(samples, busyNs) }

func (in inspection) ignoresCount() bool {
	return leastBusyNs(in.run.Samples) < emptyLoopNs()/ignoredCountFactor
}

func (in inspection) noWork() Note {
	ns := leastBusyNs(in.run.Samples)
	switch {
	case ns > slowestEmptyLoopNs || in.full.Parallel:
	case in.ignoresCount():
		return Note{
			IsIdle:  true,
			Message: "ignores b.N: it takes no longer for more iterations, so its ns/op means nothing",
			Fix:     "put the work in `for b.Loop() { … }`",
		}
	case ns < emptyLoopFactor*emptyLoopNs():
		return Note{
			IsIdle:  true,
			Message: fmt.Sprintf("takes %s, like an empty loop, so the compiler has probably optimised its work away", unit.Duration(ns)),
			Fix:     "loop with `for b.Loop()`, or pass inputs that are not constants and store the result in a package variable",
		}
	}
	return Note{}
}

// emptyLoopNs is this machine's time for an iteration that does nothing.
var emptyLoopNs = sync.OnceValue(func() float64 {
	const n = 200_000
	best := time.Hour
	for range 20 {
		start := time.Now()
		spin(n)
		best = min(best, time.Since(start))
	}
	return float64(best) / n
})

//go:noinline
func spin(n int) {
	for range n {
	}
}

func (in inspection) growthFactor() float64 {
	return leastBusyNs(in.run.Samples) / leastBusyNs(in.short)
}

func (in inspection) growth() Note {
	if len(in.short) == 0 {
		return Note{}
	}
	factor := in.growthFactor()
	seen := fmt.Sprintf("an op takes %s as long in a run of %d as in a run of %d", unit.Factor(factor), in.run.Samples[0].N, in.short[0].N)
	if in.allocatesHeavily() {
		factor /= collectorFactor
	}
	switch {
	case factor > sizeGrowth && usesCountAsSize(in.full.File, in.full.Line):
		return Note{Message: "uses b.N as a size: " + seen, Fix: "give the input a fixed size, and repeat the work in `for b.Loop()`"}
	case factor > clearGrowth:
		return Note{Message: "costs more with each iteration: " + seen, Fix: "start each iteration from the same state, or keep what it adds to bounded"}
	}
	return Note{}
}

// drift finds state that outlives a run, in the samples of the first process.
func (in inspection) drift() Note {
	samples := in.run.Samples[:min(len(in.run.Samples), minRounds)]
	byStep := func(a, b driver.Sample) int { return int(math.Copysign(1, busyNs(a)-driftStepFactor*busyNs(b))) }
	if len(samples) < minDriftSamples || !slices.IsSortedFunc(samples, byStep) {
		return Note{}
	}
	factor := leastBusyNs(samples[len(samples)-2:]) / busyNs(samples[0])
	if factor < driftFactor {
		return Note{}
	}
	return Note{
		Message: fmt.Sprintf("costs more each time it runs, %s over %d runs, so its time depends on what ran before", unit.Factor(factor), len(samples)),
		Fix:     "make the state that it adds to inside the benchmark, and start each iteration from the same state",
	}
}

func (in inspection) slowSetup() Note {
	outweighsTenOperations := in.fixedTime() > 10*in.full.Time/time.Duration(in.full.N)
	isTimerMostlyStopped := in.untimed() > 3*in.full.Time
	switch {
	case in.ignoresCount():
	case in.fixedTime() >= slowTimedSetup && outweighsTenOperations:
		return Note{
			Message: fmt.Sprintf("times its set-up, which takes %s and so dominates any short run", unit.Duration(float64(in.fixedTime()))),
			Fix:     "loop with `for b.Loop()`, or call b.ResetTimer after the set-up",
		}
	case in.setupTime() >= slowUntimedSetup && in.setupTime() > in.single.Time:
		return Note{
			Message: fmt.Sprintf("spends %s on set-up for every sample, which leaves time for few", unit.Duration(float64(in.setupTime()))),
			Fix:     "loop with `for b.Loop()`, or set up once and put the loop in b.Run",
		}
	case isTimerMostlyStopped && in.full.N >= growthSpan:
		return Note{
			Message: "spends most of its loop with the timer stopped, which is slow and disturbs what is timed",
			Fix:     "prepare the inputs before the loop, in place of b.StopTimer",
		}
	}
	return Note{}
}

// usesCountAsSize reports whether the function at a line passes b.N to a call,
// and has no loop that counts to it.
func usesCountAsSize(file string, line int) bool {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, file, nil, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	var function ast.Node
	for n := range ast.Preorder(syntax) {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			if fset.Position(n.Pos()).Line <= line && line <= fset.Position(n.End()).Line {
				function = n
			}
		}
	}
	if function == nil {
		return false
	}
	passed, counted := false, false
	for n := range ast.Preorder(function) {
		switch n := n.(type) {
		case *ast.CallExpr:
			passed = passed || slices.ContainsFunc(n.Args, mentionsCount)
		case *ast.ForStmt:
			if n.Cond != nil && mentionsCount(n.Cond) {
				counted = true
			}
		case *ast.RangeStmt:
			counted = counted || mentionsCount(n.X)
		}
	}
	return passed && !counted
}

func mentionsCount(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if sel, ok := n.(*ast.SelectorExpr); ok && sel.Sel.Name == "N" {
			return true
		}
	}
	return false
}
