package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/oldnew"
	"github.com/whet/whet/internal/workspace"
)

// A site that gained nothing is tried again once other gains have raised its
// share by this factor.
const retryHeat = 2.5

type search struct {
	Request
	opts       bench.Options
	explainer  *explain.Explainer
	benchmarks []bench.Benchmark
	pause      time.Time // when to stop and verify; zero for never

	original, current *version
	live              []*version // whose processes may be running
	kept              map[edit]*step
	attempts          map[siteID]*attempt
	dropped           map[edit]Rewrite // from the patch, and for good

	profiles, firstProfiles map[bench.Benchmark]profile
	production              []*explain.Tally
	productionHeat          map[siteID]float64 // of the original's sites
	reach                   reach
	lines                   map[functionIn][]int
	origins                 map[siteID][]int

	measured     map[bench.Benchmark]measurement
	plain, raced *testTrial
	verified     *checkpoint
}

// A step is what is known of an edit.
type step struct {
	edit
	rewrite    Rewrite
	benchmarks []bench.Benchmark // in which to look for its gain, the likeliest first
	// doubted says that the patch has changed since its gain was shown.
	doubted bool
	cleared []bench.Benchmark // that it has been shown not to harm
}

// An attempt is the latest try at a site.
type attempt struct {
	on       *version
	heat     float64
	rejected []Rewrite
	// open says that nothing speaks against the site: it was refused, or it lost
	// to a rewrite of another site. It is tried again if it can be.
	open bool
}

func newSearch(ctx context.Context, ws *workspace.Workspace, req Request, opts bench.Options) (_ *search, err error) {
	original := &version{tree: ws.Head, next: map[edit]*version{}}
	s := &search{
		Request: req, opts: opts, original: original, current: original,
		kept: map[edit]*step{}, attempts: map[siteID]*attempt{}, dropped: map[edit]Rewrite{},
		profiles: map[bench.Benchmark]profile{}, firstProfiles: map[bench.Benchmark]profile{},
		lines: map[functionIn][]int{}, origins: map[siteID][]int{}, measured: map[bench.Benchmark]measurement{},
		plain: newTestTrial(ws.Head, opts, false), raced: newTestTrial(ws.Head, opts, true),
	}
	s.checkpoint(Tests{}, oldnew.Report{})
	needsSuite := len(req.Profiles) == 0
	if !needsSuite {
		if needsSuite, err = bench.Exist(ctx, ws.Head, req.Patterns); err != nil {
			return nil, err
		}
	}
	var benchmarked []*workspace.Package
	if needsSuite {
		if original.suite, err = bench.Open(ctx, ws.Head, req.Patterns, opts); err != nil {
			return nil, err
		}
		s.benchmarks, benchmarked = original.suite.Benchmarks, original.suite.Packages
	}
	if s.explainer, err = explain.New(ctx, ws.Head, benchmarked); err != nil {
		return nil, err
	}
	return s, s.readProduction(ctx)
}

func (s *search) isPaused() bool { return !s.pause.IsZero() && time.Now().After(s.pause) }

func (s *search) wasTried(id siteID) bool { return s.attempts[id] != nil && s.attempts[id].on != nil }

func (s *search) isLate() bool { return !s.Deadline.IsZero() && time.Now().After(s.Deadline) }

// climb tries hot sites until it is time to pause, or until fresh profiles show
// none left, which it reports.
func (s *search) climb(ctx context.Context) (exhausted bool, _ error) {
	for {
		due, err := s.dueSites(ctx)
		switch stale := s.stale(); {
		case err != nil:
		case len(due) > 0:
			err = s.tryWave(ctx, due)
		case len(stale) > 0:
			err = s.refreshSome(ctx, stale)
		default:
			return true, nil
		}
		// Under a time limit a first gain is secured before any other is sought.
		first := !s.pause.IsZero() && s.verified.version == s.original && s.current != s.original
		if err != nil || first || s.isPaused() {
			return false, err
		}
	}
}

// stale returns the benchmarks that need a profile, those that have none first.
func (s *search) stale() []bench.Benchmark {
	var unseen, changed []bench.Benchmark
	for _, b := range s.benchmarks {
		if _, seen := s.profiles[b]; !seen {
			unseen = append(unseen, b)
		} else if !s.fits(b, s.current) {
			changed = append(changed, b)
		}
	}
	return append(unseen, changed...)
}

// refreshSome profiles benchmarks, but leaves half of the time before a pause for
// trying what it finds.
func (s *search) refreshSome(ctx context.Context, benchmarks []bench.Benchmark) error {
	start := time.Now()
	for _, b := range benchmarks {
		if err := s.refresh(ctx, b); err != nil || !s.pause.IsZero() && time.Since(start) > time.Until(s.pause) {
			return err
		}
	}
	return nil
}

