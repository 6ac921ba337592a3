package fix

import (
	"context"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/unit"
)

// readProduction finds how hot each of the original's sites is in production.
func (s *search) readProduction(ctx context.Context) (err error) {
	if s.production, err = s.explainer.TallyProfiles(s.original.tree, s.Profiles); err != nil {
		return err
	}
	sites, err := s.sites(ctx, s.original, s.profiledFiles()...)
	s.productionHeat = map[siteID]float64{}
	for _, site := range sites {
		for _, tally := range s.production {
			_, share := tally.Heat(site.File, site.Lines)
			s.productionHeat[site.id] = max(s.productionHeat[site.id], share)
		}
	}
	return err
}

// productionShare gives a site that edits have made the share of the hottest
// edit in its function.
func (s *search) productionShare(id siteID) float64 {
	share, original := s.productionHeat[id]
	for e, step := range s.kept {
		if !original && e.site.function == id.function {
			share = max(share, step.rewrite.Share)
		}
	}
	return share
}

// unmeasured returns the sites that are hot in production and in no benchmark.
func (s *search) unmeasured(ctx context.Context) (listed []Unmeasured, _ error) {
	if len(s.production) == 0 {
		return nil, nil
	}
	hot, err := s.hotSites(ctx)
	if err != nil {
		return nil, err
	}
	skeletons := skeletons{search: s, made: map[function]Unmeasured{}}
	for _, site := range slices.DeleteFunc(hot, func(h hotSite) bool { return !s.isUnmeasured(h) }) {
		if !s.isLate() {
			if err := s.trace(ctx); err != nil {
				return nil, err
			}
		}
		entry, err := skeletons.of(site.site)
		if err != nil {
			return nil, err
		}
		if entry.Rewrite, err = s.rewriteAt(s.current, site.site); err != nil {
			return nil, err
		}
		entry.Reason, entry.Share = s.whyUnmeasured(site), site.share
		listed = append(listed, entry)
	}
	return listed, nil
}

func (s *search) isUnmeasured(site hotSite) bool {
	_, original := s.productionHeat[site.id]
	return original && !s.wasTried(site.id) && len(site.Candidates) > 0 && len(site.benchmarks) == 0
}

func (s *search) whyUnmeasured(site hotSite) string {
	reason := "no benchmark reaches it"
	for _, b := range s.reaching(site.id.function) {
		if _, profiled := s.profiles[b]; !profiled {
			return "time ran out before a benchmark was found that reaches it"
		}
		if _, traced := s.reach.ran[b]; traced {
			return fmt.Sprintf("%s runs %s, but spends under %s here, too little to show a gain; give it inputs like production's, or add a benchmark", b, site.Function, unit.Percent(hotShare))
		}
		reason = fmt.Sprintf("no benchmark spends %s here", unit.Percent(hotShare)) // this one may run it
	}
	return reason
}
