package oldnew

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
)

//go:embed probe/*.go
var probeSource embed.FS

// A testedPackage is a package with changed functions. Each version of it is built once,
// into a binary that serves all its fuzz targets.
type testedPackage struct {
	trees    [2]*workspace.Tree
	listings [2]*listing // the old one is nil for a new package
	pair     *code.Pair
	opts     Options
	path     string

	// planTargets fills in these.
	packageSkipReason string // why nothing in the package can be run, or empty
	unbuilt           bool   // whether that is because a version does not compile
	changes           []*changedFunc
	omitted           int // changed functions that Options.Brief leaves out
	targets           map[code.Key]*fuzzTarget
	declarations      []Function    // the entries for what is no function, or was removed
	values            *fuzzTarget   // watches the variables whose first values are compared, if any
	foreignEntries    []*fuzzTarget // the targets whose functions are of packages that this one imports
	catalog           *input.Catalog
	host              *workspace.Package // whose tests are recorded, if any
	initHazard        string             // a call by which loading the package changes the system, or empty
	initReach         [2]*code.Reach     // all that loading it can run; nil if the kernel confines that

	// build fills in these.
	packageDict input.Dictionary // the values in all of the package and its tests
	sites       [2][]code.Site
	harness     [2][]byte // the source of the generated test file
	binaries    [2]string
}

// planTargets finds the changed functions, and plans the targets for each. reported says whether
// a package's functions are in the report.
func (tp *testedPackage) planTargets(reported func(path string) bool) {
	switch oldErr, newErr := tp.pair.Old.Package(tp.path).Err, tp.pair.New.Package(tp.path).Err; {
	case tp.listings[oldSide] == nil:
		tp.packageSkipReason = "it is new"
	case newErr != nil:
		tp.packageSkipReason = "the new code does not compile: " + tp.trees[newSide].UserText(firstProblem(newErr.Error()))
	case oldErr != nil:
		tp.packageSkipReason = "the old code does not compile: " + tp.trees[oldSide].UserText(firstProblem(oldErr.Error()))
	}
	if tp.packageSkipReason != "" {
		tp.changes = []*changedFunc{{testedPackage: tp}}
		tp.unbuilt = tp.listings[oldSide] != nil
		return
	}
	changed := tp.pair.Changed(tp.path, reported)
	tp.open()
	omitted := tp.toOmit(changed)
	tp.omitted = len(omitted)
	for _, d := range changed {
		if !slices.Contains(omitted, d) {
			tp.changes = append(tp.changes, tp.newChangedFunc(d))
		}
	}
	if !tp.opts.Brief {
		for _, d := range tp.pair.EditedCode(tp.path) {
			tp.changes = append(tp.changes, tp.newChangedFunc(d))
		}
		tp.planDeclarations()
	}
}

// listIfUsed gives a new package an entry for each function, in place of one for it all, if
// changed code that can be run reaches it.
func (tp *testedPackage) listIfUsed(tested []*testedPackage) {
	pkg := tp.pair.New.Package(tp.path)
	usesIt := func(c *changedFunc) bool {
		isRun := c.decl != nil && c.direct.skipReason == ""
		return isRun && slices.ContainsFunc(pkg.Decls, func(d *code.Decl) bool { return c.direct.funcReach[newSide].Has(d.Key) })
	}
	isUsed := func(other *testedPackage) bool { return slices.ContainsFunc(other.changes, usesIt) }
	if tp.listings[oldSide] != nil || !slices.ContainsFunc(tested, isUsed) {
		return
	}
	tp.changes, tp.targets = nil, map[code.Key]*fuzzTarget{}
	for _, d := range slices.Concat(tp.pair.Changed(tp.path, func(string) bool { return true }), tp.pair.EditedCode(tp.path)) {
		tp.changes = append(tp.changes, tp.newChangedFunc(d))
	}
}

// open readies a package that compiles in both versions for its targets to be planned.
func (tp *testedPackage) open() {
	tp.catalog, tp.targets = input.NewCatalog(tp.pair, tp.path), map[code.Key]*fuzzTarget{}
	var hazards [2]string
	_ = onBothSides(func(side int) error {
		v := tp.pair.Versions()[side]
		v.OwnImports(tp.path) // a reach meets the initialisers only of the packages that have been read
		if tp.opts.guard >= byFilter {
			hazards[side] = v.InitHazard(tp.path)
		}
		if tp.opts.guard == byWalk {
			tp.initReach[side] = v.InitReach(tp.path)
		}
		return nil
	})
	tp.initHazard = cmp.Or(hazards[newSide], hazards[oldSide])
}

// mostUnedited is how many functions of a package a brief run compares that only use what was
// edited. A new field in a struct changes every one of its methods.
const mostUnedited = 4

