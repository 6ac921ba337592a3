package fix

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/workspace"
)

const (
	shortestProfile = 300 * time.Millisecond
	longestProfile  = 600 * time.Millisecond
	allProfiles     = 2400 * time.Millisecond

	// A site matters from this share of a benchmark's time.
	hotShare      = 0.02
	fewestSamples = 2
)

// A siteID names a site whatever is rewritten around it.
type siteID struct{ pkg, key string }

func idOf(site explain.Site) siteID { return siteID{site.Package, site.Key} }

// A profile is a benchmark's latest. Its heat stays of use after edits have
// moved the lines, so other benchmarks need not be profiled after every step.
type profile struct {
	tree  *workspace.Tree
	tally *explain.Tally
	heat  map[siteID]float64 // of the hot sites
}

// A hotSite is a site with the benchmarks that it matters to, hottest first.
type hotSite struct {
	explain.Site
	heat       float64
	benchmarks []bench.Benchmark
}

func (s *search) isStale(b bench.Benchmark) bool { return s.profiles[b].tree != s.current().Tree }

// refresh profiles those of the benchmarks that the current code is new to.
func (s *search) refresh(ctx context.Context, benchmarks []bench.Benchmark) error {
	suite := s.current()
	stale := slices.DeleteFunc(slices.Clone(benchmarks), func(b bench.Benchmark) bool { return !s.isStale(b) })
	// Many benchmarks mostly share their lines, and so each needs fewer samples.
	length := max(shortestProfile, min(longestProfile, allProfiles/time.Duration(len(s.original.Benchmarks))))
	var files []string
	for i, b := range stale {
		suite.Status("profiling %s (%d of %d)", b, i+1, len(stale))
		tally, err := s.explainer.ProfileTime(ctx, suite, b, length)
		if err != nil {
			return err
		}
		s.profiles[b] = profile{suite.Tree, tally, map[siteID]float64{}}
		files = append(files, tally.Files()...)
	}
	suite.Status("looking for rewrites")
	sites, err := s.explainer.Sites(ctx, suite.Tree, files)
	for _, b := range stale {
		for _, site := range sites {
			if samples, share := s.profiles[b].tally.Heat(site.File, site.Lines); samples >= fewestSamples && share >= hotShare {
				s.profiles[b].heat[idOf(site)] = share
			}
		}
	}
	return err
}

// hotSites returns the current code's, hottest first.
func (s *search) hotSites(ctx context.Context) (hot []hotSite, err error) {
	var files []string
	for _, b := range s.original.Benchmarks {
		files = append(files, s.profiles[b].tally.Files()...)
	}
	sites, err := s.explainer.Sites(ctx, s.current().Tree, files)
	for _, site := range sites {
		heat := func(b bench.Benchmark) float64 { return s.profiles[b].heat[idOf(site)] }
		benchmarks := slices.DeleteFunc(slices.Clone(s.original.Benchmarks), func(b bench.Benchmark) bool { return heat(b) == 0 })
		slices.SortStableFunc(benchmarks, func(a, b bench.Benchmark) int { return cmp.Compare(heat(b), heat(a)) })
		if len(benchmarks) > 0 {
			hot = append(hot, hotSite{site, heat(benchmarks[0]), benchmarks})
		}
	}
	slices.SortStableFunc(hot, func(a, b hotSite) int { return cmp.Compare(b.heat, a.heat) })
	return hot, err
}
