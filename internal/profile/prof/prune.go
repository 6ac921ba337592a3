package prof

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/google/pprof/profile"
)

// maxFramePattern bounds the time that matching takes. Those that pprof itself
// writes have about 2 KiB.
const maxFramePattern = 16 << 10

// prunedProfile ends the builder's use, and applies the drop_frames and
// keep_frames of the one file that it holds. It works on the tree of stacks, as
// google/pprof would need memory for every frame of every sample.
func (d *decoder) prunedProfile(o *outline) (*Profile, error) {
	drop, keep := o[fieldDropFrames].integer, o[fieldKeepFrames].integer
	if drop == 0 {
		return d.b.profile(), nil
	}
	if err := d.checkStrings(max(drop, keep)); err != nil {
		return nil, fmt.Errorf("invalid profile: drop_frames or keep_frames: %w", err)
	}
	var rule frameRule
	var err error
	if rule.drop, err = framePattern(d.text(drop)); err != nil {
		return nil, fmt.Errorf("invalid profile: drop_frames: %w", err)
	}
	if rule.keep, err = framePattern(d.text(keep)); err != nil {
		return nil, fmt.Errorf("invalid profile: keep_frames: %w", err)
	}
	return d.b.profile().pruned(rule), nil
}

// framePattern returns nil for no pattern.
func framePattern(text string) (*regexp.Regexp, error) {
	switch {
	case text == "":
		return nil, nil
	case len(text) > maxFramePattern:
		return nil, fmt.Errorf("it is over the limit of %d KiB", maxFramePattern>>10)
	}
	return regexp.Compile("^(" + text + ")$")
}

type frameRule struct{ drop, keep *regexp.Regexp }

// drops asks google/pprof, which has rules of its own for the part of a name that is matched.
func (r frameRule) drops(function string) bool {
	if r.drop == nil {
		return false
	}
	callee := &profile.Location{ID: 1, Line: []profile.Line{{Function: &profile.Function{Name: function}}}}
	call := &profile.Sample{Location: []*profile.Location{callee, {ID: 2}}}
	(&profile.Profile{Location: call.Location, Sample: []*profile.Sample{call}}).Prune(r.drop, r.keep)
	return len(call.Location) == 1
}

// pruned ends each stack before its first dropped function. As in pprof, those at
// the root of a stack stay, or nothing would be left of it.
func (p *Profile) pruned(rule frameRule) *Profile {
	isDropped := make([]bool, len(p.functions))
	for id, fn := range p.functions {
		isDropped[id] = rule.drops(p.strings[fn.name])
	}
	draft := *p
	draft.locations, draft.samples = slices.Clone(p.locations), slices.Clone(p.samples)
	dropsSome, dropsAll := make([]bool, len(p.locations)), make([]bool, len(p.locations))
	for id, loc := range p.locations {
		for i, l := range slices.Backward(p.lines[loc.first:loc.end]) {
			if !isDropped[l.function] {
				continue
			}
			caller := loc.first + lineID(i) + 1
			dropsSome[id], dropsAll[id] = true, caller == loc.end
			if caller < loc.end {
				draft.locations[id].first = caller
			}
			break
		}
	}

	ends := make([]stackID, len(p.stacks)) // where each is cut, or 0
	isPastRoot := make([]bool, len(p.stacks))
	for id := stackID(1); int(id) < len(p.stacks); id++ {
		caller, leaf := p.stacks[id].caller, p.stacks[id].leaf
		isPastRoot[id] = isPastRoot[caller] || !dropsSome[leaf]
		switch {
		case ends[caller] != 0 || !isPastRoot[caller]:
			ends[id] = ends[caller]
		case dropsAll[leaf]:
			ends[id] = caller
		case dropsSome[leaf]:
			ends[id] = id
		}
	}
	for i, s := range p.samples {
		if end := ends[s.stack]; end != 0 {
			draft.samples[i].stack = end
		}
	}
	b := newBuilder()
	_ = b.add(&draft) // An empty builder takes any profile.
	return b.profile()
}
