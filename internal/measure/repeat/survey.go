package repeat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

const (
	// slowest is the longest that one run may take. A verdict needs some dozens of them.
	slowest = 2 * time.Second
	// mostRestarts bounds the crashes that a survey goes on after, as each repeats TestMain.
	mostRestarts = 20
)

// A Survey is what a run of each of a package's tests has shown.
type Survey struct {
	Tests []*Test // in the order in which they began
	// Files are the paths that the tests looked at, true where they were opened.
	Files map[string]bool
	// Err says why the tests do not build, or why not all of them ran.
	Err error

	tree   *workspace.Tree
	launch gotest.Launch
	blocks []Block
}

// SurveyAll surveys as many packages at once as go test would run. Each launch lacks only
// its binary. The overlay must be [driver.WatchOverlay].
func SurveyAll(
	ctx context.Context, tree *workspace.Tree, overlay workspace.Overlay, launches []gotest.Launch,
) ([]*Survey, error) {
	own, err := tree.Own(ctx)
	if err != nil {
		return nil, err
	}
	counted := subset.Where(own, func(p *workspace.Package) bool { return len(p.GoFiles)+len(p.CgoFiles) > 0 })
	surveys := make([]*Survey, len(launches))
	return surveys, tree.Use(func(disk workspace.OnDisk) error {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, launch := range launches {
			s := &Survey{Files: map[string]bool{}, tree: tree, launch: launch}
			s.launch.Env = append(slices.Clone(launch.Env), driver.WatchEnv)
			surveys[i] = s
			group.Go(func() error {
				s.Err = s.take(ctx, disk, overlay, counted)
				return ctx.Err()
			})
		}
		return group.Wait()
	})
}

func (s *Survey) take(ctx context.Context, disk workspace.OnDisk, overlay workspace.Overlay, counted []*workspace.Package) (err error) {
	build := workspace.Build{Package: s.launch.Package, Overlay: overlay}
	if s.launch.Binary, err = disk.CompileCounting(ctx, build, counted); err != nil {
		return driver.Blame(fmt.Errorf("%s %w:\n%w", s.launch.Package.ImportPath, workspace.ErrDoesNotCompile, err))
	}
	var done []string
	for restarts := 0; ; restarts++ {
		w := &walk{survey: s, watcher: s.newWatcher(ctx, disk), open: []*node{{counts: counts{}}}}
		err := w.run(ctx, disk, done)
		done = append(done, w.topLevels...)
		_, crashed := errors.AsType[*driver.Failure](err)
		mayRestart := crashed && len(w.topLevels) > 0 && w.open[0].effect == nil && restarts < mostRestarts
		if !mayRestart {
			locate(s.blocks, counted)
			return err
		}
	}
}

func (s *Survey) newWatcher(ctx context.Context, disk workspace.OnDisk) *watcher {
	return newWatcher(s.tree.Workspace().ScratchDir(), func() bool { return disk.LinksC(ctx, s.launch.Package) })
}

// locate gives each block the path of its file.
func locate(blocks []Block, counted []*workspace.Package) {
	dirs := map[string]string{}
	for _, pkg := range counted {
		dirs[pkg.ImportPath] = pkg.Dir
	}
	for i, b := range blocks {
		blocks[i].File = filepath.Join(dirs[path.Dir(b.File)], path.Base(b.File))
	}
}

// A walk follows one process through the tests.
type walk struct {
	survey  *Survey
	watcher *watcher
	process *driver.Process

	open      []*node // the tests that have begun and not ended, after one for the process itself
	nodes     []*node
	topLevels []string
}

// A node is a test in a walk.
type node struct {
	Test
	parent    *node
	isPartial bool
	counts    counts
	effect    *Refusal // the first of its own, outside its subtests
}

func (w *walk) run(ctx context.Context, disk workspace.OnDisk, done []string) (err error) {
	if w.process, err = w.survey.launch.Drive(ctx, disk); err != nil {
		return err
	}
	listing, err := w.process.ListTests(ctx, done, w.step)
	for file, isOpened := range listing.Files {
		w.survey.Files[file] = w.survey.Files[file] || isOpened
	}
	w.process.Close()
	w.charge(driver.Step{})
	for _, n := range w.open[1:] {
		n.refuse(&Refusal{Fails, summary(err)})
	}
	for _, n := range w.nodes {
		w.settle(n)
	}
	return err
}

func (w *walk) step(step driver.Step) {
	if w.survey.blocks == nil { // each process has the same
		w.survey.blocks = step.Blocks
	}
	w.charge(step)
	if step.Begins {
		w.begin(step)
	} else {
		w.end(step)
	}
}

// charge gives what happened before a step to the test that began last, and those above it.
func (w *walk) charge(step driver.Step) {
	current := w.open[len(w.open)-1]
	effect := w.watcher.judge(w.process.Effects(), step.Observation)
	current.effect = cmp.Or(current.effect, effect)
	for n := current; n.parent != nil; n = n.parent {
		n.refuse(effect)
		n.Time += step.Time
		n.counts.add(step.Observation, w.survey.blocks)
	}
}

func (w *walk) begin(step driver.Step) {
	launch := w.survey.launch
	n := &node{
		Test:   Test{Package: launch.Package.ImportPath, Name: step.Test, isNamed: isNamedBy(launch.Bench, step.Test)},
		parent: w.open[0], isPartial: step.IsPartial, counts: counts{},
	}
	// Several goroutines may call Run, so the parent need not be the last to begin.
	for _, other := range w.open[1:] {
		if strings.HasPrefix(n.Name, driver.WithoutNamesakeMark(other.Name)+"/") {
			n.parent = other
		}
	}
	n.isSubtest = n.parent != w.open[0]
	if !n.isSubtest {
		w.topLevels = append(w.topLevels, driver.Function(n.Name))
	}
	w.open, w.nodes = append(w.open, n), append(w.nodes, n)
}

func (w *walk) end(step driver.Step) {
	i := slices.IndexFunc(w.open, func(n *node) bool { return n.Name == step.Test })
	n := w.open[i]
	w.open = slices.Delete(w.open, i, i+1)
	n.Ran, n.counts = n.counts.coverage(w.survey.blocks), counts{}
	// These come before any effect, as naming the test would not help.
	switch {
	case step.Failed:
		n.Refusal = &Refusal{Reason: Fails}
	case step.Skipped:
		n.Refusal = &Refusal{Reason: Skips}
	}
}

// settle adds a test to the survey, once all that its parents did is known.
func (w *walk) settle(n *node) {
	if n.isPartial {
		return
	}
	for above := n.parent; above != nil; above = above.parent {
		n.toReach = max(n.toReach, above.Time)
		if above.effect != nil {
			where := "in " + cmp.Or(above.Name, "TestMain or an initialiser")
			n.refuse(&Refusal{above.effect.Reason, strings.TrimPrefix(above.effect.Detail+", "+where, ", ")})
		}
	}
	if n.Time > slowest {
		n.refuse(&Refusal{TooSlow, unit.Duration(float64(n.Time))})
	}
	if len(n.Ran.hits) == 0 {
		n.refuse(&Refusal{Reason: RunsNothing})
	}
	w.survey.Tests = append(w.survey.Tests, &n.Test)
}

// summary says in a few words how a test failed.
func summary(err error) string {
	if failure, ok := errors.AsType[*driver.Failure](err); ok {
		return failure.Gist()
	}
	return ""
}
