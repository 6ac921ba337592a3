package fix

import (
	"context"
	"slices"

	"github.com/whet/whet/internal/bench"
	"github.com/whet/whet/internal/unit"
)

// tryWave holds a contest for the hottest site, and for each other that can share
// its builds, and keeps the winners. Each is measured on benchmarks that run none
// of the others, so its evidence is its own.
func (s *search) tryWave(ctx context.Context, due []hotSite) error {
	if err := s.trace(ctx); err != nil {
		return err
	}
	var wave []*contest
	for _, site := range due {
		c := newContest(site, due)
		if slices.ContainsFunc(wave, func(other *contest) bool { return s.disturbs(c, other) || s.disturbs(other, c) }) {
			continue
		}
		if err := s.enter(c, site); err != nil {
			return err
		}
		wave = append(wave, c)
	}
	for round := 0; ; round++ {
		open := slices.DeleteFunc(slices.Clone(wave), func(c *contest) bool { return round >= len(c.options) || round > 0 && !c.begun() })
		if len(open) == 0 {
			break
		}
		if err := s.tryBatch(ctx, open, round); err != nil {
			return err
		}
	}
	for _, c := range wave {
		if err := s.settle(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// disturbs reports whether a contest's rewrites would show in another's benchmarks.
func (s *search) disturbs(c, other *contest) bool {
	return slices.ContainsFunc(other.benchmarks, func(b bench.Benchmark) bool { return s.runs(b, c.function) })
}

// tryBatch measures one option of each contest in one build. It splits a batch
// only if that cannot be built.
func (s *search) tryBatch(ctx context.Context, batch []*contest, round int) error {
	v, err := s.build(ctx, batch, round)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isUnfit(err) && len(batch) > 1:
		if err := s.tryBatch(ctx, batch[:len(batch)/2], round); err != nil {
			return err
		}
		return s.tryBatch(ctx, batch[len(batch)/2:], round)
	case isUnfit(err):
		batch[0].options[round].reason = err.Error()
		return nil
	case err != nil:
		return err
	}
	for i, c := range batch {
		// A pause leaves contests that have not begun, and lets the others end.
		if i > 0 && round == 0 && s.isPaused() {
			break
		}
		if err := s.tryOption(ctx, c, c.options[round], v); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) build(ctx context.Context, batch []*contest, round int) (*version, error) {
	s.opts.Status("building %s (%d kept so far)", unit.Plural(len(batch), "rewrite"), len(s.kept))
	var edits []edit
	var pkgs []string
	for _, c := range batch {
		edits, pkgs = append(edits, c.options[round].edits()...), append(pkgs, c.benchmarks[0].Package)
	}
	v, err := s.apply(ctx, s.current, edits...)
	if err != nil {
		return nil, err
	}
	if err := v.suite.Build(ctx, pkgs...); err != nil {
		return nil, doesNotCompile(err)
	}
	return v, nil
}
