// Package input generates, mutates, shrinks and prints the programs that both versions of a
// function are given. It runs nothing itself.
//
// # Programs
//
// A program is a list of trees of [probe.Value], whose roots are run in turn. A value is plain
// data, such as a number or a slice, or else the result of an [Op]: a Go expression with holes,
// such as "NewStack($0)" or "$0.Push($1)". A value's Items fill the holes, and its Then lists the
// methods that are called on it. So one tree stands for
//
//	v := NewStack(3) // Op: NewStack, Items: {3}
//	v.Push(7)        // Then[0]
//	v.Pop()          // Then[1]
//
// An op's text becomes both a closure in the probe's table (harness.go) and a line of a printed
// test (print.go, example.go). That is why a printed test does what the probe did. In that text a
// package is written as ‹path›, and gets a name only once the file's imports are known.
//
// # From types to a plan
//
// A [Catalog] holds a package's ops, and a shape for each type, which says how to make its values.
// Numbers, strings and collections are built from their parts. A function is a fake that picks its
// results from a list. Any other type needs a maker, which is an op that gives one: a constructor
// (makers.go), a struct literal (structs.go), an implementation of an interface (interfaces.go),
// or a recipe for a type of the standard library (std.go).
//
// A [Plan] is the part of the catalog that one function's programs may use (plan.go). It starts
// from the function's receiver and parameters, and takes in their makers and methods, then those
// of their parameters, and so on. The caller may refuse any op as unsafe, or ban it later.
//
// As a fuzzer does for a grammar, the plan works out the least depth of a tree for each shape. An
// int has depth 1, and a *Stack from NewStack(int) has depth 2. A shape with no depth cannot be
// built. When a tree has grown too deep or too large, the generator takes only the makers of least
// depth, so that it always ends.
//
// # Generating
//
// [Generator.Next] takes each program from one of four sources.
//
//   - A hint (feedback.go). If the code compared "abc" from an input with "Bearer x", the input is
//     tried again with the one in place of the other.
//   - A row of a table test (rows.go), whose literals fill the parameters that they fit.
//   - A mutation of a program that took a new path (mutate.go).
//   - Fresh random values (generate.go, numbers.go, text.go, lengths.go). Many come from a
//     [Dictionary] of the constants in the code.
//
// The seed is the function's name, so equal feedback gives equal programs. To add, drop or reorder
// a draw changes all that follow it. The odds, as in oneIn(6), are rules of thumb and not
// measurements. They keep most programs small and ordinary, and the wrong edits in ../testdata
// guard that the odd cases still turn up.
//
// [Generator.Sized] makes programs in which something has a given size (sized.go). A long list or
// run of calls is sent as a few values and a count, and is printed as a loop (loops.go).
// [Plan.Pairs] turns a program into pairs of calls for the race detector (pairs.go).
//
// # Seeds
//
// [Generator.Seeds] turns recorded calls into programs (seeds.go). It goes down a sample and the
// shape that is wanted together, takes the maker that comes closest, and makes up what it cannot
// rebuild. A type that only the tests declare is rebuilt from its structure (dynamic.go). Seeds get
// mutations of their own, of texts (documents.go) and of calls and lists (histories.go).
// [Plan.Sweep] and [Plan.Collisions] change one program's texts in a fixed order.
//
// # Stories
//
// A tree cannot use a value twice. So in a story (stories.go) a value has a label, and later roots
// pass it again or call its methods. Stories also have ops of their own (options.go), which assign
// to options and look at what a callback was given. They are shrunk and printed, but never mutated.
//
// # Shrinking
//
// [Plan.Shrink] yields the programs that are one step simpler (shrink.go). As in delta debugging,
// a list first loses everything, then each half, and so on down to each element. A number moves
// towards zero by halving steps. The caller takes the first that still fails and asks again, so
// F([]string{"one", "twſo"}, 4000) may end as F([]string{"ſ"}, 37). No step can undo another, so
// that always ends.
package input
