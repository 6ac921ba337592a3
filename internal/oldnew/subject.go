package oldnew

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/workspace"
)

//go:embed probe/*.go
var probeSource embed.FS

// A subject is a package with changed functions. Each version of it is built once,
// into a binary that serves all its trials.
type subject struct {
	trees    [2]*workspace.Tree
	listings [2]*listing // the first is nil for a new package
	pair     *code.Pair
	opts     Options
	path     string

	changes []*change
	catalog *input.Catalog
	trials  map[code.Key]*trial
	// obstacle is why nothing in the package can be run, and hazard what loading it does.
	obstacle, hazard string
	unbuilt          bool           // whether that is because a version does not compile
	start            [2]*code.Reach // all that loading it can run, where no kernel confines that
	far              input.Dictionary

	binaries [2]string
	harness  [2][]byte
	sites    [2][]code.Site
}

func (s *subject) plan(reported func(path string) bool) {
	switch oldErr, newErr := s.pair.Old.Package(s.path).Err, s.pair.New.Package(s.path).Err; {
	case s.listings[before] == nil:
		s.obstacle = "it is new"
	case newErr != nil:
		s.obstacle = "the new code does not compile: " + s.trees[after].UserText(firstProblem(newErr.Error()))
	case oldErr != nil:
		s.obstacle = "the old code does not compile: " + s.trees[before].UserText(firstProblem(oldErr.Error()))
	}
	if s.obstacle != "" {
		s.changes, s.unbuilt = []*change{{subject: s}}, s.listings[before] != nil
		return
	}
	changed := s.pair.Changed(s.path, reported)
	if len(changed) == 0 {
		return
	}
	s.catalog, s.trials = input.NewCatalog(s.pair, s.path), map[code.Key]*trial{}
	var hazards [2]string
	_ = onBothSides(func(side int) error {
		hazards[side] = s.pair.Versions()[side].StartHazard(s.path)
		if s.opts.unconfined {
			s.start[side] = s.pair.Versions()[side].StartReach(s.path)
		}
		return nil
	})
	s.hazard = cmp.Or(hazards[after], hazards[before])
	for _, d := range changed {
		s.changes = append(s.changes, s.newChange(d))
	}
}

// isTrusted reports whether the user vouches for a function.
func (s *subject) isTrusted(d *code.Decl) bool {
	return s.opts.Unsafe != nil && (s.opts.Unsafe.MatchString(d.Name) || s.opts.Unsafe.MatchString(d.Path+"."+d.Name))
}

// build links both versions. If either does not compile, no trial can run.
func (s *subject) build(ctx context.Context) error {
	ops, vars := map[*input.Op]bool{}, map[string]bool{}
	var decls [2][]*code.Decl
	for _, t := range s.runnable() {
		for _, op := range t.plan.Ops() {
			ops[op] = true
		}
		for _, name := range t.watched {
			vars[name] = true
		}
		for side, reach := range t.reach {
			decls[side] = append(decls[side], reach.Decls()...)
		}
	}
	if len(ops) == 0 {
		return nil
	}
	var files [2]map[string][]byte
	for side, v := range s.pair.Versions() {
		files[side], s.sites[side] = s.pair.Instrument(v, distinct(decls[side]))
		s.harness[side] = s.catalog.Harness(ops, slices.Sorted(maps.Keys(vars)), s.stateOf(side), len(s.sites[side]))
		if err := s.readWords(side); err != nil {
			return err
		}
	}
	err := onBothSides(func(side int) (err error) {
		s.binaries[side], err = s.link(ctx, side, files[side], false)
		return err
	})
	if err != nil {
		for _, t := range s.runnable() {
			t.obstacle, t.unlinked = "the comparison did not build: "+firstProblem(err.Error()), true
		}
	}
	return ctx.Err()
}

// link builds one version with some files replaced, to which it adds the probe.
func (s *subject) link(ctx context.Context, side int, files map[string][]byte, race bool) (binary string, _ error) {
	files[filepath.Join(s.listings[side].Dir, "whet_probe_test.go")] = s.harness[side]
	if err := addProbe(files, s.trees[side].Workspace().GOROOT()); err != nil {
		return "", err
	}
	return s.trees[side].BuildInstead(ctx, s.listings[side].Package, files, race)
}

// stateOf names the package's variables in which one version may keep a result.
func (s *subject) stateOf(side int) (names []string) {
	for _, t := range s.runnable() {
		for _, d := range t.own[side].Variables() {
			if d.Path == s.path && d.Object.Name() != "_" {
				names = append(names, d.Name)
			}
		}
	}
	return distinct(names)
}

func (s *subject) runnable() (trials []*trial) {
	for _, d := range s.pair.New.Package(s.path).Decls {
		if t := s.trials[d.Key]; t != nil && t.obstacle == "" && t.wanted {
			trials = append(trials, t)
		}
	}
	return trials
}

func distinct[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(item T) bool {
		was := seen[item]
		seen[item] = true
		return was
	})
}

// firstProblem returns the first line of the go command's complaint that is no heading.
func firstProblem(output string) string {
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "#") {
			return strings.TrimSpace(line)
		}
	}
	return output
}

// readWords fills the dictionary from one version's tests and constants.
func (s *subject) readWords(side int) error {
	for _, d := range s.pair.Versions()[side].Package(s.path).Decls {
		s.far.Add(d.Constants()...)
	}
	for _, file := range s.listings[side].TestFiles() {
		source, err := s.trees[side].ReadFile(file)
		if err != nil {
			return fmt.Errorf("read %s: %w", s.trees[side].ShortPath(file), err)
		}
		s.far.AddTests(source)
	}
	return nil
}

func addProbe(files map[string][]byte, goroot string) error {
	names, err := fs.Glob(probeSource, "probe/*.go")
	for _, name := range names {
		if err == nil && !strings.HasSuffix(name, "_test.go") {
			var source []byte
			source, err = probeSource.ReadFile(name)
			files[filepath.Join(goroot, "src", code.ProbePath, path.Base(name))] = bytes.Replace(source, []byte("package probe"), []byte("package "+path.Base(code.ProbePath)), 1)
		}
	}
	return err
}
