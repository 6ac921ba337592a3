package oldnew

// This file finds memory that stays for no good reason, although it does not grow with the calls:
// behind a result that a caller keeps, or after one large input.

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/input"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// Of minPinTurns results, or as many more as a named size of a slab calls for, heldResults are held.
	minPinTurns, maxPinTurns, heldResults = 8 << 10, 256 << 10, 32
	// Where that shows a slab, they are held this many times further apart, to see all of one.
	furtherApart = 16
	// A result pins if it keeps pinFactor times what it does when all are held, and what the old one
	// does. That is stated from statedPin bytes, and is a fault from maxPin.
	pinFactor, statedPin, maxPin = 8, 512, 8 << 10
	// maxPinPrograms bounds those whose results are held.
	maxPinPrograms = 12

	// An enlargement is screened at screenedSize bytes, and confirmed at largeSize or past any named
	// bound, unless that takes more than largestSize.
	screenedSize, largeSize, largestSize = 32 << 10, 1 << 20, 32 << 20
	// What stays counts from a part in keptPart of the input.
	keptPart = 8
	// maxScreenedLarge bounds the enlargements that are tried.
	maxScreenedLarge = 24
)

// findPinning holds one result in many, as a caller does that filters them.
func (s *soaker) findPinning(ctx context.Context, programs []probe.Program) error {
	stores := slices.ContainsFunc(s.added, func(k code.Keeping) bool {
		return (k.Act == code.Stores || k.Act == code.Adds) && !k.OpenKey && (k.Holder != nil || len(s.variables) > 0)
	})
	if !stores || s.hasFound(Growth, Leak) {
		return nil
	}
	turns := minPinTurns
	for _, n := range s.bounds[newSide] {
		turns = max(turns, int(min(4*n, maxPinTurns)))
	}
	session := soakSession{soaker: s, side: newSide}
	defer session.stop()
	for _, program := range programs[:min(len(programs), maxPinPrograms)] {
		for _, soak := range s.plan.Soaks(program) {
			if session.spent > s.screening {
				return nil
			}
			// The texts stay as they are, and so valid.
			soak.Steps, soak.HoldEvery = []probe.Step{{Calls: soak.Steps[0].Calls}}, turns/heldResults
			if isPinning, err := s.examinePinning(ctx, &session, soak, turns); isPinning || err != nil && !errors.Is(err, errEnded) {
				return err
			}
		}
	}
	return nil
}

func (s *soaker) examinePinning(ctx context.Context, session *soakSession, soak probe.Soak, turns int) (isPinning bool, _ error) {
	stint := probe.Stint{Soak: &soak, Stages: []int{turns}, Budget: s.screening / 4}
	sparse, err := pinnedByEach(session.run(ctx, stint))
	if err != nil || sparse < statedPin {
		return false, err
	}
	every := soak
	every.HoldEvery = 1
	dense, err := pinnedByEach(session.run(ctx, probe.Stint{Soak: &every, Stages: []int{minPinTurns}, Budget: stint.Budget}))
	if err != nil || dense == 0 || sparse < pinFactor*dense {
		return false, err
	}
	before, err := pinnedByEach(s.runAlone(ctx, oldSide, stint))
	if err != nil || sparse < pinFactor*before {
		return false, err
	}
	rare := soak
	rare.HoldEvery *= furtherApart
	whole, err := pinnedByEach(session.run(ctx, probe.Stint{Soak: &rare, Stages: []int{turns * furtherApart / 4}, Budget: risingTime}))
	if err != nil {
		return false, err
	}
	if whole > sparse {
		soak, sparse = rare, whole
	}
	message := fmt.Sprintf("a result of %s keeps others alive: if a caller holds one in %d, each keeps %s where the old one kept %s, as after %s",
		s.decl.Name, soak.HoldEvery, unit.Size(float64(sparse)), unit.Size(float64(before)), s.example(soak))
	if sparse < maxPin {
		s.report(Holds, message, "")
	} else {
		s.report(Growth, message, "allocate each result by itself, or from slabs of a few KiB")
	}
	return true, nil
}

