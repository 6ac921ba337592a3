package fix

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/rules"
)

// A function is the declaration that holds a site, or another that its edit changes, named
// as the rules name it.
type function struct{ file, name string }

// A siteID names a site whatever is rewritten around it.
type siteID struct {
	function
	key     string
	ordinal int // among the function's sites with that key, rewritten ones too
}

// A site is code that has the shape that a rule looks for, in some version.
type site struct {
	explain.Site
	id siteID
}

// winsAtAnySize reports whether any of its candidates does.
func (s site) winsAtAnySize() bool {
	return slices.ContainsFunc(s.Candidates, func(c rules.Candidate) bool { return c.MayLose == "" })
}

// functions returns those that any of its candidates would change.
func (s site) functions() (all []function) {
	for _, c := range s.Candidates {
		all = append(all, functionsEditedBy(s.id, c)...)
	}
	return all
}

func functionsEditedBy(id siteID, c rules.Candidate) []function {
	functions := []function{id.function}
	for _, d := range c.AlsoEdits {
		functions = append(functions, function{d.File, d.Name})
	}
	return functions
}

// hasSafeCandidate is false for a site that is refused, or that needs an assumption.
func (s site) hasSafeCandidate() bool {
	return slices.ContainsFunc(s.Candidates, func(c rules.Candidate) bool { return c.Assumes == "" })
}

// candidatesOf returns those of one of the sites, or none if it is not among them.
func candidatesOf(sites []site, id siteID) []rules.Candidate {
	if i := slices.IndexFunc(sites, func(s site) bool { return s.id == id }); i >= 0 {
		return sites[i].Candidates
	}
	return nil
}

// An edit names one candidate of a site. It can be applied to any version that has the site.
type edit struct {
	site      siteID
	candidate int // an index into the site's candidates
}

// A version is the original code after some edits, made one after another. The same
// edits always give the same pointer, so versions compare with ==, and are built once.
type version struct {
	snapshot
	edits []edit
	// applied says what each edit came to here. The names that an edit makes up, and so
	// its title, depend on the edits before it.
	applied []appliedEdit
}

type appliedEdit struct {
	title, mayLose, assumes string
	sharesVariable          bool       // calls share a new package variable, and so could race
	functions               []function // that it changes, its site's first
}

func newAppliedEdit(e edit, c rules.Candidate) appliedEdit {
	return appliedEdit{
		title: c.Title, mayLose: c.MayLose, assumes: c.Assumes, sharesVariable: c.Shared, functions: functionsEditedBy(e.site, c),
	}
}

// appliedAs takes one of the version's edits.
func (v *version) appliedAs(e edit) appliedEdit { return v.applied[slices.Index(v.edits, e)] }

func (v *version) functionsOf(e edit) []function { return v.appliedAs(e).functions }

func (v *version) has(e edit) bool { return slices.Contains(v.edits, e) }

func (v *version) hasAll(edits []edit) bool {
	return !slices.ContainsFunc(edits, func(e edit) bool { return !v.has(e) })
}

// overlap reports whether two of the version's edits change the same function.
func (v *version) overlap(a, b edit) bool {
	return slices.ContainsFunc(v.functionsOf(a), func(f function) bool { return slices.Contains(v.functionsOf(b), f) })
}

// since returns the edits that were made after those of an earlier version.
func (v *version) since(base *version) []edit { return v.edits[len(base.edits):] }

// editsThatShare returns those since a base that make calls share a new package variable.
func (v *version) editsThatShare(base *version) []edit {
	return subset.Where(v.since(base), func(e edit) bool { return v.appliedAs(e).sharesVariable })
}

// An inapplicableError says why an edit cannot be made in a version. It is a reason
// to reject the edit, and not to stop.
type inapplicableError struct{ reason string }

func (e *inapplicableError) Error() string { return e.reason }

var errSiteGone = &inapplicableError{"another rewrite has replaced its code"}

func doesNotCompile(err error) *inapplicableError {
	text := err.Error()
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return &inapplicableError{"does not compile: " + lastLine}
}

func isInapplicable(err error) bool {
	_, ok := errors.AsType[*inapplicableError](err)
	return ok
}

// An editor finds the sites in a version, and makes other versions from it.
type editor struct {
	project  project
	rules    []*rules.Rule // that the user chose
	original *version
	derived  map[derivation]*version
}

type derivation struct {
	from *version
	by   edit
}

