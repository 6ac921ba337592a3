package keep

// This file makes a benchmark of a function, from a test that runs it if there is one.

import (
	"cmp"
	"context"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/measure/repeat"
)

// A Function is one of the user's, and some lines of it that a benchmark should run.
type Function struct {
	Package *workspace.Package
	File    string // its scratch path
	Name    string // "Parse", "Tree.Search"
	Lines   []int
}

// A Start is a benchmark to start from. It compiles beside its function, and has either run
// without a panic or skips itself, saying what to fill in.
type Start struct {
	Source string
	File   string // a free name for it
}

// A Starter makes benchmarks of functions, each under names that neither the package nor an
// earlier one has taken. It runs only code that is safe to repeat.
type Starter struct {
	tree    *workspace.Tree
	opts    bench.Options
	sources map[*workspace.Package][]*source
	tests   map[*workspace.Package][]*repeat.Test

	files, names []string // that are taken
}

// NewStarter takes the options with which the tree's tests are run.
func NewStarter(tree *workspace.Tree, opts bench.Options) *Starter {
	return &Starter{
		tree: tree, opts: opts,
		sources: map[*workspace.Package][]*source{}, tests: map[*workspace.Package][]*repeat.Test{},
	}
}

// mostTestsTried bounds the builds that one function costs.
const mostTestsTried = 3

// Start returns a benchmark of a function. Unless mayRun is set it runs nothing, and so gives
// one that skips itself.
func (s *Starter) Start(ctx context.Context, fn Function, mayRun bool) (Start, error) {
	sources, err := s.sourcesOf(ctx, fn.Package)
	if err != nil {
		return Start{}, err
	}
	t, name := s.newTrial(fn)
	start := Start{File: filepath.Base(t.file)}
	decl := sources[0].declaration(fn)
	if mayRun {
		if start.Source, err = s.fromTests(ctx, t, fn, decl, name); err != nil || start.Source != "" {
			return start, err
		}
	}
	start.Source, err = t.madeUp(ctx, madeUpCall{source: sources[0], fn: fn, decl: decl, name: name}, mayRun)
	return start, err
}

// sourcesOf makes do with the package alone if its tests do not compile.
func (s *Starter) sourcesOf(ctx context.Context, pkg *workspace.Package) (_ []*source, err error) {
	if s.sources[pkg] == nil {
		s.sources[pkg], err = loadSources(ctx, s.tree, pkg, true)
		if err != nil && ctx.Err() == nil {
			s.sources[pkg], err = loadSources(ctx, s.tree, pkg, false)
		}
	}
	return s.sources[pkg], err
}

// newTrial names the benchmark of Tree.search BenchmarkTreeSearch, in treesearch_bench_test.go.
func (s *Starter) newTrial(fn Function) (_ *trial, name string) {
	stem := camelCase(fn.Name)
	name = freeBenchmarkName(s.tree, fn.Package.Dir, stem, s.names)
	file := freeFile(fn.Package.Dir, cmp.Or(strings.ToLower(stem), "init"), s.files)
	s.names, s.files = append(s.names, name), append(s.files, file)
	req := Request{Patience: s.opts.Timeout, Short: s.opts.Short, Args: s.opts.Args, Status: s.opts.Status}
	return &trial{Request: req, tree: s.tree, pkg: fn.Package, file: file}, name
}

// declaration returns nil for a function literal in the value of a variable.
func (s *source) declaration(fn Function) *ast.FuncDecl {
	for _, file := range s.files {
		for decl := range facts.All[*ast.FuncDecl](file) {
			name := decl.Name.Name
			if recv := s.info.Defs[decl.Name].(*types.Func).Signature().Recv(); recv != nil {
				name = namedType(recv.Type()).Name() + "." + name
			}
			if name == fn.Name && s.fset.Position(decl.Pos()).Filename == fn.File {
				return decl
			}
		}
	}
	return nil
}

