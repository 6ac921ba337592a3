package fresh

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/fresh/replay"
	"github.com/whet/whet/internal/verify/oldnew/code"
)

const (
	// mixTime bounds what the scout spends on a function's real calls. The rest are left out.
	mixTime = 40 * time.Millisecond
	// callLimit is for one try of a real call, which runs it up to three times.
	callLimit = 3 * time.Second
	// A function with less than this part of the workload's cost is not timed.
	negligible = 0.01
)

// A subject is a function that the workload calls in both versions.
type subject struct {
	*rig
	decl      *code.Decl
	id        int
	count     int
	calls     map[int]*call // those with distinct arguments, by number
	mix       []int         // a sample of the workload's calls, in order, each as the first with its arguments
	consumed  replay.Set
	uncopied  replay.Set // the arguments that either version cannot vary
	real      costs      // of one call
	timeRatio float64    // on the real calls, whatever the gain's unit

	keepsReceiver bool // calls write to it, and yet share it

	seed    uint64          // of the latest variant
	variant map[uint64]bool // the digests of those that the timed processes may have seen
}

// A call is a real one.
type call struct {
	replay.Call
	outcome replay.Outcome // in the old version
	effort  time.Duration  // to try it
}

// subjects returns the functions that can be replayed, with what their real calls cost.
func (r *rig) subjects() ([]*subject, error) {
	var taps [2][]replay.Tap
	for side := range taps {
		p, err := r.process(side)
		if err != nil {
			return nil, err
		}
		taps[side] = p.taps
	}
	var subjects []*subject
	whole := 0.0
	for _, before := range taps[oldSide] {
		if i := slices.IndexFunc(taps[newSide], func(t replay.Tap) bool { return t.ID == before.ID }); i >= 0 {
			if s := r.newSubject(before, taps[newSide][i]); s.tryRealCalls() {
				subjects, whole = append(subjects, s), whole+s.roughTime()
				r.noteQuotes(s)
			}
		}
	}
	if r.gain.Unit == unit.Time { // the rest is set-up
		whole = min(whole, r.gain.Base*float64(r.iterations()))
	}
	subjects = subset.Where(subjects, func(s *subject) bool { return !s.isSetUp() && s.roughTime() >= negligible*whole && s.calibrate() })
	if len(subjects) == 0 {
		return nil, errors.New("none of its calls could be captured and made again")
	}
	return subjects, nil
}

// newSubject pairs the two versions' calls by their numbers.
func (r *rig) newSubject(before, after replay.Tap) *subject {
	s := &subject{rig: r, decl: r.build.taps[before.ID], id: before.ID, count: before.Count, calls: map[int]*call{}, variant: map[uint64]bool{}}
	if r.level == replay.Inside && before.Count != after.Count {
		return s // the numbers stand for other calls
	}
	first := map[uint64]replay.Call{}
	for _, c := range before.Calls {
		i := slices.IndexFunc(after.Calls, func(other replay.Call) bool { return other.Number == c.Number })
		if i < 0 || !r.confined && (c.HoldsCode || after.Calls[i].HoldsCode) {
			continue
		}
		if _, ok := first[c.Digest]; !ok {
			first[c.Digest] = c
		}
		earliest := first[c.Digest]
		s.calls[earliest.Number] = &call{Call: earliest}
		if c.Sampled {
			s.mix = append(s.mix, earliest.Number)
		}
		for arg := range c.Args {
			if c.Args[arg].TooLarge || after.Calls[i].Args[arg].TooLarge {
				s.uncopied |= replay.Only(arg)
			}
		}
	}
	if len(s.mix) == 0 { // the versions stopped sampling at different calls
		s.mix = slices.Sorted(maps.Keys(s.calls))
	}
	return s
}

// tryRealCalls keeps those that the old version can make again, as far as there is time.
func (s *subject) tryRealCalls() (hasAny bool) {
	numbers := distinct(s.mix)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(numbers), func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
	var spent time.Duration
	kept := map[int]*call{}
	for _, number := range numbers {
		c := s.calls[number]
		if s.tryRealCall(c) != nil {
			break
		}
		if !c.outcome.Panicked {
			kept[number], s.variant[c.outcome.Input] = c, true
		}
		if spent += c.effort; spent > mixTime {
			break
		}
	}
	s.calls, s.mix = kept, subset.Where(s.mix, func(number int) bool { return kept[number] != nil })
	s.findConsumed()
	return len(kept) > 0
}

