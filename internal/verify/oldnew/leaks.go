package oldnew

// This file finds goroutines that pile up.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/verify/oldnew/probe"
)

const (
	// A pool of more than maxGoroutines workers is taken for a leak.
	maxGoroutines = 2048
	// lingering is how long timers get to fire, and goroutines that wait for one to end.
	lingering = 1100 * time.Millisecond
)

// findLeak follows the candidates that left goroutines behind only in the new version.
func (s *soaker) findLeak(ctx context.Context, rising []candidate) error {
	leaking := subset.Where(rising, func(c candidate) bool { return c.rates[newSide].goroutines > 0 && c.rates[oldSide].goroutines == 0 })
	for _, group := range grouped(leaking) {
		if err := s.followGoroutines(ctx, merged(group)); err != nil || s.hasFound(Leak) {
			return err
		}
	}
	return nil
}

// followGoroutines doubles a soak's turns until its goroutines are level, or clearly never will be.
func (s *soaker) followGoroutines(ctx context.Context, soak probe.Soak) error {
	session := soakSession{soaker: s, side: newSide}
	defer session.stop()
	tally, err := session.run(ctx, probe.Stint{Soak: &soak, Stages: []int{0}})
	if err != nil {
		return err
	}
	first := tally.Censuses[0]
	last := first
	for last.Goroutines-first.Goroutines <= maxGoroutines && session.spent < risingTime {
		tally, err = session.run(ctx, probe.Stint{Stages: []int{max(last.Turns, screenTurns)}, Budget: risingTime})
		if err != nil {
			return err
		}
		if tally.Censuses[0].Goroutines <= last.Goroutines {
			s.stateWorkers(last.Goroutines - first.Goroutines)
			return nil
		}
		last = tally.Censuses[0]
	}
	if tally, err = session.run(ctx, probe.Stint{Stages: []int{0}, Linger: lingering, Dump: true}); err != nil {
		return err
	}
	left := tally.Censuses[0].Goroutines - first.Goroutines
	if 2*left <= last.Goroutines-first.Goroutines {
		s.report(Holds, fmt.Sprintf("%s leaves goroutines that outlast the call by up to a second, as in %s", s.decl.Name, s.example(soak)), "")
		return nil
	}
	s.report(Leak, fmt.Sprintf("%s leaks goroutines: %d were left after %d calls such as %s%s", s.decl.Name, left, last.Turns, s.example(soak), s.origin(tally.Censuses[0].Dump)),
		"make each end on every path, an error and an early stop included")
	return nil
}

// stateWorkers notes a fixed number of goroutines, once.
func (s *soaker) stateWorkers(n int) {
	const holder = "goroutines"
	if n > 0 && !slices.ContainsFunc(s.found, func(m measured) bool { return m.holder == holder }) {
		message := fmt.Sprintf("%s leaves %s running, and no more with more calls", s.decl.Name, unit.Plural(n, "goroutine"))
		s.found = append(s.found, measured{Footprint: Footprint{Kind: Holds, Message: message}, holder: holder})
	}
}

// origin says where most of the goroutines in a dump were started, and what they wait for.
func (s *soaker) origin(dump string) string {
	counts := map[string]int{}
	for _, g := range symbol.ParseDump(dump) {
		// The standard library starts some for the user, as WaitGroup.Go does.
		frames := append(slices.Clone(g.Stack), g.CreatedBy)
		for _, frame := range slices.Backward(frames) {
			if frame.File != "" && !s.pair.New.IsStandard(symbol.Package(frame.Function)) {
				state, _, _ := strings.Cut(g.State, ",")
				counts[fmt.Sprintf("; they were started at %s, and wait in %q", s.lineOf(frame.File, frame.Line), state)]++
				break
			}
		}
	}
	if len(counts) == 0 {
		return ""
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })
}
