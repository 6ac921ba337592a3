package bench

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
)

// A Measurement is what one benchmark costs.
type Measurement struct {
	Benchmark
	NsPerOp float64 `json:"ns_per_op"`
	// Low and High bound NsPerOp as the machine was during the measurement.
	Low         float64            `json:"low"`
	High        float64            `json:"high"`
	BytesPerOp  float64            `json:"bytes_per_op"`
	AllocsPerOp float64            `json:"allocs_per_op"`
	Metrics     map[string]float64 `json:"metrics,omitempty"` // the benchmark's own, by unit
	Samples     int                `json:"samples"`

	Run        Run   `json:"-"`
	alignments []int // of each round
	faults     []Note
}

// A Survey is the measurements of some benchmarks.
type Survey struct {
	Machine    *workspace.Machine `json:"machine,omitempty"`
	Benchmarks []Measurement      `json:"benchmarks"` // in go test's order
	Notes      []Note             `json:"notes,omitempty"`
	Gate       Gate               `json:"-"`
}

// MeasureAll measures the selected benchmarks of the working tree. Of the request it
// reads only Patterns and Total.
//
// rivals picks groups of benchmarks, each of one package, that will be compared
// with each other. A group's are sampled in turn, as a base and a head are.
func MeasureAll(
	ctx context.Context, ws *workspace.Workspace, req Request, opts Options,
	rivals func([]Benchmark) ([][]Benchmark, error),
) (*Survey, error) {
	start := time.Now()
	s, err := Open(ctx, ws.Head, req.Patterns, opts)
	if err != nil {
		return nil, err
	}
	groups, err := rivals(s.Benchmarks)
	if err != nil {
		return nil, err
	}
	lanes := &lanes{suites: []*Suite{s}}
	defer lanes.close()
	survey, measured := &Survey{Machine: ws.Machine(), Gate: opts.Gate}, map[Benchmark]Measurement{}
	// A test that fails is taken out of the list, so that the next takes its place.
	for len(survey.Benchmarks) < len(s.Benchmarks) {
		b := s.Benchmarks[len(survey.Benchmarks)]
		if _, ok := measured[b]; !ok {
			group := []Benchmark{b}
			if i := slices.IndexFunc(groups, func(g []Benchmark) bool { return slices.Contains(g, b) }); i >= 0 {
				group = groups[i]
			}
			s.Status("measuring %s (%d of %d)", b, len(measured)+1, len(s.Benchmarks))
			if req.Total > 0 {
				// A budget is for two versions, so one benchmark takes at most half of it.
				s.Budget = min(opts.Budget, 2*req.shareOfTotal(start, len(s.Benchmarks)-len(measured)))
			}
			measurements, err := lanes.measure(ctx, group)
			if len(group) == 1 && s.LeavesOut(b, err) {
				survey.Benchmarks = subset.Where(survey.Benchmarks, func(m Measurement) bool { return slices.Contains(s.Benchmarks, m.Benchmark) })
				continue
			}
			if err != nil {
				return nil, err
			}
			for _, m := range measurements {
				measured[m.Benchmark] = m
			}
		}
		survey.Benchmarks = append(survey.Benchmarks, measured[b])
		survey.Notes = append(survey.Notes, measured[b].faults...)
	}
	survey.Notes = append(survey.Notes, s.Notes()...)
	return survey, s.WhyEmpty(req.Patterns)
}

// Against compares a measurement with another of its group, round by round, in
// one of the three standard units.
func (m Measurement) Against(base Measurement, name string, gate Gate) Comparison {
	c := newCriteria(gate, 1)
	if name != unit.Time {
		return c.compareAmounts(m.Benchmark, name, base.Run, m.Run)
	}
	s := series{}
	for i, alignment := range m.alignments {
		pair := pairID(alignment) // each keeps its first processes
		s[pair] = append(s[pair], math.Log(nsPerOp(m.Run.Samples[i])/nsPerOp(base.Run.Samples[i])))
	}
	est := c.estimateTime(s, alignments)
	return compareTime(m.Benchmark, base.NsPerOp, Steady, est.logRatio, est.verdict)
}

// lanes are processes of one version, so that each of a group's benchmarks can
// be held at once.
type lanes struct{ suites []*Suite }

func (l *lanes) close() {
	for _, s := range l.suites {
		s.Close()
	}
}

func (l *lanes) measure(ctx context.Context, group []Benchmark) ([]Measurement, error) {
	first := l.suites[0]
	for len(l.suites) < min(len(group), maxLanes) {
		l.suites = append(l.suites, first.withOwnProcesses())
	}
	for _, idle := range l.suites[min(len(group), maxLanes):] {
		idle.Close()
	}
	return withRetryAlone(ctx, first, group[0].Package, l.close, func(alone bool) ([]Measurement, error) {
		subjects := make([]subject, len(group))
		for i, b := range group {
			// Benchmarks that share a lane pay for their parents' set-up at each turn.
			subjects[i] = l.suites[i%maxLanes].sampled(b)
			if alone {
				subjects[i] = first.sampled(b)
			}
		}
		return measureInTurn(ctx, group, subjects, first.Options)
	})
}