// pinnedByEach returns 0 if too few results were held to tell.
func pinnedByEach(tally *probe.Tally, err error) (bytes int64, _ error) {
	const fewest = 4
	if err != nil || tally.Censuses[0].Held < fewest {
		return 0, err
	}
	return tally.Censuses[0].Pinned / int64(tally.Censuses[0].Held), nil
}

// mayKeepScratch reports whether the change stores in a package variable that is no pool and no cache by key.
func (e exposure) mayKeepScratch() bool {
	isShared := func(k code.Keeping) bool {
		return (isGlobal(k.Holder) || len(e.variables) > len(e.pools())) && !slices.Contains(e.pools(), k.Holder) && !k.OpenKey
	}
	return slices.ContainsFunc(e.added, isShared)
}

// findHighWater looks for a package variable that stays as large as the largest input made it.
func (s *soaker) findHighWater(ctx context.Context, seeds []probe.Program) error {
	if !s.mayKeepScratch() || s.hasFound(Growth, Leak) {
		return nil
	}
	enlargements := s.enlargementsOf(seeds)
	session := soakSession{soaker: s, side: newSide}
	defer session.stop()
	for _, e := range enlargements[:min(len(enlargements), maxScreenedLarge)] {
		if session.spent > s.screening {
			break
		}
		kept, err := session.keptAfter(ctx, e, 1, screenedSize/e.Unit)
		if err == nil && kept[1]-kept[0] > screenedSize/keptPart {
			session.stop() // what it has kept would hide the next one's
			err = s.confirmHighWater(ctx, e)
			session.spent += s.screening / 2
		}
		if err != nil && !errors.Is(err, errEnded) || s.hasFound(Growth) {
			return err
		}
	}
	return nil
}

// confirmHighWater follows a large input with a smaller one, and that with many tiny ones. A cache
// adds the second, a memo of the last call drops the first, and a buffer may shrink in the end.
func (s *soaker) confirmHighWater(ctx context.Context, e input.Enlargement) error {
	length := largeSize / e.Unit
	for _, n := range s.bounds[newSide] {
		if n <= maxHeld {
			length = max(length, 2*int(n))
		}
	}
	if length*e.Unit > largestSize {
		return nil
	}
	var stays [2]int64
	for _, side := range []int{newSide, oldSide} {
		session := soakSession{soaker: s, side: side}
		kept, err := session.keptAfter(ctx, e, 1, length, length/2, 1)
		session.stop()
		if err != nil {
			return err
		}
		large, second := kept[1]-kept[0], kept[2]-kept[0]
		stays[side] = kept[3] - kept[0]
		isReused := max(second-large, large-second) < large/4 && 2*stays[side] > large
		if side == newSide && (!isReused || large < int64(length*e.Unit/keptPart)) {
			return nil
		}
	}
	if stays[newSide] > pinFactor*stays[oldSide] {
		s.report(Growth, fmt.Sprintf("%s keeps as much%s as its largest input needs, for good: %s stayed after one input of %s, and many small ones such as %s",
			s.decl.Name, s.holders(false), unit.Size(float64(stays[newSide])), unit.Size(float64(length*e.Unit)), s.example(s.dropping([]probe.Program{e.At(1)}))),
			"drop a buffer that has grown past a limit, or keep it in a sync.Pool")
	}
	return nil
}

// keptAfter returns the live bytes after each of some lengths, in turn. A length of 1 is repeated.
func (ss *soakSession) keptAfter(ctx context.Context, e input.Enlargement, lengths ...int) (kept []int64, _ error) {
	for i, length := range lengths {
		soak, turns := ss.dropping([]probe.Program{e.At(length)}), 1
		if length == 1 && i > 0 {
			turns = levelTurns
		}
		if _, err := ss.run(ctx, probe.Stint{Soak: &soak, Stages: []int{turns}, Budget: levelTime}); err != nil {
			return nil, err
		}
		// The probe holds a soak's input until it gets the next.
		tally, err := ss.run(ctx, probe.Stint{Soak: &probe.Soak{}, Stages: []int{0}})
		if err != nil {
			return nil, err
		}
		kept = append(kept, tally.Censuses[0].Live)
	}
	return kept, nil
}
