package oldnew

import (
	"regexp"
	"slices"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// Options tune a comparison. The zero value gives the defaults.
type Options struct {
	// Budget is about how long inputs are tried for on an idle machine, over all functions.
	Budget time.Duration
	// Unsafe selects, by [Function.Name] or by import path, a dot and that name, the
	// functions to run although they may reach files, the network or other processes.
	Unsafe *regexp.Regexp
	// Races also runs the functions concurrently. It needs the race detector, and up to two more
	// links of each package.
	Races bool
	// Footprints also measures what the new code keeps in memory, leaks, or does at another time.
	Footprints bool
	// Costs adds to the footprints the inputs on which the new code is many times dearer, and new locks.
	Costs bool
	// Brief bounds the time of a wide change. Of the functions that only use what was edited, a
	// few of each package are compared, and each of many functions gets fewer inputs.
	Brief bool
	// Tests are run, where random inputs fall short, so that their calls can be tried and mutated.
	Tests Tests

	// guard is the strongest that may be used. Tests lower it, to act as other systems do.
	guard guard
}

// A guard is what keeps generated inputs from doing harm.
type guard int

// The guards, the strongest first.
const (
	bySandbox guard = iota // the kernel alone
	byFilter               // the static walk for functions, and the kernel for initialisers
	byWalk                 // the static walk alone
)

// A Report says what became of each changed function.
type Report struct {
	Functions []Function `json:"functions"` // by package, file and line
	// Footprints has what [Options.Footprints] found.
	Footprints []Footprint `json:"-"`
	// Omitted counts the functions that [Options.Brief] left out.
	Omitted int `json:"omitted,omitempty"`
}

// Count returns how many functions had an outcome.
func (r *Report) Count(outcome Outcome) (n int) {
	for _, f := range r.Functions {
		if f.Outcome == outcome {
			n++
		}
	}
	return n
}

// An Outcome is the verdict on one function.
type Outcome string

// The outcomes.
const (
	Same        Outcome = "same" // on the inputs that were tried
	Differs     Outcome = "differs"
	NotCompared Outcome = "not compared"
)

// A Function is one whose code changed, or that uses a changed constant,
// variable or type.
type Function struct {
	Package string `json:"package"` // import path
	Name    string `json:"name"`    // Parse, Version.String for a method, or "package x" where all of one went uncompared
	File    string `json:"file"`    // relative to the module root, with slashes
	Line    int    `json:"line"`
	// Path is the file's scratch path in the head tree.
	Path string `json:"-"`

	// Edited is whether its own code changed, and not only something that it uses.
	Edited bool `json:"edited"`

	Outcome Outcome `json:"outcome"`
	// Inputs is how many inputs both versions ran, for Same.
	Inputs int `json:"inputs,omitempty"`
	// Through names the callers that were run in the function's place, if any.
	Through []string `json:"through,omitempty"`
	// Unreached lists, for Same, the changed lines that no input reached.
	// Those that were only moved, or only pass on an error, do not count here or below.
	Unreached []int `json:"unreached,omitempty"`
	// OneWay lists, for Same, the lines that ran, but have a new condition that was always true or
	// always false. That a test covers such a line says nothing of the other way.
	OneWay []int `json:"one_way,omitempty"`
	// UnreachedRemoved lists, for Same, the removed lines of the old version that no input
	// reached, and those with a removed condition that went only one way.
	UnreachedRemoved []OldLine `json:"unreached_removed,omitempty"`
	// UnreachedSize is, for Same, a size that only the new code names, at which inputs took too long.
	UnreachedSize int `json:"unreached_size,omitempty"`
	// Doubts are about what no input on this machine is likely to show, unless it Differs.
	Doubts []code.Doubt `json:"doubts,omitempty"`
	// Reason says why, for NotCompared: "it can reach os.Open". With Same it is a caveat, or empty.
	Reason string `json:"reason,omitempty"`
	// ListedUnder names the function whose difference is the reason, if one is.
	ListedUnder string `json:"listed_under,omitempty"`
	// NeedsUnsafe is whether [Options.Unsafe] would lift the reason.
	NeedsUnsafe bool `json:"needs_unsafe,omitempty"`
	// Unbuilt is whether the reason is that a version could not be built.
	Unbuilt bool `json:"unbuilt,omitempty"`
	// Differences has, for Differs, one of each kind that was found, the worst first.
	Differences []*Difference `json:"differences,omitempty"`
	// Difference is the first of those.
	Difference *Difference `json:"difference,omitempty"`
	// RanConcurrently is whether the race detector saw it called from two goroutines, and
	// RaceObstacle says what went wrong where that was tried in vain.
	RanConcurrently bool   `json:"ran_concurrently,omitempty"`
	RaceObstacle    string `json:"race_obstacle,omitempty"`
	// Untried lists the changed lines that those calls are not known to have reached.
	Untried []int `json:"-"`
}

// An OldLine is a line of the old version.
type OldLine struct {
	File string `json:"file"` // as [Function.File]
	Line int    `json:"line"`
	// Path is the file's scratch path in the base tree.
	Path string `json:"-"`
	// OneWay is whether the line ran, but a condition on it was always true or always false.
	OneWay bool `json:"one_way,omitempty"`
}

// RemovedLines returns the numbers of UnreachedRemoved.
func (f Function) RemovedLines() (lines []int) {
	for _, old := range f.UnreachedRemoved {
		lines = append(lines, old.Line)
	}
	return lines
}

// A Kind is a sort of difference.
type Kind string

// The kinds.
const (
	Failure   Kind = "failure" // one version panics, exits or does not return
	Value     Kind = "value"   // of a result, or of something that is written
	Sharing   Kind = "sharing" // a result has memory in common with something else
	Race      Kind = "race"
	Emptiness Kind = "nil-or-empty"
)

// rank is lower for a worse kind.
func (k Kind) rank() int { return slices.Index([]Kind{Failure, Value, Sharing, Race, Emptiness}, k) }

// A Difference reads "for Input the old code gives Old, the new gives New".
type Difference struct {
	Kind  Kind   `json:"kind"`
	Input string `json:"input"` // the shrunk call on one line, as Go: Slug("ſ")
	Old   string `json:"old"`   // such as `nil`, `a panic: index out of range` or `dst = []byte("a") afterwards`
	New   string `json:"new"`
	// Where says at which place Old and New part, if they are too long to show whole.
	Where string `json:"where,omitempty"`
	// Test is a whole _test.go file, which passes on the
	// old code and fails on the new. It is empty where no such test can be written, as when it
	// would need a variable that only the new code has.
	Test string `json:"test"`
	// TestDir is the folder for that file, as [Function.File]. It is not the function's own if the
	// difference shows through a package that imports it.
	TestDir string `json:"test_dir,omitempty"`
	// RaceLog is the detector's report, for a Race.
	RaceLog string `json:"-"`
}

func (d *Difference) String() string {
	text := "for " + d.Input + " the old code gives " + d.Old + ", the new gives " + d.New
	if d.Where != "" {
		text += "; " + d.Where
	}
	return text
}
