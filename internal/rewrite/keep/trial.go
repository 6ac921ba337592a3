package keep

// This file runs drafts and benchmarks in the scratch copy.

import (
	"cmp"
	"context"
	_ "embed" // for the probe
	"errors"
	"fmt"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
)

//go:embed probe/probe.go
var probeSource string

// A trial tries out versions of one new file.
type trial struct {
	Request
	tree *workspace.Tree
	pkg  *workspace.Package
	file string // its scratch path
}

// A rejection says why one version of the file will not do. Any other error ends the trial.
type rejection struct{ error }

func rejected(format string, args ...any) error { return rejection{fmt.Errorf(format, args...)} }

func isRejection(err error) bool {
	_, ok := errors.AsType[rejection](err)
	return ok
}

func (t *trial) options() gotest.Options {
	return gotest.Options{Short: t.Short, Patience: t.Patience, Args: t.Args}
}

// A rehearsal is what the probe saw of a draft's loops.
type rehearsal struct {
	changed  []*types.Var
	expiring []*types.Var // those of the changed that hold a deadline
	printed  bool
	failure  string // what the test said, if it failed with neither of those
}

var probeReport = lazy.Regexp(`whet: changed (\d+)( by time)?`)

// A probing says what the probe is to report.
type probing struct {
	excused []*types.Var // variables to pass over
	stdout  bool
}

// rehearse runs a draft as a test.
func (t *trial) rehearse(ctx context.Context, d *draft, l layout, subtest string, p probing) (r rehearsal, _ error) {
	var watched []*types.Var
	looped := d.withLoops(l, func(outliving []*types.Var) string {
		var pointers string
		for _, v := range outliving {
			if !slices.ContainsFunc(p.excused, func(other *types.Var) bool { return other.Pos() == v.Pos() }) {
				pointers += fmt.Sprintf(`"%d": &%s, `, len(watched), v.Name())
				watched = append(watched, v)
			}
		}
		return fmt.Sprintf("for whetNext := WhetWatch(%s, %t, map[string]interface{}{%s}); whetNext();", d.b, p.stdout, pointers)
	}).apply(dropUnusedImports)
	if looped.err != nil {
		return r, rejection{looped.err}
	}
	probe := strings.Replace(probeSource, "\npackage probe\n", "\npackage "+d.name+"\n", 1)
	tree := t.tree.Edit(t.file, []byte(looped.text)).Edit(freeFile(t.pkg.Dir, "whetprobe", nil), []byte(probe))
	name := strings.TrimSuffix(draftTest+"/"+subtest, "/")
	only := gotest.Selection{Only: gotest.IDs(t.pkg, []string{name})}
	run, err := gotest.RunPackage(ctx, gotest.NewTester(tree, t.options()), t.pkg, only)
	if err != nil {
		return r, err
	}
	if run.BuildError != nil {
		return r, rejected("it would not compile: %w", run.BuildError)
	}
	output := strings.Join(slices.Collect(maps.Values(run.Output)), "\n")
	for _, match := range probeReport().FindAllStringSubmatch(output, -1) {
		if i, _ := strconv.Atoi(match[1]); i < len(watched) && !slices.Contains(r.changed, watched[i]) {
			r.changed = append(r.changed, watched[i])
			if match[2] != "" {
				r.expiring = append(r.expiring, watched[i])
			}
		}
	}
	slices.SortFunc(r.changed, func(a, b *types.Var) int { return cmp.Compare(a.Pos(), b.Pos()) })
	r.printed = strings.Contains(output, "whet: printed")
	if run.Statuses[name] != gotest.Passed && len(r.changed) == 0 {
		r.failure = cmp.Or(t.failureOf(run), "it did not run")
	}
	return r, nil
}

// mostQuoted is how many lines of a failure an error gives.
const mostQuoted = 8

func (t *trial) failureOf(run *gotest.Run) string {
	for _, name := range append(run.Failures(), "") {
		if output := run.Output[name]; strings.TrimSpace(output) != "" {
			return t.quote(output)
		}
	}
	return ""
}

var noise = lazy.Regexp(`^\W*(=== |goos:|goarch:|pkg:|cpu:|FAIL$|Benchmark\S*$|Benchmark.* ns/op|$)`)

// quote returns the start of some output, indented.
func (t *trial) quote(output string) string {
	lines := slices.DeleteFunc(strings.Split(t.tree.UserText(output), "\n"), noise().MatchString)
	lines = lines[:min(len(lines), mostQuoted)]
	for i, line := range lines {
		lines[i] = "  " + strings.Trim(line, " \t\x16")
	}
	return strings.Join(lines, "\n")
}

// How much a finished benchmark is run. The time takes a quick one through many iterations.
const (
	checkTime       = 10 * time.Millisecond
	checkIterations = 3
)

// check compiles, vets and runs a finished benchmark.
func (t *trial) check(ctx context.Context, source, pattern string) error {
	tree := t.tree.Edit(t.file, []byte(source))
	vetErr := tree.Use(func(disk workspace.OnDisk) error {
		_, err := disk.CompileTests(ctx, t.pkg, "-vet=") // the checks that go test makes
		return err
	})
	// What vet says of other files is no fault of this one.
	if vetErr != nil && strings.Contains(vetErr.Error(), filepath.Base(t.file)+":") {
		return rejected("it would not compile or pass go vet:\n%s", t.quote(vetErr.Error()))
	}
	run := &gotest.BriefRun{Package: t.pkg, Pattern: pattern, Time: checkTime, Fewest: checkIterations}
	limit := 2 * checkIterations * t.Patience // it may be run twice
	err := gotest.NewTester(tree, t.options()).RunBriefly(ctx, []*gotest.BriefRun{run}, gotest.BriefOptions{Budget: limit})
	switch {
	case err != nil:
		return err
	case run.Failure != "":
		return rejected("it fails as a benchmark:\n%s", t.quote(run.Failure))
	case !run.Finished && vetErr != nil:
		return rejected("it would not compile:\n%s", t.quote(vetErr.Error()))
	case !run.Finished:
		return rejected("it did not finish in %v", limit)
	}
	return nil
}
