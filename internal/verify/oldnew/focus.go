package oldnew

import (
	"iter"
	"maps"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// maxSweeps bounds those under way, as all of them share a part of each batch.
const maxSweeps = 8

// A focus steers mutation to the change. Beneath a parser's entry most programs never come to it.
type focus struct {
	// passing has the programs that passed changed code, and showed a new feature anywhere.
	passing []probe.Program
	// smallest has the least program that passed each changed site, as AFL keeps for every edge.
	// A mutation of that one most often changes what the edited code sees.
	smallest map[sideSite]*favourite
	sweeps   []*favourite // those whose sweeps are under way, in turn
}

type sideSite struct{ side, site int }

type favourite struct {
	program probe.Program
	size    int
	passed  []sideSite // the changed sites
	// next and stop are those of its sweep, once that has begun.
	next func() (probe.Program, bool)
	stop func()
}

// note takes in a program that passed some changed sites.
func (f *focus) note(program probe.Program, passed []sideSite, hasNewFeature bool) {
	if hasNewFeature {
		f.passing = append(f.passing, program)
	}
	if f.smallest == nil {
		f.smallest = map[sideSite]*favourite{}
	}
	candidate := &favourite{program: program, size: input.Size(program), passed: passed}
	for _, at := range passed {
		best := f.smallest[at]
		// To start a sweep afresh pays only if it is much shorter.
		if best == nil || candidate.size < best.size && (best.next == nil || candidate.size < best.size/2) {
			f.smallest[at] = candidate
		}
	}
}

// favourites returns each of the smallest programs once, those for later sites first, as these tend
// to lie deeper in the change.
func (f *focus) favourites() (all []*favourite) {
	for _, at := range slices.SortedFunc(maps.Keys(f.smallest), func(a, b sideSite) int { return 2*(b.site-a.site) + b.side - a.side }) {
		all = append(all, f.smallest[at])
	}
	return distinct(all)
}

func (f *focus) smallestPrograms() (programs []probe.Program) {
	for _, best := range f.favourites() {
		programs = append(programs, best.program)
	}
	return programs
}

// swept returns up to n more programs of the favourites' sweeps.
func (f *focus) swept(plan *input.Plan, n int) (programs []probe.Program) {
	f.renewSweeps(plan)
	for len(programs) < n && len(f.sweeps) > 0 {
		first := f.sweeps[0]
		f.sweeps = f.sweeps[1:]
		if program, ok := first.next(); ok && plan.IsValid(program) {
			programs, f.sweeps = append(programs, program), append(f.sweeps, first)
		} else {
			first.stop()
		}
	}
	return programs
}

// renewSweeps ends those of programs that have lost their place, and begins others.
func (f *focus) renewSweeps(plan *input.Plan) {
	favourites := f.favourites()
	f.sweeps = slices.DeleteFunc(f.sweeps, func(s *favourite) bool {
		isReplaced := !slices.Contains(favourites, s)
		if isReplaced {
			s.stop()
		}
		return isReplaced
	})
	for _, best := range favourites {
		if best.next == nil && len(f.sweeps) < maxSweeps {
			best.next, best.stop = iter.Pull(plan.Sweep(best.program))
			f.sweeps = append(f.sweeps, best)
		}
	}
}

// reset forgets every program.
func (f *focus) reset() {
	for _, s := range f.sweeps {
		s.stop()
	}
	*f = focus{}
}

// changedSitesPassed returns those that either run of a program passed.
func (t *fuzzTarget) changedSitesPassed(runs [2]run) (passed []sideSite) {
	for side, r := range runs {
		for _, feature := range r.Features {
			if site := probe.SiteOf(feature); t.sites[side][site].Changed {
				passed = append(passed, sideSite{side, site})
			}
		}
	}
	return passed
}

// focusedBatch takes two fifths of a batch from sweeps, as long as they last. The rest are
// mutations of the smallest programs at the change, of others there, and of the whole corpus.
func (f *fuzzer) focusedBatch() []probe.Program {
	programs := f.focus.swept(f.plan, batchSize*2/5)
	corpora := [][]probe.Program{f.focus.smallestPrograms(), f.focus.passing, f.corpus}
	for len(programs) < batchSize {
		programs = append(programs, f.generator.Next(corpora[len(programs)%len(corpora)]))
	}
	return programs
}

// isFocused reports whether the target has had its seeds, and some program has passed the change.
func (f *fuzzer) isFocused() bool { return f.triedSeeds && len(f.focus.smallest) > 0 }

// basesOfSizes returns the programs from which those of named sizes are made.
func (f *fuzzer) basesOfSizes() []probe.Program {
	if f.isFocused() {
		return append(f.focus.smallestPrograms(), f.focus.passing...)
	}
	return f.corpus
}
