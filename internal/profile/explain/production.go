package explain

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/prof"
)

// A Profile is one that was taken elsewhere, with the name to show for it.
type Profile struct {
	Name string
	*prof.Profile
}

// Profiles explains CPU, heap, mutex or block profiles against the source of the
// packages that the patterns name, or with none of all the user's.
func Profiles(ctx context.Context, ws *workspace.Workspace, patterns []string, profiles []Profile) (*Report, error) {
	e, err := New(ctx, ws.Head, nil)
	if err != nil {
		return nil, err
	}
	if len(patterns) > 0 {
		if e.Packages, err = ws.Head.ListValid(ctx, patterns); err != nil {
			return nil, err
		}
		e.code = source.NewCode(ws.Head, e.Packages)
	}
	tallies, err := e.TallyProfiles(ws.Head, profiles)
	if err != nil {
		return nil, err
	}
	described, err := e.Describe(ctx, tallies)
	for _, b := range described {
		if b.Collector != nil {
			b.Collector.Try = b.Collector.TryCommand([]string{"./..."}) // a profile names no workload
		}
	}
	return &Report{Benchmarks: described}, err
}

// TallyProfiles sums each profile by the lines of a tree.
func (e *Explainer) TallyProfiles(tree *workspace.Tree, profiles []Profile) (tallies []*Tally, err error) {
	tallies = make([]*Tally, len(profiles))
	for i, p := range profiles {
		if tallies[i], err = e.tallyProfile(tree, p); err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return tallies, nil
}

func (e *Explainer) tallyProfile(tree *workspace.Tree, p Profile) (*Tally, error) {
	t := newTally(e.sourceOf(tree), bench.Benchmark{Name: p.Name})
	t.profile = true
	read := costReader(p.Profile)
	count, counted := p.TypeIndex("samples")
	named := false
	for sample := range p.Samples() {
		if len(sample.Stack) > 0 && sample.Stack[0].File != "" {
			named = true
		}
		cost := read(sample.Values)
		t.total.Add(cost, 1)
		switch {
		case cost.Ns == 0:
			t.charge(sample.Stack, t.source.ownFrames(sample.Stack), cost)
		case counted:
			t.addCPU(sample.Stack, float64(sample.Values[count]), cost.Ns)
		default:
			t.addCPU(sample.Stack, 1, cost.Ns)
		}
	}
	if t.total == (Cost{}) {
		var names []string
		for _, sampleType := range p.Types() {
			names = append(names, sampleType.Name)
		}
		return nil, fmt.Errorf("it records no CPU time, allocations or waiting (its sample types are %s); "+
			"give a CPU, heap, mutex or block profile taken under load", strings.Join(names, ", "))
	}
	if !named {
		return nil, errors.New("it names no source files; if it is the text of ?debug=1, take it again without that")
	}
	if len(t.lines) == 0 {
		return nil, fmt.Errorf("none of its samples is in the code at %s; run whet in the module that was profiled",
			tree.Workspace().Dir)
	}
	return t, nil
}
