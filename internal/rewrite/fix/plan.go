package fix

// This file decides which sites are tried alone, and which in bundles.

import (
	"cmp"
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
	mostBundled   = 24 // sites in one round
	mostWitnesses = 6  // bundles in one round
	mostRounds    = 3

	// Sites that are not hot must have this share between them. An edit seldom saves over
	// half of its site's cost, and the sum has to pass [bench.DefaultThreshold].
	leastBundleShare = 2 * hotShare
)

// A planner counts what the search has spent on contests and bundles.
type planner struct {
	profiler        *profiler
	batches, rounds int
}

// A plan is the next thing to try. At most one of its lists has anything.
type plan struct {
	alone   []hotSite
	bundles []*bundle
}

// next takes the sites that are worth a try, hottest first.
func (p *planner) next(sites []hotSite) plan {
	major := subset.Where(sites, func(s hotSite) bool { return s.benchmarkShare >= majorShare })
	if len(major) > 0 && p.batches < mostBatches {
		return plan{alone: major}
	}
	bundles := p.gather(sites)
	if len(bundles) == 1 && len(bundles[0].members) == 1 {
		return plan{alone: []hotSite{bundles[0].members[0].hotSite}}
	}
	if p.isSpent() {
		return plan{}
	}
	return plan{bundles: bundles}
}

func (p *planner) isSpent() bool { return p.rounds >= mostRounds }

func (p *planner) noteBatch(gained bool) {
	if p.batches++; !gained {
		p.batches++
	}
}

// gather covers the sites with few workloads. Each bundle gets the workload in which the
// sites that are left have the largest share between them.
func (p *planner) gather(sites []hotSite) (bundles []*bundle) {
	for room := mostBundled; room > 0 && len(bundles) < mostWitnesses; {
		var best *bundle
		for _, b := range p.profiler.benchmarks {
			if next := p.bundleIn(b, sites, room); next.isWorthTrying() && (best == nil || next.share() > best.share()) {
				best = next
			}
		}
		if best == nil {
			break
		}
		bundles, room = append(bundles, best), room-len(best.members)
		sites = subset.Where(sites, func(s hotSite) bool { return !best.has(s.id) })
	}
	return bundles
}

// bundleIn returns a bundle of the sites that a workload can speak for, hottest first.
func (p *planner) bundleIn(witness bench.Benchmark, sites []hotSite, most int) *bundle {
	var members []*member
	for _, s := range sites {
		if slices.Contains(s.benchmarks, witness) {
			members = append(members, &member{hotSite: s, witnessShare: p.profiler.latest[witness].shareOf(s.id)})
		}
	}
	slices.SortStableFunc(members, func(a, b *member) int { return cmp.Compare(b.witnessShare, a.witnessShare) })
	return &bundle{witness: witness, members: firstN(members, most)}
}