// tryRealCall tries a quick one several times, as the first run of any code is far the slowest.
func (s *subject) tryRealCall(c *call) error {
	const tries = 3
	for try := 0; try == 0 || try < tries && c.effort < slowBatch; try++ {
		reply, err := s.ask(scout, replay.Request{
			Tap: s.id, Inputs: []replay.Input{{Call: c.Number}}, Try: true, Describe: true, Find: s.look.texts, Limit: callLimit,
		})
		if err != nil {
			return err
		}
		if o := reply.Outcomes[0]; try == 0 || o.Cost.Nanoseconds < c.outcome.Cost.Nanoseconds {
			c.outcome, c.effort = o, reply.Used
		}
	}
	return nil
}

// A new string that is this long would hardly be in an input by chance, or be all of one.
const tellingPart, tellingWhole = 16, 8

// noteQuotes keeps the longest of the change's new strings that quotes a function's real inputs.
func (r *rig) noteQuotes(s *subject) {
	for _, c := range s.calls {
		for _, text := range c.outcome.Found {
			isTelling := len(text) >= tellingPart || len(text) >= tellingWhole && slices.Contains(c.outcome.Whole, text)
			if isTelling && cmp.Or(len(text)-len(r.quote), cmp.Compare(text, r.quote)) > 0 {
				r.quote = text
			}
		}
	}
}

// findConsumed finds the arguments that cannot serve two calls. A receiver that the workload
// itself uses again can, and must, as it may hold a cache.
func (s *subject) findConsumed() {
	isReused, isReusable := false, true
	for _, c := range s.calls {
		s.consumed |= c.outcome.Consumed
		if s.isMethod() && c.outcome.Consumed.Has(0) {
			isReused, isReusable = isReused || c.Args[0].Reused, isReusable && c.outcome.Reusable
		}
	}
	if s.keepsReceiver = isReused && isReusable; s.keepsReceiver {
		s.consumed &^= replay.Only(0)
	}
}

func (s *subject) isMethod() bool { return s.decl.Func().Recv != nil }

func distinct(numbers []int) []int { return slices.Compact(slices.Sorted(slices.Values(numbers))) }

// passTime is about what the old version takes for some real calls.
func (s *subject) passTime(numbers []int) (sum time.Duration) {
	for _, number := range numbers {
		sum += time.Duration(s.calls[number].outcome.Cost.Nanoseconds)
	}
	return sum
}

func (s *subject) roughTime() float64 {
	return float64(s.passTime(s.mix)) / float64(len(s.mix)) * float64(s.count)
}

// isSetUp reports whether a benchmark calls the function only before its loop. It runs twice, the first time for one iteration.
func (s *subject) isSetUp() bool { return s.count <= 2 && s.iterations() > 2*s.count }

func (s *subject) callsPerOp() float64 { return float64(s.count) / float64(s.iterations()) }

// perOp is what the function costs in an operation of the workload.
func (s *subject) perOp() costs {
	return costs{s.real[oldSide] * s.callsPerOp(), s.real[newSide] * s.callsPerOp()}
}

func (s *subject) saving() float64 { return s.perOp().saving() }

