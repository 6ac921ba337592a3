package oldnew

// This file decides whether the memory that calls leave behind has a bound.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// A bound above maxHeld is as good as none.
	maxHeld = 64 << 20
	// The runtime keeps some KiB more for each thread that it starts. So less than worthStating is
	// mentioned only if the source shows a new collection, and a rise of levelSlack is still level.
	worthStating, levelSlack = 32 << 10, 8 << 10

	// firstTurns is no power of two, so that a cache that is cleared at one is not always seen empty.
	firstTurns = 100
	// A curve counts as level only after levelTurns or levelTime, since a table that was made with
	// room to spare does not grow at first.
	levelTurns, levelTime = 12_800, 200 * time.Millisecond
	// One that still rises after risingTurns or risingTime has no bound, unless the code names a
	// number that may be one. Then it goes on to maxTurns or maxClimbTime.
	risingTurns, risingTime = 200_000, 2 * time.Second
	maxTurns, maxClimbTime  = 3_200_000, 12 * time.Second

	// maxFamilies bounds the kept values that are soaked at length, as each takes a soak of its own.
	maxFamilies = 2
)

// A curve is how much a soak has kept, each time that its turns have doubled.
type curve []point

type point struct {
	turns int
	// entries is how often the busiest new statement that adds to a collection has run. It is the
	// turns if those are fewer, or there is no such statement.
	entries int
	peak    int64 // the most so far
	fell    bool  // whether it was under half of that since the last point
}

func (c curve) last() point { return c[len(c)-1] }

func (c curve) perEntry() float64 { return float64(c.last().peak) / float64(max(c.last().entries, 1)) }

// rise returns how much the peak rose in one of the latest doublings, where 0 is the last.
func (c curve) rise(back int) int64 {
	if i := len(c) - 1 - back; i > 0 {
		return c[i].peak - c[i-1].peak
	}
	return 0
}

// isLevel allows for noise, but not so much of it that a few small entries would pass for that.
func (c curve) isLevel() bool {
	peak := c.last().peak
	return len(c) > 1 && c.rise(0) <= max(heapNoise, min(levelSlack, peak/8), peak/64)
}

// isRising reports whether what is kept still goes with the turns: as a whole, or in a part that
// lies on top of something bounded. A full map whose entries come and go rises too, but ever less.
func (c curve) isRising() bool {
	if c.isLevel() || c.rise(0) <= levelSlack || c.last().fell || c[len(c)-2].fell {
		return false
	}
	asWhole := 4*c.rise(0) > c.last().peak
	inPart := c.rise(2) > 0 && 2*c.rise(0) > 3*c.rise(1) && 2*c.rise(1) > 3*c.rise(2)
	return asWhole || inPart
}

// boundAhead returns a number that may bound the curve below maxHeld, as entries or as bytes, and
// that the soak has not yet gone well past. It returns 0 if there is none.
func (c curve) boundAhead(bounds []int64) int64 {
	for _, n := range bounds {
		asEntries := 3*n > int64(c.last().entries) && float64(n)*c.perEntry() <= maxHeld
		asBytes := n >= 1<<20 && n <= maxHeld && 4*n > c.last().peak
		if asEntries || asBytes {
			return n
		}
	}
	return 0
}

// A trend is what a curve comes to.
type trend int

const (
	undecided trend = iota
	bounded
	unbounded
	tooLarge // it passed the limit, whether or not it would have stopped
	cutShort // time ran out, at its first point or short of a number that may bound it
)

// A patience says how far a rising curve is followed: as a rule, and towards a named bound.
type patience struct {
	turns          int
	time, extended time.Duration
	limit          int64 // in bytes
}

// trend decides on a curve that has taken some time, or leaves it undecided if it should go on.
func (c curve) trend(spent time.Duration, bounds []int64, p patience) trend {
	turns, hasBoundAhead := c.last().turns, c.boundAhead(bounds) > 0
	// The next doubling takes as long as all before it.
	isLate, isLast := turns >= p.turns || 2*spent > p.time, turns >= maxTurns || 2*spent > p.extended
	switch {
	case c.last().peak > p.limit:
		return tooLarge
	case c.isLevel() && (turns >= levelTurns && !hasBoundAhead || spent > levelTime || isLast):
		return bounded
	case c.isRising() && isLate && !hasBoundAhead && (c.isSteady() || isLast):
		return unbounded
	case !isLast:
		return undecided
	case c.isRising() || len(c) == 1 && c.last().peak > levelSlack:
		return cutShort
	}
	return bounded
}

