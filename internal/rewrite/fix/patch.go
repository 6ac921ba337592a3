package fix

import (
	"fmt"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
)

// A patch is the edits that the search has kept so far, verified or not. Only the
// search adds and removes them.
type patch struct {
	base    *version // that it is a patch to: the original, or for the second tier, the safe patch
	version *version
	records map[edit]*editRecord // one for each of its edits
}

// edits returns those that it adds to its base, in the order that they are made.
func (p *patch) edits() []edit { return p.version.since(p.base) }

// An editRecord is what is known of an edit.
type editRecord struct {
	edit
	rewrite Rewrite
	// benchmarks are those in which to look for its gain, the likeliest first. Once
	// it has shown one, the benchmark that did so comes first.
	benchmarks []bench.Benchmark
	// needsRecheck says that its gain has not been shown beside the rest of the patch
	// as that now is.
	needsRecheck bool
	// bundle is nil unless its gain was shown only as a part of that one's sum.
	bundle     *bundle
	harmlessIn []bench.Benchmark // in which it has been measured on its own
}

// credit records the evidence of the edit's gain, which may be shared with some others.
func (r *editRecord) credit(gain evidence, others int) {
	shownIn := gain.outcome.Time.Benchmark
	rest := subset.Where(r.benchmarks, func(b bench.Benchmark) bool { return b != shownIn })
	r.benchmarks = append([]bench.Benchmark{shownIn}, rest...)
	r.rewrite.Reason, r.rewrite.Evidence = withOthers(others)+gain.reason, gain.outcome.Comparisons()
	if r.rewrite.Bundled = others > 0; !r.rewrite.Bundled {
		r.harmlessIn, r.rewrite.Saves = append(r.harmlessIn, shownIn), ""
	}
	r.needsRecheck = false
}

// notKept returns the report's entry for the edit, as one that is not in the patch.
func (r *editRecord) notKept(reason string) Rewrite {
	rewrite := r.rewrite
	rewrite.Reason, rewrite.Evidence, rewrite.Bundled, rewrite.Saves = reason, nil, false, ""
	return rewrite
}

// add extends the patch to next, which has the added edits. An earlier edit needs a
// recheck if the benchmark that showed its gain runs one of them. One of a bundle has no gain
// of its own to check, and is too small to replace another but in its own function.
func (p *patch) add(next *version, added []*editRecord, runs func(bench.Benchmark, []function) bool) {
	for _, earlier := range p.records {
		couldReplaceIt := func(r *editRecord) bool {
			if r.bundle != nil {
				return next.overlap(r.edit, earlier.edit)
			}
			return runs(earlier.benchmarks[0], next.functionsOf(r.edit))
		}
		if earlier.bundle == nil && slices.ContainsFunc(added, couldReplaceIt) {
			earlier.needsRecheck = true
		}
	}
	for _, r := range added {
		p.records[r.edit] = r
	}
	p.version = next
}

// remove cuts the patch down to rest, which lacks the rejected edit and any that need
// it. It returns the report's entries for all of those.
func (p *patch) remove(rest *version, rejected rejection) map[edit]Rewrite {
	removed := map[edit]Rewrite{}
	cause := p.records[rejected.edit].rewrite
	for e, record := range p.records {
		switch {
		case e == rejected.edit:
			removed[e] = record.notKept(rejected.reason)
		case !rest.has(e):
			removed[e] = record.notKept(fmt.Sprintf("needs %s at line %d, which was dropped", cause.Rule, cause.Line))
		case p.version.overlap(e, rejected.edit):
			record.needsRecheck = true
		}
	}
	for e := range removed {
		for _, fellow := range p.bundledWith(p.records[e]) {
			fellow.needsRecheck = true // the sum is no longer the one that was measured
		}
		delete(p.records, e)
	}
	p.version = rest
	return removed
}

// bundledWith returns the records of a record's bundle, itself included, in order. For one that
// is in no bundle that is itself alone.
func (p *patch) bundledWith(r *editRecord) (fellows []*editRecord) {
	for _, e := range p.edits() {
		if other := p.records[e]; other == r || other != nil && r.bundle != nil && other.bundle == r.bundle {
			fellows = append(fellows, other)
		}
	}
	return fellows
}

// forget strikes a workload from the records. It returns the edits whose gain that one
// showed, which must then be removed.
func (p *patch) forget(b bench.Benchmark) (unsupported []edit) {
	for _, e := range p.edits() {
		r := p.records[e]
		if r.benchmarks[0] == b {
			unsupported = append(unsupported, e)
		}
		r.benchmarks = subset.Where(r.benchmarks, func(other bench.Benchmark) bool { return other != b })
	}
	return unsupported
}

// rewrites returns the report's entries for the edits, in the order that they are made.
func (p *patch) rewrites() []Rewrite {
	rewrites := make([]Rewrite, len(p.edits()))
	for i, e := range p.edits() {
		rewrites[i] = p.records[e].rewrite
		rewrites[i].Title = p.version.appliedAs(e).title
	}
	return rewrites
}
