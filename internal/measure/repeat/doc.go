// Package repeat finds the tests that can be repeated as workloads.
//
// A measurement runs a test up to millions of times, where its author meant it to run once.
// That must do no harm, and each run must do the work that the first did. Finding out takes
// two steps, of which only the first is paid for every test.
//
// # The survey
//
// [SurveyAll] runs each of a package's tests once, as go test would but one at a time.
// The binary is built with [driver.WatchOverlay] and with counters of coverage. So whenever a
// test begins or ends, whet learns which blocks of the user's code have run since, and which
// programs were started, files changed and addresses dialled.
//
// An effect outside the scratch copy rules out the test that had it, and the tests above
// it, which run it. It also rules out those below it, since each new process must go
// through their parent to reach them. So one in TestMain rules out all. The user overrules
// that by naming the test. A test that crashes the process is ruled out, and the survey
// goes on in a new one.
//
// # Qualifying
//
// [Survey.Qualify] runs one test in a process of its own: once, once more, and then in three
// batches of a few milliseconds. It looks for effects after each, and refuses a test that:
//
//	fails      alone, or when it is repeated
//	caches     its later runs execute far less of the user's code than its first, or take far less time
//	uses up    it is a subtest, and does more whenever its parent has just set it up
//	grows      each batch executes or allocates more, or leaves more memory or goroutines behind
//	varies     the batches differ by a quarter in allocations or statements
//	waits      it is neither on a CPU nor waiting for one, most of the time
//
// Where times decide, the least of several counts, so that a busy machine changes little.
//
// # Choosing
//
// Profiling 500 tests would take minutes, and show the same lines hundreds of times.
// [Broadest] picks, greedily, the few that run the most code between them, and qualifies
// only those.
package repeat