// keyNumber is how the rules tell apart sites with one key. It counts only those that
// are left, so it changes as they are rewritten, and [siteID.ordinal] replaces it.
var keyNumber = lazy.Regexp(` #\d+$`)

// sites returns those of the chosen rules, in the packages that hold the files.
func (ed *editor) sites(ctx context.Context, v *version, files ...string) ([]site, error) {
	found, err := ed.project.sites(ctx, v, files)
	return ed.identify(v, found), err
}

// sitesIn returns those of the chosen rules in one function.
func (ed *editor) sitesIn(ctx context.Context, v *version, f function) ([]site, error) {
	found, err := ed.project.sitesIn(ctx, v, f)
	return ed.identify(v, found), err
}

func (ed *editor) identify(v *version, found []explain.Site) (sites []site) {
	taken := map[siteID]bool{}
	for _, e := range v.edits {
		taken[e.site] = true
	}
	for _, each := range found {
		id := siteID{function: function{each.File, each.Function}, key: keyNumber().ReplaceAllString(each.Key, "")}
		for taken[id] {
			id.ordinal++
		}
		taken[id] = true
		if slices.Contains(ed.rules, each.Rule) {
			sites = append(sites, site{each, id})
		}
	}
	return sites
}

// describe begins the report's entry for a site, at its place in the user's source.
func (ed *editor) describe(v *version, s site) (Rewrite, error) {
	place, endLine, err := ed.project.locate(v, s)
	if err != nil {
		return Rewrite{}, err
	}
	rewrite := Rewrite{Rule: s.Rule.Name, Title: s.Rule.Summary, Place: place, EndLine: endLine}
	if len(s.Candidates) > 0 {
		rewrite.Title = s.Candidates[0].Title
	}
	return rewrite, nil
}

// newRecord returns the record of an edit that is to be measured in some benchmarks.
func (ed *editor) newRecord(v *version, s site, e edit, benchmarks []bench.Benchmark, share float64) (*editRecord, error) {
	rewrite, err := ed.describe(v, s)
	candidate := s.Candidates[e.candidate]
	rewrite.Title, rewrite.Assumes, rewrite.Share = candidate.Title, candidate.Assumes, share
	return &editRecord{edit: e, rewrite: rewrite, benchmarks: benchmarks}, err
}

// apply makes edits in turn, each on freshly parsed source, since edits that were
// worked out on the same text don't merge. The error may be an [*inapplicableError].
func (ed *editor) apply(ctx context.Context, v *version, edits ...edit) (*version, error) {
	for _, e := range edits {
		key := derivation{v, e}
		if ed.derived[key] == nil {
			next, err := ed.derive(ctx, v, e)
			if err != nil {
				return nil, err
			}
			ed.derived[key] = next
		}
		v = ed.derived[key]
	}
	return v, nil
}

func (ed *editor) derive(ctx context.Context, v *version, e edit) (*version, error) {
	sites, err := ed.sitesIn(ctx, v, e.site.function)
	if err != nil {
		return nil, err
	}
	candidates := candidatesOf(sites, e.site)
	if e.candidate >= len(candidates) {
		return nil, errSiteGone
	}
	candidate := candidates[e.candidate]
	rewritten, err := ed.project.rewrite(ctx, v, e.site.function, candidate)
	if err != nil {
		return nil, doesNotCompile(err)
	}
	return &version{
		snapshot: rewritten,
		edits:    append(slices.Clip(v.edits), e),
		applied:  append(slices.Clip(v.applied), newAppliedEdit(e, candidate)),
	}, nil
}

// applyEach is apply, but leaves out the edits that cannot be made.
func (ed *editor) applyEach(ctx context.Context, v *version, edits []edit) (*version, error) {
	for _, e := range edits {
		next, err := ed.apply(ctx, v, e)
		if isInapplicable(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		v = next
	}
	return v, ctx.Err()
}

// without replays a version's edits but some. It also leaves out those that cannot be
// made without these.
func (ed *editor) without(ctx context.Context, v *version, omitted ...edit) (*version, error) {
	return ed.applyEach(ctx, ed.original, subset.Where(v.edits, func(e edit) bool { return !slices.Contains(omitted, e) }))
}

// upTo returns a version as it was just after one of its edits.
func (ed *editor) upTo(ctx context.Context, v *version, last edit) (*version, error) {
	return ed.apply(ctx, ed.original, v.edits[:slices.Index(v.edits, last)+1]...)
}
