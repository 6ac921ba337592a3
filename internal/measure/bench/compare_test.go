package bench

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/whet/whet/internal/base/stats"
)

const testBudget = 3 * time.Second

// outcome compares two programs on one machine.
func outcome(t *testing.T, base, head *program, decide decider) Outcome {
	t.Helper()
	p, err := newSampler(t.Context(), Benchmark{}, [2]subject{base, head}, false, base.rand)
	if err != nil {
		t.Fatal(err)
	}
	o, err := p.compare(t.Context(), decide)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func testScheduler() scheduler {
	return newScheduler(Benchmark{}, Options{Budget: testBudget, BusyBudget: 3 * testBudget}, 1)
}

// verdicts compares a program with a changed copy on many seeded machines, and
// returns the share of each verdict on time, and the mean time taken.
func verdicts(t *testing.T, base program, change func(head *program)) (map[Verdict]float64, time.Duration) {
	t.Helper()
	const machines = 100
	shares, total := map[Verdict]float64{}, time.Duration(0)
	for seed := range uint64(machines) {
		base := base
		base.machine = newMachine(seed)
		head := base
		change(&head)
		s := testScheduler()
		s.readsClock = head.throttle > 0
		c := outcome(t, &base, &head, s.fullComparison).Time
		if *c.Low > *c.Ratio || *c.Ratio > *c.High || math.IsInf(*c.High, 0) || math.Abs(c.Head/c.Base / *c.Ratio - 1) > 1e-9 {
			t.Fatalf("seed %d: %v to %v does not go with the ratio %v in [%v, %v]", seed, c.Base, c.Head, *c.Ratio, *c.Low, *c.High)
		}
		shares[c.Verdict] += 1.0 / machines
		total += base.clock
	}
	return shares, total / machines
}

func TestIdenticalCodeIsNeitherBetterNorWorse(t *testing.T) {
	if testing.Short() {
		t.Skip("it simulates 700 comparisons, many to the end of their budget")
	}
	for name, p := range map[string]program{
		"computing":             {ns: 100},
		"allocating":            {ns: 100, bytes: 64},
		"slow":                  {ns: 2e8},
		"moved by alignment":    {ns: 100, alignmentSpread: 0.01},
		"two kinds of process":  {ns: 100, bytes: 64, slowProcess: 0.3},
		"those, slow to start":  {ns: 100, slowProcess: 0.12, startUp: time.Second},
		"allocating, alignment": {ns: 100, bytes: 64, alignmentSpread: 0.01},
	} {
		if shares, _ := verdicts(t, p, func(*program) {}); shares[Better]+shares[Worse] > 0.011 {
			t.Errorf("%s: %v", name, shares)
		}
	}
}

func TestIdenticalComputingCodeIsSoonTheSame(t *testing.T) {
	shares, took := verdicts(t, program{ns: 100}, func(*program) {})
	if shares[Same] < 0.95 || took > testBudget/4+2*fullLongRun {
		t.Errorf("%v after %v", shares, took)
	}
}

func TestChangesAreFound(t *testing.T) {
	for name, c := range map[string]struct {
		base   program
		change func(*program)
		want   Verdict
	}{
		"5% more computing":    {program{ns: 100}, func(p *program) { p.ns *= 1.05 }, Worse},
		"10% less allocating":  {program{ns: 100, bytes: 64}, func(p *program) { p.ns *= 0.9 }, Better},
		"15% with no pinning":  {program{ns: 100}, func(p *program) { p.ns, p.noPinning = 115, true }, Worse},
		"20%, slow to start":   {program{ns: 100, startUp: time.Second}, func(p *program) { p.ns *= 1.2 }, Worse},
		"a slow one halved":    {program{ns: 2e8}, func(p *program) { p.ns /= 2 }, Better},
		"one call in 20,000":   {program{ns: 100}, func(p *program) { p.rareEvery, p.rareNs = 20_000, 600_000 }, Worse},
		"quicker but for that": {program{ns: 100}, func(p *program) { p.ns, p.rareEvery, p.rareNs = 90, 20_000, 800_000 }, Worse},
	} {
		shares, _ := verdicts(t, c.base, c.change)
		if shares[c.want] < 0.9 || shares[c.want]+shares[Unsure] < 0.999 {
			t.Errorf("%s: %v, want %s", name, shares, c.want)
		}
	}
}

func TestTheSizeOfAGainIsWhatGoTestWouldSee(t *testing.T) {
	var ratios []float64
	for seed := range uint64(40) {
		base := program{machine: newMachine(seed), ns: 100, collectorNs: 30, bytes: 512}
		head := base
		head.ns, head.collectorNs, head.bytes = 70, 10, 128
		c := outcome(t, &base, &head, testScheduler().fullComparison).Time
		if c.Verdict != Better {
			t.Fatalf("seed %d: %s", seed, c.Verdict)
		}
		ratios = append(ratios, *c.Ratio)
	}
	if got := stats.Median(ratios); math.Abs(got-0.7) > 0.03 {
		t.Errorf("the ratio is %.2f, want 0.70", got)
	}
}

func TestLargeChangeStopsEarly(t *testing.T) {
	shares, took := verdicts(t, program{ns: 1000, bytes: 512}, func(p *program) { p.ns /= 10 })
	if shares[Better] < 0.999 || took > testBudget/2+2*fullLongRun {
		t.Errorf("%v after %v", shares, took)
	}
}

func TestAChangeIsSoonFoundThoughProcessesDiffer(t *testing.T) {
	shares, took := verdicts(t, program{ns: 100, bytes: 64, slowProcess: 0.1}, func(p *program) { p.ns *= 1.3 })
	if shares[Worse] < 0.99 || took > testBudget+2*briefLongRun {
		t.Errorf("%v after %v", shares, took)
	}
}

func TestSlowBenchmarkWithNoSignOfChangeStopsSoon(t *testing.T) {
	if _, took := verdicts(t, program{ns: 2e9}, func(*program) {}); took > 18*2*time.Second {
		t.Errorf("took %v at 2 s an operation", took)
	}
}

func TestABusyMachineGetsTheLargerBudget(t *testing.T) {
	for _, busy := range []bool{false, true} {
		base := program{machine: newMachine(1), ns: 1e8}
		if base.jitter = 0.2; busy {
			base.interrupts = 0.01
			base.pause = 100 * time.Millisecond
		}
		head := base
		if outcome(t, &base, &head, testScheduler().fullComparison); (base.clock > 3*testBudget+2*fullLongRun) != busy {
			t.Errorf("busy %v: took %v", busy, base.clock)
		}
	}
}

func TestCalibrationGivesTheTimeOfALongRun(t *testing.T) {
	for name, p := range map[string]program{
		"fast":                 {ns: 1},
		"slow":                 {ns: 3e8},
		"set-up with no reset": {ns: 100, timedSetup: 30 * time.Millisecond},
		"timer stopped":        {ns: 50, untimedEach: time.Millisecond},
	} {
		p.machine = newMachine(1)
		p.interrupts = 1e-9
		c, err := p.calibrate(t.Context())
		if got := nsPerOp(c.full); err != nil || math.Abs(got/p.ns-1) > 0.15 || p.clock > 3*time.Second {
			t.Errorf("%s: %v ns/op after %v, want %v; error %v", name, got, p.clock, p.ns, err)
		}
	}
}

func TestOneOutlyingAlignmentDecidesNothing(t *testing.T) {
	for alignment := range alignments {
		outlier := func(p *program) { p.alignments = map[int]float64{alignment: 0.22} }
		if shares, _ := verdicts(t, program{ns: 100}, outlier); shares[Same] < 0.6 || shares[Same]+shares[Unsure] < 0.999 {
			t.Errorf("alignment %d is a quarter slower: %v", alignment, shares)
		}
	}
}

// rarely adds a cost that averages a share of the time, and is paid once in so much work.
func rarely(share float64, period time.Duration, waits bool) func(*program) {
	return func(p *program) {
		p.rareEvery, p.rareNs, p.rareWaits = int(float64(period)/p.ns), share*float64(period), waits
	}
}

func beside(change func(*program)) func(*program) {
	return func(p *program) {
		p.hasNeighbour = true
		change(p)
	}
}

func TestARareCostIsNeverTheSame(t *testing.T) {
	for name, c := range map[string]struct {
		base   program
		change func(*program)
		found  float64
	}{
		"5% every 300 ms":      {program{ns: 100}, rarely(0.05, 300*time.Millisecond, false), 0.9},
		"7% every 2 ms":        {program{ns: 100}, rarely(0.07, 2*time.Millisecond, false), 0.9},
		"a sleep of 400%":      {program{ns: 100}, rarely(4, 300*time.Millisecond, true), 0.99},
		"10% once a second":    {program{ns: 100, bytes: 64}, rarely(0.1, time.Second, false), 0.9},
		"every fifth slow one": {program{ns: 1e8}, rarely(0.2, 500*time.Millisecond, false), 0.9},
		"a sleep, when busy":   {program{ns: 100}, beside(rarely(0.05, 300*time.Millisecond, true)), 0.5},
		"the first call":       {program{ns: 100}, func(p *program) { p.lazySetup = 200 * time.Millisecond }, 0.9},
		"calibrated in stalls": {program{ns: 100, stalls: 2}, rarely(0.1, 300*time.Millisecond, false), 0.9},
		"a rate limit":         {program{ns: 100}, func(p *program) { p.throttle = 0.5 }, 0.8},
		"that, behind a gain":  {program{ns: 100}, func(p *program) { p.ns, p.throttle = 80, 1 }, 0.8},
		"behind a gain":        {program{ns: 100}, func(p *program) { p.ns = 80; rarely(1, 300*time.Millisecond, true)(p) }, 0.9},
	} {
		if shares, _ := verdicts(t, c.base, c.change); shares[Same]+shares[Better] > 0 || shares[Worse] < c.found {
			t.Errorf("%s: %v", name, shares)
		}
	}
}

func TestReadingTheClockAloneChangesNothing(t *testing.T) {
	shares, _ := verdicts(t, program{ns: 100, throttle: 1e-9}, func(*program) {})
	if shares[Better]+shares[Worse] > 0.011 || shares[Same] < 0.5 {
		t.Error(shares)
	}
}

func TestLosingARareCostIsAGainThoughMostCallsAreSlower(t *testing.T) {
	base := program{ns: 100}
	rarely(1, 300*time.Millisecond, false)(&base)
	if shares, _ := verdicts(t, base, func(p *program) { p.ns, p.rareEvery = 120, 0 }); shares[Better] < 0.9 || shares[Worse] > 0.05 {
		t.Error(shares)
	}
}

func TestARareAllocationIsNotTheSame(t *testing.T) {
	base := program{machine: newMachine(1), ns: 100}
	head := base
	head.rareEvery, head.rareBytes = 3e6, 300<<20
	if c := outcome(t, &base, &head, testScheduler().fullComparison).Bytes; c.Verdict != Worse || c.Head < 75 || c.Head > 110 {
		t.Errorf("%s at %v B/op, want worse at about 105", c.Verdict, c.Head)
	}
}

func TestASlowBenchmarkAmongManyHasFiniteBounds(t *testing.T) {
	base := program{machine: newMachine(1), ns: 1e9, bytes: 1 << 30}
	head, s := base, testScheduler()
	s.judge.criteria = newCriteria(Gate{}, 1000)
	o := outcome(t, &base, &head, s.fullComparison)
	if _, err := json.Marshal(o.Comparisons()); err != nil || o.Bytes.Verdict != Same {
		t.Errorf("bytes are %s; error %v", o.Bytes.Verdict, err)
	}
}

func TestAnEarlyOutcomeIsNeverTheSame(t *testing.T) {
	base := program{machine: newMachine(1), ns: 100}
	head, s := base, testScheduler()
	s.enough = func(o Outcome) bool { return *o.Time.High < 1.02 && *o.Time.Low > 0.98 }
	if c := outcome(t, &base, &head, s.fullComparison).Time; c.Verdict != Unsure || base.clock > fullLongRun {
		t.Errorf("%s after %v", c.Verdict, base.clock)
	}
}

func TestAProvisionalOutcomeShowsALargeGainHoweverShortTheBudget(t *testing.T) {
	for seed := range uint64(30) {
		base := program{machine: newMachine(seed), ns: 1e4, bytes: 5000}
		base.hasNeighbour = true
		head, s := base, testScheduler()
		head.ns /= 2
		s.Budget, s.BusyBudget = time.Millisecond, 0
		s.enough = func(o Outcome) bool { return *o.Time.High < 1 }
		if c := outcome(t, &base, &head, s.fullComparison).Time; *c.High >= 1 {
			t.Errorf("seed %d: %s, up to %.2f", seed, c.Verdict, *c.High)
		}
	}
}

func TestASpotCheckIsQuickAndSeesWhatTheSourceDoesNotTell(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*program)
		want   Verdict
	}{
		"nothing":              {func(*program) {}, Same},
		"a neighbour":          {beside(func(*program) {}), Same},
		"an unlucky alignment": {func(p *program) { p.alignments = map[int]float64{0: 0.4} }, Same},
		"twice the time":       {func(p *program) { p.ns *= 2 }, Unsure},
		"an allocation":        {func(p *program) { p.bytes = 8 }, Unsure},
		"one more goroutine":   {func(p *program) { p.goroutines++ }, Unsure},
	} {
		for seed := range uint64(30) {
			base := program{machine: newMachine(seed), ns: 100}
			head := base
			c.change(&head)
			if got := outcome(t, &base, &head, testScheduler().spotCheck).Time.Verdict; got != c.want || got == Same && base.clock > 400*time.Millisecond {
				t.Errorf("%s, seed %d: %s after %v", name, seed, got, base.clock)
			}
		}
	}
}

