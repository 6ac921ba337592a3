package fix

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/oldnew"
)

// A verifier checks a patch, and says which edits must go. It removes none itself.
// Its check of a single edit is in leaveoneout.go.
type verifier struct {
	project  project
	editor   *editor
	profiler *profiler
	base     *version // of the patches that it checks
	measured map[bench.Benchmark]measurement
}

// editsRunBy leaves out those of the base.
func (v *verifier) editsRunBy(b bench.Benchmark, in *version) []edit {
	return subset.Where(v.profiler.editsRunBy(b, in), func(e edit) bool { return !v.base.has(e) })
}

// A measurement compares a patch with its base in one benchmark. It holds for any
// patch of which the benchmark runs the same edits.
type measurement struct {
	editsRun []edit
	outcome  bench.Outcome
}

// A rejection says why an edit must leave the patch.
type rejection struct {
	edit   edit
	reason string
	// isHarmful says that the edit slows or breaks something. Otherwise it only shows no gain.
	isHarmful bool
}

// A verification is the evidence for a patch that passed every check.
type verification struct {
	comparisons []bench.Comparison // against its base, in each benchmark that runs any of it
	tests       Tests
	behaviour   oldnew.Report
}

// checkPatch measures a patch afresh, runs the tests, and compares its behaviour with the
// original's. It returns the rejections of the first check that fails, or else the evidence.
func (v *verifier) checkPatch(ctx context.Context, p *patch) (verification, []rejection, error) {
	if len(p.edits()) == 0 {
		return verification{}, nil, nil
	}
	if rejections := beyondTheirEvidence(p); len(rejections) > 0 {
		return verification{}, rejections, nil
	}
	comparisons, rejections, err := v.checkGain(ctx, p)
	if err != nil || len(rejections) > 0 {
		return verification{}, rejections, err
	}
	tests, rejections, err := v.checkTests(ctx, p)
	if err != nil || len(rejections) > 0 {
		return verification{}, rejections, err
	}
	behaviour, rejections, err := v.checkBehaviour(ctx, p)
	if err != nil || len(rejections) > 0 {
		return verification{}, rejections, err
	}
	return verification{comparisons, tests, behaviour}, nil, nil
}

// beyondTheirEvidence rejects the edits that are no longer what they were chosen as, now that
// they are made on other code: one that won at any size when a test showed its gain, or
// that needed no assumption or another.
func beyondTheirEvidence(p *patch) (rejections []rejection) {
	const withRest = "with the rest of the patch, it "
	for _, e := range p.edits() {
		switch now := p.version.appliedAs(e); {
		case !canShowGain(p.records[e].benchmarks, now.mayLose):
			rejections = append(rejections, rejection{edit: e, reason: withRest + "may lose " + now.mayLose})
		case now.assumes != "" && now.assumes != p.records[e].rewrite.Assumes:
			rejections = append(rejections, rejection{edit: e, reason: withRest + "assumes that " + now.assumes})
		}
	}
	return rejections
}

// checkGain measures afresh, because the winners of a search were picked for looking
// good, and so look better than they are. It rejects an edit that harms a benchmark, or
// else those whose gain does not repeat.
func (v *verifier) checkGain(ctx context.Context, p *patch) (comparisons []bench.Comparison, _ []rejection, _ error) {
	affected := v.toMeasure(p)
	for i, b := range affected {
		editsRun := v.editsRunBy(b, p.version)
		if !slices.Equal(v.measured[b].editsRun, editsRun) {
			v.project.status("measuring the whole patch: %s (%d of %d)", b, i+1, len(affected))
			c, err := v.compareWithBase(ctx, p, p.version, b)
			if err != nil {
				return nil, nil, err
			}
			if c.harm != "" {
				rejections, err := v.bisectBenchmark(ctx, p, p.version, b, c.harm)
				return nil, rejections, err
			}
			v.measured[b] = measurement{editsRun, c.outcome}
		}
		comparisons = append(comparisons, v.measured[b].outcome.Comparisons()...)
	}
	return comparisons, v.unrepeatedGains(p, affected), nil
}

// toMeasure returns the workloads that run any of a patch. Of the tests that no edit is meant
// to help it returns only a few, since they are many and the user chose none to be fast.
func (v *verifier) toMeasure(p *patch) (workloads []bench.Benchmark) {
	bystanders := 0
	for _, b := range v.profiler.benchmarks {
		if len(v.editsRunBy(b, p.version)) == 0 {
			continue
		}
		isBystander := isTest(b) && !v.anyShouldHelp(p, p.version, b)
		if isBystander {
			bystanders++
		}
		if !isBystander || bystanders <= spotChecks {
			workloads = append(workloads, b)
		}
	}
	return workloads
}

// compareWithBase measures a version that has some or all of a patch's edits.
func (v *verifier) compareWithBase(ctx context.Context, p *patch, after *version, b bench.Benchmark) (comparison, error) {
	// Where no edit is meant to help, it is enough to see that no harm is done.
	enough := stopRule(bench.Outcome.IsNoSlower)
	if v.anyShouldHelp(p, after, b) {
		enough = nil
	}
	// A test that only saved memory would spend its whole budget on a time that claims nothing.
	if enough == nil && isTest(b) && !wasFasterIn(p, b) {
		enough = func(o bench.Outcome) bool { return isHarm(o) || o.IsGain() && o.Time.Verdict != bench.Better }
	}
	return compareVersions(ctx, v.project, v.base, after, b, enough)
}

