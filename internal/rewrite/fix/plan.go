package fix

// This file decides which sites are tried alone, and which in bundles.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
)

const (
	// From this share a site gets a contest of its own. That takes seconds, and pays where
	// the choice among its candidates can show in the whole.
	majorShare = 0.15
	// After this many batches of contests, major sites go into bundles too. A batch that keeps
	// nothing counts twice, since a share that is mostly its callees' says little of the next.
	mostBatches = 4

	// These keep a patch small enough to review, and the search short. A round of bundles
	// shares its builds.
	mostInRound   = 24 // sites
	mostBundled   = 72 // sites, in all rounds
	mostWitnesses = 6  // bundles in one round
	mostRounds    = 6
	mostVisits    = 2 // bundles in one workload: the second has the sites that the first made warm

	// Each test that shows a gain costs several comparisons, and a package has hundreds. So unless
	// the user has given a time, this many of each package are measured in, and half as many sites
	// get a contest.
	mostTestWitnesses = 6

	// Sites that are not hot must have this share between them. An edit seldom saves over
	// half of its site's cost, and the sum has to pass [bench.DefaultThreshold].
	leastBundleShare = 2 * hotShare
)

// A planner counts what the search has spent on contests and bundles.
type planner struct {
	profiler    *profiler
	hasDeadline bool

	batches, rounds int
	tried           []*bundle
	testWitnesses   []bench.Benchmark
	testContests    map[string]int // by package
}

// A plan is the next thing to try. At most one of its lists has anything.
type plan struct {
	alone   []hotSite
	isNamed bool // by the user, so it does not count against the planner's limits
	bundles []*bundle
}

// next takes the sites that are worth a try, hottest first.
func (p *planner) next(sites []hotSite) plan {
	if major := p.major(sites); len(major) > 0 && p.batches < mostBatches {
		return plan{alone: major}
	}
	if p.rounds >= mostRounds {
		return plan{}
	}
	bundles := p.gather(sites)
	if len(bundles) == 1 && len(bundles[0].members) == 1 {
		lone := bundles[0].members[0].hotSite
		if isTest(bundles[0].witness) {
			lone.benchmarks = []bench.Benchmark{bundles[0].witness}
		}
		return plan{alone: []hotSite{lone}}
	}
	return plan{bundles: bundles}
}

// major returns the sites that deserve a contest. Those in tests come last, by how much all
// the tests lean on them, since a tiny test gives any site a large share.
func (p *planner) major(sites []hotSite) []hotSite {
	sites = subset.Where(sites, func(s hotSite) bool { return s.benchmarkShare >= majorShare })
	if p.hasDeadline {
		return sites
	}
	inTests := subset.Where(sites, func(s hotSite) bool { return areTests(s.benchmarks) })
	major := subset.Where(sites, func(s hotSite) bool { return !areTests(s.benchmarks) })
	slices.SortStableFunc(inTests, func(a, b hotSite) int { return cmp.Compare(p.weight(b), p.weight(a)) })
	contests := maps.Clone(p.testContests)
	for _, s := range inTests {
		if test := s.benchmarks[0]; contests[test.Package] < mostTestWitnesses/2 && p.mayWitness(test, nil) {
			contests[test.Package]++
			major = append(major, s)
		}
	}
	return major
}

// weight is a site's share of production, or else its shares of all the workloads together.
// Each counts only as far as it is major, or a few tiny tests would outweigh all the rest.
func (p *planner) weight(s hotSite) (sum float64) {
	if len(p.profiler.production) > 0 {
		return s.share
	}
	for _, b := range p.profiler.benchmarks {
		sum += min(p.profiler.latest[b].shareOf(s.id), majorShare)
	}
	return sum
}

