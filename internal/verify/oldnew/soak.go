package oldnew

// This file runs soaks for one target: it chooses their programs, and screens them.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// maxCover bounds the programs that are repeated as they are, to take every path.
	maxCover = 32
	// What goroutines do is not told by the paths of the call, so maxSpread more are taken for them.
	maxSpread = 32
	// The first maxSeeds of those, and as many others, are repeated with other values too.
	maxSeeds = 4
	// A program that is larger than this is varied only if no other reaches some new keeping. The
	// fuzzer's longest inputs would make any bound in entries look too high.
	modestSize = 256

	// A step is screened in two stages, after warmTurns in which pools and tables fill. Each more
	// than doubles the turns so far, so that a map or slice that gets an entry a turn grows in both.
	warmTurns, firstScreenTurns, screenTurns = 32, 64, 160
	screenStageTime                          = 10 * time.Millisecond
	// The runtime's own records make the heap wander by less than heapNoise in most stages.
	heapNoise = 256

	// A stint is taken to hang once it has overrun its stages' budgets by stintGrace.
	stintGrace = 5 * time.Second
)

// A soaker measures the footprint of one target.
type soaker struct {
	*fuzzTarget
	exposure
	bounds    [2][]int64
	procs     int           // the GOMAXPROCS of its processes
	screening time.Duration // the processor time for that

	// heavy is the largest call that the tests make, or nil if all are modest.
	heavy probe.Program
	// classes has programs of many kinds that reach a new keeping.
	classes []probe.Program

	runs      []uint32 // the most that each site of the new version ran in any soak
	unawaited measured // a doubt about work that runs after a return, if it has a message
	found     []measured
	isClaimed bool // whether what it found is in the report
}

// A measured is a footprint that has no function yet.
type measured struct {
	Footprint
	holder   string
	inValue  bool // whether it lasts only as long as a value that the caller keeps
	isMemory bool // whether it states memory that is kept
}

func newSoaker(t *fuzzTarget) *soaker {
	s := &soaker{fuzzTarget: t, exposure: t.exposureOf(t.funcReach), procs: 1, runs: make([]uint32, len(t.sites[newSide]))}
	if !s.isPossible() {
		return s
	}
	s.bounds = [2][]int64{t.namedBounds(oldSide), t.namedBounds(newSide)}
	// With one processor, a goroutine runs only when the caller waits or has returned. But code
	// that asks how many there are may then start none.
	asks := func(d *code.Decl) bool { return d.Mentions(code.Key{Path: "runtime", Name: "GOMAXPROCS"}) }
	if slices.ContainsFunc(t.programReach[newSide].Decls(), asks) {
		s.procs = 4
	}
	return s
}

func (s *soaker) report(kind FootprintKind, message, remedy string) {
	s.found = append(s.found, measured{Footprint: Footprint{Kind: kind, Message: message, Remedy: remedy}})
}

func (s *soaker) hasFound(kinds ...FootprintKind) bool {
	return slices.ContainsFunc(s.found, func(m measured) bool { return slices.Contains(kinds, m.Kind) })
}

// ran reports whether any soak entered a function.
func (s *soaker) ran(key code.Key) bool {
	for i, site := range s.sites[newSide] {
		if site.Function == key && s.runs[i] > 0 {
			return true
		}
	}
	return false
}

func (s *soaker) runsOf(k code.Keeping) uint32 {
	if site := s.siteOf(k); site >= 0 {
		return s.runs[site]
	}
	return 0
}

// siteOf returns the site that counts a keeping of the new version, or -1. In a function that was
// not edited, that is the one at the start of its block.
func (s *soaker) siteOf(k code.Keeping) (nearest int) {
	nearest = -1
	sites := s.sites[newSide]
	for i, site := range sites {
		isBefore := site.Function == k.Function && site.Kind == code.Statement && site.Line <= k.Line
		if isBefore && (nearest < 0 || site.Line > sites[nearest].Line) {
			nearest = i
		}
	}
	return nearest
}

// errEnded says that a process crashed or hit a limit in a soak.
var errEnded = errors.New("its process ended")

// measure fills in what the soaker found.
func (s *soaker) measure(ctx context.Context) error {
	err := s.measureAll(ctx)
	_, didNotStart := errors.AsType[*startError](err)
	if ctx.Err() != nil || !didNotStart && !errors.Is(err, errEnded) {
		return cmp.Or(ctx.Err(), err)
	}
	if s.isDirect() && !s.hasFound(Growth, Leak, Background, StartUp) {
		s.report(Unmeasured, "what "+s.decl.Name+" leaves behind was not measured, as it crashed, hung or ran out of memory when it was called many times",
			"call it in a loop with distinct inputs to see why")
	}
	return nil
}

