package gotest

import (
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/gocode/workspace"
)

// An ID names a test, or with no Name a package as a whole.
type ID struct{ Package, Name string }

func (id ID) String() string {
	if id.Name == "" {
		return "package " + id.Package
	}
	return id.Name + " in " + id.Package
}

// IDs returns those of some tests of a package.
func IDs(pkg *workspace.Package, names []string) (ids []ID) {
	for _, name := range names {
		ids = append(ids, ID{pkg.ImportPath, name})
	}
	return ids
}

func namesIn(pkg *workspace.Package, ids []ID) (names []string) {
	for _, id := range ids {
		if id.Package == pkg.ImportPath {
			names = append(names, id.Name)
		}
	}
	return names
}

// A Status says how a test ended. A worse ending is greater.
type Status int

// A test that never began has the zero status.
const (
	Passed Status = iota + 1
	Skipped
	Failed
	Hung
)

// IsFailure reports whether the test failed or hung.
func (s Status) IsFailure() bool { return s >= Failed }

// A Run is all that was seen of one package's tests. In its maps, "" stands for the
// package as a whole.
type Run struct {
	Package  *workspace.Package
	Statuses map[string]Status
	Output   map[string]string // the start of it, for what failed
	// BuildError is the compiler's, where the tests could not run at all.
	BuildError error
	// CutShort says that some tests may never have begun, as the binary could not be got
	// past those before them.
	CutShort bool
	Took     time.Duration // to run, not to build
	RaceLog  string
	// Coverage is nil unless it was asked for and a binary lived to write it. It
	// lacks the lines of a test that crashed or hung.
	Coverage Coverage
}

// AnyBegan reports whether the binary came to any test.
func (r *Run) AnyBegan() bool { return len(r.Statuses) > 1 }

// ExitedEarly reports whether the binary claimed success before it came to any test, as after
// os.Exit(0) in an initialiser. That is no failure in itself, since a TestMain may do so where
// its tests cannot run. Give [Judge] the package as a suspect to learn whether the base does.
func (r *Run) ExitedEarly() bool { return r.CutShort && !r.AnyBegan() && r.Statuses[""] == Passed }

// Failures returns the tests that failed or hung and have no subtest that did, sorted.
func (r *Run) Failures() []string { return Innermost(failedTests(r.Statuses)) }

// Suspects returns the tests that failed or hung, sorted, or else "" if the package
// failed. Parents are among them, since a subtest may be named at random.
func (r *Run) Suspects() []string {
	names := failedTests(r.Statuses)
	if len(names) == 0 && r.Statuses[""].IsFailure() {
		return []string{""}
	}
	return names
}

// Crashes returns the tests whose own code crashed or hung, sorted.
func (r *Run) Crashes() []string {
	return subset.Where(failedTests(r.Statuses), func(name string) bool {
		return isCrash(r.Statuses[name], r.Output[name])
	})
}

func (r *Run) add(e *execution) {
	for name, status := range e.ended {
		if status.IsFailure() && r.Output[name] == "" {
			r.Output[name] = e.outputOf(name)
		}
		r.Statuses[name] = max(r.Statuses[name], status)
	}
	r.Output[""] = e.outputOf("")
	r.CutShort = !e.complete
	r.RaceLog += e.races
	r.Coverage = e.coverage
}

// failedTests is sorted, and leaves out the package itself.
func failedTests(statuses map[string]Status) (names []string) {
	for name, status := range statuses {
		if status.IsFailure() && name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Innermost leaves out the tests that have a subtest among some sorted ones.
func Innermost(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		next, _ := slices.BinarySearch(names, name+"/")
		return next < len(names) && IsSubtestOf(names[next], name)
	})
}

// TopLevel returns the name of the function that holds a test.
func TopLevel(test string) string {
	name, _, _ := strings.Cut(test, "/")
	return name
}

// topLevels returns the functions that hold some tests, sorted. It leaves out the package itself.
func topLevels(tests []string) (functions []string) {
	for _, name := range tests {
		if name != "" {
			functions = append(functions, TopLevel(name))
		}
	}
	return union(functions)
}

// IsSubtestOf reports whether a test lies within another, at any depth.
func IsSubtestOf(name, parent string) bool { return strings.HasPrefix(name, parent+"/") }