// dueSites returns the hot sites that are worth a try, hottest first. It records
// those that no rule can rewrite safely.
func (s *search) dueSites(ctx context.Context) (due []hotSite, _ error) {
	hot, err := s.hotSites(ctx)
	if err != nil {
		return nil, err
	}
	for _, site := range hot {
		rewrite, err := s.rewriteAt(s.current, site.site)
		switch last := s.attempts[site.id]; {
		case err != nil:
			return nil, err
		case len(site.Candidates) == 0 && last == nil:
			rewrite.Reason, rewrite.Share = "not safe: "+site.Refusal, site.share
			s.attempts[site.id] = &attempt{rejected: []Rewrite{rewrite}, open: true}
		case len(site.Candidates) == 0, len(site.benchmarks) == 0:
		case last == nil, last.open, site.heat >= retryHeat*last.heat && last.on != s.current:
			due = append(due, site)
		}
	}
	return due, nil
}

// keep adds steps that were measured together to the patch.
func (s *search) keep(next *version, steps []*step) {
	for _, earlier := range s.kept {
		for _, step := range steps {
			earlier.doubted = earlier.doubted || s.runs(earlier.benchmarks[0], step.site.function)
		}
	}
	for _, step := range steps {
		s.kept[step.edit] = step
	}
	s.current = next
}

// drop takes an edit out of the patch for good, and with it those that need it.
func (s *search) drop(ctx context.Context, culprit edit, reason string) error {
	rest, err := s.without(ctx, culprit)
	if err != nil {
		return err
	}
	cause := s.kept[culprit].rewrite
	for _, e := range s.current.edits {
		step := s.kept[e]
		if slices.Contains(rest.edits, e) {
			step.doubted = step.doubted || e.site.function == culprit.site.function
			continue
		}
		rewrite := step.rewrite
		if rewrite.Reason, rewrite.Evidence = reason, nil; e != culprit {
			rewrite.Reason = fmt.Sprintf("needs %s at line %d, which was dropped", cause.Rule, cause.Line)
		}
		s.dropped[e] = rewrite
		delete(s.kept, e)
	}
	s.current = rest
	return nil
}

// dropHarmful also withdraws each checkpoint that has the edit, and gives the
// site's other candidates their turn.
func (s *search) dropHarmful(ctx context.Context, culprit edit, harm string) error {
	for slices.Contains(s.verified.version.edits, culprit) {
		s.verified = s.verified.previous
	}
	delete(s.attempts, culprit.site)
	return s.drop(ctx, culprit, harm)
}

func (s *search) rejections() []Rewrite {
	rejected := []Rewrite{}
	for e, rewrite := range s.dropped {
		// At the time limit an older patch may stand, which still has it.
		if !slices.Contains(s.verified.version.edits, e) {
			rejected = append(rejected, rewrite)
		}
	}
	for _, try := range s.attempts {
		rejected = append(rejected, try.rejected...)
	}
	slices.SortFunc(rejected, func(a, b Rewrite) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Title, b.Title))
	})
	return rejected
}

// addUntried says what the time limit left undone.
func (s *search) addUntried(ctx context.Context, result *Result) error {
	for _, e := range s.current.edits {
		if rewrite := s.kept[e].rewrite; !slices.Contains(s.verified.version.edits, e) {
			rewrite.Reason, rewrite.Evidence = "looked like a gain, but time ran out before it was verified", nil
			result.Untried = append(result.Untried, rewrite)
		}
	}
	due, err := s.dueSites(ctx)
	if err != nil {
		return err
	}
	// A site that is due for another try is among the rejected already.
	for _, site := range slices.DeleteFunc(due, func(h hotSite) bool { return s.wasTried(h.id) }) {
		rewrite, err := s.rewriteAt(s.current, site.site)
		if err != nil {
			return err
		}
		rewrite.Reason, rewrite.Share = "time ran out before it was measured", site.share
		result.Untried = append(result.Untried, rewrite)
	}
	slices.SortStableFunc(result.Untried, func(a, b Rewrite) int { return cmp.Compare(b.Share, a.Share) })
	message := "--total ran out before the search ended, so a longer run may find more"
	if left := len(s.benchmarks) - len(s.profiles); left > 0 {
		message += fmt.Sprintf("; %d of %d benchmarks were not profiled", left, len(s.benchmarks))
	}
	result.Notes, result.TimedOut = append(result.Notes, bench.Note{Message: message}), true
	return nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
