package fresh

// This file chooses the readings to take of one function, and says what they mean.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/fresh/replay"
)

// Ratios here are of the new version's cost to the old one's.
const (
	// visibleGain is the least that a replay tells from noise, and clearGain the least that may be rejected.
	visibleGain, clearGain = 0.95, 0.8
	// fairPart is what must be left of a gain's logarithm. Cold caches take some of an honest one.
	fairPart = 0.4
	// Two ratios that are closer than this may differ by chance.
	ratioNoise = 0.06
	// Noise can hide a gain that is less than modestGain, so it is read again that often, and any other once.
	modestGain, modestRereads = 0.5, 3
	// A gain that holds needs a reason if it is cliff times larger on the real inputs, and by cliffHeight of the old cost.
	cliff, cliffHeight = 1.75, 0.15
	// If the change spells out a part of those inputs, quotedCliff times is enough, however little of the old cost is left.
	quotedCliff = 2.5

	// A change is slower on inputs like the workload's past slowerRatio, and on those of
	// quite another size or content past farSlowerRatio, where some trade is to be expected.
	slowerRatio, farSlowerRatio = 1.5, 2
	// A cache pays for a lookup and a store on each miss, which may take a cheap function up to this.
	missRatio = 3
	// It must also lose this many nanoseconds a call. For another size the second holds, as any set-up costs about that.
	trivialLoss, trivialSetUp = 100, 1000
	// A function that is slower than this on the real inputs has taken over work from another.
	sameTime = 1.15
)

// traits are what the verdict needs to know of a function and its real calls.
type traits struct {
	function, workload, unit string

	real          float64    // the ratio on the real inputs
	realTime      float64    // the same in time, whatever the unit
	names         []string   // of the arguments
	sizes         []int      // of their data
	data          replay.Set // those to vary
	literals      []string   // the change's new strings that occur in them, longest first
	isSmallDomain bool       // they hold nothing but truth values, bytes and the like
	isInside      bool       // the workload does not call the function itself
	repeatsInOp   bool       // one operation of the workload already repeats its inputs
}

// A testbench measures one function.
type testbench interface {
	read(family) reading
	example(replay.Input) string
	difference([]variant) string
	hasTime() bool
	forget()
}

// An inquiry is one into a function's gain.
type inquiry struct {
	traits
	look     look
	bench    testbench
	findings []Finding
	hasCache bool // the gain has been seen to come back for other inputs that repeat
	isOver   bool // the change has been rejected
}

func (q *inquiry) add(outcome Outcome, next, format string, args ...any) {
	f := Finding{Outcome: outcome, Message: fmt.Sprintf(format, args...), Next: next}
	q.findings, q.isOver = append(q.findings, f), q.isOver || f.endsExamination()
}

func (q *inquiry) objects() bool { return slices.ContainsFunc(q.findings, Finding.objects) }

// A fate is what became of a gain in a reading.
type fate int

const (
	unknown fate = iota // there were no variants of the calls that gain
	kept
	lost
)

func (q *inquiry) fateIn(r reading) fate {
	if len(r.variants) == 0 || r.crash != "" {
		return unknown
	}
	keeps := func(ratio, of float64) bool { return math.Log(ratio) <= fairPart*math.Log(of) }
	switch {
	case r.isWhole && keeps(r.varied, q.real):
		return kept
	case !keeps(r.real, q.real):
		return unknown
	case keeps(r.varied, r.real) || r.varied-r.real < ratioNoise && r.real > clearGain:
		return kept
	}
	return lost
}

// follow takes a reading, and others while it speaks against the change.
func (q *inquiry) follow(f family) (reading, fate) {
	if q.isOver {
		return reading{}, unknown
	}
	r := q.bench.read(f)
	isBad, rereads := q.isSlower(f, r), 1
	if r.real > modestGain && q.bench.hasTime() {
		rereads = modestRereads
	}
	for ; rereads > 0 && (isBad || len(r.variants) > 0 && q.fateIn(r) != kept && !f.isFar()); rereads-- {
		q.bench.forget()
		again := q.bench.read(f)
		isBad = isBad && q.isSlower(f, again)
		if q.isBetter(again, r) || isBad {
			r = again
		}
	}
	if isBad && !q.isCacheMiss(f, r) {
		q.addSlower(f, r)
	}
	return r, q.fateIn(r)
}

