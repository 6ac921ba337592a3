// Package facts answers the questions that rules ask about code: what an
// expression may do, who can change a variable, whether code may move.
//
// [Index] makes a [Package], and each [Func] in it embeds that, so a rule asks its
// Func everything. Every answer errs on the side that refuses a rewrite. Answers
// assume that the program has no data race.
//
// # Which question to ask
//
// To match a shape, use [All], [Package.Call], [Package.Int], [Package.String] and
// [Package.Same]. Then, before a rewrite does one of these things:
//
//	drops an expression                    Harmless
//	evaluates it again, or later           Region(code between).Keeps
//	makes an equal value again, or later   Region(code between).KeepsInputs
//	skips it on some paths                 Pure, and not MayPanic
//	moves it ahead of its statement        Leads
//	moves it into or out of a call         Settled
//	moves it ahead of a loop               Visible, SafeBefore and Repeated(loop).Keeps
//	relies on a variable's first value     Fixed
//	relies on a constant or a type         Portable, PortableType
//	relies on slices not overlapping       Apart
//	relies on where a reference goes       Fate, AddressFate
//	relies on a variable being dead        Lifetime(v).EndsIn
//	relies on a number's sign              NonNegative
//	reuses a buffer in a later call        Loan, KeepsNoBytes
//	points at what was copied              OnlyRead, and Undisturbed through UpToRead
//	drops a lock                           Confined
//	keeps a result for later calls         Closed
//	trusts that it sees a name's uses      Internal, MentionedElsewhere, OtherBuildsMayMention, TestsMaySelect
//	changes a struct's layout              Unexposed, Unreflected
//	makes an object point into itself      KeptAtHome
//	refers to a name in another file       IsBuiltWith
//	changes a field's type or growth       SetOnlyByName, NeverCopied, MayRun
//	tabulates a test of a character        Tabulate
//	adds a statement                       HasGoto
//	adds a package variable                Startup, Placement
//	stops calling a function               CanForget
//	adds a frame to the stack              SeesFrames
//	calls a method that fmt called         ClosedMethod, or else not NeededAtStartup
//	uses a newer part of Go                File.Allows
//
// # Effects and aliasing
//
// An [Effect] says whether code may panic, give different values or do anything at
// all. A call of a declared function has the effects of its body, which is read from
// source for any package outside the standard library. What it does to memory that it
// allocated itself does not count. Of the standard library a list is known to only
// compute. Any other call is [Unknown], and so is recursion.
//
// A [Region] lists the places that some code assigns. A local variable is private if
// its address is never kept and no closure writes it; only an assignment to it by
// name can change it. Every other place is shared memory, where aliasing goes by type:
// a store may change a load if either type can hold the other, unless they are fields
// of different names. A type parameter can be any type, and in a package that imports
// unsafe every store may change every shared place.
//
// # Ranges
//
// [Package.NonNegative] is an interval analysis, run for both sizes of int. It walks the
// function's statements with bounds on each private integer and length. A condition
// narrows them, two branches join them, and a loop widens them until they settle. A
// result that may overflow has the whole range of its type.
//
// # Other builds
//
// Only one build is type-checked. The folder's other files, such as tests and those
// for other systems, are parsed for their names. What they declare again may differ
// between builds, and a name that they use is not free.
package facts
