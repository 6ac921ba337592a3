package fix

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
)

// A candidate that gains nothing is tried with at most this many follow-ups, since each
// costs a build and a comparison.
const followUpsToTry = 2

// A batch holds contests for several sites at once, so that they share builds. Each is
// measured on benchmarks that run none of the others, so its evidence is its own.
type batch struct {
	project project
	editor  *editor
	base    *version // that every option is measured against

	runs           func(bench.Benchmark, []function) bool
	candidatesLeft func(site, Rewrite, []bench.Benchmark) []edit
	shouldPause    func() bool
}

// try holds a contest for the first site, and for each other that is independent of
// those before it. It returns the contests that it finished.
//
// Round n builds the nth option of every contest into one version.
func (b *batch) try(ctx context.Context, sites []hotSite) ([]*contest, error) {
	contests, err := b.independentContests(sites)
	if err != nil {
		return nil, err
	}
	for round := 0; ; round++ {
		unfinished := subset.Where(contests, func(c *contest) bool { return round < len(c.options) })
		if len(unfinished) == 0 {
			return contests, nil
		}
		if err := b.tryRound(ctx, unfinished, round); err != nil {
			return nil, err
		}
		contests = subset.Where(contests, (*contest).hasBegun)
	}
}

func (b *batch) independentContests(sites []hotSite) (contests []*contest, _ error) {
	for _, site := range sites {
		c := newContest(site, sites)
		interferes := func(other *contest) bool { return b.showsIn(c, other) || b.showsIn(other, c) }
		if slices.ContainsFunc(contests, interferes) {
			continue
		}
		if err := b.enter(c, site); err != nil {
			return nil, err
		}
		contests = append(contests, c)
	}
	return contests, nil
}

// showsIn reports whether a contest's edits would show in another's benchmarks.
func (b *batch) showsIn(c, other *contest) bool {
	return slices.ContainsFunc(other.benchmarks, func(in bench.Benchmark) bool { return b.runs(in, c.mayEdit) })
}

// enter adds a site's candidates to a contest.
func (b *batch) enter(c *contest, site hotSite) error {
	records, err := b.newRecords(b.base, site.site, c.benchmarks, site.share)
	if err != nil {
		return err
	}
	c.entered = append(c.entered, site)
	c.neighbours = subset.Where(c.neighbours, func(h hotSite) bool { return h.id != site.id })
	for _, r := range records {
		c.options = append(c.options, &option{records: []*editRecord{r}})
	}
	return nil
}

// newRecords returns one for each candidate of a site that is left to try in the benchmarks.
func (b *batch) newRecords(v *version, s site, benchmarks []bench.Benchmark, share float64) ([]*editRecord, error) {
	rewrite, err := b.editor.describe(v, s)
	if err != nil {
		return nil, err
	}
	left := b.candidatesLeft(s, rewrite, benchmarks)
	records := make([]*editRecord, len(left))
	for i, e := range left {
		if records[i], err = b.editor.newRecord(v, s, e, benchmarks, share); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// tryRound measures one option of each contest in one build. If that cannot be built, it
// tries each half of the contests, until it has the option that is at fault alone.
func (b *batch) tryRound(ctx context.Context, contests []*contest, round int) error {
	v, err := b.build(ctx, contests, round)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isInapplicable(err) && len(contests) > 1:
		half := len(contests) / 2
		if err := b.tryRound(ctx, contests[:half], round); err != nil {
			return err
		}
		return b.tryRound(ctx, contests[half:], round)
	case isInapplicable(err):
		contests[0].options[round].reason = err.Error()
		return nil
	case err != nil:
		return err
	}
	for i, c := range contests {
		// A pause lets the contests that have begun end. The first always begins, so that
		// the search advances however short the time.
		if round == 0 && i > 0 && b.shouldPause() {
			break
		}
		if err := b.tryOption(ctx, c, c.options[round], v); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) build(ctx context.Context, contests []*contest, round int) (*version, error) {
	b.project.status("building %s (%d kept so far)", unit.Plural(len(contests), "rewrite"), len(b.base.edits))
	var edits []edit
	var pkgs []string
	for _, c := range contests {
		edits = append(edits, c.options[round].edits()...)
		pkgs = append(pkgs, c.benchmarks[0].Package)
	}
	v, err := b.editor.apply(ctx, b.base, edits...)
	if err != nil {
		return nil, err
	}
	if err := b.project.build(ctx, v, pkgs); err != nil {
		return nil, doesNotCompile(err)
	}
	return v, nil
}

// tryOption measures an option, in a version that has it, and adds to the contest
// whatever the outcome makes worth trying.
func (b *batch) tryOption(ctx context.Context, c *contest, o *option, v *version) (err error) {
	first := o.first().rewrite
	b.project.status("%s:%d: trying %s (%d kept so far)", first.Path, first.Line, first.Rule, len(b.base.edits))
	o.version = v
	if o.evidence, err = seekGain(ctx, b.project, b.base, v, c.benchmarks); err != nil {
		return err
	}
	sitesAfter, err := b.editor.sitesIn(ctx, v, c.function)
	if err != nil {
		return err
	}
	switch {
	case o.gained:
		if err := b.enterRivals(c, sitesAfter); err != nil {
			return err
		}
		return b.rank(ctx, c, o)
	case !o.hasFollowUp():
		return b.enterFollowUps(ctx, c, o, sitesAfter)
	}
	return nil
}

// enterRivals adds the neighbours that an option leaves with no candidate. They would
// rewrite the same code, so this is their only chance.
func (b *batch) enterRivals(c *contest, sitesAfter []site) error {
	rivals := subset.Where(c.neighbours, func(h hotSite) bool { return len(candidatesOf(sitesAfter, h.id)) == 0 })
	for _, rival := range rivals {
		if err := b.enter(c, rival); err != nil {
			return err
		}
	}
	return nil
}

// enterFollowUps adds options that follow an edit with one that it makes possible, as a
// strings.Builder does a call of Grow.
func (b *batch) enterFollowUps(ctx context.Context, c *contest, o *option, sitesAfter []site) error {
	sitesBefore, err := b.editor.sitesIn(ctx, b.base, c.function)
	if err != nil {
		return err
	}
	enabled := subset.Where(sitesAfter, func(s site) bool { return len(candidatesOf(sitesBefore, s.id)) == 0 })
	var followUps []*editRecord
	for _, s := range enabled {
		records, err := b.newRecords(o.version, s, c.benchmarks, o.first().rewrite.Share)
		if err != nil {
			return err
		}
		followUps = append(followUps, records...)
	}
	for _, followUp := range firstN(followUps, followUpsToTry) {
		c.options = append(c.options, &option{records: []*editRecord{o.first(), followUp}})
	}
	return nil
}

// rank makes an option that gained the contest's best, unless an earlier one is as good.
func (b *batch) rank(ctx context.Context, c *contest, o *option) error {
	if c.best == nil {
		c.best = o
		return nil
	}
	// Both were measured against the base, so intervals that don't overlap settle it.
	best, challenger := c.best.outcome.Time, o.outcome.Time
	isSameBenchmark := challenger.Benchmark == best.Benchmark
	if isSameBenchmark && *challenger.High < *best.Low {
		c.best = o
		return nil
	}
	if isSameBenchmark && *challenger.Low > *best.High {
		return nil
	}
	direct, err := compareVersions(ctx, b.project, c.best.version, o.version, best.Benchmark, onceRankIsDecided(b.project.timeThreshold()))
	if err != nil {
		return err
	}
	if direct.isGain() {
		c.best = o
	}
	return nil
}
