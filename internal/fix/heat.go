package fix

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/explain"
)

const (
	shortestProfile = 300 * time.Millisecond
	longestProfile  = 600 * time.Millisecond
	allProfiles     = 2400 * time.Millisecond

	// A site matters from this share of a benchmark's time, bytes or allocations.
	hotShare = 0.02
)

// A profile is of one benchmark in one version. Its heat stays of use after
// edits have moved the lines.
type profile struct {
	version *version
	tally   *explain.Tally
	heat    map[siteID]float64 // of the hot sites
}

// A hotSite is a site with the benchmarks that it matters to, hottest first.
type hotSite struct {
	site
	heat       float64 // in the first of those
	share      float64 // that ranks it: its heat, or its share of production
	benchmarks []bench.Benchmark
}

// fits reports whether a benchmark's latest profile shows what it runs in a version.
func (s *search) fits(b bench.Benchmark, v *version) bool {
	p, ok := s.profiles[b]
	return ok && slices.Equal(s.reached(p.version, b), s.reached(v, b))
}

// refresh profiles a benchmark, if the current code is new to it.
func (s *search) refresh(ctx context.Context, b bench.Benchmark) error {
	if s.fits(b, s.current) {
		return nil
	}
	s.opts.Status("profiling %s (%d of %d)", b, slices.Index(s.benchmarks, b)+1, len(s.benchmarks))
	s.use(s.current)
	// Many benchmarks mostly share their lines, and so each needs fewer samples.
	length := max(shortestProfile, min(longestProfile, allProfiles/time.Duration(len(s.benchmarks))))
	tally, err := s.explainer.Profile(ctx, s.current.suite, b, length)
	if err != nil {
		return s.ifBroken(b, err)
	}
	sites, err := s.sites(ctx, s.current, tally.Files()...)
	if err != nil {
		return err
	}
	p := profile{s.current, tally, map[siteID]float64{}}
	for _, site := range sites {
		if _, share := tally.Heat(site.File, site.Lines); share >= hotShare {
			p.heat[site.id] = share
		}
	}
	if s.profiles[b] = p; s.firstProfiles[b].tally == nil {
		s.firstProfiles[b] = p
	}
	return nil
}

// functionHeat returns a function's cost in a profile, and its share of that.
func (s *search) functionHeat(p profile, f function) (explain.Cost, float64) {
	if p.tally == nil {
		return explain.Cost{}, 0
	}
	return p.tally.Heat(f.file, s.linesOf(f, p.version.tree))
}

func (s *search) firstTallies() (tallies []*explain.Tally) {
	for _, b := range s.benchmarks {
		if p, ok := s.firstProfiles[b]; ok {
			tallies = append(tallies, p.tally)
		}
	}
	return tallies
}

// profiledFiles returns the files that any profile passes through.
func (s *search) profiledFiles() (files []string) {
	for _, tally := range slices.Concat(s.production, s.firstTallies()) {
		files = append(files, tally.Files()...)
	}
	for _, p := range s.profiles {
		files = append(files, p.tally.Files()...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// hotSites returns the current code's, hottest first. With a production profile
// they are those that are hot there, whether or not in any benchmark.
func (s *search) hotSites(ctx context.Context) (hot []hotSite, err error) {
	sites, err := s.sites(ctx, s.current, s.profiledFiles()...)
	for _, site := range sites {
		h := hotSite{site: site}
		heat := func(b bench.Benchmark) float64 { return s.profiles[b].heat[site.id] }
		h.benchmarks = slices.DeleteFunc(slices.Clone(s.benchmarks), func(b bench.Benchmark) bool { return heat(b) == 0 })
		slices.SortStableFunc(h.benchmarks, func(a, b bench.Benchmark) int { return cmp.Compare(heat(b), heat(a)) })
		if len(h.benchmarks) > 0 {
			h.heat = heat(h.benchmarks[0])
		}
		if h.share = h.heat; len(s.production) > 0 {
			h.share = s.productionShare(site.id)
		}
		if h.share >= hotShare {
			hot = append(hot, h)
		}
	}
	slices.SortStableFunc(hot, func(a, b hotSite) int { return cmp.Compare(b.share, a.share) })
	return hot, err
}

// talliesOf returns the profiles that show a version, by its line numbers.
func (s *search) talliesOf(v *version) (tallies []*explain.Tally, err error) {
	for _, b := range s.benchmarks {
		p := s.profiles[b]
		if v == s.original && s.firstProfiles[b].version == v {
			p = s.firstProfiles[b]
		} else if !s.fits(b, v) {
			continue
		}
		moves := map[string]func(int) int{}
		for _, file := range p.tally.Files() {
			if moves[file], err = linesBetween(p.version.tree, v.tree, file); err != nil {
				return nil, err
			}
		}
		tallies = append(tallies, s.explainer.Moved(p.tally, v.tree, func(file string, line int) int { return moves[file](line) }))
	}
	return tallies, nil
}
