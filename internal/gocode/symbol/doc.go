// Package symbol reads what a Go binary says of its own code: the names of its
// functions, the paths of their files, and the stacks that it prints as it crashes.
// It also names declarations in source, so that the two can be matched.
//
// # Symbols
//
// A symbol is the linker's name for a function, as profiles and stacks give it. It
// is an import path, a dot, and a name within that package:
//
//	net/http.Get               a function
//	time.Time.Unix             a method
//	bytes.(*Buffer).Write      a method with a pointer receiver
//	p.(*Set[go.shape.int]).Add an instance of a generic; stacks print (*Set[...]).Add
//	p.F.func1, p.F.func1.2     a function literal in F, and another within that
//	p.F.G.func1                a literal of G, which was inlined into F
//	p.F-range1                 the body of a loop over a function
//	p.F.gowrap1                the call of a go statement; deferwrap1 for defer
//	p.T.M-fm                   a method value
//	p.init.0                   the first func init
//	p.init.func1               a literal in a variable's value; glob..func1 before Go 1.21
//	type:.eq.p.T, memeqbody    code of no package: generated, assembly or C
//
// The path ends at the first dot after its last slash, since the linker writes any
// dot in the last element as %2e. Type arguments hold paths of their own, and even
// struct tags, so nothing after the first bracket counts.
//
// Profiles come from anywhere, so every function here takes any string.
//
// [Parse] gives the form to compare, in which a declaration is named as
// [DeclaredName] names it. [Short] and [AsCalled] give the forms to show.
//
// # Crashes
//
// [ParseCrash] reads the runtime's report of a panic, a fatal error or SIGQUIT, and
// [ParseFrames] a stack there or in a report of the race detector.
package symbol
