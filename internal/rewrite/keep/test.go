package keep

// This file tries the forms of a benchmark, from the neatest to the plainest.

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

// Test makes a benchmark of the one test, subtest or example that a pattern selects in some
// packages. It runs that test several times, and no other. One with effects outside the
// scratch copy must be named in full.
func Test(ctx context.Context, tree *workspace.Tree, packages []string, pattern string, req Request) (*Benchmark, error) {
	pkgs, err := tree.ListValid(ctx, packages)
	if err != nil {
		return nil, err
	}
	function, err := chooseFunction(tree, pkgs, pattern, req)
	if err != nil {
		return nil, err
	}
	t := &trial{Request: req, tree: tree, pkg: function.pkg}
	if t.file, err = req.scratchFile(ctx, tree, t.pkg); err != nil {
		return nil, err
	}
	if err := t.checkHarmless(ctx, function.name, pattern); err != nil {
		return nil, err
	}
	req.Status("running %s", function.name)
	name, err := t.chooseSubtest(ctx, function.name, pattern)
	if err != nil {
		return nil, err
	}
	sources, err := loadSources(ctx, tree, t.pkg, true)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimPrefix(strings.TrimPrefix(function.name, "Test"), "Example")
	c := conversion{trial: t, test: name, isSubject: namedIn(stem), heading: heading{
		name: freeBenchmarkName(tree, t.pkg.Dir, stem, nil), comment: "times the work of " + name + ".",
	}}
	made, err := c.convert(ctx, sources)
	if errors.Is(err, errSuite) {
		return nil, fmt.Errorf("can't make a benchmark of %s, as %w\nMove the method's work into a plain Test function, and keep that", name, err)
	}
	if isRejection(err) {
		return nil, fmt.Errorf("can't make a benchmark of %s, as %w\nKeep another test, or write this one's by hand", name, err)
	}
	return made, err
}

var errSuite error = rejection{errors.New("testify suites are not supported: suite.Run needs a *testing.T, and a benchmark has none")}

// shortestSubject is the length below which a name turns up in others by chance.
const shortestSubject = 3

// namedIn returns a test of whether a function's name is some of the words of a test's.
func namedIn(test string) func(string) bool {
	return func(function string) bool {
		_, after, found := strings.Cut(capitalised(strings.TrimLeft(test, "_")), capitalised(function))
		if !found {
			_, after, found = strings.Cut(test, "_"+function)
		}
		endsWord := after == "" || after[0] < 'a' || after[0] > 'z'
		return found && endsWord && len(function) >= shortestSubject
	}
}

// A conversion makes a benchmark of one test.
type conversion struct {
	*trial
	heading
	test      string // with its subtest
	isSubject func(name string) bool
	// excused are package variables that the test changes. No form can make those anew.
	excused []*types.Var
	// expiring are variables that hold a deadline.
	expiring []*types.Var
}

// An arrangement is a draft, and a place for its loops.
type arrangement struct {
	draft *draft
	layout
	subtest   string // to run
	shortfall string // how it falls short of the neat form, if it does
}

func (c *conversion) convert(ctx context.Context, sources []*source) (*Benchmark, error) {
	function, subtest, _ := strings.Cut(c.test, "/")
	s, decl := findTest(sources, function)
	d, isAlone := s.copyTest(decl, c.isSubject).onlyCase(subtest)
	if d.err != nil {
		return nil, rejection{d.err}
	}
	if d.reaches(d.root(), d.isSuiteRun) {
		return nil, errSuite
	}
	d.onlyCompares = !d.reaches(d.root(), d.isWork)
	d, namesSubtests := d.newDraft(d.text).withTestName(function) // a new draft judges the calls anew
	if d = d.repeat(nameTempDir); d.err != nil {
		return nil, rejection{d.err}
	}
	cases := d.try(wrapSubtests)
	arrangements := []arrangement{
		{draft: cases.try(nameCases), layout: layout{hoistsSetUp: true, entersHelpers: true}, subtest: subtest},
		{draft: cases, layout: layout{hoistsSetUp: true}, subtest: subtest},
		{draft: cases, subtest: subtest, shortfall: "The set-up is timed too"},
	}
	if isAlone && !namesSubtests && d.reaches(d.root(), d.isRun) {
		whole := d.repeat(flatten).repeat(dropUnused, dropEmpty)
		arrangements = append(arrangements,
			arrangement{draft: whole, layout: layout{hoistsSetUp: true}, shortfall: "One loop holds the whole test"},
			arrangement{draft: whole, shortfall: "One loop holds the whole test, with its set-up"})
	}
	var last error
	var tried []string
	for _, a := range arrangements {
		text := a.draft.withLoops(a.layout, markedLoop).text
		if slices.Contains(tried, text) {
			continue
		}
		tried = append(tried, text)
		made, err := c.attempt(ctx, a, last)
		if !isRejection(err) {
			return made, err
		}
		last = err
	}
	return nil, last
}