func (s *soaker) measureAll(ctx context.Context) error {
	cover, seeds, err := s.choosePrograms(ctx)
	if err != nil || len(cover) == 0 {
		return cmp.Or(err, errEnded)
	}
	if s.defers() {
		if err := s.findBackground(ctx, cover); err != nil {
			return err
		}
	}
	rising, err := s.screen(ctx, newSide, s.candidates(cover, seeds), s.screening)
	if err != nil {
		return err
	}
	if rising, err = s.screenOld(ctx, rising); err != nil {
		return err
	}
	if err := s.findLeak(ctx, rising); err != nil {
		return err
	}
	if err := s.findUnevicted(ctx); err != nil || s.hasFound(Growth) {
		return err
	}
	if err := s.findGrowth(ctx, rising, seeds); err != nil {
		return err
	}
	if err := s.findPinning(ctx, slices.Concat(seeds, cover)); err != nil {
		return err
	}
	if err := s.findHighWater(ctx, seeds); err != nil {
		return err
	}
	return s.compareFirstCalls(ctx, cover)
}

// A covering is a program with the sites that it passes in the new version.
type covering struct {
	program    probe.Program
	sites      []int
	isRecorded bool // whether it is a call that a test makes
	size       int  // its values, and the bytes of its texts
}

// choosePrograms returns a few programs that together take every path, the most telling first, and
// those that are to be varied.
func (s *soaker) choosePrograms(ctx context.Context) (cover, seeds []probe.Program, _ error) {
	var programs []probe.Program
	for _, program := range slices.Concat(s.corpus, s.unequal, s.sized) {
		programs = append(programs, s.plan.Parts(program)...)
	}
	generated := len(programs)
	recorded := slices.SortedStableFunc(slices.Values(s.recorded), func(a, b probe.Program) int { return input.Size(b) - input.Size(a) })
	taken := recorded[:min(len(recorded), maxSeeds)]
	if s.addsEvictingCache() {
		taken = slices.Concat(taken, spread(recorded[len(taken):], maxClasses))
	}
	for _, program := range taken {
		programs = append(programs, s.plan.Parts(program)...)
	}
	p, err := s.start(ctx, newSide)
	if err != nil {
		return nil, nil, err
	}
	defer p.stop()
	runs, _ := p.run(probe.Request{Programs: programs, Fuel: confirmFuel, Timeout: sizedTimeout, Files: s.system.files})
	var all []covering
	for i, r := range runs {
		c := covering{program: programs[i], isRecorded: i >= generated}
		for _, feature := range r.Features {
			c.sites = append(c.sites, probe.SiteOf(feature))
		}
		for v := range input.Walk(c.program) {
			c.size += max(v.Times, 1) + len(v.Text)
		}
		if r.end == returned {
			all = append(all, c)
		}
	}
	// The small ones go first, and so win ties.
	slices.SortStableFunc(all, func(a, b covering) int { return a.size - b.size })
	weights := s.siteWeights()
	s.heavy, s.classes = heaviest(all, weights), classesOf(all, weights)
	chosen := greedyCover(all, weights, maxCover)
	if s.defers() {
		chosen = append(chosen, spread(all, maxSpread)...)
	}
	return programsOf(chosen), programsOf(chooseSeeds(all, weights)), nil
}

// heaviest returns the largest call of the tests that reaches a new keeping, unless it is modest.
func heaviest(bySize []covering, weights []int64) probe.Program {
	for _, c := range slices.Backward(bySize) {
		if c.isRecorded && c.size > modestSize && c.weight(weights) >= keepingWeight {
			return c.program
		}
	}
	return nil
}

// spread returns at most n of some programs, evenly spaced up to the last.
func spread[T any](all []T, n int) (some []T) {
	n = min(n, len(all))
	for i := range n {
		some = append(some, all[(i+1)*len(all)/n-1])
	}
	return some
}

func programsOf(all []covering) (programs []probe.Program) {
	for _, c := range all {
		programs = append(programs, c.program)
	}
	return programs
}

// A new keeping outweighs any number of changed statements, and one of those any number of others.
const changedWeight, keepingWeight = 1 << 16, 1 << 32

func (s *soaker) siteWeights() []int64 {
	weights := make([]int64, len(s.runs))
	for i, site := range s.sites[newSide] {
		if site.Changed {
			weights[i] = changedWeight
		} else if s.funcReach[newSide].Has(site.Function) {
			weights[i] = 1
		}
	}
	for _, k := range s.added {
		if site := s.siteOf(k); site >= 0 && k.Act != code.Releases {
			weights[site] = keepingWeight
		}
	}
	return weights
}

