package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/whet/whet/internal/base/subset"
	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/explain"
)

// An edit has saved memory if its function is spared this part of what its site allocated.
// Less may be the tiny objects that share a block, which a profile charges to any of them.
const leastSaving = 0.1

// A bundler finds which members of some bundles to keep. The bundles share its builds, so no
// witness may run the edits of another bundle.
type bundler struct {
	project  project
	editor   *editor
	profiler *profiler
	base     *version // that the bundles are added to

	kept []*member // of all the bundles, in the order that they joined
}

// try leaves each bundle with the members to keep, and with the evidence of their gain.
func (b *bundler) try(ctx context.Context, bundles []*bundle) error {
	if err := b.keepSavers(ctx, bundles); err != nil {
		return err
	}
	harmful, err := b.addPartsAndMeasure(ctx, bundles)
	if err != nil || len(harmful) == 0 {
		return err
	}
	_, err = b.addPartsAndMeasure(ctx, harmful)
	return err
}

// keepSavers builds the edits of all the sites that allocate, and keeps those whose
// functions then allocate less. Counts of allocations have no noise, so one profile will do.
func (b *bundler) keepSavers(ctx context.Context, bundles []*bundle) error {
	before := map[*bundle]*profile{}
	var allocating []*member
	for _, each := range bundles {
		if err := b.profiler.refresh(ctx, b.base, each.witness); err != nil {
			return err
		}
		before[each] = b.profiler.latest[each.witness]
		allocating = append(allocating, subset.Where(each.members, func(m *member) bool {
			return before[each].memory[m.id] != explain.Cost{}
		})...)
		each.restart(nil)
	}
	if len(allocating) == 0 {
		return nil
	}
	v, err := b.build(ctx, bundles, allocating)
	if isInapplicable(err) {
		return nil // the parts will show which is at fault
	}
	if err != nil {
		return err
	}
	for _, each := range bundles {
		err := b.profiler.refresh(ctx, v, each.witness)
		if failureIn(v, err) != nil {
			continue
		}
		if err != nil {
			return err
		}
		savers := subset.Where(each.members, func(m *member) bool {
			m.saving = b.savingOf(m, v, before[each], b.profiler.latest[each.witness])
			return m.saving != explain.Cost{}
		})
		each.restart(savers)
		b.kept = append(b.kept, savers...)
	}
	return nil
}

// savingOf returns the memory that a member's edit saves, or zero if that is not clear.
//
// The edited functions must allocate less both on their own lines, which an edit of a callee
// does not change, and with all that they call, which moving code to a helper does not. The
// other edits of those functions may have saved all that their sites allocated.
func (b *bundler) savingOf(m *member, v *version, before, after *profile) explain.Cost {
	e := m.record.edit
	if !v.has(e) {
		return explain.Cost{}
	}
	functions := v.functionsOf(e)
	own := b.profiler.ownMemory(before, functions)
	own.Add(b.profiler.ownMemory(after, functions), -1)
	for _, other := range v.since(b.base) {
		if other != e && v.overlap(e, other) {
			own.Add(before.memory[other.site], -1)
			m.sharesFunction = true
		}
	}
	within, _ := b.profiler.functionCost(before, functions...)
	withinNow, _ := b.profiler.functionCost(after, functions...)
	within.Add(withinNow, -1)

	site := before.memory[m.id]
	saving := explain.Cost{Bytes: min(own.Bytes, within.Bytes, site.Bytes), Allocs: min(own.Allocs, within.Allocs, site.Allocs)}
	if saving.Share(site) < leastSaving {
		return explain.Cost{}
	}
	return saving
}

// addPartsAndMeasure tries the parts of each bundle, and then measures what it has kept.
// A bundle that shows no gain loses all. If it did harm, an edit that saves memory may be
// the cause, so it is returned with new parts, in which those too must earn their place by time.
func (b *bundler) addPartsAndMeasure(ctx context.Context, bundles []*bundle) (harmful []*bundle, _ error) {
	for {
		unfinished := subset.Where(bundles, func(each *bundle) bool { return len(each.parts) > 0 })
		if len(unfinished) == 0 {
			break
		}
		if err := b.addPart(ctx, unfinished); err != nil {
			return nil, err
		}
	}
	v, err := b.build(ctx, bundles, b.kept)
	if err != nil && !isInapplicable(err) {
		return nil, err
	}
	for _, each := range bundles {
		if err != nil {
			each.ofKept = evidence{harmed: true, reason: err.Error()}
		} else if err := b.measure(ctx, each, v); err != nil {
			return nil, err
		}
		if each.ofKept.gained {
			continue
		}
		hasSaver := slices.ContainsFunc(each.kept, func(m *member) bool { return m.saving != explain.Cost{} })
		if each.ofKept.harmed && hasSaver && len(each.kept) > 1 {
			harmful, each.parts = append(harmful, each), halves(each.kept)
		}
		b.giveUp(each)
	}
	return harmful, nil
}