// mayWitness takes the bundles that are planned already.
func (p *planner) mayWitness(b bench.Benchmark, planned []*bundle) bool {
	used := slices.Clone(p.testWitnesses)
	for _, each := range planned {
		if !slices.Contains(used, each.witness) {
			used = append(used, each.witness)
		}
	}
	ofPackage := subset.Where(used, func(other bench.Benchmark) bool { return other.Package == b.Package })
	return !isTest(b) || p.hasDeadline || slices.Contains(used, b) || len(ofPackage) < mostTestWitnesses
}

func (p *planner) noteWitness(b bench.Benchmark) {
	if isTest(b) && !slices.Contains(p.testWitnesses, b) {
		p.testWitnesses = append(p.testWitnesses, b)
	}
}

// noteBatch takes the contests that were held.
func (p *planner) noteBatch(contests []*contest) {
	for _, c := range contests {
		if first := c.benchmarks[0]; isTest(first) {
			p.noteWitness(first)
			p.testContests[first.Package]++
		}
	}
	p.batches++
	if !slices.ContainsFunc(contests, func(c *contest) bool { return c.best != nil }) {
		p.batches++
	}
}

func (p *planner) noteRound(bundles []*bundle) {
	for _, b := range bundles {
		p.noteWitness(b.witness)
	}
	p.tried = append(p.tried, bundles...)
	p.rounds++
}

// gather covers the sites with few workloads. Each bundle gets the workload that can speak
// for the most weight of the sites that are left.
func (p *planner) gather(sites []hotSite) (bundles []*bundle) {
	room := mostBundled
	for _, earlier := range p.tried {
		room -= len(earlier.members)
	}
	for room = min(room, mostInRound); room > 0 && len(bundles) < mostWitnesses; {
		var worthTrying []*bundle
		for _, b := range p.profiler.benchmarks {
			visits := len(subset.Where(p.tried, func(earlier *bundle) bool { return earlier.witness == b }))
			if next := p.bundleIn(b, sites, room); next.isWorthTrying() && visits < mostVisits && p.mayWitness(b, bundles) {
				worthTrying = append(worthTrying, next)
			}
		}
		if len(worthTrying) == 0 {
			break
		}
		best := slices.MaxFunc(worthTrying, func(a, b *bundle) int { return cmp.Compare(p.worth(a), p.worth(b)) })
		bundles, room = append(bundles, best), room-len(best.members)
		sites = subset.Where(sites, func(s hotSite) bool { return !best.has(s.id) })
	}
	return bundles
}

// independent returns the first bundle, and the others that can share its builds. Each is
// measured in a workload that runs none of the rest, so its evidence is its own.
func (p *planner) independent(bundles []*bundle) (chosen []*bundle) {
	for _, b := range bundles {
		interferes := func(other *bundle) bool {
			return p.profiler.runsAny(b.witness, other.functions()) || p.profiler.runsAny(other.witness, b.functions())
		}
		if !slices.ContainsFunc(chosen, interferes) {
			chosen = append(chosen, b)
		}
	}
	return chosen
}

// worth is the weight of a bundle's sites. Each counts in full only where it is as hot as anywhere.
func (p *planner) worth(b *bundle) (sum float64) {
	for _, m := range b.members {
		sum += p.weight(m.hotSite) * min(m.witnessShare/m.benchmarkShare, 1)
	}
	return sum
}

// bundleIn returns a bundle of the sites that a workload can speak for, hottest first. A test
// speaks only for those that are left to tests.
func (p *planner) bundleIn(witness bench.Benchmark, sites []hotSite, most int) *bundle {
	var members []*member
	for _, s := range sites {
		if share := p.profiler.latest[witness].shareOf(s.id); share > 0 && isTest(witness) == areTests(s.benchmarks) {
			members = append(members, &member{hotSite: s, witnessShare: share})
		}
	}
	slices.SortStableFunc(members, func(a, b *member) int { return cmp.Compare(b.witnessShare, a.witnessShare) })
	return &bundle{witness: witness, members: firstN(members, most)}
}
