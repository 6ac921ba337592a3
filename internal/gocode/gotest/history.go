package gotest

import (
	"context"
	"maps"
	"slices"
	"time"
)

// A history holds the runs of one package on one version.
type history struct {
	Side
	runs []pastRun
}

// A pastRun is what a trial needs of a [Run].
type pastRun struct {
	statuses map[string]Status // none if they say nothing of the tests
	only     []string          // the top-level tests that it was narrowed to, or none for all
	crashed  []string          // the tests whose own code crashed or hung
	cutShort bool
	took     time.Duration
}

// try runs the package once, and does not record that.
func (h *history) try(ctx context.Context, only, skip []string) (*Run, error) {
	return RunPackage(ctx, h.Runner, h.Package, Selection{Only: IDs(h.Package, only), Skip: IDs(h.Package, skip)})
}

func (h *history) record(run *Run, only []string) {
	h.runs = append(h.runs, pastRun{run.Statuses, only, run.Crashes(), run.CutShort, run.Took})
}

// selects reports whether a run could say anything of a test. Only a whole one speaks
// for the package.
func (r pastRun) selects(name string) bool {
	return len(r.only) == 0 || slices.Contains(r.only, TopLevel(name))
}

// attempts counts the runs that selected a test, whether or not they came to it.
func (h *history) attempts(name string) (n int) {
	for _, run := range h.runs {
		if run.selects(name) {
			n++
		}
	}
	return n
}

// count returns how often a test failed, of the runs in which it began.
func (h *history) count(name string) (fails, runs int) {
	for _, run := range h.runs {
		if status, began := run.statuses[name]; began && run.selects(name) {
			runs++
			if status.IsFailure() {
				fails++
			}
		}
	}
	return fails, runs
}

// crashes counts the runs in which a test's own code crashed or hung.
func (h *history) crashes(name string) (n int) {
	for _, run := range h.runs {
		if slices.Contains(run.crashed, name) {
			n++
		}
	}
	return n
}

// missed counts the runs that ended before a test began. A subtest is never missed, as
// it may be named at random.
func (h *history) missed(name string) (n int) {
	if name != TopLevel(name) {
		return 0
	}
	for _, run := range h.runs {
		if _, began := run.statuses[name]; !began && run.cutShort && run.selects(name) {
			n++
		}
	}
	return n
}

// names returns the tests that have ever ended in one of some ways, sorted, with "" for the package.
func (h *history) names(endings ...Status) []string {
	names := map[string]bool{}
	for _, run := range h.runs {
		for name, status := range run.statuses {
			if slices.Contains(endings, status) {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (h *history) allNames() []string { return h.names(Passed, Skipped, Failed, Hung) }

func (h *history) has(name string, status Status) bool {
	return slices.ContainsFunc(h.runs, func(run pastRun) bool { return run.statuses[name] == status })
}

// isClean reports whether every run came to its last test, and passed.
func (h *history) isClean() bool {
	return !slices.ContainsFunc(h.runs, func(run pastRun) bool { return run.cutShort || run.statuses[""].IsFailure() })
}

// alwaysHung returns the tests that have hung, and never ended in another way.
func (h *history) alwaysHung() []string {
	return slices.DeleteFunc(h.names(Hung), func(name string) bool {
		return h.has(name, Passed) || h.has(name, Failed)
	})
}

// lastWhole returns the statuses of the latest run that was not narrowed.
func (h *history) lastWhole() map[string]Status {
	for _, run := range slices.Backward(h.runs) {
		if len(run.only) == 0 {
			return run.statuses
		}
	}
	return nil
}

func (h *history) took() (sum time.Duration) {
	for _, run := range h.runs {
		sum += run.took
	}
	return sum
}