func (c covering) weight(weights []int64) (sum int64) {
	for _, site := range c.sites {
		sum += weights[site]
	}
	return sum
}

// greedyCover takes, over and over, the program that adds the most weight.
func greedyCover(all []covering, weights []int64, most int) (cover []covering) {
	weights = slices.Clone(weights)
	for len(all) > 0 && len(cover) < most {
		best := slices.MaxFunc(all, func(a, b covering) int { return cmp.Compare(a.weight(weights), b.weight(weights)) })
		if len(cover) > 0 && best.weight(weights) == 0 {
			break
		}
		cover = append(cover, best)
		for _, site := range best.sites {
			weights[site] = 0
		}
	}
	return cover
}

// chooseSeeds takes the start of a cover, and then others that reach as many new keepings, as some
// inputs stay valid when they are varied and others do not.
func chooseSeeds(all []covering, weights []int64) []covering {
	if len(all) == 0 {
		return nil
	}
	keepings := func(c covering) int64 { return c.weight(weights) / keepingWeight }
	limit := max(modestSize, 2*all[0].size) // they are in order of size
	modest := subset.Where(all, func(c covering) bool { return c.size <= limit })
	reached := map[int]bool{}
	for _, c := range modest {
		for _, site := range c.sites {
			reached[site] = true
		}
	}
	fit := subset.Where(all, func(c covering) bool {
		// Of the larger ones, only the first to reach a keeping is needed.
		isNeeded := slices.ContainsFunc(c.sites, func(site int) bool { return !reached[site] && weights[site] == keepingWeight })
		for _, site := range c.sites {
			reached[site] = reached[site] || isNeeded
		}
		return c.size <= limit || isNeeded
	})
	// The simplest that keeps anything goes first, as it makes the plainest example.
	cover := greedyCover(fit, weights, maxSeeds)
	if i := slices.IndexFunc(fit, func(c covering) bool { return keepings(c) > 0 && keepings(c) >= keepings(cover[0]) }); i >= 0 {
		cover = slices.Insert(cover, 0, fit[i])
	}
	others := subset.Where(modest, func(c covering) bool {
		isTaken := slices.ContainsFunc(cover, func(taken covering) bool { return &taken.program[0] == &c.program[0] })
		return !isTaken && keepings(c) >= min(keepings(cover[0]), 1)
	})
	return append(cover, spread(others, maxSeeds)...)
}

// A candidate is a soak of one step, with what each turn of it left when it was screened.
type candidate struct {
	probe.Soak
	family int // the same for the variations of one soak
	rates  [2]rate
}

type rate struct{ bytes, goroutines float64 }

// candidates returns all that is worth screening. The first variation of every soak comes before
// the second of any, so that a short budget still tries each.
func (s *soaker) candidates(cover, seeds []probe.Program) (all []candidate) {
	var soaks []probe.Soak
	for _, program := range seeds {
		soaks = append(soaks, s.plan.Soaks(program)...)
	}
	if s.defers() {
		for _, program := range cover {
			soaks = append(soaks, probe.Soak{Steps: []probe.Step{s.plan.Dropping(program)}})
		}
	}
	for i, more := 0, true; more; i++ {
		more = false
		for family, soak := range soaks {
			if i < len(soak.Steps) {
				soak.Steps, more = soak.Steps[i:i+1], true
				all = append(all, candidate{Soak: soak, family: family})
			}
		}
	}
	return all
}

// screen returns the candidates whose turns leave something behind in one version, with their
// rates. Once a budget is spent it tries only the first of each family, and after thrice that none.
func (s *soaker) screen(ctx context.Context, side int, candidates []candidate, budget time.Duration) (rising []candidate, _ error) {
	session := soakSession{soaker: s, side: side}
	defer session.stop()
	tried := map[int]bool{}
	for _, c := range candidates {
		if session.spent > budget && tried[c.family] || session.spent > 3*budget {
			break
		}
		tried[c.family] = true
		r, err := session.rateOf(ctx, c.Soak)
		if err != nil && !errors.Is(err, errEnded) { // as when a number that is varied is a size
			return nil, err
		}
		if c.rates[side] = r; r != (rate{}) {
			rising = append(rising, c)
		}
	}
	return rising, nil
}

