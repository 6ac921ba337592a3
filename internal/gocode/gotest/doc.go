// Package gotest runs test binaries, reads what they print, and says whether a change
// broke a test.
//
// A [Launch] says how to start a binary on its tests or benchmarks. A [Tester] builds a
// tree's binaries and runs their tests, or briefly their benchmarks, with coverage or the
// race detector if asked. [StartChild] starts one that runs whet's own code in their place.
// [Selects] and [NarrowPattern] read the patterns of -run and -bench.
//
// # Did the change break this test?
//
// One failure does not say: the test may be flaky, or may have failed before. So a test
// that has failed, a suspect, is put on trial. It is run again on the head, which has
// the change, and on the base, which does not, and the failures of each are counted.
//
// There are two ways in. [Baseline.Compare] looks for suspects itself, by running all
// the head's tests, several times if that is quick. [Judge] is given those of an earlier
// run, such as one for coverage. That run is not counted, as it may be of another build.
// The base is not run at all for a package with no suspect.
//
// A trial takes one package, and goes as follows (trial.go).
//
//  1. The base runs the whole package, unless it has already.
//  2. If more runs are needed, the suspects are tried alone. Later runs leave out the
//     other tests only if that changes nothing on either side, since a test may depend
//     on those before it.
//  3. Both sides are run in turn. While that is quick, every suspect gets a few runs,
//     to tell a flaky test from one that always fails. Then the runs go on while any
//     suspect has failed more often on the head, until luck cannot explain that or the
//     time is up. A few are made however slow they are.
//  4. If the time was up, and a suspect would be blamed because the base has never
//     failed it, the base gets more chances to.
//
// The counts then give a [Verdict] (verdict.go). A test has regressed if Fisher's exact
// test puts the difference beyond luck, as six failures against six passes do. Where
// runs are too slow for that, it must have failed twice, and in a quarter of its runs,
// and never on the base.
//
// A test that fails on both sides also fails its parents and its package (masked.go). So
// such a parent is judged by its own crashes and hangs. And where nothing has regressed, the
// head is run without its failing tests, and a package that still fails gets a trial.
//
// Two kinds of failure are special. A hang is slow to repeat, so a test that has only ever
// hung on the head is skipped there from then on, and has regressed if the base never fails
// it in step 4. It is repeated after all if it turns out to be flaky on the base. And where
// the head's binary died before some tests that the base runs, those count as failed, or
// else a panic at start-up could hide behind a test that failed before.
package gotest
