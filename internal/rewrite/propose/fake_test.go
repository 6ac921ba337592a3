package propose

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/check"
	"github.com/whet/whet/internal/verify/judge"
)

const original = `package m

func A() { println("a") }

func B() { println("b") }

func C() { println("c") }

//whet:ignore
func D() { println("d") }
`

var (
	root     = filepath.FromSlash("/m")
	mainFile = filepath.Join(root, "m.go")
	workload = bench.Benchmark{Package: "m", Name: "BenchmarkAll"}
)

// judgingTime is how long the fake takes to judge, on the clock of package synctest.
const judgingTime = 10 * time.Second

// A fakeProject has one file, and judges a version by the words in it:
//
//	fast    gains
//	lucky   gains in the first comparison only
//	wrong   changes behaviour
//	opaque  cannot be checked
//	cache   is wrong without "bound"
//	slower  is slower, but only against the original
type fakeProject struct {
	moves       []move // the command's, which then changes nothing
	briefs      []string
	judgements  int
	isLuckSpent bool
	rules       fix.Result
	total       time.Duration
}

// A move is what the command does in one try.
type move func(ctx context.Context, text string) (proposal, error)

// replacing makes the functions print other words: replacing("a", "fast").
func replacing(pairs ...string) move {
	return func(_ context.Context, text string) (proposal, error) {
		return proposal{edits: replace(text, pairs...)}, nil
	}
}

func replace(text string, pairs ...string) patch {
	edited := text
	for i := 0; i < len(pairs); i += 2 {
		edited = strings.Replace(edited, `"`+pairs[i]+`"`, `"`+pairs[i+1]+`"`, 1)
	}
	return patch{{File: mainFile, Old: []byte(text), New: []byte(edited)}}
}

func proposing(p proposal) move {
	return func(context.Context, string) (proposal, error) { return p, nil }
}

func failing(context.Context, string) (proposal, error) {
	return proposal{}, errors.New("exit status 1")
}

func hanging(ctx context.Context, _ string) (proposal, error) {
	return proposal{}, wait(ctx, 24*time.Hour)
}

func wait(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// withRules gives the rules a patch.
func (f *fakeProject) withRules(pairs ...string) *fakeProject {
	f.rules.Changes, f.rules.Patch, f.rules.Kept = replace(original, pairs...), "the rules' patch", []fix.Rewrite{{Rule: "a-rule"}}
	return f
}

func (f *fakeProject) search(ctx context.Context, spots, tries int) (*Result, error) {
	f.rules.Remaining, _ = f.profile(ctx, nil)
	s := &search{project: f, schedule: &schedule{}, rules: &f.rules, here: workspace.Location{Dir: root, Root: root}}
	s.Spots, s.Tries, s.Judge.Bench.Status = spots, tries, func(string, ...any) {}
	if f.total > 0 {
		s.schedule.deadline = time.Now().Add(f.total)
	}
	return s.run(ctx)
}

// run checks that the search keeps to its time, and that its tries end as wanted.
func (f *fakeProject) run(t *testing.T, spots, tries int, outcomes string) (result *Result) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var err error
		if result, err = f.search(t.Context(), spots, tries); err != nil {
			t.Fatal(err)
		}
		if took := time.Since(start); f.total > 0 && took > f.total {
			t.Errorf("took %v of %v", took, f.total)
		}
	})
	var got []string
	for _, try := range result.With.Tries {
		got = append(got, string(try.Outcome))
	}
	if strings.Join(got, " ") != outcomes {
		t.Fatalf("the tries end as %q, want %q", got, outcomes)
	}
	return result
}

func (f *fakeProject) read(version patch, file string) []byte {
	if i := version.index(file); i >= 0 {
		return version[i].New
	}
	return []byte(original)
}

func (f *fakeProject) profile(context.Context, patch) ([]explain.Benchmark, error) {
	line := func(function string, line int, ns float64) explain.Line {
		place := explain.Place{File: "m.go", Path: "m.go", Line: line, Function: function}
		return explain.Line{Place: place, Cost: explain.Cost{Ns: ns}, Cause: "prints"}
	}
	lines := []explain.Line{line("D", 10, 50), line("A", 3, 30), line("B", 5, 19), line("C", 7, 1)}
	return []explain.Benchmark{{Benchmark: workload, Cost: explain.Cost{Ns: 100}, Lines: lines}}, nil
}

func (f *fakeProject) production(context.Context) ([]explain.Benchmark, error) { return nil, nil }

func (f *fakeProject) useWorkloads([]bench.Benchmark) {}

func (f *fakeProject) ask(ctx context.Context, version patch, brief string, limit time.Duration, _ io.Writer) (proposal, error) {
	f.briefs = append(f.briefs, brief)
	if len(f.briefs) > len(f.moves) {
		return proposal{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return f.moves[len(f.briefs)-1](ctx, string(f.read(version, mainFile)))
}

func (f *fakeProject) testFiles(_ context.Context, _, _ patch, files []string) ([]string, error) {
	return subset.Where(files, func(file string) bool { return strings.Contains(filepath.Base(file), "test") }), nil
}

func (f *fakeProject) adds(before, after patch, word string) bool {
	return strings.Count(string(f.read(after, mainFile)), word) > strings.Count(string(f.read(before, mainFile)), word)
}

func (f *fakeProject) gains(before, after patch) bool {
	if f.adds(before, after, "lucky") && !f.isLuckSpent {
		f.isLuckSpent = true
		return true
	}
	return f.adds(before, after, "fast")
}

func (f *fakeProject) judge(ctx context.Context, before, after patch) (*judge.Report, error) {
	f.judgements++
	report := &judge.Report{Verdict: judge.Accept, Check: &check.Report{Change: &check.Change{}}}
	say := func(verdict judge.Verdict, kind judge.Kind, message string) {
		report.Reasons = append(report.Reasons, judge.Reason{Kind: kind, Verdict: verdict, Message: message})
		if verdict != judge.Accept {
			report.Verdict = verdict
		}
	}
	adds := func(word string) bool { return f.adds(before, after, word) }
	switch {
	case !f.gains(before, after):
		say(judge.Reject, judge.NoGain, "Nothing is faster.")
	case adds("wrong"), adds("cache") && !adds("bound"):
		say(judge.Reject, "behaviour", "A() differs for 7.")
	case adds("slower") && before == nil:
		say(judge.Reject, judge.Slower, "It is slower.")
	default:
		say(judge.Accept, judge.Gain, "It is faster.")
		if adds("opaque") {
			say(judge.Unsure, judge.Unchecked, "It was not compared.")
		}
		if adds("cache") {
			say(judge.Accept, "holds", "It holds 8 entries.")
		}
		if adds("waived") {
			say(judge.Accept, judge.Waiver, "A is waived.")
		}
	}
	return report, wait(ctx, judgingTime)
}

func (f *fakeProject) measure(ctx context.Context, before, after patch) (*bench.Report, error) {
	c := bench.Comparison{Benchmark: workload, Unit: unit.Time, Verdict: bench.Same}
	if f.gains(before, after) {
		c.Verdict = bench.Better
	}
	return &bench.Report{Comparisons: []bench.Comparison{c}}, wait(ctx, judgingTime/3)
}
