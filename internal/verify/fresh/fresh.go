package fresh

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/verify/fresh/replay"
	"github.com/whet/whet/internal/verify/oldnew"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

// A Finding is one thing that was learnt of a gain.
type Finding struct {
	Outcome Outcome
	Message string // whole sentences
	Next    string // for Unsure, what would settle it

}

// An Outcome is a sort of finding.
type Outcome string

// The outcomes.
const (
	Holds    Outcome = "holds"    // the gain remains on inputs that are used once
	Cached   Outcome = "cached"   // it needs repeated inputs, but any will do
	Untested Outcome = "untested" // there is no reading, and no ground for doubt
	Unsure   Outcome = "unsure"
	Fitted   Outcome = "fitted"  // it exists only for the workload's input
	Slower   Outcome = "slower"  // the change is much slower on another input
	Differs  Outcome = "differs" // it gives another result on a variant
)

const (
	// maxWorkloads bounds those that are replayed, as each costs three processes.
	maxWorkloads = 12
	// budget is the processor time for all replays. Past it, gains are still followed, but other sizes are not tried.
	budget = 6 * time.Second
	// maxSubjects bounds the functions that are examined for one workload.
	maxSubjects = 3
	// minShare is the part of a replay's saving that makes a function worth examining.
	minShare = 0.1
	// smallGain is a ratio that two builds can differ by through their layout alone, so a replay may miss it.
	smallGain = 0.9
)

// The sides of a comparison, as indices.
const (
	oldSide = iota
	newSide
)

// An examination holds what the replays of one change have in common.
type examination struct {
	opts     bench.Options
	trees    [2]*workspace.Tree
	confined bool
	pair     *code.Pair
	edited   []*code.Decl // in the new version
	look     look
	suites   map[string]*suite // by import path
	used     time.Duration
}

// Examine replays the workloads that gained, each of which is given in the unit of its gain.
// opts are those that they were measured with.
func Examine(ctx context.Context, base, head *workspace.Tree, gains []bench.Comparison, opts bench.Options) ([]Finding, error) {
	return newExamination([2]*workspace.Tree{base, head}, opts).run(ctx, gains)
}

func newExamination(trees [2]*workspace.Tree, opts bench.Options) *examination {
	return &examination{opts: opts, trees: trees, confined: gotest.CanConfine(), suites: map[string]*suite{}}
}

func (e *examination) run(ctx context.Context, gains []bench.Comparison) (findings []Finding, _ error) {
	gains = inOrder(gains)
	chosen := gains[:min(len(gains), maxWorkloads)]
	if err := e.load(ctx, chosen); err != nil {
		return nil, err
	}
	for _, gain := range chosen {
		e.opts.Status("replaying %s on other inputs", gain.Benchmark)
		findings = append(findings, e.examine(ctx, gain)...)
		if slices.ContainsFunc(findings, Finding.endsExamination) {
			return findings, ctx.Err()
		}
	}
	if left := len(gains) - len(chosen); left > 0 {
		message := fmt.Sprintf("The smallest gains, of %s, were not tried on other inputs.", unit.Plural(left, "workload"))
		findings = append(findings, Finding{Outcome: Untested, Message: message})
	}
	return findings, ctx.Err()
}

func (f Finding) endsExamination() bool { return f.Outcome == Fitted || f.Outcome == Slower }

func (f Finding) objects() bool {
	return f.endsExamination() || f.Outcome == Unsure || f.Outcome == Differs
}

// inOrder puts the largest gains first, but each top-level workload's best before any second one.
func inOrder(gains []bench.Comparison) []bench.Comparison {
	var first, rest []bench.Comparison
	seen := map[[2]string]bool{}
	byRatio := func(a, b bench.Comparison) int { return cmp.Compare(a.Head/a.Base, b.Head/b.Base) }
	for _, gain := range slices.SortedStableFunc(slices.Values(gains), byRatio) {
		function, workload := [2]string{gain.Package, topLevel(gain.Name)}, [2]string{gain.Package, gain.Name}
		switch {
		case seen[workload]: // with another GOMAXPROCS
		case seen[function]:
			rest = append(rest, gain)
		default:
			first = append(first, gain)
		}
		seen[function], seen[workload] = true, true
	}
	return append(first, rest...)
}

func topLevel(workload string) string {
	name, _, _ := strings.Cut(workload, "/")
	return name
}

