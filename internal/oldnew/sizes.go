package oldnew

import (
	"context"
	"slices"
	"time"

	"github.com/whet/whet/internal/oldnew/code"
	"github.com/whet/whet/internal/oldnew/input"
	"github.com/whet/whet/internal/oldnew/probe"
)

const (
	// Ordinary inputs have every size below this.
	smallestSize = 8
	// A table of constants must not use up the time. New numbers come first.
	maxSizes = 12
	// A number that only the new code names gets the first rounds, which have each size beside
	// it, within newSizesTime. A large one that edited code still names gets them within
	// keptSizesTime, as nothing else would reach it. All else has to fit in otherSizesTime.
	firstRounds, allRounds                      = 3, 12
	newSizesTime, keptSizesTime, otherSizesTime = 4 * time.Second, time.Second / 2, time.Second / 10
	// A size is given up once the old code has failed to finish so many programs of it.
	maxSlow = 2
	// These let work that is quadratic at 4,096 finish, and end it soon at 65,536.
	sizedFuel, sizedTimeout = 64 << 20, 2 * time.Second
	// The longest texts need more, for work that is linear.
	fuelPerByte = 16
	// Up to this size quadratic work fits in confirmFuel, so a program that uses that up is stuck.
	// Such programs are also cheap enough for the race detector.
	moderateSize = 10_000
	// Of the larger ones it gets these many. They may take so many times as long, there and from hugeSize on.
	maxRaceLarge, largeTimeoutFactor = 2, 5
	hugeSize                         = 1 << 19
)

// A sizeCandidate is a number in the code, at which it may take another path.
type sizeCandidate struct {
	n        int
	isNew    bool // the old code does not name it, or not in the same place
	isEdited bool // edited code names it
	ran      bool
	slow     int // the programs of this size that the old code could not finish
}

// isSize leaves out the huge numbers that are not round, as the multipliers of hashes are not.
func isSize(n int64) bool {
	return smallestSize <= n && n < input.MaxSize && (n < input.MaxCalls || n%1000 == 0 || n%1024 == 0)
}

// namedSizes returns those in all that the new function can reach, the most telling first.
func (t *fuzzTarget) namedSizes() (sizes []*sizeCandidate) {
	add := func(d *code.Decl, isNew bool, skip []int64) {
		for _, n := range slices.Concat(d.Numbers(), d.Wraps()) {
			known := slices.ContainsFunc(sizes, func(s *sizeCandidate) bool { return int64(s.n) == n })
			if isSize(n) && !known && !slices.Contains(skip, n) {
				sizes = append(sizes, &sizeCandidate{n: int(n), isNew: isNew, isEdited: t.pair.New.IsOwn(d.Path) && t.pair.Edited(d.Key)})
			}
		}
	}
	var edited, added, rest []*code.Decl
	for _, d := range t.funcReach[newSide].Decls() {
		switch {
		case t.pair.New.IsOwn(d.Path) && t.pair.Edited(d.Key):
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
	// The random search may reach the small ones.
	slices.SortStableFunc(sizes, func(a, b *sizeCandidate) int { return b.n - a.n })
	for _, d := range slices.Concat(edited, rest) {
		add(d, false, nil)
	}
	return sizes[:min(len(sizes), maxSizes)]
}

// trySizes gives the function inputs at and beside each size that its code names.
func (f *fuzzer) trySizes(ctx context.Context) error {
	defer func() { f.namedSize = 0 }()
	sizes, stateful := f.namedSizes(), len(f.funcReach[newSide].Variables()) > 0
	leftForNew, leftForKept, leftForOthers := newSizesTime, keptSizesTime, otherSizesTime
	for round := range allRounds {
		// The small ones go first, as they cost least and make the plainest examples.
		for _, z := range slices.SortedStableFunc(slices.Values(sizes), func(a, b *sizeCandidate) int { return a.n - b.n }) {
			if isOver := f.has(Failure) || f.has(Value) || f.inconclusive >= maxInconclusive || f.tried == 0; isOver {
				return nil
			}
			left := &leftForOthers
			switch isLarge := z.n > moderateSize; {
			case z.isNew && round < firstRounds:
				left = &leftForNew
			case z.isEdited && isLarge && z.n < input.MaxCalls && round < firstRounds:
				left = &leftForKept
			case isLarge:
				continue
			}
			if *left <= 0 || z.slow >= maxSlow {
				continue
			}
			deadline := f.spent + *left
			f.namedSize = min([firstRounds]int{z.n + 1, z.n, 2*z.n + 1}[round%firstRounds], input.MaxSize)
			if err := f.trySize(ctx, z, f.generator.Sized(f.corpus, f.namedSize, stateful), deadline); err != nil {
				return err
			}
			*left = deadline - f.spent
		}
	}
	for _, z := range sizes {
		if z.isNew && !z.ran && (z.slow > 0 || leftForNew <= 0) {
			f.unreachedSize = z.n
		}
	}
	return nil
}

func (f *fuzzer) trySize(ctx context.Context, z *sizeCandidate, programs []probe.Program, deadline time.Duration) error {
	for _, program := range programs {
		if f.spent > deadline || z.slow >= maxSlow {
			break
		}
		// Counts of calls start from nothing, and so does a difference that is found.
		if f.namedSize > moderateSize || slices.ContainsFunc(program, func(root probe.Value) bool { return root.Times > 0 }) {
			f.stop()
		}
		runs, err := f.send(ctx, f.request(program))
		if err != nil {
			return err
		}
		if runs[0][oldSide].end != returned {
			z.slow++
			continue
		}
		z.ran = true
		agreed, news := f.classify(program, runs[0])
		switch isNew := agreed && f.tally(program, runs[0]); {
		case isNew && f.namedSize <= moderateSize:
			f.sized = append(f.sized, program)
		case isNew && z.isNew && len(f.large) < maxRaceLarge:
			f.large = append(f.large, program)
		}
		if news != nil {
			history := f.history[:max(len(f.history)-1, 0)]
			f.stop()
			return f.examine(ctx, news, history)
		}
	}
	return nil
}
