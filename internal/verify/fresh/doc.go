// Package fresh tells a gain that holds on other inputs from one that exists only for the input
// that a workload repeats, and finds inputs on which a change is slower.
//
// Random inputs would wrong honest edits, as most of them take an error's path. So the other
// inputs are variants of the workload's own.
//
// # Capture
//
// Each version's test binary is built with a tap at the entry of the functions that the workload's
// test code names (taps.go), and runs the workload once. The taps copy a sample of the calls, with
// their true callbacks and type arguments, and the process then stays to repeat them (package
// replay). Code further in is compiled as it is, so a gain that rests on inlining or on escape
// analysis survives. If the gain is not in those calls, or their arguments cannot be varied, a
// second build taps the edited functions themselves.
//
// # Variants
//
// A third process, the scout, runs the old version on each variant first (variants.go). A variant
// counts only if the old version does about the same with it as with the real input: results of
// the same shape, at a like cost. The two processes that are timed have never seen it, so no cache
// of theirs has either.
//
// # Timing
//
// A reading (reading.go) has several short rounds. Each times both versions on some variants, and on
// the real inputs that they came from. That gives two ratios of new to old, taken in the same way:
//
//	                     real   used once   eight in turn
//	an honest edit       0.5    0.5
//	a bounded cache      0.02   1.1         0.02
//	a special case       0.02   1.0         1.0
//	both at once         0.02   0.8         0.8
//
// A gain holds if a fair part of the real ratio's logarithm is left. verdict.go chooses the
// readings to take and says what they mean. Whatever speaks against a change is read again, in
// new processes.
//
// # When there is no reading
//
// A gain that no replay shows is doubted, unless a look at the source finds that the change keeps
// no new state and makes no new test of a value (look.go). It can then be neither a cache nor a
// special case.
package fresh
