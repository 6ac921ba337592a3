package fix

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/profile/explain"
)

// report adds to the result of a search what has to be read from the source: the
// diff, benchmarks for the unmeasured sites, and the hot lines that remain.
func report(ctx context.Context, p *scratchProject, s *search, timedOut bool) (*Result, error) {
	result, err := s.result(ctx, timedOut)
	if err != nil {
		return nil, err
	}
	if result.Unmeasured, err = listUnmeasured(ctx, p, s); err != nil {
		return nil, err
	}
	final := s.verified.version
	if result.Changes, err = final.tree.Changes(); err != nil {
		return nil, err
	}
	if result.Patch, err = UnifiedDiff(final.tree.Workspace().PatchRoot(), result.Changes); err != nil {
		return nil, err
	}
	if result.Assumed != nil {
		if result.Assumed.Changes, err = changesBetween(final, s.second.verified.version); err != nil {
			return nil, err
		}
		if result.Assumed.Patch, err = UnifiedDiff(final.tree.Workspace().PatchRoot(), result.Assumed.Changes); err != nil {
			return nil, err
		}
		if result.Assumed.PatchedLines, err = linesIn(ctx, s.editor, final, s.second.verified.version.since(final)); err != nil {
			return nil, err
		}
	}
	if p.original.suite != nil {
		result.Notes = append(result.Notes, p.original.suite.Notes()...)
	}
	result.Notes = append(result.Notes, explain.BeyondRules(talliesOf(s.profiler.initial()))...)
	p.status("explaining what remains")
	result.Remaining, err = describeRemaining(ctx, p, final, s.profiler.showing(final))
	return result, err
}

// listUnmeasured gives each unmeasured site the skeleton of a benchmark.
func listUnmeasured(ctx context.Context, p *scratchProject, s *search) (listed []Unmeasured, _ error) {
	sites, err := s.unmeasured(ctx)
	if err != nil {
		return nil, err
	}
	skeletons := newSkeletons(p)
	for _, unmeasured := range sites {
		entry, err := skeletons.of(ctx, unmeasured.site, !s.schedule.isPastDeadline())
		if err != nil {
			return nil, err
		}
		entry.Rewrite = unmeasured.rewrite
		listed = append(listed, entry)
	}
	return listed, nil
}

// describeRemaining explains the benchmarks' profiles, by the line numbers of the final
// version. Production's are explained too if nothing was changed, as they then still hold.
func describeRemaining(ctx context.Context, p *scratchProject, final *version, profiles []*profile) ([]explain.Benchmark, error) {
	var tallies []*explain.Tally
	for _, taken := range profiles {
		moves := map[string]func(line int) int{}
		for _, file := range taken.files {
			move, err := linesBetween(taken.version.tree, final.tree, file)
			if err != nil {
				return nil, err
			}
			moves[file] = move
		}
		move := func(file string, line int) int { return moves[file](line) }
		tallies = append(tallies, p.explainer.Moved(taken.tally, final.tree, move))
	}
	if final == p.original {
		tallies = slices.Concat(talliesOf(p.production), tallies)
	}
	if len(tallies) == 0 {
		return []explain.Benchmark{}, nil
	}
	return p.explainer.Describe(ctx, tallies)
}

func talliesOf(profiles []*profile) (tallies []*explain.Tally) {
	for _, p := range profiles {
		tallies = append(tallies, p.tally)
	}
	return tallies
}

// linesIn returns where the sites of some edits are in a version, or 0 for one that is not there yet.
func linesIn(ctx context.Context, ed *editor, v *version, edits []edit) ([]int, error) {
	lines := make([]int, len(edits))
	for i, e := range edits {
		sites, err := ed.sitesIn(ctx, v, e.site.function)
		if err != nil {
			return nil, err
		}
		if j := slices.IndexFunc(sites, func(s site) bool { return s.id == e.site }); j >= 0 {
			lines[i] = sites[j].Line
		}
	}
	return lines, nil
}
