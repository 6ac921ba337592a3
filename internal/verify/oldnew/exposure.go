package oldnew

// This file reads from the source how much reason there is to measure a function's footprint.

import (
	"go/types"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
)

// An exposure is how a change may have altered what a function leaves behind.
type exposure struct {
	// all has the keepings that the new function can reach. added has those of them that the old
	// one cannot, and removed the reverse.
	all, added, removed []code.Keeping
	variables           []types.Object // that only the new function uses, and that may hold state
	// mayLiftBound is whether the change edits a function that lets go of something, or a constant
	// or variable that such a function names.
	mayLiftBound bool
}

func (tp *testedPackage) exposureOf(reach [2]*code.Reach) (e exposure) {
	var decls [2][]*code.Decl
	var keepings [2][]code.Keeping
	for side, r := range reach {
		decls[side] = r.Decls()
		for _, d := range decls[side] {
			keepings[side] = append(keepings[side], tp.keepingsOf(d)...)
		}
	}
	e.all, e.added, e.removed = keepings[newSide], tp.onlyIn(keepings, newSide), tp.onlyIn(keepings, oldSide)
	for _, k := range e.all {
		d := tp.pair.New.Decl(k.Function)
		isEditedValue := func(other *code.Decl) bool {
			_, isType := other.Object.(*types.TypeName)
			return other.Func() == nil && !isType && d.Mentions(other.Key) && tp.pair.EditedByUser(other.Key)
		}
		if !e.mayLiftBound && (k.Act == code.Releases || k.Act == code.Stores && isCollection(k.Holder)) {
			e.mayLiftBound = tp.pair.EditedByUser(d.Key) || slices.ContainsFunc(decls[newSide], isEditedValue)
		}
	}
	for _, d := range reach[newSide].Variables() {
		_, isBasic := d.Object.Type().Underlying().(*types.Basic)
		isLock := strings.HasSuffix(d.Object.Type().String(), "Mutex") || d.Object.Type().String() == "sync.Once"
		if tp.pair.New.IsOwn(d.Path) && !reach[oldSide].Has(d.Key) && !isBasic && !isLock {
			e.variables = append(e.variables, d.Object)
		}
	}
	return e
}

// keepingsOf leaves out the stores of init functions, which run once and are measured as start-up.
func (tp *testedPackage) keepingsOf(d *code.Decl) []code.Keeping {
	return subset.Where(d.Keepings(), func(k code.Keeping) bool { return !d.IsInit() || isDeferred(k) })
}

// onlyIn returns the keepings of one side that no statement of the other matches.
func (tp *testedPackage) onlyIn(keepings [2][]code.Keeping, side int) []code.Keeping {
	type statement struct {
		act  code.Act
		text string
	}
	statementOf := func(k code.Keeping, side int) statement {
		return statement{k.Act, tp.pair.Versions()[side].Decl(k.Function).Source(k.Line)}
	}
	unmatched, other := map[statement]int{}, newSide-side
	for _, k := range keepings[other] {
		unmatched[statementOf(k, other)]++
	}
	return subset.Where(keepings[side], func(k code.Keeping) bool {
		unmatched[statementOf(k, side)]--
		return unmatched[statementOf(k, side)] < 0
	})
}

// isDeferred reports whether a keeping has code run apart from the call.
func isDeferred(k code.Keeping) bool { return k.Act == code.Starts || k.Act == code.Schedules }

func isGlobal(holder types.Object) bool {
	_, ok := code.KeyOf(holder)
	return ok
}

func isCollection(holder types.Object) bool {
	if holder == nil {
		return false
	}
	switch holder.Type().Underlying().(type) {
	case *types.Map, *types.Slice:
		return true
	}
	return false
}

// isDirect reports whether the change itself collects, starts or no longer lets go of something.
func (e exposure) isDirect() bool {
	collects := func(k code.Keeping) bool { return k.Act != code.Stores || isGlobal(k.Holder) }
	letGo := func(k code.Keeping) bool { return k.Act == code.Releases || k.Act == code.Stores && isGlobal(k.Holder) }
	return slices.ContainsFunc(e.added, collects) || slices.ContainsFunc(e.removed, letGo)
}

