package oldnew

import (
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

const (
	batchSize = 64
	// A trial may overrun its slice to try the fewest programs. After enough for each second
	// of its slice it stops, unless it has lately found a new path or has changed lines yet to reach.
	fewest, enough = 1024, 6000
	// Programs start small and with modest numbers, and grow with each of these.
	growth = 256
	// Processes are replaced after this many programs, which bounds what a difference can depend on.
	lifetime = 1024
	// These many doubts, or programs that hit a limit, and a trial gives up or backs off.
	maxDoubts, maxCostly = 6, 3
	// A program that ends its process is timed by the wall clock. So that a busy machine does not
	// give up sooner, a trial tries these many for a first input, and so backs off all the way.
	fewestInVain = 4 * maxCostly

	// After a difference, the search goes on for other kinds for these many programs, or this long.
	afterwards, afterwardsTime = 512, 300 * time.Millisecond

	searchFuel, searchPatience = 4 << 20, 500 * time.Millisecond
	slowRun                    = 5 * time.Millisecond
)

// results are what a trial found.
type results struct {
	inputs  int // distinct programs that both versions ran alike
	tried   int
	failed  int             // programs on which the old version panicked or hit a limit
	reached [2]map[int]bool // sites, in runs that returned
	varied  bool            // whether anything could be seen of the calls
	// corpus has the programs that took a new path, and sized those of a named size that ran alike.
	corpus, sized []probe.Program
	// The race detector also gets large ones that took a new path, and some that returned with
	// unequal results, as all do that hold the time or a random number.
	large, unequal []probe.Program
	differences    []*divergence // one of each kind, the worst first
	// found is the first of those, doubtful one whose input callers may never pass, and
	// forged one whose input may break the invariants of a type.
	found, doubtful, forged *divergence
	common                  bool // whether found shows on many inputs
	unsteady                bool
	spoiler                 string // another function of its programs that differs
	unreachedSize           int    // one that only the new code names, and that no program could have

	race            *race
	ranConcurrently bool
	raceObstacle    string
}

func (r *results) has(kind Kind) bool {
	return slices.ContainsFunc(r.differences, func(d *divergence) bool { return d.kind == kind })
}

// A search is a trial under way.
type search struct {
	duo
	generator *input.Generator
	fuel      int64
	suspects  []*divergence
	features  map[[2]uint32]bool
	seen      map[uint64]bool
	seed      maphash.Seed
	lastNew   int // when the corpus last grew
	// The first difference was found after so many programs, and so long.
	foundAt    int
	foundAfter time.Duration
	doubts     int
	costly     int
	strikes    map[*input.Op]int // how often each was costly with modest numbers
}

func (t *trial) run(ctx context.Context, slice time.Duration) error {
	t.reached = [2]map[int]bool{{}, {}}
	s := &search{
		duo: duo{trial: t}, generator: input.NewGenerator(t.plan, &t.near, &t.far), fuel: searchFuel,
		features: map[[2]uint32]bool{}, seen: map[uint64]bool{}, seed: maphash.MakeSeed(), strikes: map[*input.Op]int{},
	}
	defer s.stop()
	err := s.explore(ctx, slice)
	if err == nil && s.tried == 0 && s.forged != nil { // a late stage had it start again
		s.spent = 0
		err = s.explore(ctx, slice)
	}
	if err == nil && t.found != nil && !isPublic(t.decl) {
		err = s.measureShare(ctx)
	}
	if failure, ok := errors.AsType[*startError](err); ok {
		t.obstacle, err = failure.Error(), nil
	}
	return err
}

// explore tries random programs, then looks into shared memory, and then tries named sizes.
func (s *search) explore(ctx context.Context, slice time.Duration) error {
	for s.goesOn(slice) {
		if err := s.step(ctx); err != nil {
			return err
		}
	}
	if err := s.examineSuspects(ctx); err != nil || s.inputs == 0 || s.unsteady {
		return err
	}
	return s.trySizes(ctx)
}

func (s *search) goesOn(slice time.Duration) bool {
	switch {
	case s.doubts >= maxDoubts:
		return false
	case s.found != nil:
		return s.tried < s.foundAt+afterwards && s.spent < s.foundAfter+afterwardsTime
	case s.inputs == 0 && s.tried < fewestInVain:
		return true
	case s.tried < fewest:
		return s.spent < max(2*slice, time.Second)
	case s.spent > slice && !s.isUnfinished(slice) || len(s.seen) < s.tried/8: // or there are few inputs to be had
		return false
	}
	return s.tried < enough*max(1, int(slice/time.Second)) || s.tried < 2*s.lastNew || s.hasUnreached()
}

// isUnfinished grants more time where changed lines are left, and paths are still being found.
func (s *search) isUnfinished(slice time.Duration) bool {
	return s.spent < 2*slice && s.tried < 3*s.lastNew && s.hasUnreached()
}

func (s *search) hasUnreached() bool {
	for side, sites := range s.sites {
		for i, site := range sites {
			if site.Changed && !s.reached[side][i] && s.own[side].Has(site.Function) {
				return true
			}
		}
	}
	return false
}

func (s *search) request(programs ...probe.Program) probe.Request {
	if s.size > 0 {
		return probe.Request{Programs: programs, Fuel: max(s.fuel, sizedFuel, min(fuelPerByte*int64(s.size), confirmFuel)), Patience: sizedPatience}
	}
	return probe.Request{Programs: programs, Fuel: s.fuel, Patience: searchPatience}
}

func (s *search) batch() (programs []probe.Program) {
	s.generator.Size = min(2+s.tried/growth, 8)
	switch {
	case s.costly >= 3*maxCostly:
		s.generator.Scale = input.Tiny
	case s.costly >= maxCostly || s.tried < growth:
		s.generator.Scale = input.Modest
	default:
		s.generator.Scale = input.Extreme
	}
	for range batchSize {
		programs = append(programs, s.generator.Next(s.corpus))
	}
	return programs
}

func (s *search) step(ctx context.Context) error {
	if len(s.history) >= lifetime {
		s.stop()
	}
	programs := s.batch()
	runs, err := s.send(ctx, s.request(programs...))
	history := s.history
	for i, pair := range runs {
		s.tried++
		if pair[before].isCostly() || pair[after].isCostly() {
			s.backOff(pair)
		}
		agreed, d := s.weigh(programs[i], pair)
		if agreed {
			s.record(programs[i], pair)
		} else if isClean(pair) && len(s.unequal) < maxRaceUnequal {
			s.unequal = append(s.unequal, programs[i])
		}
		if d != nil {
			// The two processes may be out of step from here on.
			s.stop()
			return s.examine(ctx, d, history[:len(history)-len(runs)+i])
		}
	}
	return err
}

// weigh reports whether two runs gave the same, and returns a divergence to examine now, if any.
func (s *search) weigh(program probe.Program, runs [2]run) (agreed bool, news *divergence) {
	agreed = true
	for _, d := range s.divergences(program, runs) {
		switch {
		case d.share != nil && s.size == 0:
			s.suspect(d)
			continue
		case news == nil && !s.has(d.kind) && s.isNews(d):
			news = d
		}
		agreed = false
	}
	return agreed, news
}

// backOff answers a program that was costly, with smaller numbers, or else by doing
// without the call that took the time.
func (s *search) backOff(runs [2]run) {
	s.costly++
	for _, r := range runs {
		if r.Slowest != 0 && r.isCostly() && s.generator.Scale != input.Extreme {
			op := s.catalog.Op(r.Slowest)
			if s.strikes[op]++; s.strikes[op] > 2 && s.plan.Ban(op) {
				s.costly = 0
				return
			}
		}
	}
	// A table that is built on first use costs every first call as much.
	if s.inputs == 0 && runs[before].end == outOfFuel {
		s.fuel = min(4*s.fuel, confirmFuel)
	}
}

// record takes in a program on which the versions agree.
func (s *search) record(program probe.Program, runs [2]run) {
	if !s.seen[s.hash(program)] {
		s.generator.Learn(program, runs[before].Outcome, runs[after].Outcome)
	}
	if isNew := s.tally(program, runs); isNew && runs[before].Took < slowRun {
		s.corpus, s.lastNew = append(s.corpus, program), s.tried
	}
}

// tally counts such a program, and reports whether it took a new path.
func (s *search) tally(program probe.Program, runs [2]run) (isNew bool) {
	clean, hash := isClean(runs), s.hash(program)
	if !clean {
		s.failed++
	} else if !s.seen[hash] && s.callsTarget(runs[before].Events) {
		s.inputs++
	}
	s.seen[hash] = true
	for side, r := range runs {
		for _, feature := range r.Reached {
			if key := [2]uint32{uint32(side), feature}; clean && !s.features[key] {
				s.features[key], s.reached[side][int(feature>>3)], isNew = true, true, true
			}
		}
	}
	s.varied = s.varied || s.showsSomething(runs[before].Events)
	return isNew
}

// isClean reports whether both versions finished a program that is a fair input.
func isClean(runs [2]run) bool {
	return runs[before].end == returned && runs[after].end == returned && !panics(runs[before], probe.NilPanic, probe.OtherPanic)
}

func (s *search) hash(program probe.Program) uint64 {
	var h maphash.Hash
	h.SetSeed(s.seed)
	for v := range input.Walk(program) {
		maphash.WriteComparable(&h, [...]uint64{v.Bits, uint64(v.Op), uint64(v.Times), uint64(v.Back), uint64(len(v.Items)), uint64(len(v.Then)), uint64(len(v.Text))})
		maphash.WriteComparable(&h, [...]bool{v.Nil, v.OnResult})
		h.WriteString(v.Text)
	}
	return h.Sum64()
}

func (t *trial) isTarget(e probe.Event) bool { return t.catalog.Op(e.Op).Key == t.decl.Key }

func (t *trial) callsTarget(events []probe.Event) bool {
	return slices.ContainsFunc(events, t.isTarget)
}

// showsSomething reports whether the function, or a call after it, gave or changed anything.
func (t *trial) showsSomething(events []probe.Event) bool {
	first := slices.IndexFunc(events, t.isTarget)
	return first >= 0 && slices.ContainsFunc(events[first:], func(e probe.Event) bool {
		return e.Panic == probe.OwnPanic || slices.ContainsFunc(e.Seen, func(s probe.Sight) bool {
			isEffect := s.Name == probe.Calls || s.Name == probe.Output
			isOpaque := len(s.Facts) == 0 || len(s.Facts) == 1 && (strings.HasPrefix(s.Text, "&") || strings.HasPrefix(s.Text, "a "))
			return !s.Before && !isOpaque && (!isEffect || len(s.Text) > len(`""`))
		})
	})
}

// isNews reports whether a divergence is worth the cost of examining it.
func (s *search) isNews(d *divergence) bool {
	if !s.callsTarget(d.calls()) {
		s.spoiler = s.lastCall(d).Key.Name
		return false
	}
	return s.doubtful == nil || !s.isDoubtful(d)
}

// isDoubtful reports whether a divergence takes an input that the function may never
// get, or a use of its result that its callers may never make. The search then goes on for a better one.
func (t *trial) isDoubtful(d *divergence) bool {
	return panics(d.runs[before], probe.OtherPanic) && d.isFailure() || !isPublic(t.decl) && (d.isFailure() || d.share != nil || t.catalog.HasNegative(d.program))
}

func (t *trial) isForged(d *divergence) bool {
	return t.catalog.Has(d.program, func(op *input.Op) bool { return op.Forged })
}

// measureShare notes whether the versions differ on so many inputs that any use would show it.
func (s *search) measureShare(ctx context.Context) error {
	programs, differing := s.batch(), 0
	runs, err := s.send(ctx, s.request(programs...))
	for i, pair := range runs {
		if s.diverge(programs[i], pair) != nil {
			differing++
		}
	}
	s.common = differing > batchSize/4
	return err
}

// hits reports whether either run passed through a function.
func (t *trial) hits(d *divergence, key code.Key) bool {
	for side, r := range d.runs {
		if slices.ContainsFunc(r.Reached, func(feature uint32) bool { return t.sites[side][feature>>3].Function == key }) {
			return true
		}
	}
	return false
}
