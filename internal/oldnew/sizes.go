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
	sizedFuel, sizedPatience = 64 << 20, 2 * time.Second
	// The longest texts need more, for work that is linear.
	fuelPerByte = 16
	// Up to this size quadratic work fits in confirmFuel, so a program that uses that up is stuck.
	// Such programs are also cheap enough for the race detector.
	moderateSize = 10_000
	// Of the larger ones it gets these many. They may take so many times as long, there and from hugeSize on.
	maxRaceLarge, largePatience = 2, 5
	hugeSize                    = 1 << 19
)

// A size is a number in the code, at which it may take another path.
type size struct {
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
func (t *trial) namedSizes() (sizes []*size) {
	add := func(d *code.Decl, isNew bool, skip []int64) {
		for _, n := range slices.Concat(d.Numbers(), d.Wraps()) {
			known := slices.ContainsFunc(sizes, func(s *size) bool { return int64(s.n) == n })
			if isSize(n) && !known && !slices.Contains(skip, n) {
				sizes = append(sizes, &size{n: int(n), isNew: isNew, isEdited: t.pair.New.IsOwn(d.Path) && t.pair.Edited(d.Key)})
			}
		}
	}
	var edited, added, rest []*code.Decl
	for _, d := range t.own[after].Decls() {
		switch {
		case t.pair.New.IsOwn(d.Path) && t.pair.Edited(d.Key):
			edited = append(edited, d)
		case !t.own[before].Has(d.Key):
			added = append(added, d)
		case t.pair.New.IsOwn(d.Path):
			rest = append(rest, d)
		}
	}
	for _, d := range slices.Concat(edited, added) {
		var old []int64
		if t.own[before].Has(d.Key) {
			was := t.pair.Old.Decl(d.Key)
			old = slices.Concat(was.Numbers(), was.Wraps())
		}
		add(d, true, old)
	}
	// The random search may reach the small ones.
	slices.SortStableFunc(sizes, func(a, b *size) int { return b.n - a.n })
	for _, d := range slices.Concat(edited, rest) {
		add(d, false, nil)
	}
	return sizes[:min(len(sizes), maxSizes)]
}

// trySizes gives the function inputs at and beside each size that its code names.
func (s *search) trySizes(ctx context.Context) error {
	defer func() { s.size = 0 }()
	sizes, stateful := s.namedSizes(), len(s.own[after].Variables()) > 0
	leftForNew, leftForKept, leftForOthers := newSizesTime, keptSizesTime, otherSizesTime
	for round := range allRounds {
		// The small ones go first, as they cost least and make the plainest examples.
		for _, z := range slices.SortedStableFunc(slices.Values(sizes), func(a, b *size) int { return a.n - b.n }) {
			if isOver := s.has(Failure) || s.has(Value) || s.doubts >= maxDoubts || s.tried == 0; isOver {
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
			deadline := s.spent + *left
			s.size = min([firstRounds]int{z.n + 1, z.n, 2*z.n + 1}[round%firstRounds], input.MaxSize)
			if err := s.trySize(ctx, z, s.generator.Sized(s.corpus, s.size, stateful), deadline); err != nil {
				return err
			}
			*left = deadline - s.spent
		}
	}
	for _, z := range sizes {
		if z.isNew && !z.ran && (z.slow > 0 || leftForNew <= 0) {
			s.unreachedSize = z.n
		}
	}
	return nil
}

func (s *search) trySize(ctx context.Context, z *size, programs []probe.Program, deadline time.Duration) error {
	for _, program := range programs {
		if s.spent > deadline || z.slow >= maxSlow {
			break
		}
		// Counts of calls start from nothing, and so does a difference that is found.
		if s.size > moderateSize || slices.ContainsFunc(program, func(root probe.Value) bool { return root.Times > 0 }) {
			s.stop()
		}
		runs, err := s.send(ctx, s.request(program))
		if err != nil {
			return err
		}
		if runs[0][before].end != returned {
			z.slow++
			continue
		}
		z.ran = true
		agreed, news := s.weigh(program, runs[0])
		switch isNew := agreed && s.tally(program, runs[0]); {
		case isNew && s.size <= moderateSize:
			s.sized = append(s.sized, program)
		case isNew && z.isNew && len(s.large) < maxRaceLarge:
			s.large = append(s.large, program)
		}
		if news != nil {
			history := s.history[:max(len(s.history)-1, 0)]
			s.stop()
			return s.examine(ctx, news, history)
		}
	}
	return nil
}