func findTest(sources []*source, name string) (*source, *ast.FuncDecl) {
	for _, s := range sources {
		for _, fn := range s.testFunctions() {
			if fn.Name.Name == name {
				return s, fn
			}
		}
	}
	return nil, nil
}

// attempt makes a benchmark of one arrangement. why says what was wrong with the one before.
func (c *conversion) attempt(ctx context.Context, a arrangement, why error) (*Benchmark, error) {
	c.Status("finding what %s can do once, before its loop", c.test)
	remade, err := c.settle(ctx, &a)
	if err != nil {
		return nil, err
	}
	made := &Benchmark{
		Workload: c.test, Package: c.pkg.ImportPath, Name: c.name, Form: Neat,
		Dir: c.tree.ShortPath(c.pkg.Dir), Pattern: gotest.Exactly(strings.TrimSuffix(c.name+"/"+a.subtest, "/")),
	}
	c.noteRemade(made, a.draft, remade)
	h := c.heading
	if len(c.excused) > 0 {
		warning := "The work changes the package's " + namesOf(c.excused) + ", which only the first iteration finds as the test did."
		made.note("%s", warning)
		h.comment += "\n// " + warning
	}
	if a.shortfall != "" {
		made.Form = Plain
		made.note("%s, since in a neater form %s.", a.shortfall, firstLine(why))
	}
	c.Status("running %s", c.name)
	looped := a.draft.withLoops(a.layout, markedLoop)
	if slices.ContainsFunc(looped.timedLoops(), looped.timesTempDir) {
		made.note("The loop calls TempDir in a helper or an inner block, so making that folder is timed too.")
	}
	err = c.finishAndCheck(ctx, looped.withoutAssertions(), h, made)
	if isRejection(err) {
		made.Form = Plain
		made.note("The assertions are timed too, since without them %s.", firstLine(err))
		err = c.finishAndCheck(ctx, looped, h, made)
	}
	return made, err
}

// noteRemade names the set-up that moved into the loop, where making it is timed.
func (c *conversion) noteRemade(made *Benchmark, d *draft, remade []*types.Var) {
	var changed, expiring []*types.Var
	for _, v := range remade {
		switch {
		case slices.Contains(c.expiring, v):
			expiring = append(expiring, v)
		case d.hasInitialValue(v) && !d.isTempDir(d.valueOf(v)): // a zero value costs nothing to make
			changed = append(changed, v)
		}
	}
	if len(changed) > 0 {
		made.note("The work changes %s, so each iteration makes that anew, and that is timed too.", namesOf(changed))
	}
	if len(expiring) > 0 {
		made.note("There is a deadline in %s, so each iteration makes that anew, and that is timed too.", namesOf(expiring))
	}
}

func (c *conversion) finishAndCheck(ctx context.Context, d *draft, h heading, made *Benchmark) (err error) {
	if made.Source, err = d.finish(h); err != nil {
		return rejection{err}
	}
	return c.check(ctx, made.Source, made.Pattern)
}

// settle rehearses an arrangement, and moves set-up into its loops, until no iteration
// leaves anything changed for the next. It returns the variables that it moved.
func (c *conversion) settle(ctx context.Context, a *arrangement) (remade []*types.Var, _ error) {
	a.fresh = map[token.Pos]bool{}
	for {
		r, err := c.rehearse(ctx, a.draft, a.layout, a.subtest, probing{c.excused, !c.silencesStdout})
		switch {
		case err != nil:
			return nil, err
		case r.printed:
			c.silencesStdout = true
		case r.failure != "":
			return nil, rejected("it fails when it is repeated:\n%s", strings.ReplaceAll(r.failure, draftTest, gotest.TopLevel(c.test)))
		case len(r.changed) == 0:
			return remade, nil
		}
		c.expiring = append(c.expiring, r.expiring...)
		for _, v := range r.changed {
			isOfLeaf := slices.ContainsFunc(a.draft.leaves(a.layout), func(leaf *ast.BlockStmt) bool { return declares(leaf, v) })
			switch {
			case v.Kind() == types.PackageVar:
				c.excused = append(c.excused, v)
			case isOfLeaf && !a.fresh[v.Pos()]:
				a.fresh[v.Pos()], remade = true, append(remade, v)
			case slices.Contains(r.expiring, v):
				return nil, rejected("the deadline in %s would pass while the loop runs", v.Name())
			default:
				return nil, rejected("it changes %s, which is made outside the loop", v.Name())
			}
		}
	}
}

func (b *Benchmark) note(format string, args ...any) {
	b.Notes = append(b.Notes, fmt.Sprintf(format, args...))
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimSuffix(line, ":")
}

func namesOf(vars []*types.Var) string {
	var names []string
	for _, v := range vars {
		if !slices.Contains(names, v.Name()) {
			names = append(names, v.Name())
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
