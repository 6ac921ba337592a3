package oldnew

import (
	"bufio"
	"context"
	"encoding/gob"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

// recordTimeout ends a recording whose process failed to end itself.
const recordTimeout = 30 * time.Second

// Tests says which tests of the new version may be run, to record the calls that they make.
type Tests struct {
	Packages []*workspace.Package
	// These are as for go test. Each benchmark runs once.
	Run, Skip, Bench string
	Args             []string
}

// A recorder runs one package's tests, at most once, with taps in the functions that programs call.
type recorder struct {
	tree  *workspace.Tree
	pkg   *workspace.Package
	tests Tests

	functions []*code.Decl
	targets   map[code.Key]bool
	files     map[string][]byte // the source with the taps

	once     sync.Once
	recorded input.Recording
}

// planRecordings gives a recorder to each target that the calls of some tests could help.
func planRecordings(tested []*testedPackage) {
	recorders := map[*workspace.Package]*recorder{}
	for _, tp := range tested {
		for _, t := range tp.runnable() {
			if tp.host == nil || !t.plan.TakesData() {
				continue
			}
			if recorders[tp.host] == nil {
				recorders[tp.host] = &recorder{tree: tp.trees[newSide], pkg: tp.host, tests: tp.opts.Tests, targets: map[code.Key]bool{}}
			}
			t.recorder = recorders[tp.host]
			t.recorder.targets[t.decl.Key] = true
			t.recorder.functions = append(t.recorder.functions, t.plan.Functions()...)
		}
	}
	for _, r := range recorders {
		r.functions = distinct(r.functions)
		r.files = tested[0].pair.New.Tap(r.functions, code.ProbePath, r.tap)
		for _, d := range r.functions {
			r.recorded.Functions = append(r.recorded.Functions, d.Key)
		}
	}
}

// tap returns the statement that records a function's calls.
func (r *recorder) tap(d *code.Decl, e code.Entry) string {
	args := []string{fmt.Sprint(slices.Index(r.functions, d)), fmt.Sprint(int(r.roleOf(d)))}
	if e.Receiver != "" {
		args = append(args, e.Receiver)
	}
	result := "nil"
	if e.Receiver == "" && len(e.Results) > 0 {
		result = "&" + e.Results[0]
	}
	return fmt.Sprintf("defer whetprobe.Enter(%s).Leave(%s)", strings.Join(append(args, e.Params...), ", "), result)
}

func (r *recorder) roleOf(d *code.Decl) (role probe.Role) {
	if r.targets[d.Key] {
		role |= probe.Target
	}
	sig := d.Object.(*types.Func).Signature()
	if sig.Recv() == nil {
		return role
	}
	if sig.Results().Len() > 0 && !types.AssignableTo(sig.Recv().Type(), sig.Results().At(0).Type()) {
		role |= probe.Query
	}
	return role | probe.Method
}

// recording returns the calls that the tests make. If they do not build, or fail or crash, it has
// what was recorded until then, as seeds only add to the search.
func (r *recorder) recording(ctx context.Context) input.Recording {
	r.once.Do(func() {
		path := r.tree.Workspace().TempFile("calls")
		if r.runTests(ctx, path) == nil {
			r.recorded.Roots = readSamples(path)
		}
	})
	return r.recorded
}

func (r *recorder) runTests(ctx context.Context, path string) error {
	addProbe(r.files, r.tree)
	binary, err := r.tree.BuildWith(ctx, r.pkg, r.files)
	if err != nil {
		return err
	}
	launch := gotest.Launch{
		Binary: binary, Package: r.pkg, Run: r.tests.Run, Skip: r.tests.Skip, Short: true,
		Args: append([]string{"-test.bench=" + r.tests.Bench, "-test.benchtime=1x"}, r.tests.Args...),
		Env:  []string{probe.EnvRecord + "=" + path},
	}
	return r.tree.Use(func(disk workspace.OnDisk) error {
		ctx, cancel := context.WithTimeout(ctx, recordTimeout)
		defer cancel()
		launch.RunUnjudged(ctx, disk)
		return nil
	})
}

// readSamples reads as far as it can, since the process may have ended in the middle of one.
func readSamples(path string) (samples []probe.Sample) {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	for decoder := gob.NewDecoder(bufio.NewReader(file)); ; {
		var sample probe.Sample
		if decoder.Decode(&sample) != nil {
			return samples
		}
		samples = append(samples, sample)
	}
}