// fromTests returns a benchmark that is made from a test, or "".
func (s *Starter) fromTests(ctx context.Context, t *trial, fn Function, decl *ast.FuncDecl, name string) (string, error) {
	tests, err := s.testsReaching(ctx, fn)
	if err != nil {
		return "", err
	}
	sources := s.sources[fn.Package]
	for _, test := range tests[:min(len(tests), mostTestsTried)] {
		from, function := findTest(sources, gotest.TopLevel(test))
		if from == nil {
			continue
		}
		c := conversion{trial: t, test: test, isSubject: from.subjectsFor(function, sources[0].callersOf(decl)), heading: heading{
			name:    name,
			comment: "runs " + fn.Name + " as " + test + " does.\n// TODO: make its input like production's.",
		}}
		made, err := c.convert(ctx, sources)
		if err == nil {
			return made.Source, nil
		}
		if !isRejection(err) {
			return "", err
		}
	}
	return "", nil
}

// testsReaching returns the innermost tests that run a function's lines, those that run them most first.
func (s *Starter) testsReaching(ctx context.Context, fn Function) ([]string, error) {
	tests, err := s.harmlessTests(ctx, fn.Package)
	counts := map[string]int{}
	var names []string
	for _, test := range tests {
		// The benchmark may have to hold a subtest's siblings too.
		isParent := func(other *repeat.Test) bool { return other.Name == gotest.TopLevel(test.Name) }
		if counts[test.Name] = test.Ran.Count(fn.File, fn.Lines); counts[test.Name] > 0 && slices.ContainsFunc(tests, isParent) {
			names = append(names, test.Name)
		}
	}
	slices.Sort(names)
	names = gotest.Innermost(names)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return names, err
}

// harmlessTests runs a package's tests once, and returns those that may be repeated unasked.
func (s *Starter) harmlessTests(ctx context.Context, pkg *workspace.Package) ([]*repeat.Test, error) {
	if tests, ok := s.tests[pkg]; ok || len(pkg.TestFiles()) == 0 {
		return tests, nil
	}
	s.tests[pkg] = nil
	suite, err := openTests(ctx, s.tree, pkg, ".", s.opts)
	if err != nil {
		return nil, ctx.Err() // tests that do not run give no arguments
	}
	defer suite.Close()
	s.tests[pkg] = suite.SpareTests()
	for _, b := range suite.Benchmarks {
		s.tests[pkg] = append(s.tests[pkg], suite.TestOf(b))
	}
	return s.tests[pkg], nil
}

// openTests surveys the tests of a package that a pattern selects.
func openTests(ctx context.Context, tree *workspace.Tree, pkg *workspace.Package, pattern string, like bench.Options) (*bench.Suite, error) {
	return bench.Open(ctx, tree, []string{pkg.ImportPath}, bench.Options{
		Tests: pattern, MostTests: 1, // the fewest to qualify; the survey has them all
		Short: like.Short, Args: like.Args, Env: like.Env, Timeout: like.Timeout, Status: like.Status,
	})
}

// callersOf returns the names of a function, of its callers, of theirs and so on. It goes by
// names, so that a call through an interface counts.
func (s *source) callersOf(decl *ast.FuncDecl) (rings [][]string) {
	if decl == nil {
		return nil
	}
	seen := []string{decl.Name.Name}
	for ring := slices.Clone(seen); len(ring) > 0; {
		rings = append(rings, ring)
		var next []string
		for _, file := range s.files {
			for fn := range facts.All[*ast.FuncDecl](file) {
				if !s.isInTestFile(fn.Pos()) && !slices.Contains(seen, fn.Name.Name) && s.mentionsFunction(fn, ring) {
					seen, next = append(seen, fn.Name.Name), append(next, fn.Name.Name)
				}
			}
		}
		ring = next
	}
	return rings
}

func (s *source) mentionsFunction(n ast.Node, names []string) bool {
	return facts.Any(n, func(id *ast.Ident) bool {
		fn, ok := s.info.Uses[id].(*types.Func)
		return ok && slices.Contains(names, id.Name) && s.isProduct(fn)
	})
}

// subjectsFor says where a test's work starts: at the nearest of some callers that it or its
// helpers call. If they call none, as where a router is in between, only constructors
// are taken for set-up.
func (s *source) subjectsFor(test *ast.FuncDecl, rings [][]string) func(string) bool {
	copied := s.needed(s.helpers(), test)
	for _, ring := range rings {
		if slices.ContainsFunc(copied, func(h *helper) bool { return s.mentionsFunction(h.node, ring) }) {
			return func(name string) bool { return slices.Contains(ring, name) }
		}
	}
	callers := slices.Concat(rings...)
	return func(name string) bool { return slices.Contains(callers, name) || !constructorName().MatchString(name) }
}