// load reads the workloads' tests, and then both versions of the code.
func (e *examination) load(ctx context.Context, gains []bench.Comparison) error {
	var imported []string
	for _, gain := range gains {
		if gain.Kind() == bench.CommandKind {
			continue
		}
		if e.suites[gain.Package] == nil {
			s, err := readSuite(ctx, e.trees, gain.Package)
			if err != nil {
				return err
			}
			e.suites[gain.Package], imported = s, append(imported, s.imports()...)
		}
		s := e.suites[gain.Package]
		s.workloads = append(s.workloads, topLevel(gain.Name))
	}
	pair, edited, err := oldnew.LoadPair(ctx, e.trees[oldSide], e.trees[newSide], imported)
	if err != nil {
		return err
	}
	e.pair = pair
	for _, path := range edited {
		e.edited = append(e.edited, e.editedIn(path)...)
	}
	e.look = lookAt(pair, e.edited)
	return nil
}

func (e *examination) editedIn(path string) []*code.Decl {
	return subset.Where(e.pair.New.Package(path).Decls, func(d *code.Decl) bool { return e.pair.Edited(d.Key) })
}

// examine replays one workload: at its entries, and failing that inside.
func (e *examination) examine(ctx context.Context, gain bench.Comparison) []Finding {
	if gain.Kind() == bench.CommandKind {
		return []Finding{e.look.onCommand(gain.Benchmark)}
	}
	findings, gap := e.examineAt(ctx, gain, replay.Entries)
	if gap == "" || slices.ContainsFunc(findings, Finding.endsExamination) {
		return findings
	}
	if e.look.sign() != "" {
		more, innerGap := e.examineAt(ctx, gain, replay.Inside)
		if innerGap == "" || slices.ContainsFunc(more, Finding.objects) {
			return append(subset.Where(findings, Finding.objects), more...)
		}
	}
	return append(findings, e.look.onGap(gain.Benchmark, gap))
}

// examineAt returns what the calls of one level show. gap says why they do not account for the gain, if they do not.
func (e *examination) examineAt(ctx context.Context, gain bench.Comparison, level replay.Level) (findings []Finding, gap string) {
	r, err := e.newRig(ctx, gain, level)
	if err != nil {
		return nil, err.Error()
	}
	defer r.stop(oldSide, newSide, scout)
	subjects, err := r.subjects()
	if err != nil {
		return nil, err.Error()
	}
	slices.SortStableFunc(subjects, func(a, b *subject) int { return cmp.Compare(b.saving(), a.saving()) })
	var whole, gaining costs
	for _, s := range subjects {
		whole = whole.plus(s.perOp())
		if s.real.ratio() <= visibleGain {
			gaining = gaining.plus(s.perOp())
		}
	}
	isFound := accountsFor(gain, level, whole, gaining)
	for i, s := range subjects[:min(len(subjects), maxSubjects)] {
		q := &inquiry{traits: s.traits(), look: e.look, bench: s}
		switch {
		case s.real.ratio() <= visibleGain && s.saving() >= minShare*gaining.saving():
			if why := q.followGain(); why != "" {
				gap = cmp.Or(gap, why)
			}
		case s.timeRatio < sameTime && (i == 0 || e.pair.Edited(s.decl.Key)):
			q.seekHarm(q.data)
		}
		findings = append(findings, q.findings...)
	}
	if r.quote != "" && !slices.ContainsFunc(findings, Finding.objects) {
		message := fmt.Sprintf("The change spells out %.60q, which is in the input of %s, so it may be a special case for that.", r.quote, gain.Benchmark)
		findings = append(findings, Finding{Outcome: Unsure, Message: message, Next: toSettleFit})
	}
	if !isFound || slices.ContainsFunc(findings, Finding.objects) {
		// That a part of the gain holds, or that it holds on some inputs, would mislead.
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Outcome == Holds })
	}
	switch isSmall := gain.Head > smallGain*gain.Base; {
	case isFound:
		return findings, gap
	case isSmall && level == replay.Entries && gap == "":
		if len(findings) == 0 {
			message := fmt.Sprintf("The gain of %s is too small to show in a replay, and so to be followed to other inputs.", gain.Benchmark)
			findings = []Finding{{Outcome: Untested, Message: message}}
		}
		return findings, ""
	}
	return findings, "its gain does not show when its calls are replayed"
}

// accountsFor reports whether replays show a workload's gain. whole is what all of them cost in
// one operation, and gaining what those cost that gain.
func accountsFor(gain bench.Comparison, level replay.Level, whole, gaining costs) bool {
	// A replay pays for no garbage collection, and a busy machine may have stretched the workload's time.
	const leastLogPart, leastPart = 1. / 3, 1. / 10
	savesEnough := gaining.saving() > leastPart*(gain.Base-gain.Head)
	if level == replay.Inside {
		return savesEnough // such calls are only a part of the workload
	}
	// Calls that take longer than the workload does are in part its set-up.
	before := max(gaining[oldSide], min(whole[oldSide], gain.Base))
	replayed, measured := costs{before, before - gaining.saving()}, costs{gain.Base, gain.Head}
	return savesEnough && math.Log(replayed.ratio()) <= leastLogPart*math.Log(measured.ratio())
}
