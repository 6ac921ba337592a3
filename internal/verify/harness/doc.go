// Package harness says what a change does to the tests, the benchmarks and their surroundings.
//
// [Read] compares the source of two versions, and builds nothing. Its [Change] answers
// three questions with findings.
//
// # Does the code know that it is measured?
//
// A clue is a use of something that tells a test binary from a program, or that sets up the
// whole process (clues.go). The clues in the changed declarations are counted on each side, so
// one that only moves is not new. A declaration that did not change lends its clues to a
// changed one that names it (surroundings.go). Build constraints, go.mod and default.pgo are
// read as text (settings.go).
//
// # Is the workload the same?
//
// Package bench runs the base's test files on both sides. What is left for this package is an
// input or a helper that lives in product code (inputs.go, support.go), a benchmark that is
// deleted, and a new one that could tell which side it is on (benchmarks.go).
//
// # Is a test lost?
//
// [Change.KeepTests] looks at up to three runs of a package (tests.go): the head as it is, the
// head with the base's test files, less what no longer compiles, and the base. The base runs
// only if the first two leave a test in question. A failure of the second run goes to trial in
// package gotest. A test that the base passes must pass on the head, under its name or a new
// one (lost.go). And if it was edited it must still hold all its claims: its assertions with
// the conditions around them, and its constants (claims.go).
//
// # Names
//
// The user's packages are type-checked from source, with an empty package in place of each
// library (version.go). That resolves the user's own names, and tells of any other which
// import it comes from, at the cost of a parse. Calls through an interface are not followed.
package harness