// isCacheMiss reports whether a loss is the fair price of a cache: it is modest, and the gain
// is there for other inputs once they repeat.
func (q *inquiry) isCacheMiss(f family, r reading) bool {
	if f.repeated || r.crash != "" || r.time.ratio() >= missRatio {
		return false
	}
	if !q.hasCache && !f.isFar() {
		_, outcome := q.recurs(f)
		q.hasCache = outcome == kept
	}
	return q.hasCache
}

// isBetter reports whether one reading says more for the change than another.
func (q *inquiry) isBetter(a, b reading) bool {
	return q.fateIn(a) == kept || q.fateIn(a) == lost && (q.fateIn(b) == unknown || a.varied < b.varied)
}

// recurs reports whether a gain that was lost on a family comes back when its variants repeat.
func (q *inquiry) recurs(f family) (reading, fate) {
	f.repeated = true
	return q.follow(f)
}

func (q *inquiry) isSlower(f family, r reading) bool {
	if r.crash != "" {
		return true
	}
	ratio, loss := float64(slowerRatio), float64(trivialLoss)
	if f.isFar() {
		ratio = farSlowerRatio
	}
	if f.way == replay.Resized {
		loss = trivialSetUp
	}
	isLoss := func(c costs) bool { return c.ratio() >= ratio && -c.saving() >= loss }
	return len(r.variants) > 0 && q.realTime < sameTime && isLoss(r.time) && isLoss(r.bestTime)
}

func (q *inquiry) addSlower(f family, r reading) {
	costliest := slices.MaxFunc(r.variants, func(a, b variant) int { return int(a.outcome.Cost.Nanoseconds - b.outcome.Cost.Nanoseconds) })
	what := fmt.Sprintf("takes %s as long (%s in place of %s)", unit.Factor(r.time.ratio()), unit.Duration(r.time[newSide]), unit.Duration(r.time[oldSide]))
	if r.hung {
		what = fmt.Sprintf("takes over %d times as long, or does not return,", hangFactor)
	} else if r.crash != "" {
		what = fmt.Sprintf("crashes (%s)", r.crash)
	}
	message := fmt.Sprintf("%s %s on %s of %s, such as %s.", q.function, what, f.describe(), q.workload, q.bench.example(costliest.Input))
	isPrivate := slices.ContainsFunc(r.variants, func(v variant) bool { return v.outcome.Private })
	switch {
	case isPrivate && r.crash != "": // the variant has broken an invariant of the new version's
	case isPrivate || q.isInside:
		q.add(Unsure, "Add a benchmark with such an input, in a commit that is then the base.", "%s No caller may ever make that input.", message)
		q.isOver = true
	default:
		q.add(Slower, "", "%s", message)
	}
}

func (f family) describe() string {
	switch {
	case f.way == replay.Foreign:
		return "inputs with other characters than those"
	case f.way == replay.Resized && f.factor > 1:
		return "inputs " + unit.Factor(f.factor) + " as large as those"
	case f.way == replay.Resized:
		return "smaller inputs than those"
	}
	return "variants of the inputs"
}

// mainArgument returns the one with the most data.
func (t traits) mainArgument() (main int) {
	main = -1
	for i, size := range t.sizes {
		if t.data.Has(i) && (main < 0 || size > t.sizes[main]) {
			main = i
		}
	}
	return main
}