// isSteady reports whether the curve rose in each of its last two doublings, and not in one step.
func (c curve) isSteady() bool { return 8*c.rise(1) > c.rise(0) }

// climb doubles a soak's turns in one version until its trend is clear.
func (s *soaker) climb(ctx context.Context, side int, soak probe.Soak, p patience) (c curve, t trend, _ error) {
	session := soakSession{soaker: s, side: side}
	defer session.stop()
	// The probe's first reply leaves its encoder's tables behind, so the count starts at the second.
	if _, err := session.run(ctx, probe.Stint{Soak: &soak, Stages: []int{0}}); err != nil {
		return nil, undecided, err
	}
	tally, err := session.run(ctx, probe.Stint{Stages: []int{0}})
	if err != nil {
		return nil, undecided, err
	}
	empty, at := tally.Censuses[0].Live, point{}
	for session.spent = 0; t == undecided; t = c.trend(session.spent, s.bounds[side], p) {
		half := max(at.turns, firstTurns) / 2
		if tally, err = session.run(ctx, probe.Stint{Stages: []int{half, half}, Budget: p.extended / 2}); err != nil {
			return nil, undecided, err
		}
		at.fell = false
		for _, census := range tally.Censuses {
			at.turns, at.peak = census.Turns, max(at.peak, census.Live-empty)
			at.fell = at.fell || census.Live-empty < at.peak/2
		}
		at.entries = at.turns
		if adds := s.addsIn(side, tally); adds >= minStores {
			at.entries = min(adds, at.turns)
		}
		c = append(c, at)
	}
	return c, t, nil
}

// addsIn returns how often the busiest new statement that adds under an open key ran in a soak.
func (s *soaker) addsIn(side int, tally *probe.Tally) (most int) {
	for _, k := range s.added {
		if site := s.siteOf(k); side == newSide && k.OpenKey && site >= 0 {
			most = max(most, int(tally.Counts[site]))
		}
	}
	return most
}

// ranDry reports whether a curve may be level only because the soak ran out of valid inputs: the
// entries stopped coming, and at no number that the code names, as a count or as bytes.
func (c curve) ranDry(bounds []int64) bool {
	at := c.last()
	isNamed := slices.ContainsFunc(bounds, func(n int64) bool {
		asEntries := n <= 2*int64(at.entries) && int64(at.entries) <= 2*n
		asBytes := n >= levelSlack && n <= 4*at.peak && at.peak <= 8*n
		return asEntries || asBytes
	})
	return 2*at.entries < at.turns && !isNamed
}

// findGrowth follows the candidates that left memory behind, first those in which the old version
// left none. If there are none such, a mix of the programs shows what is too slow to screen.
func (s *soaker) findGrowth(ctx context.Context, rising []candidate, seeds []probe.Program) error {
	if s.hasFound(Leak, Background) {
		return nil // goroutines and waiting work take memory too
	}
	rising = subset.Where(rising, func(c candidate) bool { return c.rates[newSide].bytes > 0 })
	slices.SortStableFunc(rising, func(a, b candidate) int { return cmp.Compare(b.extraBytes(), a.extraBytes()) })
	isNew := func(c candidate) bool { return c.rates[oldSide].bytes == 0 }
	groups := grouped(subset.Where(rising, isNew))
	// What rose in both may be bounded in the old version alone.
	if s.isDirect() || s.mayLiftBound {
		groups = append(groups, grouped(slices.DeleteFunc(slices.Clone(rising), isNew))...)
	}
	if len(subset.Where(rising, isNew)) == 0 && s.isDirect() {
		groups = append(groups, s.quietGroup(seeds))
	}
	for _, group := range groups {
		if err := s.follow(ctx, group); err != nil || s.hasFound(Growth) {
			return err
		}
	}
	return nil
}

// extraBytes favours a single call over a run of them, as it makes the plainer example.
func (c candidate) extraBytes() float64 {
	calls := float64(len(c.Steps[0].Calls))
	return (c.rates[newSide].bytes - c.rates[oldSide].bytes) / (calls * calls)
}

// grouped puts candidates that can share a soak together: all that keep no value, and the first few
// families of the rest.
func grouped(candidates []candidate) (groups [][]candidate) {
	keepsValue := func(c candidate) bool { return len(c.Kept) > 0 }
	if dropping := slices.DeleteFunc(slices.Clone(candidates), keepsValue); len(dropping) > 0 {
		groups = append(groups, dropping)
	}
	rest := subset.Where(candidates, keepsValue)
	for range maxFamilies {
		if len(rest) > 0 {
			family := rest[0].family
			isKin := func(c candidate) bool { return c.family == family }
			groups, rest = append(groups, subset.Where(rest, isKin)), slices.DeleteFunc(rest, isKin)
		}
	}
	return groups
}

