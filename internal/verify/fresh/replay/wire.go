// Package replay is the half of timing on fresh inputs that runs in the user's test binary. It
// captures the calls that a workload makes, and makes them again with varied arguments. It
// compares nothing.
//
// Its source joins the standard library through a build overlay, so it imports nothing else, and
// must compile with the oldest toolchain that whet accepts.
//
// A tapped function asks [Ticket] whether a call is wanted, and if so gives its arguments to
// [Record], which copies them (capture.go). Once the workload has ended, [Serve] lists the calls,
// and answers each [Request] on the standard input (serve.go). A variant is a copy whose data is
// changed on the way (copy.go). Each change depends only on a seed and on the data (vary.go), so
// two versions get the same variant even if they keep their data in different fields.
package replay

import "time"

const (
	// Greeting ends what the workload prints. A []Tap follows it, and then the replies.
	Greeting = "\nwhet replay\n"
	// EnvLevel names the [Level] to capture at.
	EnvLevel = "WHET_REPLAY_LEVEL"
	// ExitLimit is the status of a process that overran a request's Limit.
	ExitLimit = 71
)

// A Level says which calls of the tapped functions are captured.
type Level string

// The levels.
const (
	Entries Level = "entries" // the calls that test files make
	Inside  Level = "inside"  // all
)

// A Tap is a function that the workload called.
type Tap struct {
	ID    int
	Count int    // of calls
	Calls []Call // in order
}

// A Call is one that was captured. A method's receiver is its first argument.
type Call struct {
	Number int // among the function's calls, from 0
	// Sampled is set for those of a uniform sample. The rest are early calls, which are
	// kept as they precede any cache.
	Sampled bool
	Digest  uint64 // of all the arguments
	Args    []Arg
	// HoldsCode says that an argument has a callback, or the like, that a call may run.
	HoldsCode bool
}

// An Arg describes an argument of a call.
type Arg struct {
	Size     int  // how many bytes of text and elements it has that can be varied
	Numbers  int  // how many numbers it has that can be
	States   int  // how many it has in private fields, which only [Every] may vary
	Pointer  bool // whether it is one
	Reused   bool // whether another call got the same pointer
	TooLarge bool // whether it could not be copied, and so is used as it is
}

// A Set is one of arguments, as a bit for each.
type Set uint64

// Only returns the set of one argument.
func Only(arg int) Set { return 1 << arg }

// Has reports whether an argument is in the set.
func (s Set) Has(arg int) bool { return s&Only(arg) != 0 }

// A Way is one to vary data.
type Way int

// The ways. All but Foreign keep a letter a letter, a digit a digit, and a number's sign.
const (
	Light   Way = iota + 1 // a few characters of some texts change, and some numbers move
	Every                  // the same for every text and number, so that keys still match
	Heavy                  // whole words change
	Mixed                  // so do they, but a word that occurs again becomes one of [Turns] others in turn
	Foreign                // texts get characters of other kinds
	Resized                // a light variant of another length
)

// Turns is how many different inputs a cache must be able to hold.
const Turns = 8

// A Variation says how a call's arguments are changed. The zero value leaves them as they are.
type Variation struct {
	Way    Way
	Args   Set
	Factor float64 // of the length, for Resized
	Seed   uint64
}

// An Input is a captured call, or a variant of it.
type Input struct {
	Call int // its Number
	Variation
}

// A Request has a function called on some inputs.
type Request struct {
	Tap    int
	Inputs []Input
	// Try asks for an [Outcome] of each input. Otherwise they are timed together.
	Try bool
	// Describe adds text to each outcome, and Find has strings to seek in its input.
	Describe bool
	Find     []string

	// These are run first, and not timed: Warm again and again, and then Lead once.
	Warm, Lead []Input
	// Consumed are the arguments that each call needs a copy of. Equal inputs share the others.
	Consumed Set
	// KeepsReceiver has the calls that the workload made on one receiver share one, although each found it in another state.
	KeepsReceiver bool
	// Counts asks for the bytes and allocations of timed calls too, which disturbs their time.
	Counts bool
	Limit  time.Duration // of processor time
}

// A Reply answers a request.
type Reply struct {
	Cost     Cost // of all the timed calls
	Outcomes []Outcome
	Used     time.Duration // processor time, with that of making the inputs
}

// A Cost is that of some calls.
type Cost struct{ Nanoseconds, Bytes, Allocs float64 }

// An Outcome is what became of an input, which was run twice on copies.
type Outcome struct {
	Cost     Cost   // the lesser
	Input    uint64 // a digest of the arguments
	Public   uint64 // one of what callers can see of them
	Private  bool   // whether the variation changed what callers cannot see
	Panicked bool
	Failed   bool   // whether it returned an error
	Shape    uint64 // a digest of which results are true, nil or empty
	Result   uint64 // one of what callers can see of the results, and of the arguments afterwards
	Steady   bool   // whether both runs had that Result

	Consumed Set // the arguments that it wrote to
	// Reusable says, for a captured call, that a third run on the second's first argument did the same.
	Reusable bool

	Found, Whole  []string // of the request's Find: those in a text, and those that are all of one
	Args, Results []string // as text
}