func TestDecidingLeavesTheEvidenceAsItIs(t *testing.T) {
	describe := func(e *evidence) string {
		text := fmt.Sprint(*e)
		for _, track := range e.tracks {
			text += fmt.Sprint(*track)
		}
		return text
	}
	base := program{machine: newMachine(1), ns: 100, bytes: 64}
	head, s := base, testScheduler()
	rarely(0.1, 300*time.Millisecond, false)(&head)
	s.readsClock = true
	outcome(t, &base, &head, func(e *evidence) (*step, Outcome) {
		before := describe(e)
		next, o := s.fullComparison(e)
		again, _ := s.fullComparison(e)
		if describe(e) != before || !reflect.DeepEqual(next, again) {
			t.Fatalf("after %d steady rounds it chose %+v and then %+v, or changed the evidence", e.steady().rounds, next, again)
		}
		return next, o
	})
}

func TestTheSignalPicksTheNextProcessPair(t *testing.T) {
	for name, c := range map[string]struct {
		signal signal
		pairs  int // that have each had a block
		want   step
	}{
		"nothing to confirm":          {noSignal, 1, step{pair: 0}},
		"no change, in one pair":      {seemsSame, 1, step{pair: 1}},
		"no change, in two":           {seemsSame, 2, step{pair: 0}},
		"a change, in two":            {seemsChanged, 2, step{pair: 2}},
		"a change that has faded":     {noSignal, 3, step{pair: 3}},
		"a change that lacks samples": {seemsChanged, 4, step{pair: 0}},
		"a change that lacks pairs":   {changedInThesePairs, 4, step{pair: 4, fresh: true}},
		"that, after the most pairs":  {changedInThesePairs, maxPairs, step{pair: maxPairs - alignments}},
	} {
		e := &evidence{startsQuickly: true}
		for round := range c.pairs * blockRounds {
			e.observe(step{pair: pairID(round / blockRounds)}, 0, time.Millisecond)
		}
		got := testScheduler().nextRound(e, trackEstimate{e.tracks[0], estimate{verdict: Unsure, signal: c.signal}})
		if *got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, *got, c.want)
		}
	}
}

func TestBriefRunsConfirmOnlyALargeGainOfAHeadThatAddsNoRareCost(t *testing.T) {
	for ns, wantBrief := range map[float64]bool{500: true, 950: false} {
		base := program{ns: 1000, machine: newMachine(1)}
		head := base
		head.ns = ns
		s := testScheduler()
		s.AddsNoRareCost = true
		var lengths []time.Duration
		o := outcome(t, &base, &head, func(e *evidence) (*step, Outcome) {
			next, o := s.fullComparison(e)
			if next != nil && next.method == Total {
				lengths = append(lengths, next.length)
			}
			return next, o
		})
		if o.Time.Verdict != Better || len(lengths) == 0 || (lengths[0] == briefLongRun) != wantBrief {
			t.Errorf("at %v ns: %v after long runs of %v", ns, o.Time.Verdict, lengths)
		}
	}
}
