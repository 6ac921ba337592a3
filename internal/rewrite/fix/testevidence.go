package fix

// This file has what the report says only where tests are workloads.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/rewrite/rules"
)

// namedSites is how many a note names, which is about a line of them.
const namedSites = 3

// addTestEvidence adds to a result what tests could not decide, how much they look like
// production, and which sites got none.
func (s *search) addTestEvidence(ctx context.Context, result *Result) error {
	hot, err := s.profiler.sitesFrom(ctx, hotShare, s.patch)
	if err != nil {
		return err
	}
	hot = subset.Where(hot, func(h hotSite) bool { return areTests(h.benchmarks) && len(h.Candidates) > 0 })
	if result.Undecided, err = s.undecided(hot); err != nil {
		return err
	}
	if result.Likenesses, err = s.likenesses(hot); err != nil {
		return err
	}
	note, err := s.passedNote()
	if note.Message != "" {
		result.Notes = append(result.Notes, note)
	}
	return err
}

// undecided takes the sites that the patch leaves hot only in tests.
func (s *search) undecided(hot []hotSite) (listed []Undecided, _ error) {
	for _, site := range hot {
		i := slices.IndexFunc(site.Candidates, func(c rules.Candidate) bool { return c.MayLose != "" && c.Assumes == "" })
		if i < 0 {
			continue
		}
		rewrite, err := s.editor.describe(s.patch.version, site.site)
		if err != nil {
			return nil, err
		}
		in := site.benchmarks[0]
		rewrite.Title, rewrite.Share = site.Candidates[i].Title, site.share
		rewrite.Reason = fmt.Sprintf("hot in %s, but it may lose %s", in, site.Candidates[i].MayLose)
		listed = append(listed, Undecided{Rewrite: rewrite, Test: in})
	}
	return listed, nil
}

// likenesses has the test that showed each kept gain, and then the one that was picked
// for each site that is still hot.
func (s *search) likenesses(hot []hotSite) (listed []Likeness, _ error) {
	if len(s.profiler.production) == 0 {
		return nil, nil
	}
	type pair struct {
		function
		test bench.Benchmark
	}
	seen := map[pair]bool{}
	add := func(at pair, rewrite Rewrite) {
		share, known := s.profiler.likeness(at.test, at.function)
		if known && !seen[at] && isTest(at.test) {
			listed = append(listed, Likeness{Place: rewrite.Place, Test: at.test, Share: share})
		}
		seen[at] = true
	}
	for i, kept := range s.verified.kept {
		add(pair{s.verified.version.edits[i].site.function, kept.Evidence[0].Benchmark}, kept)
	}
	for _, site := range hot {
		rewrite, err := s.editor.describe(s.patch.version, site.site)
		if err != nil {
			return nil, err
		}
		add(pair{site.id.function, site.benchmarks[0]}, rewrite)
	}
	return listed, nil
}

// passedNote names the sites that got no test of their own, and were not tried in another.
// Its message is "" if there is none.
func (s *search) passedNote() (bench.Note, error) {
	left := subset.Where(s.chooser.passed, func(each site) bool {
		return each.winsAtAnySize() && !s.history.wasTried(each.id)
	})
	if len(left) == 0 {
		return bench.Note{}, nil
	}
	var places []string
	for _, site := range firstN(left, namedSites) {
		rewrite, err := s.editor.describe(s.editor.original, site)
		if err != nil {
			return bench.Note{}, err
		}
		places = append(places, fmt.Sprintf("%s:%d (%s)", rewrite.Path, rewrite.Line, rewrite.Rule))
	}
	return bench.Note{
		Message: fmt.Sprintf("%s that tests run went untried, as only %s could be chosen; "+
			"those that matter most are %s",
			unit.Plural(len(left), "site"), unit.Plural(s.chooser.chosen, "test"), strings.Join(places, ", ")),
		Fix: "apply the patch and run again, or narrow the search to some packages, --tests or --rule",
	}, nil
}
