package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
)

// A workload that is faster may allocate up to this many times the bytes, as sizing a slice for
// the worst case does. One that is this many times as fast may allocate any amount, as a map in
// place of a scan does. Memory that is kept is another matter, and is left to the check.
const fairTrade = 2

// measure compares the workloads.
func (j *judging) measure(ctx context.Context) error {
	req := bench.Request{Patterns: j.Patterns, BasesWorkload: true, Diagnose: explain.Shifts}
	measured, err := bench.CompareTrees(ctx, j.base, j.head, j.rev, req, j.Bench)
	if failure, ok := errors.AsType[*bench.Failure](err); ok && ctx.Err() == nil {
		j.reject(Workload, sentence(failure.Summary()))
		return nil
	}
	if errors.Is(err, workspace.ErrDoesNotCompile) && ctx.Err() == nil {
		j.reject(Build, strings.TrimSpace(err.Error()))
		return nil
	}
	if errors.Is(err, bench.ErrNoWorkload) && j.report.Verdict == Reject {
		return nil // as when the change deletes them
	}
	if err != nil {
		return err
	}
	j.weigh(measured)
	return nil
}

// weigh gives the reasons that a measurement has.
func (j *judging) weigh(measured *bench.Report) {
	j.report.Comparisons, j.report.Notes = measured.Comparisons, measured.Notes
	j.outcomes, j.edits = measured.Outcomes(), measured.Edits
	for _, o := range j.outcomes {
		j.weighOutcome(o, measured.Shifts)
	}
	for _, note := range measured.Uncompared {
		j.doubt(Unchecked, note.String()+".", sentence(note.Fix))
	}
	switch {
	case len(j.gains) > 0:
		j.state(Gain, describeGains(j.gains))
	case j.report.Verdict != Reject:
		j.explainNoGain(len(measured.Uncompared) > 0)
	}
}

func (j *judging) weighOutcome(o bench.Outcome, shifts []bench.Shift) {
	isFaster := o.Time.Verdict == bench.Better
	worseMetric := slices.IndexFunc(o.Metrics, func(c bench.Comparison) bool {
		return c.Verdict == bench.Worse && !unit.IsResource(c.Unit)
	})
	switch harm := o.Harm(); {
	case o.Time.Verdict == bench.Worse:
		j.reject(Slower, sentence(harm+whereLost(o.Time, shifts)))
	case worseMetric >= 0:
		c := o.Metrics[worseMetric]
		j.reject(Slower, fmt.Sprintf("%s is worse in %s: %s in place of %s.", c.Benchmark, c.Unit, unit.Count(c.Head), unit.Count(c.Base)))
	case harm != "" && isFaster && isFairTrade(o):
		j.state(Memory, "The gain costs memory: "+o.Describe()+".")
		j.gains = append(j.gains, o)
	case harm != "":
		j.reject(Memory, sentence(harm+whereLost(o.Bytes, shifts)))
	case o.IsGain():
		j.gains = append(j.gains, o)
	case o.Time.Verdict == bench.Unsure && *o.Time.High > bench.TimeCeiling:
		j.doubt(Slower, "The samples are too noisy to rule out a slowdown: "+o.Describe()+".", sampleMore)
	}
}

const sampleMore = "Raise --budget, or run on a quieter machine."

// isFairTrade holds where a workload's only harm is a rise in what it allocates, which its gain pays for.
func isFairTrade(o bench.Outcome) bool {
	if o.Bytes.Head <= fairTrade*o.Bytes.Base || *o.Time.Ratio*fairTrade <= 1 {
		o.Bytes.Verdict = bench.Same
	}
	o.Allocs.Verdict = bench.Same // they cost time and bytes, which are both judged
	return o.Harm() == ""
}

// whereLost names the function that accounts for the most of a loss, if a profile showed one.
func whereLost(c bench.Comparison, shifts []bench.Shift) string {
	for _, s := range shifts {
		if s.Benchmark == c.Benchmark && s.Unit == c.Unit && s.Head > s.Base {
			return ", most of all in " + s.Function
		}
	}
	return ""
}

// explainNoGain tells a change that is shown to gain nothing from one that may yet gain.
func (j *judging) explainNoGain(missedSome bool) {
	reached := subset.Where(j.outcomes, func(o bench.Outcome) bool { return o.Time.Method != bench.Unaffected })
	open := subset.Where(reached, func(o bench.Outcome) bool { return o.Time.Verdict == bench.Unsure && *o.Time.Low < 1 })
	switch {
	case len(open) > 0:
		best := slices.MinFunc(open, byTime)
		j.doubt(NoGain, "No gain is shown; the nearest is "+best.Describe()+".", sampleMore)
	case len(reached) == 0 || missedSome:
		j.doubt(NoGain, "No gain is shown, as no workload that runs the changed code was compared.",
			"Name the packages whose benchmarks run it, add a benchmark, or give --tests or --exec.")
	default:
		j.reject(NoGain, "Nothing is faster; the best is "+slices.MinFunc(reached, byTime).Describe()+".")
	}
}

func byTime(a, b bench.Outcome) int { return cmp.Compare(*a.Time.Ratio, *b.Time.Ratio) }

func describeGains(gains []bench.Outcome) string {
	best := slices.MinFunc(gains, byTime).Describe()
	if len(gains) == 1 {
		return sentence(best)
	}
	return fmt.Sprintf("%d workloads gain; the most is %s.", len(gains), best)
}

// sentence makes one of a clause that starts with a word of whet's own.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return strings.ToUpper(clause[:1]) + strings.TrimSuffix(clause[1:], ".") + "."
}
