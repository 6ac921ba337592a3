package propose

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/harness"
	"github.com/whet/whet/internal/verify/judge"
)

// A project is the user's code, with the command and the judge. It observes, and leaves every
// decision to the search. Its paths are the user's.
type project interface {
	// read returns a file as a version has it, or nil.
	read(version patch, file string) []byte
	// profile explains the workloads in a version.
	profile(ctx context.Context, version patch) ([]explain.Benchmark, error)
	// production explains the profiles that the user gave, if any, by the original's lines.
	production(ctx context.Context) ([]explain.Benchmark, error)
	// useWorkloads makes these the ones that count from now on. They are all of one kind.
	useWorkloads(workloads []bench.Benchmark)

	// ask runs the command on a version. If it runs past the limit, the error is [context.DeadlineExceeded].
	ask(ctx context.Context, version patch, brief string, limit time.Duration, output io.Writer) (proposal, error)
	// testFiles returns those of some files that are tests or benchmarks, or serve them.
	testFiles(ctx context.Context, before, after patch, files []string) ([]string, error)

	judge(ctx context.Context, before, after patch) (*judge.Report, error)
	// measure only compares the workloads.
	measure(ctx context.Context, before, after patch) (*bench.Report, error)
}

// A proposal is what the command did to a version.
type proposal struct {
	edits  patch // of source files
	strays []workspace.Stray
}

// profileTime is what the workloads divide among them, within the bounds. Only the order of
// the costliest functions matters.
const profileTime, shortestProfile, longestProfile = 2 * time.Second, 300 * time.Millisecond, 600 * time.Millisecond

// A scratchProject is a [project] in scratch copies.
type scratchProject struct {
	ws       *workspace.Workspace
	snapshot *workspace.Snapshot
	command  string
	profiles []explain.Profile
	opts     judge.Options
}

// patchSoFar is the base's name in the judge's messages.
const patchSoFar = "the code before the proposal"

func newScratchProject(ws *workspace.Workspace, snapshot *workspace.Snapshot, req fix.Request, opts Options) *scratchProject {
	p := &scratchProject{ws: ws, snapshot: snapshot, command: opts.Command, profiles: req.Profiles, opts: opts.Judge}
	p.opts.Patterns, p.opts.Hasty = req.Patterns, true
	if !req.Deadline.IsZero() {
		p.opts.Bench.Budget, p.opts.Bench.BusyBudget = fix.LimitBudget(p.opts.Bench.Budget, time.Until(req.Deadline)), 0
	}
	return p
}

func (p *scratchProject) read(version patch, file string) []byte {
	return p.snapshot.ReadFile(version, file)
}

func (p *scratchProject) profile(ctx context.Context, version patch) ([]explain.Benchmark, error) {
	tree, err := p.snapshot.Head(ctx, version)
	if err != nil {
		return nil, err
	}
	suite, err := bench.Open(ctx, tree, p.opts.Patterns, p.opts.Bench)
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	explainer, err := explain.New(ctx, tree, suite.Packages)
	if err != nil {
		return nil, err
	}
	var tallies []*explain.Tally
	workloads := slices.Clone(suite.Benchmarks)
	for _, b := range workloads {
		suite.Status("profiling %s", b)
		length := min(max(profileTime/time.Duration(len(workloads)), shortestProfile), longestProfile)
		if tally, err := explainer.Profile(ctx, suite, b, length); err == nil {
			tallies = append(tallies, tally)
		} else if !suite.LeavesOut(b, err) {
			return nil, err
		}
	}
	if len(tallies) == 0 {
		return nil, suite.WhyEmpty(p.opts.Patterns)
	}
	return explainer.Describe(ctx, tallies)
}

func (p *scratchProject) production(ctx context.Context) ([]explain.Benchmark, error) {
	if len(p.profiles) == 0 {
		return nil, nil
	}
	report, err := explain.Profiles(ctx, p.ws, nil, p.profiles)
	if err != nil {
		return nil, err
	}
	return report.Benchmarks, nil
}

// useWorkloads names the tests, as each comparison would otherwise choose its own.
func (p *scratchProject) useWorkloads(workloads []bench.Benchmark) {
	p.opts.Bench.TestsUnasked = false
	if workloads[0].Kind() != bench.TestKind {
		return
	}
	var names []string
	for _, b := range workloads {
		names = append(names, b.Name)
	}
	p.opts.Bench.Tests, p.opts.Bench.OnlyTests, p.opts.Bench.MostTests = gotest.Exactly(names...), workloads, 0
}

func (p *scratchProject) ask(ctx context.Context, version patch, brief string, limit time.Duration, output io.Writer) (proposal, error) {
	draft, err := p.snapshot.Draft(ctx, version)
	if err != nil {
		return proposal{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := draft.Run(ctx, p.command, brief, output); err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return proposal{}, err
	}
	edits, strays, err := draft.Edits(func(file string) bool {
		return isSource(relative(p.ws.Dir, file), p.read(version, file) == nil)
	})
	return proposal{edits, strays}, err
}

func (p *scratchProject) testFiles(ctx context.Context, before, after patch, files []string) ([]string, error) {
	base, head, err := p.snapshot.Pair(ctx, before, after)
	if err != nil {
		return nil, err
	}
	inHead := func(file string) string { return filepath.Join(head.Dir(), relative(p.ws.Dir, file)) }
	var paths []string
	for _, file := range files {
		paths = append(paths, inHead(file))
	}
	tests, err := harness.TestFiles(ctx, base, head, paths)
	return subset.Where(files, func(file string) bool { return slices.Contains(tests, inHead(file)) }), err
}

func (p *scratchProject) judge(ctx context.Context, before, after patch) (*judge.Report, error) {
	base, head, err := p.snapshot.Pair(ctx, before, after)
	if err != nil {
		return nil, err
	}
	return judge.Compare(ctx, base, head, workspace.Revision{Name: patchSoFar}, p.opts)
}

func (p *scratchProject) measure(ctx context.Context, before, after patch) (*bench.Report, error) {
	base, head, err := p.snapshot.Pair(ctx, before, after)
	if err != nil {
		return nil, err
	}
	req := bench.Request{
		Patterns: p.opts.Patterns,
		Diagnose: func(context.Context, []bench.Regression) ([]bench.Shift, error) { return nil, nil },
	}
	return bench.CompareTrees(ctx, base, head, workspace.Revision{Name: patchSoFar}, req, p.opts.Bench)
}

// relative returns a path as it is typed from a folder, with slashes.
func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