const (
	maxLanes          = 16 // bounds the processes that are alive at once
	blockRoundsInTurn = 3  // in each alignment, when rivals are sampled
)

func measureInTurn(ctx context.Context, group []Benchmark, subjects []subject, opts Options) ([]Measurement, error) {
	all, calibrations := make([]Measurement, len(group)), make([]calibration, len(group))
	for i, s := range subjects {
		c, err := s.calibrate(ctx)
		if err != nil {
			return nil, err
		}
		all[i], calibrations[i] = Measurement{Benchmark: group[i], Run: Run{Single: c.single, HasResources: opts.hasResources()}}, c
	}
	var spent time.Duration
	for round := 0; ; round++ {
		alignment := 0
		if len(group) > 1 {
			alignment = round / blockRoundsInTurn % alignments // one alignment could favour one rival
		}
		for _, i := range rand.Perm(len(group)) {
			sample, err := sampleIn(ctx, subjects[i], alignment, calibrations[i].full.N)
			if err != nil {
				return nil, err
			}
			all[i].add(sample, alignment)
			spent += sample.Elapsed
		}
		isFair := len(group) == 1 || round+1 >= blockRoundsInTurn*alignments
		if round+1 >= opts.MinRounds && isFair && areSettled(all, opts, spent) {
			break
		}
	}
	for i, s := range subjects {
		var found diagnosis
		_, err := s.use(ctx, 0)
		if err == nil {
			found, err = inspect(ctx, s, group[i], calibrations[i], all[i].Run)
			all[i].faults = found.faults
		}
		if err == nil && opts.Resources && group[i].Kind() != CommandKind {
			err = all[i].takePeak(ctx, s, calibrations[i])
		}
		if err == nil {
			err = finish(ctx, s)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// takePeak replaces the peak of short samples, which end before the heap has reached its
// goal, with that of a long run.
func (m *Measurement) takePeak(ctx context.Context, s subject, c calibration) error {
	sample, err := s.run(ctx, driver.Run{N: c.iterationsFor(fullLongRun)})
	if sample.Peak > 0 {
		m.Metrics[unit.Peak] = float64(sample.Peak)
	}
	return err
}

// vagueMeasurementRadius is a log ratio. A wider interval says nothing, and a few more
// rounds narrow it fast.
const vagueMeasurementRadius = 0.4

// needsMoreSamples reports whether a measurement gets them whatever the budget.
func (m Measurement) needsMoreSamples() bool {
	isVague := math.Log(m.High/m.NsPerOp) > vagueMeasurementRadius && m.Samples < roundsToKnowNoise
	return isVague || math.IsInf(m.High, 0)
}

// areSettled lets a lone benchmark stop once its time is precise, and rivals once
// each is known to be ahead of the next or level with it. Precision is less
// urgent than a verdict, so it gets less of the budget.
func areSettled(all []Measurement, opts Options, spent time.Duration) bool {
	if slices.ContainsFunc(all, Measurement.needsMoreSamples) {
		return false
	}
	if len(all) == 1 {
		m := all[0]
		isPrecise := m.Samples >= minRounds && m.High/m.NsPerOp-1 <= opts.Gate.Threshold(unit.Time)
		return isPrecise || spent >= opts.minorBudget()
	}
	ranked := slices.SortedFunc(slices.Values(all), func(a, b Measurement) int { return cmp.Compare(a.NsPerOp, b.NsPerOp) })
	for i, m := range ranked[1:] {
		c := m.Against(ranked[i], unit.Time, opts.Gate)
		if c.Verdict == Unsure || math.IsInf(*c.High, 0) {
			budgetOfOne := opts.Budget / 2 // as the budget is for two versions
			return spent >= budgetOfOne*time.Duration(len(all))
		}
	}
	return true
}

func sampleIn(ctx context.Context, s subject, alignment, n int) (driver.Sample, error) {
	if _, err := warmUp(ctx, s, alignment, n); err != nil {
		return driver.Sample{}, err
	}
	return s.run(ctx, driver.Run{N: n})
}

func (m *Measurement) add(sample driver.Sample, alignment int) {
	m.Run.Samples, m.alignments = append(m.Run.Samples, sample), append(m.alignments, alignment)
	times, first := m.Run.Values(unit.Time), nsPerOp(m.Run.Samples[0])
	for i, ns := range times {
		times[i] = math.Log(ns / first)
	}
	m.Samples, m.Metrics = len(times), map[string]float64{}
	m.BytesPerOp, m.AllocsPerOp = m.Run.Typical(unit.Bytes), m.Run.Typical(unit.Allocs)
	for _, name := range m.Run.OtherUnits() {
		m.Metrics[name] = m.Run.Typical(name)
	}
	ns := stats.Summarize(times).Interval(shownAlpha).Map(func(x float64) float64 { return first * math.Exp(x) })
	m.NsPerOp, m.Low, m.High = ns.Mid, ns.Low, ns.High
}
