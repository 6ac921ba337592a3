package oldnew

// This file tries a cache's bound on each class of input, as eviction may miss some of them.

import (
	"context"
	"errors"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/code"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// maxClasses bounds the programs that stand for classes of input.
	maxClasses = 48
	// A cache is taken to be full after as many turns as the code names, within these.
	minFilling, maxFilling = 256, 8 << 10
)

// addsEvictingCache reports whether the change both adds under an open key and lets go of something.
func (e exposure) addsEvictingCache() bool {
	return slices.ContainsFunc(e.added, func(k code.Keeping) bool { return k.OpenKey }) &&
		slices.ContainsFunc(e.added, func(k code.Keeping) bool { return k.Act == code.Releases })
}

// findUnevicted gives a cache the variations of one program after another. Each first fills it, and
// must then leave the heap level. In a mix of all, a rare class would rise too slowly to be seen.
func (s *soaker) findUnevicted(ctx context.Context) error {
	if !s.addsEvictingCache() || s.hasFound(Leak, Background) {
		return nil
	}
	filling := minFilling
	for _, n := range s.bounds[newSide] {
		if n <= maxFilling {
			filling = max(filling, int(n))
		}
	}
	var soaks []probe.Soak
	for _, program := range s.classes {
		soaks = append(soaks, s.plan.Soaks(program)...)
	}
	session := soakSession{soaker: s, side: newSide}
	defer session.stop()
	followed := 0
	for i, soak := range soaks {
		if session.spent > s.screening || followed == maxFamilies {
			break
		}
		soak.Steps, soak.From = soak.Steps[:min(len(soak.Steps), int(probe.Ways))], i*maxFilling
		isRising, err := session.risesWhenFull(ctx, soak, filling)
		if err != nil && !errors.Is(err, errEnded) {
			return err
		}
		if !isRising {
			continue
		}
		followed++
		before := len(s.found)
		if err := s.follow(ctx, []candidate{{Soak: soak}}); err != nil && !errors.Is(err, errEnded) || s.hasFound(Growth) {
			return err
		}
		s.found = s.found[:before] // a bound is for the mix of all classes to state
	}
	return nil
}

func (ss *soakSession) risesWhenFull(ctx context.Context, soak probe.Soak, filling int) (bool, error) {
	tally, err := ss.run(ctx, probe.Stint{Soak: &soak, Stages: []int{3 * filling, 2 * filling, 4 * filling}, Budget: ss.screening / 4})
	if err != nil {
		return false, err
	}
	full, midway, last := tally.Censuses[0].Live, tally.Censuses[1].Live, tally.Censuses[2].Live
	return midway-full > levelSlack/2 && last-midway > max(levelSlack, midway-full), nil
}

// classesOf returns modest programs that reach a new keeping. Those that the tests make come
// first, as they have the spellings that matter to the user.
func classesOf(all []covering, weights []int64) []probe.Program {
	var recorded, generated []covering
	for _, c := range all {
		switch {
		case c.size > modestSize || c.weight(weights) < keepingWeight:
		case c.isRecorded:
			recorded = append(recorded, c)
		default:
			generated = append(generated, c)
		}
	}
	return programsOf(slices.Concat(recorded, greedyCover(generated, weights, maxCover), spread(generated, maxClasses)))
}
