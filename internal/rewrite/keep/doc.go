// Package keep writes a test or a command out as an ordinary benchmark.
//
// [Test] and [Command] serve bench --keep. A [Starter] gives fix a benchmark of a function
// that none reaches. Each returns a file only once it has compiled and run in the scratch copy.
//
// # From a test to a benchmark
//
// The new file starts as a copy of the test, and of each helper that is tied to *testing.T
// (copy.go). That is the first draft. A pass reads a draft's syntax and types and gives edits
// to its text, which make the next draft, so comments and layout survive. A draft stays a
// test until the very end, which keeps it well typed and lets it run with its assertions.
//
//	func TestSort(t *testing.T) {
//		t.Parallel()
//		words := load("words.txt")
//		list := slices.Clone(words)
//		if got := Sort(list); got != 7 {
//			t.Errorf("%d swaps", got)
//		}
//	}
//
// 1. Choose the case (cases.go). The other subtests, and the other rows of a table, go.
//
// 2. Place the loops (loop.go), one in each subtest that has none of its own. The work starts
// at the first call of what the test is named after, here Sort, or else at the first call of
// the user's code that is no constructor (calls.go). What comes before is taken for set-up.
//
// 3. Rehearse (trial.go). The draft runs as a test, with three iterations of each loop.
// Package probe sums all that can be reached from each variable of the set-up, before and
// after each iteration. Here list changes, so its statement moves into the loop and there is
// another rehearsal, which passes. The assertions catch what the probe can't see, such as
// state in a closure.
//
// 4. Drop the assertions (checks.go), the expected values (expected.go) and whatever is then
// unused (unused.go). The calls inside an assertion stay, and so do checks of errors.
//
// 5. Finish (finish.go): testing.T becomes testing.B. The file is compiled, vetted and run.
//
//	func BenchmarkSort(b *testing.B) {
//		words := load("words.txt")
//
//		b.ReportAllocs()
//		for b.Loop() {
//			list := slices.Clone(words)
//			Sort(list)
//		}
//	}
//
// # Plainer forms
//
// Steps 2 and 4 guess, and steps 3 and 5 catch a bad guess. If a rehearsal fails, the next
// has no set-up outside its loops. If that fails, or a subtest changes what its parent made,
// one loop holds the whole test. If the benchmark fails without its assertions, it keeps them.
package keep