// quietGroup has the first variation of each seed.
func (s *soaker) quietGroup(seeds []probe.Program) (group []candidate) {
	for _, program := range seeds {
		soak := s.plan.Soaks(program)[0]
		soak.Steps = soak.Steps[:1]
		group = append(group, candidate{Soak: soak})
	}
	return group
}

// follow compares the curves of a group in the two versions.
func (s *soaker) follow(ctx context.Context, group []candidate) error {
	soak := merged(group)
	before, was, err := s.climb(ctx, oldSide, soak, patience{levelTurns, 2 * levelTime, risingTime, maxHeld})
	if errors.Is(err, errEnded) {
		return nil // the calls are none that the old version could take
	}
	if err != nil {
		return err
	}
	// An old version that is too slow to follow has shown in screening whether it keeps anything.
	if isQuiet := was == cutShort && group[0].rates[oldSide].bytes == 0; was != bounded && !isQuiet {
		return s.stateDearerGrowth(ctx, group[0])
	}
	after, is, err := s.climb(ctx, newSide, soak, patience{risingTurns, risingTime, maxClimbTime, maxHeld + before.last().peak})
	if err != nil {
		return err
	}
	if is != bounded {
		isHighWater, err := s.isHighWater(ctx, soak, after)
		if err != nil {
			return err
		}
		if isHighWater {
			return s.followTexts(ctx, group)
		}
	}
	if is == bounded {
		if err := s.followHeavy(ctx, group[0], after); err != nil || s.hasFound(Growth) {
			return err
		}
	}
	s.reportTrend(group, after, is, after.last().peak-before.last().peak)
	return nil
}

// followHeavy tries a bound that held for modest inputs on the largest real one, if as many entries
// of that size would pass the limit.
func (s *soaker) followHeavy(ctx context.Context, modest candidate, c curve) error {
	heavy := s.heavy
	if heavy == nil || modest.rates[newSide].bytes == 0 {
		return nil
	}
	s.heavy = nil // once is enough
	entries := float64(c.last().peak) / modest.rates[newSide].bytes
	rising, err := s.screen(ctx, newSide, s.candidates(nil, []probe.Program{heavy}), s.screening)
	if err != nil {
		return err
	}
	rising = subset.Where(rising, func(c candidate) bool {
		return len(c.Kept) == len(modest.Kept) && entries*c.rates[newSide].bytes > maxHeld
	})
	if len(rising) == 0 {
		return nil
	}
	return s.follow(ctx, grouped(rising)[0])
}

// isHighWater reports whether the last turns alone keep most of what all did. Then it is the size
// of a varied number that counts, as with a buffer that is reused, and not how many there were.
func (s *soaker) isHighWater(ctx context.Context, soak probe.Soak, c curve) (bool, error) {
	if !slices.ContainsFunc(soak.Steps, variesNumber) || c.last().turns < 8*len(soak.Steps) {
		return false, nil
	}
	soak.From = c.last().turns
	tally, err := s.runAlone(ctx, newSide, probe.Stint{Soak: &soak, Stages: []int{0, len(soak.Steps)}, Budget: risingTime})
	if err != nil {
		return false, err
	}
	return tally.Censuses[1].Live-tally.Censuses[0].Live > c.last().peak/3, nil
}

func variesNumber(step probe.Step) bool {
	return slices.ContainsFunc(step.Varied, func(v probe.Varied) bool { return !v.Text })
}

// followTexts states a high-water mark, and goes on with the candidates that vary no number.
func (s *soaker) followTexts(ctx context.Context, group []candidate) error {
	inValue := len(group[0].Kept) > 0
	s.state(inValue, worthStating, fmt.Sprintf("%s keeps as much%s as its largest input needs, in calls such as %s", s.decl.Name, s.holders(inValue), s.example(group[0].Soak)))
	if rest := slices.DeleteFunc(slices.Clone(group), func(c candidate) bool { return variesNumber(c.Steps[0]) }); len(rest) > 0 {
		return s.follow(ctx, rest)
	}
	return nil
}

