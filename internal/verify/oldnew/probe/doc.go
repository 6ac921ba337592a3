// Package probe is the half of differential testing that runs beside the user's code. It builds
// the values that it is sent, makes the calls, and says what it observed. It compares nothing.
//
// Its source joins the standard library through a build overlay, so it imports
// nothing else, and must compile with the oldest toolchain that whet accepts.
//
// # Running a program
//
// A generated TestMain calls [Serve] with a [Table] of closures, one for each op. Serve reads each
// [Request] from the standard input with gob, and answers with a [Trace] for each program
// (wire.go). Arguments are built by reflection, from the types of the closures' parameters
// (build.go). Instrumented code calls [Hit], which counts coverage and uses up fuel. When a program
// runs out of fuel, time or memory the process exits, as its state can no longer be trusted.
//
// # Observations
//
// Each call of the user's code makes an [Event] (run.go). It has an [Observation] of each result,
// and of each argument, earlier result and watched variable that is new or has changed. Values
// cannot be compared across processes, so an observation lists facts about one (describe.go), each
// a Go expression with its value. For a result r that is []string{"a"} they are
//
//	r == nil   false
//	len(r)     1
//	r[0]       a
//
// The outermost come first. So the first fact on which two versions disagree can be evaluated in
// both, and becomes the check in a printed test. What a caller cannot rely on, such as a capacity
// or an address, makes no fact.
//
// # Recording
//
// In a binary that keeps its tests, tapped functions call [Enter] (record.go). That copies their
// arguments into a [Sample] (sample.go). A pointer or closure that a tapped function returned is
// known by its address from then on, and its sample is that call and the later calls of its methods.
//
// # Shared memory
//
// After a call, the slices, maps and pointers in its results are listed as spans of addresses
// (spans.go), as are those in the receiver, in earlier results and in package variables. Two spans
// that overlap make a [Share] (share.go). A slice's span runs to its capacity, so rows that are cut
// from one array as cells[0:2] and cells[2:4] overlap: an append to the first would write over the
// second.
package probe
