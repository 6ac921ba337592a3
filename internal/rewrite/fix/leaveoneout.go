package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
)

// Of the benchmarks whose profiles show an edit's function to have got cheaper, this
// many are measured all the same, since a profile is far rougher than a comparison. To
// measure them all would cost a comparison for each edit in each benchmark.
const spotChecks = 3

// An edit of a bundle is too small for a profile to show its gain. So it is suspected only
// where its function has got this many times as dear, and then has this share.
const (
	dearerFactor = 1.5
	dearerShare  = 0.05
)

// leaveOneOut compares the patch with itself less one edit, where the rest could have
// made that edit needless, or could hide its harm. It returns the edit's rejection, if
// any, and notes in the edit's record what need not be measured again.
func (v *verifier) leaveOneOut(ctx context.Context, p *patch, e edit) ([]rejection, error) {
	record := p.records[e]
	v.project.status("checking that %s at %s:%d earns its place", record.rewrite.Rule, record.rewrite.Path, record.rewrite.Line)
	if record.needsRecheck {
		if rejections, err := v.recheck(ctx, p, p.bundledWith(record)); err != nil || len(rejections) > 0 {
			return rejections, err
		}
	}
	suspects, err := v.whereHarmCouldHide(ctx, p.version, record)
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	rest, err := v.editor.without(ctx, p.version, e)
	if err != nil {
		return nil, err
	}
	for _, b := range suspects {
		c, err := compareVersions(ctx, v.project, rest, p.version, b, onceHarmIsDecided)
		if err != nil {
			return nil, err
		}
		if c.harm != "" {
			return []rejection{{edit: e, reason: c.harm, isHarmful: true}}, nil
		}
		record.harmlessIn = append(record.harmlessIn, b)
	}
	return nil, nil
}

// recheck has an edit, or what is left of a bundle, show its gain beside the rest of the patch.
func (v *verifier) recheck(ctx context.Context, p *patch, records []*editRecord) (rejections []rejection, _ error) {
	var edits []edit
	for _, r := range records {
		edits = append(edits, r.edit)
	}
	rest, err := v.editor.without(ctx, p.version, edits...)
	if err != nil {
		return nil, err
	}
	found, err := seekGain(ctx, v.project, rest, p.version, records[0].benchmarks)
	if err != nil {
		return nil, err
	}
	// Where other edits went too, the gain is theirs as well, so the earlier evidence stands.
	// A bundle has none left, and counts them in.
	went := len(p.version.edits) - len(rest.edits)
	for _, r := range slices.Backward(records) {
		r.needsRecheck = false
		switch {
		case !found.gained:
			reason := "with the rest of the patch, " + withOthers(len(records)-1) + found.reason
			rejections = append(rejections, rejection{edit: r.edit, reason: reason, isHarmful: found.harmed})
		case went == 1 || r.bundle != nil:
			r.credit(found, went-1)
		}
	}
	return rejections, nil
}

// whereHarmCouldHide returns the benchmarks in which another edit's gain could hide this
// one's harm. A function that is cold with the patch and without it has no room for
// harm, and the measurement of the whole patch covers a benchmark that runs only one edit.
// Tests are passed over: they get only the spot checks of the whole patch.
func (v *verifier) whereHarmCouldHide(ctx context.Context, patched *version, r *editRecord) ([]bench.Benchmark, error) {
	functions := patched.functionsOf(r.edit)
	// A profile cannot tell two edits of one function apart.
	sharesFunction := slices.ContainsFunc(patched.edits, func(e edit) bool { return e != r.edit && patched.overlap(e, r.edit) })
	var suspects, probablyFine []bench.Benchmark
	shares := map[bench.Benchmark]float64{}
	for _, b := range v.profiler.benchmarks {
		run := v.editsRunBy(b, patched)
		if len(run) < 2 || !slices.Contains(run, r.edit) || isTest(b) || slices.Contains(r.harmlessIn, b) {
			continue
		}
		if err := v.profiler.refresh(ctx, patched, b); err != nil {
			return nil, err
		}
		before, shareBefore := v.profiler.functionCost(v.profiler.first[b], functions...)
		after, shareAfter := v.profiler.functionCost(v.profiler.latest[b], functions...)
		shares[b] = max(shareBefore, shareAfter)
		gotCheaper := after.Ns < before.Ns && after.Bytes <= before.Bytes && after.Allocs <= before.Allocs
		gotDearer := shareAfter >= dearerShare && shareAfter > shareBefore && isDearer(before, after)
		switch {
		case shares[b] < hotShare, r.bundle != nil && !gotDearer:
		case gotCheaper && !sharesFunction:
			probablyFine = append(probablyFine, b)
		default:
			suspects = append(suspects, b)
		}
	}
	slices.SortStableFunc(probablyFine, func(a, b bench.Benchmark) int { return cmp.Compare(shares[b], shares[a]) })
	checksMade := len(r.harmlessIn) - 1 // the first is the benchmark that showed its gain
	return append(suspects, firstN(probablyFine, max(spotChecks-checksMade, 0))...), nil
}

func isDearer(before, after explain.Cost) bool {
	return after.Ns > dearerFactor*before.Ns || after.Bytes > dearerFactor*before.Bytes || after.Allocs > dearerFactor*before.Allocs
}