// wasFasterIn reports whether some edit of a patch showed a gain in time in a workload.
func wasFasterIn(p *patch, b bench.Benchmark) bool {
	return slices.ContainsFunc(p.edits(), func(e edit) bool {
		return slices.ContainsFunc(p.records[e].rewrite.Evidence, func(c bench.Comparison) bool {
			return c.Benchmark == b && c.Unit == unit.Time && c.Verdict == bench.Better
		})
	})
}

// anyShouldHelp takes a version that has some or all of a patch's edits.
func (v *verifier) anyShouldHelp(p *patch, in *version, b bench.Benchmark) bool {
	return slices.ContainsFunc(v.editsRunBy(b, in), func(e edit) bool { return v.shouldHelp(p.records[e], b) })
}

// shouldHelp reports whether a workload is one that an edit is meant to improve. A test is
// so only if it showed the edit's gain.
func (v *verifier) shouldHelp(r *editRecord, b bench.Benchmark) bool {
	if isTest(b) {
		return r.benchmarks[0] == b
	}
	return slices.Contains(r.benchmarks, b) || v.profiler.wasHot(r.site, b)
}

// unrepeatedGains rejects the edits for which no benchmark that they should help is better
// with the whole patch. The latest come first, so that each goes for its own reason, and
// not because it needs an earlier one.
func (v *verifier) unrepeatedGains(p *patch, measured []bench.Benchmark) (rejections []rejection) {
	const reason = "its gain did not repeat when the whole patch was measured afresh"
	for _, e := range slices.Backward(p.edits()) {
		showsGain := func(b bench.Benchmark) bool {
			return slices.Contains(v.editsRunBy(b, p.version), e) && v.shouldHelp(p.records[e], b) && v.measured[b].outcome.IsGain()
		}
		if !slices.ContainsFunc(measured, showsGain) {
			rejections = append(rejections, rejection{edit: e, reason: reason})
		}
	}
	return rejections
}

// checkTests rejects the edit that breaks a test, if any does.
func (v *verifier) checkTests(ctx context.Context, p *patch) (Tests, []rejection, error) {
	summary, broken, err := v.project.test(ctx, v.base, p.version)
	if err != nil || broken == nil {
		return summary, nil, err
	}
	v.project.status("finding the rewrite that breaks %s", broken.id)
	rejections, err := v.bisect(ctx, p.version, p.edits(), broken.harm(), func(partial *version) (string, error) {
		found, err := v.project.retest(ctx, partial, *broken)
		return found.harm(), err
	})
	return Tests{}, rejections, err
}

// checkBehaviour rejects the edit that makes a function differ from the original on some
// input, if any does.
func (v *verifier) checkBehaviour(ctx context.Context, p *patch) (oldnew.Report, []rejection, error) {
	v.project.status("running old against new")
	report, err := v.project.compareBehaviour(ctx, v.base, p.version)
	harm := differenceIn(report)
	if err != nil || harm == "" {
		return report, nil, err
	}
	v.project.status("finding the rewrite that changes behaviour")
	rejections, err := v.bisect(ctx, p.version, p.edits(), harm, func(partial *version) (string, error) {
		report, err := v.project.compareBehaviour(ctx, v.base, partial)
		return differenceIn(report), err
	})
	return oldnew.Report{}, rejections, err
}

// differenceIn words a report's first difference as a reason to reject an edit, or gives "".
func differenceIn(report oldnew.Report) string {
	for _, f := range report.Functions {
		if f.Difference != nil {
			return "changes behaviour: " + f.Difference.String()
		}
	}
	return ""
}

// bisectBenchmark rejects the edit by which a version harms a benchmark. The version has
// some or all of a patch's edits.
func (v *verifier) bisectBenchmark(ctx context.Context, p *patch, harmful *version, b bench.Benchmark, harm string) ([]rejection, error) {
	v.project.status("finding the rewrite that harms %s", b)
	suspects := v.editsRunBy(b, harmful)
	return v.bisect(ctx, harmful, suspects, harm, func(partial *version) (string, error) {
		c, err := v.compareWithBase(ctx, p, partial, b)
		return c.harm, err
	})
}

// A harmCheck returns what is wrong with a version, or "".
type harmCheck func(*version) (harm string, err error)

// bisect rejects the first of the suspects after which a check finds harm. They are some
// of a version's edits, in order, and harm is what the check found after them all.
func (v *verifier) bisect(ctx context.Context, patched *version, suspects []edit, harm string, check harmCheck) ([]rejection, error) {
	good, bad := -1, len(suspects)-1 // -1 stands for the base
	for bad-good > 1 {
		middle := (good + bad) / 2
		partial, err := v.editor.upTo(ctx, patched, suspects[middle])
		if err != nil {
			return nil, err
		}
		found, err := check(partial)
		if err != nil {
			return nil, err
		}
		if found == "" {
			good = middle
		} else {
			bad, harm = middle, found
		}
	}
	return []rejection{{edit: suspects[bad], reason: harm, isHarmful: true}}, nil
}