// isPossible reports whether the footprint may have changed at all. An edit can also feed other
// keys to a collection that was there before, or lift its bound.
func (e exposure) isPossible() bool {
	accumulates := func(k code.Keeping) bool {
		return isDeferred(k) || k.Act == code.Adds && (e.mayLiftBound || k.OpenKey || isGlobal(k.Holder))
	}
	return e.isDirect() || len(e.added)+len(e.removed) > 0 || slices.ContainsFunc(e.all, accumulates)
}

func (e exposure) defers() bool { return slices.ContainsFunc(e.all, isDeferred) }

// evicts reports whether the change takes anything out of a collection that it adds to.
func (e exposure) evicts() bool {
	collections := holdersOf(e.added, code.Adds)
	return slices.ContainsFunc(holdersOf(e.added, code.Releases), func(holder types.Object) bool { return slices.Contains(collections, holder) })
}

func (e exposure) addsTimer() bool {
	return slices.ContainsFunc(e.added, func(k code.Keeping) bool { return k.Act == code.Schedules })
}

// holders names the likeliest places of what is newly kept, as " in cache", or is empty. inValue
// says that it lives only as long as some value does.
func (e exposure) holders(inValue bool) string {
	const most = 3
	collections, others := holdersOf(slices.Concat(e.added, e.removed), code.Adds), holdersOf(e.added, code.Stores)
	isField := func(holder types.Object) bool { return !isGlobal(holder) }
	likeliest := [][]types.Object{subset.Where(collections, isGlobal), subset.Where(others, isGlobal), e.variables}
	if inValue {
		likeliest = [][]types.Object{subset.Where(collections, isField), subset.Where(others, isField)}
	}
	likeliest = append(likeliest, holdersOf(e.removed, code.Releases), holdersOf(e.all, code.Adds))
	for _, holders := range likeliest {
		holders = subset.Where(holders, func(h types.Object) bool { return isField(h) == inValue && h.Type().String() != "sync.Once" })
		if len(holders) > 0 && len(holders) <= most {
			return " in " + nameHolders(holders)
		}
	}
	return ""
}

// pools returns the sync.Pools that only the new function uses.
func (e exposure) pools() []types.Object {
	return subset.Where(holdersOf(e.added, code.Stores), func(holder types.Object) bool {
		return strings.HasSuffix(holder.Type().String(), "sync.Pool")
	})
}

func holdersOf(keepings []code.Keeping, act code.Act) (holders []types.Object) {
	for _, k := range keepings {
		if k.Act == act && k.Holder != nil {
			holders = append(holders, k.Holder)
		}
	}
	return distinct(holders)
}

func nameHolders(holders []types.Object) string {
	var names []string
	for _, holder := range holders {
		if isGlobal(holder) {
			names = append(names, holder.Pkg().Name()+"."+holder.Name())
		} else {
			names = append(names, "the field "+holder.Name())
		}
	}
	return strings.Join(distinct(names), " or ")
}

// namedBounds returns the numbers that may bound what one version keeps: those in the declarations
// that differ from the other's, and in the user's that let go of something.
func (t *fuzzTarget) namedBounds(side int) (bounds []int64) {
	for _, d := range t.programReach[side].Decls() {
		differs := !t.programReach[newSide-side].Has(d.Key) || t.pair.EditedByUser(d.Key)
		evicts := side == newSide && t.pair.New.IsOwn(d.Path) && slices.ContainsFunc(d.Keepings(), func(k code.Keeping) bool { return k.Act == code.Releases })
		if differs || evicts {
			bounds = append(bounds, d.Numbers()...)
		}
	}
	// A huge number must be round, which leaves out the multipliers of hashes.
	return subset.Where(distinct(bounds), func(n int64) bool { return n < input.MaxCalls || n%1000 == 0 || n%1024 == 0 })
}