// stateDearerGrowth speaks of calls after which the old version grows too, as a container does.
// Screening is too short to say how much, as what the runtime keeps once can double its rates.
func (s *soaker) stateDearerGrowth(ctx context.Context, c candidate) error {
	const word = 8 // bytes; less is lost in the steps by which slices and maps grow
	rates := [2]float64{c.rates[oldSide].bytes, c.rates[newSide].bytes}
	isDearer := func() bool { return rates[oldSide] > 0 && rates[newSide] > 2*rates[oldSide]+word }
	if !s.isDirect() || !isDearer() {
		return nil
	}
	for side := range rates {
		tally, err := s.runAlone(ctx, side, probe.Stint{Soak: &c.Soak, Stages: []int{warmTurns, levelTurns}, Budget: levelTime})
		if err != nil {
			return err
		}
		first, last := tally.Censuses[0], tally.Censuses[1]
		rates[side] = float64(last.Live-first.Live) / float64(last.Turns-first.Turns)
	}
	if isDearer() {
		s.state(len(c.Kept) > 0, worthStating, fmt.Sprintf("%s keeps about %s for each call such as %s, where the old code kept %s",
			s.decl.Name, unit.Size(math.Round(rates[newSide])), s.example(c.Soak), unit.Size(math.Round(rates[oldSide]))))
	}
	return nil
}

func (s *soaker) reportTrend(group []candidate, c curve, t trend, extra int64) {
	soak := merged(group)
	inValue := len(soak.Kept) > 0
	holders, size := s.holders(inValue), unit.Size(float64(extra))
	calls := fmt.Sprintf("%s distinct calls such as %s", unit.Count(float64(c.last().turns)), s.example(soak))
	if inValue {
		calls = fmt.Sprintf("%s distinct calls on one value, such as %s", unit.Count(float64(c.last().turns)), s.example(soak))
	}
	rate := fmt.Sprintf("%s keeps about %s%s for each input", s.decl.Name, unit.Size(math.Round(c.perEntry())), holders)
	switch {
	case t == bounded && c.ranDry(s.bounds[newSide]) && !s.evicts() && group[0].rates[oldSide].bytes == 0:
		s.report(Unmeasured, fmt.Sprintf("%s, and whet saw no bound but could make only %d inputs that it keeps, such as %s", rate, c.last().entries, s.example(soak)),
			"give it a bound, or add tests with more kinds of input")
	case t == bounded:
		caveat := ""
		if slices.ContainsFunc(s.added, func(k code.Keeping) bool { return k.OpenKey }) && !variesNumber(soak.Steps[0]) {
			caveat = "; longer inputs may take more"
		}
		s.state(inValue, s.beyondRuntime(extra), fmt.Sprintf("%s keeps up to %s%s: that had stopped growing after %s%s", s.decl.Name, size, holders, calls, caveat))
		return
	case t == cutShort:
		s.report(Unmeasured, fmt.Sprintf("%s, and time ran out before whet saw a bound, after %s", rate, calls), "give it a lower bound")
	case t == tooLarge:
		s.report(Growth, fmt.Sprintf("%s: %s after %s, which is past the limit of %s", rate, size, calls, unit.Size(maxHeld)),
			"bound it by entries and by their size, or do not keep it")
	default:
		s.report(Growth, fmt.Sprintf("%s, with no bound: %s and still rising after %s", rate, size, calls),
			"bound it by entries and by their size, or do not keep it")
	}
	s.found[len(s.found)-1].inValue = inValue
}

// beyondRuntime takes off some bytes what the runtime may keep of goroutines and timers that ended.
func (s *soaker) beyondRuntime(bytes int64) int64 {
	const records = 128 << 10
	if s.defers() {
		return bytes - records
	}
	return bytes
}

// state notes memory that is fairly kept, unless it is little or the same holder's has been noted.
func (s *soaker) state(inValue bool, bytes int64, message string) {
	holder := s.holders(inValue)
	// What a package variable holds shows beside a kept value too.
	isStated := slices.ContainsFunc(s.found, func(m measured) bool {
		return m.Kind == Holds && m.isMemory && (m.holder == holder || holder == "")
	})
	collects := slices.ContainsFunc(s.added, func(k code.Keeping) bool { return k.Act == code.Adds && s.runsOf(k) > 0 })
	if isWorthIt := bytes >= worthStating || bytes > 0 && collects && holder != ""; isWorthIt && !isStated {
		s.found = append(s.found, measured{Footprint: Footprint{Kind: Holds, Message: message}, holder: holder, inValue: inValue, isMemory: true})
	}
}