// toOmit keeps the public ones first, as they lead to the others.
func (tp *testedPackage) toOmit(changed []*code.Decl) []*code.Decl {
	if !tp.opts.Brief {
		return nil
	}
	unedited := subset.Where(changed, func(d *code.Decl) bool { return !tp.pair.Edited(d.Key) })
	private := subset.Where(unedited, func(d *code.Decl) bool { return !isPublic(d) })
	ordered := append(subset.Where(unedited, isPublic), private...)
	return ordered[min(len(ordered), mostUnedited):]
}

// isTrusted reports whether the user vouches for a function.
func (tp *testedPackage) isTrusted(d *code.Decl) bool {
	if tp.opts.Unsafe == nil {
		return false
	}
	return tp.opts.Unsafe.MatchString(d.Name) || tp.opts.Unsafe.MatchString(d.Path+"."+d.Name)
}

// build links both versions. If either does not compile, no target can run.
func (tp *testedPackage) build(ctx context.Context) error {
	ops, vars := map[*input.Op]bool{}, map[string]bool{}
	var decls [2][]*code.Decl
	for _, t := range tp.runnable() {
		for _, op := range t.plan.Ops() {
			ops[op] = true
		}
		for _, name := range t.watched {
			vars[name] = true
		}
		for side, reach := range t.programReach {
			decls[side] = append(decls[side], reach.Decls()...)
		}
	}
	if tp.values != nil {
		for _, name := range tp.values.watched {
			vars[name] = true
		}
	}
	if len(ops)+len(vars) == 0 {
		return nil
	}
	var files [2]map[string][]byte
	for side, v := range tp.pair.Versions() {
		// An init function is in no reach, and nor is what only that calls.
		edited := subset.Where(v.Package(tp.path).Decls, func(d *code.Decl) bool { return tp.pair.Edited(d.Key) })
		files[side], tp.sites[side] = tp.pair.Instrument(v, distinct(append(decls[side], edited...)))
		watched := slices.Sorted(maps.Keys(vars))
		tp.harness[side] = tp.catalog.Harness(ops, watched, tp.stateVariables(side), len(tp.sites[side]))
		if err := tp.fillPackageDict(side); err != nil {
			return err
		}
	}
	err := onBothSides(func(side int) (err error) {
		tp.binaries[side], err = tp.link(ctx, side, files[side], false)
		return err
	})
	if err != nil {
		for _, t := range tp.runnable() {
			t.skipReason, t.unlinked = "the comparison did not build: "+firstProblem(err.Error()), true
		}
	}
	return ctx.Err()
}

// link builds one version with some files replaced, to which it adds the probe.
func (tp *testedPackage) link(ctx context.Context, side int, files map[string][]byte, race bool) (binary string, _ error) {
	files[filepath.Join(tp.listings[side].Dir, "whet_probe_test.go")] = tp.harness[side]
	addProbe(files, tp.trees[side])
	return tp.trees[side].BuildInstead(ctx, tp.listings[side].Package, files, race)
}

// stateVariables names the package's variables in which one version may keep a result.
func (tp *testedPackage) stateVariables(side int) (names []string) {
	for _, t := range tp.runnable() {
		for _, d := range t.funcReach[side].Variables() {
			if d.Path == tp.path && d.Object.Name() != "_" {
				names = append(names, d.Name)
			}
		}
	}
	return distinct(names)
}

// runnable returns the targets that the binaries must serve, in source order.
func (tp *testedPackage) runnable() (targets []*fuzzTarget) {
	for _, d := range tp.pair.New.Package(tp.path).Decls {
		if t := tp.targets[d.Key]; t != nil && t.skipReason == "" && t.wanted {
			targets = append(targets, t)
		}
	}
	return append(targets, tp.foreignEntries...)
}

// distinct keeps the first of equal items, in place.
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

// fillPackageDict fills the dictionary from one version's tests and constants.
func (tp *testedPackage) fillPackageDict(side int) error {
	for _, d := range tp.pair.Versions()[side].Package(tp.path).Decls {
		tp.packageDict.Add(d.Constants()...)
	}
	for _, file := range tp.listings[side].TestFiles() {
		source, err := tp.trees[side].ReadFile(file)
		if err != nil {
			return fmt.Errorf("read %s: %w", tp.trees[side].ShortPath(file), err)
		}
		tp.packageDict.AddTests(source)
	}
	return nil
}

// addProbe adds the probe's source to an overlay of a tree.
func addProbe(files map[string][]byte, tree *workspace.Tree) {
	maps.Copy(files, code.AsStandard(probeSource, "probe", tree.Workspace().GOROOT(), code.ProbePath))
}
