package oldnew

import (
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// Random programs have every size below smallestSize.
	smallestSize = 8
	// maxSizes keeps a table of constants from using up the time.
	maxSizes = 12

	// The first rounds try a number n as n+1, n and 2n+1. The others do so again on other programs.
	firstRounds, allRounds = 3, 12
	// The first rounds of the numbers that only the new code names share newSizesTime, as a new
	// fast path is the likeliest place for a fault. Those of large numbers that edited code still
	// names share keptSizesTime, as nothing else would reach them. All else shares otherSizesTime.
	newSizesTime   = 4 * time.Second
	keptSizesTime  = 500 * time.Millisecond
	otherSizesTime = 100 * time.Millisecond
	// A size is given up once the old code has failed to finish maxSlow programs of it.
	maxSlow = 2

	// These let work that is quadratic at 4,096 finish, and end it soon at 65,536.
	sizedFuel    = 64 << 20
	sizedTimeout = 2 * time.Second
	// The longest texts need more fuel than that even for linear work.
	fuelPerByte = 16

	// Up to moderateSize quadratic work fits in confirmFuel, so a program that uses that up is
	// stuck. Such programs are also cheap enough for the race detector.
	moderateSize = 10_000
	// From hugeSize on, merely to build and describe a program's values takes long. Such a program
	// gets largeTimeoutFactor times the timeout, as does one above moderateSize under the detector.
	hugeSize           = 1 << 19
	largeTimeoutFactor = 5
)

// A sizeCandidate is a number in the code, at which it may take another path.
type sizeCandidate struct {
	n        int
	isNew    bool // the old code does not name it, or not in the same place
	isEdited bool // edited code names it
	ran      bool // the old code finished a program of this size
	slow     int  // the programs of this size that the old code could not finish
}

// isSize reports whether a number is worth trying as a size. A huge one must be round, which
// leaves out the multipliers of hashes.
func isSize(n int64) bool {
	if n < smallestSize || n >= input.MaxSize {
		return false
	}
	isRound := n%1000 == 0 || n%1024 == 0
	return n < input.MaxCalls || isRound
}

// namedSizes returns the sizes in all that the new function can reach: first the new ones, then
// the others of edited code, then those of the rest of the user's code.
func (t *fuzzTarget) namedSizes() (sizes []*sizeCandidate) {
	add := func(d *code.Decl, isNew bool, skip []int64) {
		for _, n := range slices.Concat(d.Numbers(), d.Wraps()) {
			known := slices.ContainsFunc(sizes, func(s *sizeCandidate) bool { return int64(s.n) == n })
			if isSize(n) && !known && !slices.Contains(skip, n) {
				sizes = append(sizes, &sizeCandidate{n: int(n), isNew: isNew, isEdited: t.pair.EditedByUser(d.Key)})
			}
		}
	}
	var edited, added, rest []*code.Decl
	for _, d := range t.funcReach[newSide].Decls() {
		switch {
		case t.pair.EditedByUser(d.Key):
			edited = append(edited, d)
		case !t.funcReach[oldSide].Has(d.Key):
			added = append(added, d)
		case t.pair.New.IsOwn(d.Path):
			rest = append(rest, d)
		}
	}
	for _, d := range slices.Concat(edited, added) {
		var old []int64
		if t.funcReach[oldSide].Has(d.Key) {
			was := t.pair.Old.Decl(d.Key)
			old = slices.Concat(was.Numbers(), was.Wraps())
		}
		add(d, true, old)
	}
	// If there are too many, the large ones are kept, as random programs may reach the small ones.
	slices.SortStableFunc(sizes, func(a, b *sizeCandidate) int { return b.n - a.n })
	for _, d := range slices.Concat(edited, rest) {
		add(d, false, nil)
	}
	return sizes[:min(len(sizes), maxSizes)]
}

// sizeBudgets holds the time that is left for each class of size.
type sizeBudgets struct{ new, kept, other time.Duration }

// of returns the budget that pays for a size in a round, or nil if it is not tried then.
func (b *sizeBudgets) of(size *sizeCandidate, round int) *time.Duration {
	switch {
	case size.isNew && round < firstRounds:
		return &b.new
	case size.n <= moderateSize:
		return &b.other
	case size.isEdited && size.n < input.MaxCalls && round < firstRounds:
		return &b.kept
	}
	return nil
}

// trySizes gives the function inputs at and beside each size that its code names.
func (f *fuzzer) trySizes(ctx context.Context) error {
	defer func() { f.namedSize = 0 }()
	sizes := f.namedSizes()
	// The small ones go first, as they cost least and make the plainest examples.
	ascending := slices.SortedStableFunc(slices.Values(sizes), func(a, b *sizeCandidate) int { return a.n - b.n })
	stateful := len(f.funcReach[newSide].Variables()) > 0
	budgets := sizeBudgets{new: f.effort.newSizes, kept: keptSizesTime, other: otherSizesTime}
	for round := range allRounds {
		for _, size := range ascending {
			foundEnough := f.has(Failure) || f.has(Value)
			if foundEnough || f.inconclusive >= maxInconclusive || f.wasRestarted() {
				return nil
			}
			left := budgets.of(size, round)
			if left == nil || *left <= 0 || size.slow >= maxSlow {
				continue
			}
			deadline := f.spent + *left
			beside := [firstRounds]int{size.n + 1, size.n, 2*size.n + 1}
			f.namedSize = min(beside[round%firstRounds], input.MaxSize)
			if err := f.trySize(ctx, size, f.generator.Sized(f.basesOfSizes(), f.namedSize, stateful), deadline); err != nil {
				return err
			}
			*left = deadline - f.spent
		}
	}
	for _, size := range sizes {
		tookTooLong := size.slow > 0 || budgets.new <= 0
		if size.isNew && !size.ran && tookTooLong {
			f.unreachedSize = size.n
		}
	}
	return nil
}

// trySize runs programs of one size, one at a time, as far as the first divergence that is worth
// examining.
func (f *fuzzer) trySize(ctx context.Context, size *sizeCandidate, programs []probe.Program, deadline time.Duration) error {
	for _, program := range programs {
		if f.spent > deadline || size.slow >= maxSlow {
			break
		}
		// A count of calls must start from nothing, and a large program should need no history.
		countsCalls := slices.ContainsFunc(program, func(root probe.Value) bool { return root.Times > 0 })
		if countsCalls || f.namedSize > moderateSize {
			f.stop()
		}
		batch, err := f.send(ctx, f.request(program))
		if err != nil {
			return err
		}
		runs := batch[0]
		if runs[oldSide].end != returned {
			size.slow++
			continue
		}
		size.ran = true
		agreed, d := f.classify(program, runs)
		if agreed {
			f.recordSized(size, program, runs)
		}
		if d != nil {
			history := f.history[:max(len(f.history)-1, 0)]
			f.stop()
			return f.examine(ctx, d, history)
		}
	}
	return nil
}

// recordSized takes in a sized program on which the versions agree, and keeps it for the race
// detector if it took a new path.
func (f *fuzzer) recordSized(size *sizeCandidate, program probe.Program, runs [2]run) {
	hasNewFeature := f.tally(program, runs)
	switch {
	case !hasNewFeature:
	case f.namedSize <= moderateSize:
		f.sized = append(f.sized, program)
	case size.isNew && len(f.large) < maxRaceLarge:
		f.large = append(f.large, program)
	}
}
