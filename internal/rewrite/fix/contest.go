package fix

import (
	"fmt"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
)

// A candidate is measured on this many of its site's hottest benchmarks before it is
// given up. Each costs a comparison, and verification measures the rest for one that is kept.
const benchmarksToTry = 2

// A contest finds the best way to rewrite a site. Its options are the site's
// candidates, and those of any other site that they would do away with.
type contest struct {
	function   function
	mayEdit    []function        // that and the others that its sites' candidates change
	benchmarks []bench.Benchmark // in which to look for a gain
	entered    []hotSite         // the sites whose candidates are options
	neighbours []hotSite         // the function's other sites that are worth a try
	options    []*option         // in the order that they are tried; it grows meanwhile
	best       *option           // nil until one gains
}

// An option is a candidate, or a candidate and then a follow-up that it makes possible.
type option struct {
	records []*editRecord // one or two; options with the same first edit share its record
	version *version      // in which it was measured
	evidence
}

func (o *option) first() *editRecord { return o.records[0] }

func (o *option) last() *editRecord { return o.records[len(o.records)-1] }

func (o *option) hasFollowUp() bool { return len(o.records) > 1 }

func (o *option) edits() (edits []edit) {
	for _, r := range o.records {
		edits = append(edits, r.edit)
	}
	return edits
}

// credited gives the option's evidence to its records, and returns them.
func (o *option) credited() []*editRecord {
	for _, r := range o.records {
		r.credit(o.evidence, 0)
	}
	if o.hasFollowUp() {
		first, followUp := o.first(), o.last()
		first.rewrite.Reason = fmt.Sprintf("together with %s, which it enables: %s", followUp.rewrite.Rule, o.reason)
		followUp.needsRecheck = true // it has yet to show that the gain needs it
	}
	return o.records
}

// newContest returns one for a site, with no options yet. The site is among the others.
func newContest(site hotSite, others []hotSite) *contest {
	c := &contest{
		function:   site.id.function,
		benchmarks: firstN(site.benchmarks, benchmarksToTry),
		neighbours: subset.Where(others, func(h hotSite) bool { return h.id.function == site.id.function }),
	}
	for _, neighbour := range c.neighbours {
		c.mayEdit = append(c.mayEdit, neighbour.functions()...)
	}
	return c
}

// hasBegun is false for a contest that a pause kept from its first option. Every option
// that was tried has a reason.
func (c *contest) hasBegun() bool { return len(c.options) == 0 || c.options[0].reason != "" }

// disqualifyBest leaves the contest without a winner.
func (c *contest) disqualifyBest(reason string) {
	c.best.evidence = evidence{reason: reason}
	c.best = nil
}

// A loss is an option that is not kept.
type loss struct {
	site          siteID
	rewrite       Rewrite
	toAnotherSite bool // it gained, but a rewrite of another site gained as much or more
}

// losses returns the options that are not the winner, nor the first half of it.
func (c *contest) losses() (losses []loss) {
	for _, o := range c.options {
		isHalfOfBest := c.best != nil && !o.hasFollowUp() && o.first() == c.best.first()
		if o == c.best || isHalfOfBest {
			continue
		}
		reason := o.reason
		if o.gained {
			reason = "another rewrite of this site gained as much or more; this one: " + reason
		}
		if o.hasFollowUp() {
			reason = fmt.Sprintf("after %s, %s", o.first().rewrite.Rule, reason)
		}
		losses = append(losses, loss{
			site:          o.first().site,
			rewrite:       o.last().notKept(reason),
			toAnotherSite: o.gained && c.best != nil && c.best.first().site != o.first().site,
		})
	}
	return losses
}
