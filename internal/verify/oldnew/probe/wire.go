package probe

import (
	"math/bits"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Greeting precedes the replies. What comes before it was printed by package initialisers.
const Greeting = "\nwhet probe\n"

// The exit statuses of a process that stops itself at a limit.
const (
	ExitFuel = 97 + iota
	ExitTime
	ExitMemory
	ExitBlocked // no goroutine can go on
)

// LimitFormat is the last line of such a process's standard error, with the op that was running.
const LimitFormat = "fatal error: limit in op %d"

// MaxSites is how many places can call [Hit].
const MaxSites = 1 << 16

// A Value says how to build one. The type that is wanted decides which fields are read.
type Value struct {
	ID   int    // unique in its program
	Nil  bool   // the zero value
	Bits uint64 // a boolean, an integer, a float64, or a fake function's [Fake]
	Text string // a string or bytes
	Op   int    // if not 0, the value is the first result of Table.Ops[Op-1] on Items
	// Items are otherwise elements, keys and values in turn, fields, what a pointer points
	// to, or the rows of a fake function's results, one after another.
	Items []Value
	Then  []Value // calls that get this value before their Items
	// OnResult gives one of those calls the latest result of an earlier one that fits, in place
	// of the value. With none, the call is left out.
	OnResult bool
	Back     int // how many of the latest such results to pass over
	// Times, if not 0, is how often a call is made, with no look at its results. For a list it
	// is the length to which Items are repeated, and for a map the turns of its one entry.
	Times int
	// Counts adds the turn of such a repetition to a number, or its digits to a text.
	Counts bool
	// Type, if not nil, is that of the one item, which the value holds as an empty interface.
	Type *Type
	// Recorded marks a struct literal as a state that a test really had, while nothing in it changes.
	Recorded bool

	// Label, if not 0, lets later roots use the value. On a fake it is for its latest argument
	// number Keeps, counted from 1. A root that needs a label which no value has got is given up.
	Label, Keeps int
	Ref          int  // if not 0, the value is the one with this label
	On           int  // if not 0, the label of the receiver of a root that calls a method
	Later        bool // whether fakes with FakeDrifts give their next rows from this call on
}

// A Program is a list of values to make, for the calls that this takes.
type Program []Value

// A Pair is two calls to make at once, under the race detector.
type Pair struct {
	Setup     Program
	Receivers []Value // none for functions, one for both calls, or one for each
	Calls     [2]Value
	Common    Common
	// Reversed starts the calls in the other order. A lock that both take hides a race in one of the two.
	Reversed bool
	// Interleaving, if not nil, takes the place of the detector.
	Interleaving *Interleaving
}

// Common says what the calls of a pair have in common. Each includes those before it.
type Common int

// With CommonArguments, the second call gets the very values of the first.
const (
	CommonPackage Common = iota
	CommonReceiver
	CommonArguments
)

// A Fake says how a function argument behaves. Its bits from FakeArgs up mark the
// arguments that it looks at.
type Fake uint64

// By default a fake picks its results by a checksum of its arguments.
const (
	FakeInTurn Fake = 1 << iota // gives its rows one after another
	FakeLess
	FakeEqual
	FakeCompare
	FakeLogs   // its calls are observed
	FakeDrifts // see Value.Later
	FakeArgs
)

// Reads reports whether the fake looks at an argument.
func (f Fake) Reads(arg int) bool { return f&(FakeArgs<<arg) != 0 }

// A Request asks for a [Trace] of each program, and then an empty one of each pair.
type Request struct {
	Programs   []Program
	Pairs      []Pair
	Stint      *Stint        // is run in place of each program, if not nil
	Timed      bool          // whether the programs are run for their Cost alone
	Size       int           // of the programs' largest part, where that is more than is described as a rule
	Background bool          // whether goroutines of the user's may outlast a call
	Fuel       int64         // how many calls of Hit a program may make, and its bytes of stack
	Timeout    time.Duration // and how long it may take
	Vars       []string      // the package variables to watch
	Output     bool          // whether to watch the standard output
	Waits      bool          // whether the code may take time without using the processor
	Detail     bool          // whether to fill in Fact.Printed
	Snapshot   bool          // whether an empty program is to make an event with the values of Vars
	Files      *FileSupply   // nil unless the process's folder is to be filled and watched
	Jitter     bool          // whether to pause now and then, which shows up a dependence on timing
}

// A Trace is what a program did.
type Trace struct {
	Loading  *Loading // only in a process's first
	Events   []Event
	Features []uint32 // one for each site that it passed; see SiteOf
	// Mismatches are the first few pairs of strings that it compared, and found unequal.
	Mismatches [][2]string
	// Took leaves out the time that other processes had the processor, unless Request.Waits.
	Took    time.Duration
	Slowest int           // the op of the call that took longest
	Used    time.Duration // the processor time of the whole process so far
	Anomaly *Anomaly      // of Pair.Interleaving
	Tally   *Tally        // of Request.Stint
	Cost    Cost          // under Request.Timed
}

// A Loading is what a process did before its first program.
type Loading struct {
	Features []uint32 // as in a Trace
	Accesses string   // as in an Event
}

// countBits is how many of a feature's low bits hold the magnitude of its count.
const countBits = 3

// featureOf joins a site with the bit length of its count. So a loop that runs about twice as
// often as before is new coverage, up to 64 turns.
func featureOf(site int, count uint32) uint32 {
	return uint32(site<<countBits | min(bits.Len32(count), 1<<countBits-1))
}

// SiteOf returns the site of one of [Trace.Features].
func SiteOf(feature uint32) int { return int(feature >> countBits) }

// An Event is one call of the user's code.
type Event struct {
	ID, Op   int
	Panic    Panic
	Text     string        // of the panic
	Observed []Observation // the results, and whatever else is new or changed
	Shares   []Share
	Accesses string // the sandbox's list of what it tried
	Given    string // the files that were laid out for it, under Request.Detail
}

// A Share is a part of a result that a caller can write to, and that something else refers to.
type Share struct {
	With Sharer
	// Expr is the part, and Other the other part or variable, as Go expressions.
	Expr, Other string
	Pattern     string // Expr without its indices, and the same in every call
	Spare       bool   // whether only spare capacity is shared
}

// A Sharer is what a result shares memory with.
type Sharer int

// The sharers, the easiest to show in a test first.
const (
	WithResult Sharer = iota // of the same call
	WithReceiver
	WithEarlier  // a result of an earlier call
	WithState    // a package variable
	WithCallback // what a callback was given before, where the part is what it is given now
	WithArgument // the part is an argument, and the other is what now refers to it
)

// A Panic is a kind of panic, or none.
type Panic int

// Only the text of an OwnPanic is the user's choice.
const (
	NoPanic Panic = iota
	NilPanic
	OtherPanic
	OwnPanic
)

// An Observation is the state of one variable after a call.
type Observation struct {
	Name  string // from ArgName or ResultName, a package variable, Calls or Output
	Text  string // for people
	Facts []Fact
	// Before is whether this is the state of an argument or variable before the call.
	Before bool
}

// The names of observations that are no variable of the user's.
const (
	Calls  = "whetCalls"
	Output = "whetOutput()"
)

// ArgName names the variable that holds an argument.
func ArgName(id int) string { return "whetV" + strconv.Itoa(id) }

// ResultName names the variable that holds a result of a call.
func ResultName(id, n int) string { return resultPrefix + strconv.Itoa(id) + "_" + strconv.Itoa(n) }

// IsResultOf reports whether a variable holds one of the results of a call.
func IsResultOf(id int, name string) bool {
	return strings.HasPrefix(name, resultPrefix+strconv.Itoa(id)+"_")
}

// IsLocal reports whether a name is that of an argument or a result, and not of a package variable.
func IsLocal(name string) bool { return strings.HasPrefix(name, "whet") }

const resultPrefix = "whetR"

// A Fact is the value of a Go expression. Facts come outermost first, so the first
// that two versions disagree on can be evaluated in both.
type Fact struct {
	Expr, Value string
	Printed     string // fmt.Sprint of the expression, where that is not Value
}

// A Table is what the generated test file tells the probe of its package.
type Table struct {
	Path, Name string
	Sites      int
	Ops        []Op
	Vars       map[string]any    // pointers to package variables
	State      map[string]any    // the same, of all that this version may keep a result in
	Errors     map[string]*error // sentinels, by their names in Go
	// Hidden holds the fields, as path.Type.field, that are a matter of representation,
	// and the types, as path.Type, that only one version has.
	Hidden map[string]bool

	names  map[reflect.Type]string
	soaker *soaker
}

// An Op is a function that returns pointers to the results of one expression.
type Op struct {
	Call    any
	Watched bool // whether it is the user's code, and so makes an event
	Sets    any  // points to the package variable that it assigns to, if that is undone after the program
}