// traits works out which arguments hold the data. A receiver does only if the rest have no text or elements.
func (s *subject) traits() traits {
	fn := s.decl.Func()
	t := traits{
		function: s.decl.Name, workload: s.gain.String(), unit: s.gain.Unit, real: s.real.ratio(), realTime: s.timeRatio,
		names:    slices.Concat(namesOf(fn.Recv), namesOf(fn.Type.Params)),
		isInside: s.level == replay.Inside,
	}
	t.repeatsInOp = t.isInside && s.callsPerOp() > 2*float64(len(s.calls))
	t.sizes, t.isSmallDomain = make([]int, len(t.names)), true
	for _, c := range s.calls {
		for i, arg := range c.Args {
			t.sizes[i] += arg.Size
			if arg.Size+arg.Numbers > 0 && !s.uncopied.Has(i) {
				t.data |= replay.Only(i)
			}
			t.isSmallDomain = t.isSmallDomain && arg.Size+arg.Numbers+arg.States == 0 && !c.HoldsCode
		}
		t.literals = append(t.literals, c.outcome.Found...)
	}
	if s.isMethod() {
		t.names[0] = "the receiver"
		if slices.ContainsFunc(t.sizes[1:], func(size int) bool { return size > 0 }) {
			t.data &^= replay.Only(0)
		}
	}
	slices.SortFunc(t.literals, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return t
}

// spell writes a call with some arguments.
func (s *subject) spell(args []string) string {
	if s.isMethod() {
		return fmt.Sprintf("%s.%s(%s)", args[0], s.decl.Object.Name(), strings.Join(args[1:], ", "))
	}
	return fmt.Sprintf("%s(%s)", s.decl.Name, strings.Join(args, ", "))
}

func (s *subject) describe(role int, in replay.Input) (o replay.Outcome, ok bool) {
	reply, err := s.ask(role, replay.Request{Tap: s.id, Inputs: []replay.Input{in}, Try: true, Describe: true, Limit: callLimit})
	if err != nil {
		return o, false
	}
	return reply.Outcomes[0], true
}

// example spells a variant.
func (s *subject) example(in replay.Input) string {
	if o, ok := s.describe(scout, in); ok {
		return s.spell(o.Args)
	}
	return "a variant of " + s.spell(s.calls[in.Call].outcome.Args)
}

const (
	// comparedVariants is how many of a reading's have their results compared.
	comparedVariants = 24
	// A difference must show in this many tries, of two runs each, since results may come in a map's order.
	confirmations = 12
)

// difference says how the results differ on one of some variants that any caller could have
// passed, or returns "". A special case that tests only a part of its input shows here.
func (s *subject) difference(variants []variant) string {
	recv := s.decl.Object.Type().(*types.Signature).Recv()
	isPublic := s.decl.Object.Exported() && (recv == nil || ast.IsExported(code.NamedOf(recv.Type()).Obj().Name()))
	if !isPublic || s.level == replay.Inside {
		return "" // its callers may never pass such a value
	}
	start := s.used
	for _, v := range variants[:min(len(variants), comparedVariants)] {
		if s.used-start > familyTime/2 {
			break
		}
		if !v.outcome.Private && !s.agree(v.Input, 1) && s.alwaysAgree(replay.Input{Call: v.Call}) && !s.agree(v.Input, confirmations) {
			return s.spellDifference(v.Input)
		}
	}
	return ""
}

// results returns the two versions' outcomes of an input, and whether they can be compared.
func (s *subject) results(in replay.Input) (before, after replay.Outcome, ok bool) {
	before, okBefore := s.describe(scout, in)
	after, okAfter := s.describe(newSide, in)
	return before, after, okBefore && okAfter && before.Public == after.Public && slices.Equal(before.Args, after.Args) && before.Steady && after.Steady
}

// agree is false only if every try gives the same two different results.
func (s *subject) agree(in replay.Input, tries int) bool {
	var first [2]uint64
	for try := range tries {
		before, after, ok := s.results(in)
		got := [2]uint64{before.Result, after.Result}
		if try == 0 {
			first = got
		}
		if !ok || before.Result == after.Result || got != first {
			return true
		}
	}
	return false
}

func (s *subject) alwaysAgree(in replay.Input) bool {
	for range confirmations {
		if before, after, ok := s.results(in); !ok || before.Result != after.Result {
			return false
		}
	}
	return true
}

func (s *subject) spellDifference(in replay.Input) string {
	before, after, ok := s.results(in)
	switch gave, gives := strings.Join(before.Results, ", "), strings.Join(after.Results, ", "); {
	case !ok:
		return ""
	case after.Panicked:
		return fmt.Sprintf("for %s the new code panics, and the old does not", s.spell(before.Args))
	case gave == gives:
		return fmt.Sprintf("after %s the results or the arguments are not the same", s.spell(before.Args))
	default:
		return fmt.Sprintf("for %s the old code gives %s, the new gives %s", s.spell(before.Args), gave, gives)
	}
}

// amountOf returns a cost in the unit of the workload's gain.
func (s *subject) amountOf(c replay.Cost) float64 {
	switch s.gain.Unit {
	case unit.Bytes:
		return c.Bytes
	case unit.Allocs:
		return c.Allocs
	}
	return c.Nanoseconds
}
