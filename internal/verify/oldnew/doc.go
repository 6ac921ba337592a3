// Package oldnew is differential testing: it runs the old and the new version of each changed
// function on the same generated inputs, and reports where they behave differently.
// docs/oldnew.md says what a user can rely on, and this comment says how it is done.
//
// Package code finds what changed and what it can call. Package input generates, shrinks and
// prints inputs. Package probe runs them beside the user's code, and reports what it observes.
// Every decision is made here, in whet's own process.
//
// # Terms
//
//   - A program is one input: it builds arguments, calls the function, and may call methods
//     before and after. An op is one of the calls or literals that it can contain.
//   - A run is what one version did with one program.
//   - A divergence is the first point at which the two runs of a program part. Once it has been
//     confirmed and shrunk, it is reported as a [Difference].
//   - A fuzz target is a function that gets programs: a changed function, or one of its callers.
//   - A site is a statement with a counter. A feature is, as in libFuzzer, a site together with
//     the rough number of times that it ran.
//   - Fuel is the number of sites that a program may pass. It ends an endless loop at the same
//     point on a busy machine as on an idle one.
//   - A side is [oldSide] or [newSide]. Every array of two is indexed by side.
//
// # The steps of Compare
//
//  1. Load (load.go). Both versions of the affected packages are type-checked.
//  2. Plan (package.go, target.go, change.go). Each changed function gets a fuzz target. Where
//     the kernel has no sandbox, it gets none if it could reach files, the network or other
//     processes. Some callers of one that is unexported or cannot be called directly get one too.
//     What is no function, or is gone, is judged apart (declarations.go).
//  3. Build (package.go). Each version of a package is linked into a binary of its own, which
//     keeps their package variables and crashes apart.
//  4. Fuzz the changed functions, and then the callers of those that were not shown to be the same.
//  5. Look for data races (races.go), if [Options.Races] asks for it.
//  6. Give each function its verdict (verdict.go). It differs if its own target or a caller has a
//     confirmed divergence. It is the same if there is none, and some inputs reached its changed
//     code (coverage.go) and gave something to compare. Otherwise it is not compared.
//
// # Fuzzing one target
//
// Suppose that an edit replaced
//
//	return strings.ToLower(a) == strings.ToLower(b)
//
// with
//
//	return strings.EqualFold(a, b)
//
// The fuzzer (fuzz.go) is guided by coverage. It sends batches of programs to a process of each
// version. A program on which they agree, and that shows a new feature, joins the corpus, and
// later programs are mostly mutations of the corpus. Both processes get the same programs in the
// same order, so that their package variables have the same history.
//
// Sooner or later a mutation gives Equal("Baſe", "base"). The two runs are compared call by call
// (diverge.go, values.go), and part at the result: false against true.
//
// That is not yet a finding, since code may disagree with itself. The program is repeated in at
// least two fresh processes of each version (confirm.go). If the old version's runs differ among
// themselves, the function is nondeterministic and is not compared. If the divergence does not
// come back, it may need an earlier program, as through a cache. So the history of the processes
// is replayed, cut down to what is needed, and joined to the program.
//
// A confirmed divergence is shrunk (shrink.go). Simpler programs are tried, and the first that
// still diverges in the same way takes its place, until none does. That leaves Equal("ſ", "s"),
// which is confirmed again and printed as a test (describe.go). Fuzzing then goes on briefly, to
// look for differences of other kinds.
//
// Three more stages follow the random programs.
//
//   - Shared memory (sharing.go). The probe lists the parts of each result that something else
//     refers to. Whether a slice is shared can depend on spare capacity, and so on the input. A
//     pattern of sharing therefore counts only if the old version showed it on no program at all,
//     which is known only at the end.
//   - Named sizes (sizes.go). Code such as "if len(s) > 4096" has a path that small random inputs
//     never take. For each number n in the code, programs are made in which something has the size
//     n+1, n or 2n+1.
//   - Stories (stories.go). Stale state shows only when several calls agree in just the right way:
//     a call, a change to what it read, and the same call again. So programs of a few such forms are
//     made from the corpus. A divergence that rests on a story which users may never act out, such
//     as a callback that is not pure, makes the function not compared.
//
// # Seeds
//
// If the first random programs leave code unreached, the tests are run with a tap in each function
// that programs can call (record.go), and their calls become programs: the seeds (seeds.go). From
// then on most programs are changes of the smallest that pass a changed site (focus.go). A function
// whose real states only a long chain of calls can make, as in a parser, is also fuzzed through the
// exported functions that the tests call, which may be in another package (entries.go).
//
// # Inputs that may never occur
//
// A generator knows no preconditions, so two kinds of divergence are set aside.
//
// A raw literal is a struct literal that sets fields which the package otherwise keeps up, and so
// may break an invariant. After a divergence on one, fuzzing starts again with constructors alone.
//
// An unlikely input is one on which the old version has a panic that it did not raise itself. For
// an unexported function it is also a negative number, an input that makes either version fail,
// and one whose result shares memory, and any call if it reads a new field that its callers set.
// Fuzzing goes on for a better divergence, and the function's callers are fuzzed to see whether the
// difference can be seen from outside.
//
// # The sandbox
//
// A sandboxed process has a list of what it tried, which the probe cuts up by call (sandbox.go).
// Two versions that are both refused a write agree, but were not compared, so a run with a refusal
// is no fair input. The first run that uses its own folder is made again, and from then on every
// program is given files and has what it writes observed. Other targets pay nothing for that.
//
// # Code that varies
//
// The clock and random numbers are made the same in both versions by instrumentation. The order of
// a map cannot be: it follows from seeds that each map draws as it is made, so an edit that makes
// one map more or fewer would change all later orders. So once the old version has disagreed with
// itself, each divergent program is repeated, and the new answers are held against the set of the
// old ones (order.go). That is done program by program. A list that is sorted but for ties varies on
// some inputs, and must still be the same on the others.
//
// # Data races
//
// The programs that took new paths are turned into pairs of calls, which a binary with the race
// detector makes at once. A scenario is two ops and what their calls have in common: the package,
// the receiver too, or the arguments too. When the new version races, the old one runs every pair
// of that scenario as a control. If the control races too, the code never was safe in that
// scenario, so its pairs are dropped and the rest go on.
//
// # Footprints
//
// A footprint is a cost that timing a call does not show (footprint.go). docs/growth.md has the
// limits. A keeping is a statement that may store, collect, release, start or schedule something,
// and a target's exposure is how its keepings differ between the versions (exposure.go). A target
// with none is not measured. The others go through these steps, in processes of their own.
//
//  1. A few programs that take every path are chosen from the corpus (soak.go). Each gives some
//     soaks: calls that the probe repeats, turn after turn, with some values varied.
//  2. Each variation is screened by a few hundred turns. Most are no valid input, or miss the
//     cache's key, and leave the heap as it was. The rest are screened in the old version too.
//  3. Those that left goroutines behind (leaks.go) or memory (growth.go) are merged into a few long
//     soaks, whose turns double until the curve of what is kept is level or plainly is not.
//
// Suppose that Parse gains a map of its results, and the corpus has Parse("#00ff80"). Lengthening a
// word gives errors, which are not kept. Redrawing some digits gives "#03ff87" and the like, and
// the heap rises in the new version alone. That step is then made 100, 200, 400 times and so on.
// If the code names 10,000, it goes on until the map has had 30,000 entries to show a bound.
//
// A soak also counts the sites that run after its calls have returned (background.go), and the
// first census of a process gives the cost of loading (startup.go). A level curve proves nothing if
// no distinct keys reached the map, so the count of each new keeping is checked too, and one that
// hardly ran is reported as unmeasured.
//
// Some memory stays without growing. A soak that holds one result in many, and then lets go, shows
// what each pins; and one large input between small ones shows a buffer that never shrinks
// (pinning.go). A cache that evicts is filled with each class of input in turn (spellings.go).
//
// Under [Options.Costs] both versions are also timed on the corpus, and on enlargements of a few
// programs, which grow only while the new version loses ground (slower.go).
//
// # Time and constants
//
// Budgets count the processor time of the two versions, so a busy machine tries about as many
// inputs as an idle one. The constants here trade time against the chance of a find. They are not
// calibrated as those of package bench are: the wrong and right edits in testdata are their guard.
package oldnew
