// Package fix searches for rewrites that make workloads measurably better.
//
// [Run] grows a patch greedily, one measured gain at a time. It then verifies the patch,
// drops the edits that fail, and goes back to growing it. Only a patch that has passed
// every check is ever returned.
//
// # Terms
//
// A workload is a benchmark, a test or a command. As in package bench, "benchmark" stands
// for any of them where the kind does not matter.
//
// A site is code that has the shape that a rule looks for. Its candidates are the ways to
// rewrite it, and it has none if the rule cannot show that a rewrite is safe. An edit names
// one candidate of one site. A version is the original code after a list of edits. They
// are replayed on freshly parsed source, so any one of them can be left out. The patch is
// the edits kept so far, and a checkpoint is a patch that has been verified.
//
// A site's share is the part that it takes of a benchmark's time, bytes or allocations,
// whichever is largest. It is warm from 0.3%, hot from 2% and major from 15%. A benchmark runs
// an edit if it runs any of the edit's functions, hot or not, which test coverage of the
// original shows.
//
// # Gain and harm
//
// Package bench compares two versions in one benchmark, and gives a verdict on time, on
// bytes and on allocations. This package reads those in two ways (accept.go).
//
// Harm is a time that is worse, or memory that grows by more than 10% and by more than
// 64 bytes or one allocation. For a command it is also CPU time that is worse, and a peak of
// memory that grows by more than 10% and 1 MiB. A benchmark that fails, a test that breaks
// and a change of behaviour or of a command's output are harm too.
//
// A gain is an outcome with no harm in which time is better. Or it is one in which bytes or
// allocations are better, neither is worse, and time is no slower: shown to be under
// +2%, or else estimated no higher and shown to be under +10%.
//
// An edit is kept if it is a gain in some benchmark, and no harm is found in any. It must
// gain twice: when it is added to the patch so far, and again in the finished patch. It is
// added alone, with a follow-up that it enables, or in a bundle.
//
// # Growing the patch
//
// [search.grow] repeats these steps until no site is left to try, or the [planner]'s limits
// are reached.
//
//  1. Profile each benchmark that runs other edits than at its last profile, and list the
//     warm sites, hottest first. Gains make other sites hot, so rewrites compose.
//  2. Hold a contest for each major site in turn, before any new profile. Each
//     candidate is compared with the patch so far, in the site's hottest benchmark, and in
//     the next hottest if that shows neither gain nor harm. The best gain joins the patch.
//  3. Try the other sites in bundles.
//
// A contest can grow. If a candidate gains, and does away with another hot site, that
// site's candidates enter as rivals. If a candidate does not gain, but makes a new site, it
// is tried again with a follow-up: a strings.Builder may pay only with its Grow.
//
// Contests form a batch, and share builds, if the benchmarks of each run none of the
// others' functions. A site that gained nothing is tried again only once its share has
// grown 2.5 times.
//
// # Bundles
//
// Most real profiles are flat, and a gain of 1% does not show alone. So the first candidates of
// the sites that are warm in one workload, the witness, form a bundle. A [bundler] takes the
// bundles of several witnesses through these steps in shared builds, if none runs another's edits.
//
//  1. Make the edits of all the sites that allocate, and profile that version. An edit whose
//     function now allocates less, by more than its other edits explain, is a saver and stays.
//     Counts of allocations have no noise.
//  2. Split the other edits into a hotter and a colder part. Compare the edits so far with and
//     without each part. It stays if time is shown to be lower, however slightly. One that only
//     seems to help joins the next part, and one that does harm is split again.
//  3. Compare what has stayed with the patch so far. That sum must be a gain, as for a single
//     edit, or the whole bundle goes. If it does harm, its savers go through step 2 as well.
//
// Suppose that A and B allocate, and C to F do not. With A and B made, only A's function
// allocates less. So the parts are B, C, D and E, F. The first takes 1.5% off A alone, and
// stays. The second adds nothing to those, and goes. A to D gain 4% together, and join the patch.
// One of B, C and D may be needless, which is the price of three comparisons in place of six.
//
// # Verifying the patch
//
// Growing is hasty. Its comparisons stop early, look at no more than two benchmarks, and
// pick whatever looked best. So [search.verify] makes four checks, in this order.
//
//  1. Leave one out: compare the patch with itself less one edit. An edit must show its
//     gain again if a later one has changed its benchmark. It must also show no harm where
//     another edit's gain could hide that: in each benchmark that runs both, and in which
//     its function is hot and did not get cheaper in the profile. Up to three in which it
//     did get cheaper are checked as well. An edit of a bundle is left out only where
//     its function has got clearly dearer. A bundle that has lost an edit must show its gain again.
//  2. Measure afresh: compare the patch with the original, in every benchmark that runs
//     any of it. None may show harm, and each edit needs a gain in one that it was meant
//     to help. The report has these figures, since no choice has biased them.
//  3. Run the tests that can see the patch, and under the race detector those that can
//     see a new shared variable. Failures are counted with the patch and without it, to
//     tell a broken test from a flaky one (package gotest).
//  4. Test differentially: package oldnew runs each edited function and the original on
//     the same generated inputs.
//
// Where the whole patch does harm, bisection over its edits finds the first that causes it.
// A rejected edit is dropped for good, with any that need it, and the checks begin again.
// If it did harm, its site's other candidates get their turn.
//
// # An example
//
// BenchmarkParse spends 50% of its time compiling a regexp (site A), and 20% joining
// strings (B). BenchmarkTiny runs B's function too, on short inputs.
//
//	grow    A against the original, in Parse      -50%  joins the patch
//	        A+B against A, in Parse               -30%  joins the patch
//	verify  A+B against B, in Parse               -59%  A is still needed
//	        A+B against the original, in Parse    -65%
//	        A+B against the original, in Tiny     +15%  harm; Tiny runs only B, so B is dropped
//	        A against the original, in Parse      -50%  the gain repeats
//	        the tests, and differential testing   pass  A is the checkpoint
//	grow    B has no other candidate, so the search ends with A
//
// # The second tier
//
// A candidate that needs an assumption is tried like any other if the user has accepted that.
// Otherwise it waits until the patch is verified. A second search then starts from that patch in
// place of the original, holds contests for the hottest few such sites, and verifies its own
// patch in the same way (tier.go). That one is only reported.
//
// # Tests as workloads
//
// A module may have thousands of tests, so the [chooser] makes workloads of a few before the
// patch grows. It goes by each test's coverage and time. A site's density in a test is how
// often that runs it in a nanosecond. The sites that are dense in many tests come first, and
// each gets the densest test that can be repeated, unless a workload is nearly as dense. With
// a production profile each hot site gets a few, and their profiles show which is most like
// production beneath its function (likeness.go).
//
// Tests are weaker evidence than workloads that were written to be measured (kinds.go):
//
//   - A site is measured in tests only if it is hot in nothing else, and then only with the
//     candidates that win at any size. The others are reported as undecided.
//   - Verification measures the test that showed each gain, and a few others.
//   - A test may fail once it is repeated. Unless edits are shown to be the cause (repeated.go),
//     the search leaves it out, takes back the edits whose gain it showed, and chooses again.
//
// # A time limit
//
// With a deadline, growing pauses for verification at the first gain, and then after each
// third of the time that is left (schedule.go). At the deadline the last checkpoint is the
// result. A checkpoint is withdrawn if one of its edits is later found to do harm.
//
// # The parts
//
// Each part has its own state and returns what it found. The [search] alone acts on that
// (search.go and grow.go).
//
//	editor    finds sites, and makes versions      version.go
//	profiler  what each benchmark spends and runs  profiler.go, coverage.go, production.go
//	chooser   which tests become workloads         choose.go
//	planner   what is tried next, and how          plan.go
//	batch     holds contests                       batch.go, contest.go
//	bundler   measures and prunes bundles          bundler.go, bundle.go
//	verifier  says which edits must go             verify.go, leaveoneout.go
//	patch     the kept edits, and their evidence   patch.go
//	history   what was tried, and why it failed    history.go
//
// They reach files, processes and the clock only through the [project] interface.
// [scratchProject] implements it on a copy of the user's code, and search_test.go runs the
// whole search on a fake, in which each site's cost is given.
package fix
