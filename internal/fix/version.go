package fix

import (
	"context"
	"errors"
	"slices"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/explain"
	"github.com/whet/whet/internal/lazy"
	"github.com/whet/whet/internal/rules"
	"github.com/whet/whet/internal/workspace"
)

// A siteID names a site whatever is rewritten around it.
type siteID struct {
	function
	key  string
	twin int // counts the sites with that key, rewritten ones too
}

type site struct {
	explain.Site
	id siteID
}

// An edit is a candidate that can be applied to any version that has its site.
type edit struct {
	site   siteID
	choice int // among the site's candidates
}

// A version is the original code after some edits, made one after another. The
// same edits always give the same version, and so share its builds.
type version struct {
	edits []edit
	// made says what each edit came to here. Fresh names depend on the other edits.
	made  []made
	tree  *workspace.Tree
	suite *bench.Suite // nil where there is no benchmark
	next  map[edit]*version
}

type made struct {
	title  string
	shared bool
}

// An unfitError says why an edit cannot be made in a version.
type unfitError struct{ reason string }

func (e *unfitError) Error() string { return e.reason }

var errSiteGone = &unfitError{"another rewrite has replaced its code"}

func doesNotCompile(err error) *unfitError {
	return &unfitError{"does not compile: " + lastLine(err.Error())}
}

// twinSuffix numbers the sites of a key that are left, which changes as they go.
var twinSuffix = lazy.Regexp(` #\d+$`)

// sites returns those of the chosen rules in the packages that hold the files.
func (s *search) sites(ctx context.Context, v *version, files ...string) (sites []site, _ error) {
	found, err := s.explainer.Sites(ctx, v.tree, files)
	taken := map[siteID]bool{}
	for _, e := range v.edits {
		taken[e.site] = true
	}
	for _, each := range found {
		id := siteID{function: function{each.File, each.Function}, key: twinSuffix().ReplaceAllString(each.Key, "")}
		for taken[id] {
			id.twin++
		}
		if taken[id] = true; slices.Contains(s.Rules, each.Rule) {
			sites = append(sites, site{each, id})
		}
	}
	return sites, err
}

// candidatesOf returns those of one of the sites, or none if it is not among them.
func candidatesOf(sites []site, id siteID) []rules.Candidate {
	if i := slices.IndexFunc(sites, func(s site) bool { return s.id == id }); i >= 0 {
		return sites[i].Candidates
	}
	return nil
}

// apply makes edits in turn, each on freshly parsed source, since edits that were
// worked out on the same text don't merge. The error may be an [*unfitError].
func (s *search) apply(ctx context.Context, v *version, edits ...edit) (*version, error) {
	for _, e := range edits {
		if v.next[e] == nil {
			next, err := s.derive(ctx, v, e)
			if err != nil {
				return nil, err
			}
			v.next[e] = next
		}
		v = v.next[e]
	}
	return v, nil
}

func (s *search) derive(ctx context.Context, v *version, e edit) (*version, error) {
	sites, err := s.sites(ctx, v, e.site.file)
	if err != nil {
		return nil, err
	}
	candidates := candidatesOf(sites, e.site)
	if e.choice >= len(candidates) {
		return nil, errSiteGone
	}
	candidate := candidates[e.choice]
	tree, err := rewritten(v.tree, e.site.file, candidate)
	if err == nil {
		_, err = s.explainer.Sites(ctx, tree, []string{e.site.file}) // checks the types
	}
	if err != nil {
		return nil, doesNotCompile(err)
	}
	return &version{
		edits: append(slices.Clip(v.edits), e), made: append(slices.Clip(v.made), made{candidate.Title, candidate.Shared}),
		tree: tree, suite: v.suite.Edited(tree), next: map[edit]*version{},
	}, nil
}

func rewritten(tree *workspace.Tree, file string, candidate rules.Candidate) (_ *workspace.Tree, err error) {
	var content []byte
	err = tree.Use(func(workspace.OnDisk) error {
		content, err = candidate.Apply()
		return err
	})
	return tree.Edit(file, content), err
}

func isUnfit(err error) bool {
	_, ok := errors.AsType[*unfitError](err)
	return ok
}

// without returns the current code without an edit, and without those that
// cannot be made unless it is.
func (s *search) without(ctx context.Context, left edit) (*version, error) {
	v := s.original
	for _, e := range s.current.edits {
		if e == left {
			continue
		}
		switch next, err := s.apply(ctx, v, e); {
		case err == nil:
			v = next
		case !isUnfit(err):
			return nil, err
		}
	}
	return v, ctx.Err()
}

// use ends the processes of all versions but these.
func (s *search) use(versions ...*version) {
	for _, v := range s.live {
		if !slices.Contains(versions, v) {
			v.suite.Close()
		}
	}
	s.live = versions
}

// compare measures one version against another, and says what harm it does, if
// any. A benchmark that fails only there is harm, and no error.
func (s *search) compare(ctx context.Context, before, after *version, b bench.Benchmark, enough func(bench.Outcome) bool) (_ bench.Outcome, harmDone string, err error) {
	s.use(before, after)
	outcome, err := after.suite.Compare(ctx, before.suite, b, enough)
	if ctx.Err() != nil {
		return outcome, "", ctx.Err()
	}
	if harm := after.failure(err); harm != "" {
		return outcome, harm, nil
	}
	if err != nil {
		return outcome, "", s.ifBroken(b, err)
	}
	return outcome, harm(outcome), nil
}

// failure words an error that is this version's benchmark failing, and gives "" for any other.
func (v *version) failure(err error) string {
	if failure, ok := errors.AsType[*bench.Failure](err); ok && failure.Suite == v.suite {
		return "with it, " + firstLine(failure.Summary())
	}
	return ""
}

// A brokenError says that a benchmark fails with the edits kept so far. It ends
// the work in hand, so that the edit to blame can be dropped.
type brokenError struct {
	benchmark bench.Benchmark
	harm      string
}

func (e *brokenError) Error() string { return e.harm }

// ifBroken turns a benchmark's error into a [*brokenError] where it is one.
func (s *search) ifBroken(b bench.Benchmark, err error) error {
	if harm := s.current.failure(err); harm != "" && len(s.reached(s.current, b)) > 0 {
		return &brokenError{b, harm}
	}
	return err
}

// An evidence is what a comparison of two versions showed.
type evidence struct {
	outcome bench.Outcome
	gained  bool
	reason  string
}

// seekGain compares two versions on benchmarks in turn, until one shows a gain or harm.
func (s *search) seekGain(ctx context.Context, before, after *version, benchmarks []bench.Benchmark) (found evidence, _ error) {
	for _, b := range benchmarks {
		outcome, harm, err := s.compare(ctx, before, after, b, isDecided)
		switch {
		case err != nil || harm != "":
			return evidence{reason: harm}, err
		case isGain(outcome):
			return evidence{outcome, true, describe(outcome)}, nil
		case found.reason == "":
			found.reason = noGain(outcome)
		}
	}
	return found, nil
}