// screenOld adds the old version's rates. It drops those that it has no time for.
func (s *soaker) screenOld(ctx context.Context, candidates []candidate) ([]candidate, error) {
	session := soakSession{soaker: s, side: oldSide}
	defer session.stop()
	for i := range candidates {
		if session.spent > 3*s.screening {
			return candidates[:i], nil
		}
		var err error
		if candidates[i].rates[oldSide], err = session.rateOf(ctx, candidates[i].Soak); err != nil && !errors.Is(err, errEnded) {
			return nil, err
		}
	}
	return candidates, nil
}

// A soakSession runs soaks in one version. It starts a process whenever it has none.
type soakSession struct {
	*soaker
	side    int
	process *process
	spent   time.Duration
}

func (s *soaker) start(ctx context.Context, side int) (*process, error) {
	opts := s.childOptions(false)
	opts.Env = append(slices.DeleteFunc(opts.Env, func(v string) bool { return strings.HasPrefix(v, "GOMAXPROCS=") }), fmt.Sprint("GOMAXPROCS=", s.procs))
	return startProcess(ctx, s.trees[side], s.binaries[side], opts)
}

func (ss *soakSession) stop() {
	ss.process.stop()
	ss.process = nil
}

// run returns a census for each stage of a stint, or else an error.
func (ss *soakSession) run(ctx context.Context, stint probe.Stint) (_ *probe.Tally, err error) {
	if ss.process == nil {
		if ss.process, err = ss.start(ctx, ss.side); err != nil {
			return nil, err
		}
	}
	timeout := time.Duration(len(stint.Stages))*(maxSlowdown*stint.Budget+stint.Linger) + stintGrace
	runs, cost := ss.process.run(probe.Request{
		Programs: []probe.Program{nil}, Stint: &stint, Fuel: confirmFuel, Timeout: timeout, Output: ss.traits()&code.Prints != 0,
		Files: ss.system.files,
	})
	ss.spent += cost
	tally := runs[0].Tally
	if tally == nil {
		ss.stop()
		return nil, cmp.Or(ctx.Err(), errEnded)
	}
	if ss.side == newSide {
		for site := range ss.runs {
			ss.runs[site] = max(ss.runs[site], tally.Counts[site]+tally.LateCounts[site])
		}
	}
	return tally, nil
}

// runAlone runs one stint in a process of its own.
func (s *soaker) runAlone(ctx context.Context, side int, stint probe.Stint) (*probe.Tally, error) {
	session := soakSession{soaker: s, side: side}
	defer session.stop()
	return session.run(ctx, stint)
}

// rateOf screens a soak. One that leaves something behind ends the process, since a cache that it
// has filled would hide the next one's entries.
func (ss *soakSession) rateOf(ctx context.Context, soak probe.Soak) (r rate, _ error) {
	tally, err := ss.run(ctx, probe.Stint{Soak: &soak, Stages: []int{warmTurns, firstScreenTurns, screenTurns}, Budget: screenStageTime})
	if err != nil {
		return r, err
	}
	before, midway, after := tally.Censuses[0], tally.Censuses[1], tally.Censuses[2]
	turns := float64(after.Turns - before.Turns)
	// A stage that time cut short may have missed a step.
	isWhole := after.Turns == warmTurns+firstScreenTurns+screenTurns
	roseInBoth := min(midway.Live-before.Live, after.Live-midway.Live) > heapNoise
	if rise := after.Live - before.Live; roseInBoth || !isWhole && rise > heapNoise {
		r.bytes = float64(rise) / turns
	}
	r.goroutines = float64(max(after.Goroutines-before.Goroutines, 0)) / turns
	if r != (rate{}) {
		ss.stop()
	}
	return r, nil
}

// merged returns one soak with the steps of some candidates. They must keep nothing, or be of one family.
func merged(candidates []candidate) probe.Soak {
	soak := candidates[0].Soak
	soak.Steps = nil
	for _, c := range candidates {
		soak.Steps = append(soak.Steps, c.Steps...)
	}
	return soak
}

// dropping returns a soak that runs some programs in turn, as they are.
func (s *soaker) dropping(programs []probe.Program) (soak probe.Soak) {
	for _, program := range programs {
		soak.Steps = append(soak.Steps, s.plan.Dropping(program))
	}
	return soak
}

// example shows a turn of a soak's shortest step, cut to what a message has room for.
func (s *soaker) example(soak probe.Soak) string {
	const turn, longest = 1, 200
	var lines [][]rune
	for _, step := range soak.Steps {
		one := soak
		one.Steps = []probe.Step{step}
		lines = append(lines, []rune(s.catalog.SoakLine(one, turn)))
	}
	line := slices.MinFunc(lines, func(a, b []rune) int { return len(a) - len(b) })
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
