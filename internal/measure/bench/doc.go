// Package bench is the measuring engine.
//
// A [Suite] is one version of some benchmarks, each package's in a long-lived
// process that is stopped whenever it is not being sampled. [MeasureAll] samples
// each benchmark of a suite. [Suite.Compare] gives a [Verdict] on two versions of
// one, and [CompareWith] does that for all that differ from a git revision.
//
// # Three sources of error
//
// Two timings of the same source differ for three reasons, and the method has an
// answer to each.
//
//   - The machine drifts and is interrupted. So the two versions, the base and the
//     head, are sampled back to back, and only their ratio counts (paired samples).
//   - A binary may be lucky in where its code lies, and a process in where its heap
//     lies (measurement bias). So a verdict must hold in several pairs of processes,
//     which are linked in different ways.
//   - Short samples are precise because they leave out what is rare, such as a flush.
//     So their verdict is only a claim, until runs as long as go test's confirm it.
//
// # Terms
//
//	side          the base or the head, as an index into an array of two
//	sample        one run of some iterations of one side
//	round         samples of both sides, back to back, in an order drawn by lot
//	observation   what a round gives: the log of head's time over base's, so that
//	              0.03 is about 3% slower and -0.03 as much faster
//	method        a way to sample in a round: steady, or one of the low-noise ones
//	track         one method's observations
//	alignment     the boundary on which the linker starts each function: 64, 128,
//	              256 or 512 bytes. Each puts the same code at other addresses
//	process pair  a process of each side, linked with the same alignment
//	layout        the addresses of all of a binary's functions
//	block         the rounds that a track has in a row in one process pair
//	long run      one call of the benchmark for 1.2 s; the method "total" in reports
//	threshold     the least change that matters, 2% unless the user says
//	budget        the time that a benchmark's short samples may take
//
// # Three parts, and one loop
//
// All that has been observed is the [evidence]. Three parts work on it.
//
//   - The [judge] says what the evidence shows (verdict.go, judge.go, amounts.go and
//     confirm.go). It knows the thresholds, and nothing of the budget.
//   - The [scheduler] asks the judge, and names the next [step] or else the outcome
//     (schedule.go and spotcheck.go).
//   - The [sampler] performs a step and adds the result to the evidence. It decides
//     nothing, and is alone in touching processes.
//
// [sampler.compare] is the loop: ask the scheduler, perform the step, and ask again.
// The judge and the scheduler are pure functions of the evidence. The sampler reaches
// processes only through the [subject] interface, behind which the tests put a
// simulated machine (machine_test.go).
//
// # How a verdict is reached
//
// Suppose that the base takes 100 ns an operation and the head 105, and that the
// threshold is 2%. The figures below only illustrate. [scheduler.fullComparison] has
// the steps from 2 on.
//
// 1. Calibrate (calibrate.go). The iteration count grows until a sample is one that go
// test would agree with. That is at least 10 ms, 20,000 calls of an operation under
// 1 µs, long enough for three collections (up to 100 ms), and twenty times any timed
// set-up (up to 1 s). Here it is 100,000 iterations.
//
// 2. Take steady rounds, of one such sample a side. Six come first. They give the time
// that is shown, and all verdicts on bytes, allocations and custom metrics. Here they
// observe +9%, +2%, +6%, -1%, +12% and +4%.
//
// 3. Estimate ([criteria.estimateTime]). The observations of each process pair give a
// mean, which is trimmed from eight of them on, and the pairs are weighed equally. The
// interval around that is a confidence sequence (package stats): it stays valid however
// often it is looked at, so sampling may stop as soon as it is narrow enough. It is then
// widened for the spread between process pairs, by Student's t where they disagree.
//
// There are two such intervals. The one of 95% is shown, and decides Same. Better and
// Worse need one of 99%, which past five benchmarks widens so that the whole run has
// at most a 5% chance of a false alarm (Bonferroni's correction). [Judge] reads them:
//
//	Same           the whole interval lies within the threshold
//	Better, Worse  the estimate lies past the threshold, and the whole interval past half of it
//	Unsure         neither
//
// Here the interval is from -6% to +17%, so the verdict is still Unsure.
//
// 4. While it is, and the budget lasts, start a low-noise method (method.go). Here that
// is [Burst], which takes the best of four samples of 0.7 ms, and soon observes +5.0%
// within 0.3%. If a method proves noisy the next starts too, and each gets time in step
// with its precision. One that steady samples clearly contradict is blind to part of the
// change, and is ignored. The first track with a verdict stands ([judge.best]).
//
// 5. Repeat in other process pairs ([scheduler.nextRound]). So far the 5% could be the
// luck of one binary. A verdict needs this many, where a change's size is the least
// that its interval allows:
//
//	Same                     two; an alignment far from three that show no change is left out
//	a change of up to 65%    four, one of each alignment; six if it allocates heavily and starts quickly
//	a change of up to 2.7x   two
//	a larger change          one
//
// Each gets a block of six rounds in turn. Where they disagree on the size of a change,
// new ones are started, up to sixteen and even past the budget, provided that a process
// reaches the benchmark within 100 ms. Here four give +4.6%, +5.3%, +4.9% and +5.4%, the
// interval is from +3.9% to +6.2%, and the claim is Worse.
//
// 6. Hold the claim against long runs ([judge.checkTime]). Each side runs once, in a new
// process if that is quick, with nothing trimmed. On Linux the two take turns of about
// 10 ms, so that drift still cancels. The claim stands if the long runs:
//
//	Same    lie within the threshold, and rule out twice the threshold
//	Better  show a gain of half the threshold, and rule out a loss of twice the threshold
//	Worse   show a loss of half the threshold; runs of 330 ms do for that
//
// Here they show +5.5%, so the verdict is Worse. Otherwise more long runs follow. If
// they show a change of their own, in as many process pairs as step 5 asks and at least
// two, the verdict and its size are theirs. If not, it is Unsure. So a head that is as
// fast in every short sample, but stalls for 30 ms once in 300, is first claimed Same
// and then found Worse. Long runs overrule a Same in bytes or allocations likewise.
//
// 7. Code that reads the wall clock can tell that it took turns. It also gets long runs
// with no pause, which replace the others if they differ by twice the threshold.
//
// # Layout
//
// A change moves all the code that is linked after it, and that alone moves the time of
// identical source by several percent, which four alignments cannot average away. So
// before a comparison both binaries are padded until the functions that they share lie
// at the same addresses (match.go, and package workspace/layout).
//
// # Benchmarks that a change cannot reach
//
// Long runs take seconds, so [CompareWith] first asks package impact whether a benchmark
// can run changed code or read changed data (reach.go). If not, [scheduler.spotCheck]
// takes a few rounds, for the figures to show. Should the versions look unlike all the
// same, the full comparison follows.
//
// # One workload on both sides
//
// An edit to a benchmark or its input is no gain or loss, so [CompareWith] (revision.go)
// runs one version of those files on both sides. For each package that may differ:
//
//  1. workload.go sorts the files that differ into workload and code under test. For a
//     data file it goes by whose string literals name it most closely (mentions.go).
//  2. jobs.go builds the base's code with the head's workload. It follows what the change
//     only renamed (renames.go), and blanks the declarations that still don't compile
//     (prune.go). Benchmarks that the base cannot run so are tried the other way round.
//  3. account.go explains each benchmark that is left with no verdict.
//
// With Request.BasesWorkload the order is the reverse (contract.go): the base's benchmarks run
// in the base's version, and only the others in the head's. What is blanked for one side is then
// blanked for both.
//
// # CPU time and peak memory
//
// With Options.Resources, the steady rounds' CPU times are a series of their own, which goes
// through steps 3, 5 and 6 as time does. Peak memory is judged from the long runs alone
// (resources.go).
//
// # Commands
//
// A sample of a command is one whole run in a new process (commandsubject.go). It leaves
// nothing out, so there are no long runs, and a process pair is only an alignment.
// [scheduler.wholeRuns] takes two steady rounds, and then rounds of [Turns], in which both
// versions are alive and take turns (turns.go). Steady rounds go on now and then, and
// overrule the others if they contradict them. What the steady runs print and write is
// compared too (commandoutput.go).
//
// # The constants
//
// Each constant's comment says what it guards against. Where it gives no derivation, the
// value was tuned on the simulated machine and on the benchmarks in the calibration
// module. After changing one, check the rates of both: run this package's tests, and
// run the calibration as docs/figures.md says.
package bench
