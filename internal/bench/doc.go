// Package bench is the measuring engine.
//
// A [Suite] is one version of some benchmarks, each package's in a long-lived
// process that is stopped whenever it is not being sampled. [MeasureAll] samples
// each benchmark of a suite. [Suite.Compare] gives a [Verdict] on two versions of
// one, and [CompareWith] does that for all that differ from a git revision.
//
// # Terms
//
// A sample is one run of some iterations. A round samples both versions back to back,
// so that the machine's drift cancels, and gives one observation: the log of the
// ratio of their times. A [Method] is a way to take a round, and a track is the
// observations of one method. A layout is a link with one function alignment, and a
// take is a pair of processes of one layout. Identical code differs between takes
// by more than sampling explains, so they are the blocks of the experiment.
//
// # One loop
//
// All that has been observed is the evidence (evidence.go). A decider is a pure
// function from that to the next step, or to the outcome. [pair.compare] asks it, takes
// the step, and asks again; a pair (pair.go) decides nothing. It reaches processes
// only through the subject interface, behind which the tests put a simulated machine.
//
// # A full comparison
//
// [judge.assess] (judge.go) decides in this order.
//
//  1. Steady rounds come first. They give the time that is shown, and the verdicts
//     on bytes, allocations and custom metrics.
//  2. Each track is read as a confidence sequence on a trimmed mean, which stays valid
//     however often it is looked at, widened for the spread between takes (verdict.go).
//     A reading has a verdict, or says what it lacks: samples, a second layout or more
//     takes. The smaller a change, the more takes must show it.
//  3. While no reading has a verdict and the budget lasts, a quieter method joins
//     (method.go), and each track gets rounds in step with its precision. What a
//     reading lacks picks the take of its next round.
//  4. Short samples are precise because they leave out what is rare, so their verdict
//     is only a claim. It is held against totals (total.go): unbroken runs as long as
//     go test's, in new processes, that take turns of some milliseconds and have nothing
//     trimmed. A total that agrees confirms the claim. Totals that show a change of
//     their own, in enough takes, overrule it. Otherwise the verdict is [Unsure].
//  5. Code that reads the wall clock can tell that it took turns. It gets an unpaused
//     total too, which takes the place of the others if it disagrees with them.
//
// # Benchmarks that a change cannot reach
//
// Totals take seconds, so [CompareWith] first asks package impact whether a benchmark
// can run changed code or read changed data. If not, [judge.spotCheck] (unaffected.go)
// takes a few rounds, for the figures to show. Should the versions look unlike all the
// same, the full comparison follows.
package bench
