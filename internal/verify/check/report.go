package check

import (
	"slices"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/verify/oldnew"
)

// A Report is what a check found, what it looked at, and what it did not.
type Report struct {
	Base *workspace.Revision `json:"base,omitempty"`
	// Findings are in the order of their kinds, and uncovered lines hottest first.
	Findings []Finding `json:"findings"`
	// Notes never fail a check: what is wrong on the base too, or only now and then.
	Notes []Finding `json:"notes"`

	// Waivers lift findings that the author means. Each is listed, even if it lifts none.
	Waivers []Waiver `json:"waivers,omitempty"`

	Tests    Tests             `json:"tests"`
	Detector *Detector         `json:"race_detector"` // nil if it did not run
	Packages []PackageCoverage `json:"coverage"`
	Change   *Change           `json:"change,omitempty"`
	// Unchecked has a sentence for each thing that the check could not see.
	Unchecked []string `json:"unchecked"`
	// Gaps are those of them that are particular to this code, and not limits of any check.
	Gaps []Gap `json:"-"`
	// Runs holds the first run of each package's tests.
	Runs []*gotest.Run `json:"-"`
	// Incomplete says why a part of the check that should have run did not.
	Incomplete string `json:"incomplete,omitempty"`

	Files []File `json:"-"` // only with [Options.Annotate]
}

// Failed reports whether any finding fails the check.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Findings, Finding.Fails)
}

// A Gap is something that went unchecked, and what would settle it.
type Gap struct{ Message, Next string }

// Tests counts the tests and subtests of the first run.
type Tests struct {
	Packages int `json:"packages"`
	Passed   int `json:"passed"`
	Failed   int `json:"failed"`
	Skipped  int `json:"skipped"`
}

// A Detector counts what ran under the race detector.
type Detector struct {
	Tests      int `json:"tests"`
	Benchmarks int `json:"benchmarks"`
	Functions  int `json:"functions"` // changed ones, on generated inputs
}

// A PackageCoverage counts the statements that the tests of any package ran.
type PackageCoverage struct {
	Package    string `json:"package"`
	Statements int    `json:"statements"`
	Covered    int    `json:"covered"`
	HasTests   bool   `json:"has_tests"`
}

// A Change is what differs from the base.
type Change struct {
	Files int `json:"files"` // of any sort, in the whole project
	// Lines counts the changed lines that hold code to run, and Covered those that tests ran.
	Lines     int               `json:"lines"`
	Covered   int               `json:"covered"`
	Functions []oldnew.Function `json:"functions"`
}

// A Kind is a sort of finding.
type Kind string

// The kinds.
const (
	Build     Kind = "build"
	Race      Kind = "race"
	Behaviour Kind = "behaviour"
	Test      Kind = "test"
	Shared    Kind = "shared-state"
	Uncovered Kind = "uncovered"
	Untested  Kind = "untested"
)

// Kinds returns the kinds, the most urgent first.
func Kinds() []Kind {
	return []Kind{Build, Race, Behaviour, Test, Growth, Leak, Background, StartUp, Shared, Uncovered, Untested, Holds}
}

// Fails reports whether the finding fails the check.
func (f Finding) Fails() bool {
	return f.Kind == Race || f.Kind == Behaviour || f.Kind == Test || f.Kind.IsFootprint() || f.Unrefuted
}

// A Finding is one thing to say about a place.
type Finding struct {
	Kind Kind `json:"kind"`
	explain.Place
	EndLine int    `json:"end_line,omitempty"`
	Package string `json:"package,omitempty"`
	Message string `json:"message"`
	Source  string `json:"source,omitempty"` // the text of Line, or of the hottest up to EndLine
	Remedy  string `json:"remedy,omitempty"`

	Accesses   []Access           `json:"accesses,omitempty"` // the two of a race
	SeenIn     []string           `json:"seen_in,omitempty"`  // the tests and benchmarks that showed a race
	Output     string             `json:"output,omitempty"`   // of a test or the compiler
	Difference *oldnew.Difference `json:"difference,omitempty"`
	// Unrefuted marks shared state that a change brought in, in code which the race detector
	// could not try concurrently.
	Unrefuted bool `json:"unrefuted,omitempty"`
	// Hot says that benchmarks or a profile run uncovered lines, and Heat gives
	// their share of the cost, or 0 if that was too small to see.
	Hot  bool    `json:"hot,omitempty"`
	Heat float64 `json:"heat,omitempty"`
}

// An Access is one side of a race, at the innermost line that is the user's.
type Access struct {
	explain.Place
	Operation string `json:"operation"` // "read", "write", "atomic read" or "atomic write"
	Source    string `json:"source"`
	// Inside is the library function that the line called, where the access is in one.
	Inside string `json:"inside,omitempty"`
}

// A File is source with what is known of each line.
type File struct {
	Path  string // as a finding's
	Lines []Line // the first is line 1
}

// A Line is one line of a file.
type Line struct {
	Text    string
	Reach   Reach
	Changed bool
	Heat    float64 // its share of the cost, with what it calls
}

// A Reach says whether tests run the code on a line.
type Reach int

// The reaches. One that is Partly reached also has code that no test runs.
const (
	NoCode    Reach = 0
	Reached   Reach = 1
	Unreached Reach = 2
	Partly          = Reached | Unreached
)