func (b *bundler) measure(ctx context.Context, each *bundle, v *version) (err error) {
	each.kept = subset.Where(each.kept, func(m *member) bool { return v.has(m.record.edit) })
	if len(each.kept) == 0 || each.measuredIn == v {
		return nil
	}
	b.project.status("measuring a bundle of %s in %s", unit.Plural(len(each.kept), "rewrite"), each.witness)
	each.ofKept, err = seekGain(ctx, b.project, b.base, v, each.kept[0].record.benchmarks)
	return err
}

func (b *bundler) giveUp(each *bundle) {
	lose(each.kept, each.ofKept.reason)
	for _, m := range each.kept {
		m.saving = explain.Cost{}
	}
	b.kept = subset.Where(b.kept, func(m *member) bool { return !slices.Contains(each.kept, m) })
	each.kept = nil
}

// addPart measures the first part of each bundle, in one build. If that cannot be built,
// it tries each half of the bundles, until it has the one that is at fault alone.
func (b *bundler) addPart(ctx context.Context, bundles []*bundle) error {
	members := slices.Clone(b.kept)
	for _, each := range bundles {
		members = append(members, each.parts[0]...)
	}
	without, err := b.editor.applyEach(ctx, b.base, editsOf(b.kept))
	if err != nil {
		return err
	}
	with, err := b.build(ctx, bundles, members)
	switch {
	case isInapplicable(err) && len(bundles) > 1:
		return b.addPart(ctx, halves(bundles)[0])
	case isInapplicable(err):
		bundles[0].settlePart(comparison{harm: err.Error()})
		return nil
	case err != nil:
		return err
	}
	for _, each := range bundles {
		if err := b.measurePart(ctx, each, without, with); err != nil {
			return err
		}
	}
	return nil
}

func (b *bundler) measurePart(ctx context.Context, each *bundle, without, with *version) error {
	// A member that an earlier one has replaced is not measured, and so may be tried again.
	each.parts[0] = subset.Where(each.parts[0], func(m *member) bool { return with.has(m.record.edit) })
	if len(each.parts[0]) == 0 {
		each.parts = each.parts[1:]
		return nil
	}
	b.project.status("trying %s in %s (%d kept so far)",
		unit.Plural(len(each.parts[0]), "small rewrite"), each.witness, len(without.edits))
	c, err := compareVersions(ctx, b.project, without, with, each.witness, onceSignIsDecided)
	if failure := failureIn(without, err); failure != nil && without != b.base {
		c, err = comparison{harm: failure.harm()}, nil // a saver's doing, which the sum will show
	}
	if err != nil {
		return err
	}
	known := len(each.kept)
	each.settlePart(c)
	b.kept = append(b.kept, each.kept[known:]...)
	if without == b.base && c.isGain() {
		each.ofKept, each.measuredIn = gainIn(c.outcome), with
	}
	return nil
}

// build makes the base with those of the members' edits that can be made together. The
// error may be an [*inapplicableError].
func (b *bundler) build(ctx context.Context, bundles []*bundle, members []*member) (*version, error) {
	b.project.status("building %s (%d kept so far)", unit.Plural(len(members), "small rewrite"), len(b.base.edits))
	v, err := b.editor.applyEach(ctx, b.base, editsOf(members))
	if err != nil || v == b.base {
		return v, err
	}
	var pkgs []string
	for _, each := range bundles {
		pkgs = append(pkgs, each.witness.Package)
	}
	if err := b.project.build(ctx, v, pkgs); err != nil {
		return nil, cmp.Or(ctx.Err(), error(doesNotCompile(err)))
	}
	return v, nil
}
