// Package code is the static analysis of differential testing. It finds what changed between two
// versions of the user's code, what a call can reach, and where to count statements.
//
// It shares no analysis with the rewrite rules, on purpose: differential testing is there to catch
// a rule whose assumptions are wrong.
//
// The unit is a [Decl], a declaration at the top of a package, which a [Key] names in both
// versions. One pass over its syntax gives its summary (summary.go): what it mentions, calls,
// reads and writes. The other analyses follow summaries from declaration to declaration, and
// packages are type-checked only as they come to them.
//
// # What changed
//
// A declaration is edited if its fingerprint differs (fingerprint.go). That is its syntax without
// comments, layout and parentheses, and with the values of its constants. A declaration is
// affected if it is edited, or anything that it is made from is. In
//
//	func size() int { return 2 } // was 1
//	var table = make([]int, size())
//	func Len() int { return len(table) }
//	func Twice() int { return 2 * Len() }
//
// size is edited and table is affected. [Pair.Changed] returns size, and Len, which uses table. It
// leaves out Twice, whose change would only repeat that of a function in the report.
//
// # What a call can reach
//
// A [Reach] is a conservative call graph, built much as in rapid type analysis (reach.go). It holds
// three sets, which grow until nothing more can be added:
//
//   - the declarations that are mentioned. To mention a function counts as calling it, which covers
//     closures and function values;
//   - the types that are mentioned;
//   - the names of the methods that are called through interfaces.
//
// A method joins the declarations once its type is in the second set and its name in the third. So
// in
//
//	func F() { var r runner = remover{}; r.Run() }
//
// remover.Run is reached, and no other type's Run is. A variable that can hold code or an open file
// also brings in the code that sets it.
//
// The walk stops at the standard library, where an allow list says what is harmless (harmless.go).
// Anything else there is a hazard, and so are cgo, assembly, and code that is made from an
// unsafe.Pointer. Without a sandbox, a function whose reach has a hazard is not run.
//
// # Initialisers
//
// Package initialisers run in every process, whichever function is called. [Version.InitHazard]
// follows only their direct calls, against a short deny list (init.go), and leaves the rest to the
// kernel's seccomp filter. Where there is no filter, [Version.InitReach] puts every initialiser
// through the walk above (strict.go). That takes nothing on trust, and refuses more packages.
//
// # Instrumentation
//
// [Pair.Instrument] inserts text into the source, and adds no lines (instrument.go). The first
// statement of each basic block gets a counter. In an edited function every statement does, so that
// the report can list the changed lines that no input reached, and a changed condition gets one for
// each way. What counts as changed there is found by matching parts (parts.go): first within the
// function, and then with what the package's other edited code has lost or gained, which finds
// the lines that moved. The operands of string comparisons pass through the probe, which gives the
// generator hints, and so do reads of the clock and of random numbers (steady.go).
package code