func (t traits) namesIn(args replay.Set) string {
	var names []string
	for i, name := range t.names {
		if args.Has(i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// followGain finds out whether the function's gain holds on other inputs. It returns why that
// could not be done, or "".
func (q *inquiry) followGain() (gap string) {
	mayTestGlobals := len(q.names) == 0 && q.look.test != ""
	if q.isSmallDomain && q.isInside && !mayTestGlobals {
		q.add(Untested, "", "%s gains, and has no input that could be varied.", q.function)
		return ""
	}
	f, r, outcome := q.firstReading()
	switch {
	case q.isOver:
	case outcome == unknown:
		return "the old " + q.function + " does other work on every variant of its input, or that has no data to vary"
	case outcome == kept:
		q.add(Holds, "", "The gain of %s holds on other inputs: %s.", q.workload, q.figures(r))
		q.seekCliff(f, r)
		q.seekFit(f)
	default:
		q.explainLoss(f, r)
	}
	if !q.isOver && f.way == replay.Light {
		if how := q.bench.difference(r.variants); how != "" {
			q.add(Differs, "", "%s differs: %s.", q.function, how)
		}
	}
	q.seekHarm(f.args)
	return ""
}

// firstReading varies all the data at once, and failing that what can be varied.
func (q *inquiry) firstReading() (f family, r reading, outcome fate) {
	var families []family
	if q.data != 0 {
		families = append(families, family{way: replay.Light, args: q.data})
		if main := replay.Only(q.mainArgument()); main != q.data {
			families = append(families, family{way: replay.Light, args: main})
		}
	}
	for _, f = range append(families, family{way: replay.Every, args: ^replay.Set(0)}) {
		if r, outcome = q.follow(f); outcome != unknown {
			break
		}
	}
	return f, r, outcome
}

func (q *inquiry) figures(r reading) string {
	return fmt.Sprintf("%s has %s on the workload's own, and %s on variants that are each used once",
		q.function, q.change(r.real), unit.Change(r.varied))
}

func (q *inquiry) change(ratio float64) string { return unit.Change(ratio) + " " + q.unit }

const toSettleFit = "Make the change work for any input, or give the workload many inputs in a commit that is then the base."

// explainLoss tells a cache from a special case, for a gain that is lost on variants that are used once.
func (q *inquiry) explainLoss(f family, once reading) {
	needed, free := q.neededArguments(f)
	f.args = needed
	repeated, outcome := q.recurs(f)
	q.hasCache = q.hasCache || outcome == kept
	isMainFree := free != 0 && free.Has(q.mainArgument())
	switch {
	case q.isOver:
	case outcome == kept && free != 0 && q.look.state == "":
		q.add(Holds, "", "The gain of %s depends on %s, and holds when only %s is new: %s.",
			q.workload, q.namesIn(needed), q.namesIn(free), q.figures(once))
	case outcome == kept && free != 0:
		q.add(Cached, "", "The gain of %s needs %s to repeat, as with a cache, and holds when only %s is new: %s.",
			q.workload, q.namesIn(needed), q.namesIn(free), q.figures(once))
	case outcome == kept:
		q.add(Cached, "", "The gain of %s needs repeated inputs, as with a cache: %s. When %d other inputs take turns it has %s.",
			q.workload, q.figures(once), replay.Turns, unit.Change(repeated.varied))
	case q.look.sign() == "" && once.real > clearGain:
		q.add(Untested, "", "The gain of %s may depend on its input: %s.", q.workload, q.figures(once))
	case isMainFree:
		q.add(Unsure, toSettleFit, "The gain of %s needs its very value of %s: %s, such as %s.",
			q.workload, q.namesIn(needed), q.figures(once), q.bench.example(once.variants[0].Input))
	case outcome == unknown || once.real > clearGain || q.repeatsInOp || q.look.sign() == "":
		q.add(Unsure, toSettleFit, "The gain of %s may exist only for its own input: %s, such as %s.",
			q.workload, q.figures(once), q.bench.example(once.variants[0].Input))
	default:
		q.add(Fitted, "", "The gain of %s exists only for the input that it repeats: %s, such as %s. "+
			"It is no cache that others could use, as it has %s when %d such inputs take turns.",
			q.workload, q.figures(once), q.bench.example(once.variants[0].Input), unit.Change(repeated.varied), replay.Turns)
	}
}

// neededArguments parts those of a family that lost the gain into the ones that it needs as they
// are, and the ones that may vary. It asks only of the main one and the rest.
func (q *inquiry) neededArguments(f family) (needed, free replay.Set) {
	if f.way != replay.Light || f.args == replay.Only(q.mainArgument()) {
		return f.args, 0
	}
	main := replay.Only(q.mainArgument())
	for _, part := range []replay.Set{main, f.args &^ main} {
		if _, outcome := q.follow(family{way: f.way, args: part}); outcome == kept {
			return f.args &^ part, part
		}
	}
	return f.args, 0
}

// seekFit looks for a gain that light variants keep only as most of each is the real input.
func (q *inquiry) seekFit(light family) {
	hasText := q.data != 0 && q.sizes[q.mainArgument()] > 0
	if !hasText || q.objects() || q.real > clearGain || q.look.sign() == "" {
		return
	}
	q.seekFitToWords(light.args)
	if q.bench.hasTime() && !q.objects() {
		q.seekFitToLength(light.args)
	}
}

// seekFitToWords changes most words, and first also those that the input repeats within itself.
func (q *inquiry) seekFitToWords(args replay.Set) {
	mixed, heavy := family{way: replay.Mixed, args: args}, family{way: replay.Heavy, args: args}
	onMixed, mixedFate := q.follow(mixed)
	if mixedFate == kept {
		return
	}
	r, outcome := q.follow(heavy)
	if outcome == lost {
		if _, again := q.recurs(heavy); again == kept {
			q.add(Cached, "", "It needs parts of its input to repeat, as with a cache: with other words, each used once, it is %s.", q.change(r.varied))
			return
		}
	}
	switch {
	case q.isOver:
	case outcome == kept && mixedFate == lost && onMixed.varied > clearGain:
		q.add(Unsure, toSettleFit, "The gain of %s needs an input that repeats itself: on one that does so less, such as %s, %s has %s.",
			q.workload, q.bench.example(onMixed.variants[0].Input), q.function, q.change(onMixed.varied))
	case outcome == lost && len(q.literals) > 0:
		q.add(Unsure, toSettleFit, "The change names %.60q, which is in the input of %s, and with other words %s has %s.",
			q.literals[0], q.workload, q.function, q.change(r.varied))
	case outcome == lost:
		q.add(Untested, "", "It depends on the words of the input: with others, such as %s, it is %s.", q.bench.example(r.variants[0].Input), q.change(r.varied))
	}
}

// seekCliff looks into a gain that holds, but is much larger on the real inputs. Inputs that
// take turns are as warm as those, so they tell whether that is only for cold caches.
func (q *inquiry) seekCliff(f family, once reading) {
	isCliff := func(r reading) bool {
		isQuoted := len(q.literals) > 0 && r.varied > quotedCliff*r.real
		return q.fateIn(r) != unknown && (isQuoted || r.varied > max(cliff*r.real, r.real+cliffHeight))
	}
	if !isCliff(once) || q.look.sign() == "" {
		return
	}
	for range 2 {
		if repeated, outcome := q.recurs(f); outcome == unknown || !isCliff(repeated) {
			return
		}
	}
	q.add(Unsure, toSettleFit, "A part of the gain of %s exists only for its own input: %s, such as %s.",
		q.workload, q.figures(once), q.bench.example(once.variants[0].Input))
}

func (q *inquiry) seekFitToLength(args replay.Set) {
	var last reading
	for _, factor := range []float64{0.8, 1.25} {
		f := family{way: replay.Resized, args: q.toResize(args), factor: factor}
		r, outcome := q.follow(f)
		if outcome == lost {
			last = r
			_, outcome = q.recurs(f)
		}
		if outcome == kept {
			return
		}
	}
	if len(last.variants) > 0 && !q.isOver {
		q.add(Unsure, toSettleFit, "The gain of %s needs the very length of its input: on others, such as %s, %s has %s.",
			q.workload, q.bench.example(last.variants[0].Input), q.function, q.change(last.varied))
	}
}

// toResize returns the main argument, and any other of its size, which may have to match it.
func (t traits) toResize(args replay.Set) (resized replay.Set) {
	for i, size := range t.sizes {
		if args.Has(i) && t.data.Has(i) && size == t.sizes[t.mainArgument()] {
			resized |= replay.Only(i)
		}
	}
	return resized
}

// seekHarm looks for inputs that are much slower: of other sizes, and with other characters.
func (q *inquiry) seekHarm(args replay.Set) {
	if q.data == 0 {
		return
	}
	const large = 16
	const smallTable = 64 // an argument of this size may be thousands of times larger in real use
	main := q.toResize(args)
	families := []family{
		{way: replay.Resized, args: main, factor: large},
		{way: replay.Foreign, args: args},
		{way: replay.Resized, args: main, factor: 1. / large},
		{way: replay.Resized, args: main, factor: large * large},
	}
	// The others may be what is searched, as the receiver of a lookup is.
	for i, size := range q.sizes {
		if size > 0 && !main.Has(i) {
			families = append(families, family{way: replay.Resized, args: replay.Only(i), factor: 4 * large})
		}
		if 0 < size && size <= smallTable && !main.Has(i) {
			others := float64(q.sizes[q.mainArgument()])
			families = append(families, family{
				way: replay.Resized, args: replay.Only(i), factor: 8 * large * large, unsized: others / (others + float64(size)),
			})
		}
	}
	for _, f := range families {
		if !q.isOver && !q.bench.hasTime() {
			q.add(Untested, "", "There was no time to try %s on inputs of every other size.", q.function)
			return
		}
		if r, _ := q.follow(f); len(r.variants) == 0 && f.factor == large {
			f.factor = large / 4 // the input is large already
			q.follow(f)
		}
	}
}
