package prof

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

// labelledStacks has a sample of 1 and 10 for each stack, leaf first, labelled with that stack.
func labelledStacks(t *testing.T, stacks ...string) *Profile {
	in := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}}}
	for _, stack := range stacks {
		sample := &profile.Sample{Value: []int64{1, 10}, Label: map[string][]string{"stack": {stack}}}
		for name := range strings.FieldsSeq(stack) {
			fn := &profile.Function{ID: uint64(len(in.Function) + 1), Name: name}
			loc := &profile.Location{ID: fn.ID, Line: []profile.Line{{Function: fn}}}
			in.Function, in.Location, sample.Location = append(in.Function, fn), append(in.Location, loc), append(sample.Location, loc)
		}
		in.Sample = append(in.Sample, sample)
	}
	var data bytes.Buffer
	if err := in.Write(&data); err != nil {
		t.Fatal(err)
	}
	p, err := Parse(data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestARevisionJoinsSamplesThatBecomeAlike(t *testing.T) {
	p := labelledStacks(t, "gc a main", "b main", "gc")
	revised := p.Revised(Revision{
		Rename:   func(function, file string) (string, string) { return strings.Replace(function, "b", "a", 1), file },
		Reweigh:  func(values []int64) { values[1] *= 2 },
		TrimLeaf: func(function string) bool { return function == "gc" },
		Types:    []string{"cpu"}, DropLabel: "stack",
	})
	for profile, want := range map[*Profile]string{revised: "gc 20\nmain;a 40\n", p: "gc 10\nmain;a;gc 10\nmain;b 10\n"} {
		view, err := NewView(profile, nil, Query{})
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		if err := view.WriteFolded(&got); err != nil || got.String() != want {
			t.Errorf("got %q, %v; want %q", got.String(), err, want)
		}
	}
	if len(revised.samples) != 2 || len(revised.Types()) != 1 {
		t.Errorf("got %d samples of %v", len(revised.samples), revised.Types())
	}
}

func TestAStackCountsOnceInASumThrough(t *testing.T) {
	p := labelledStacks(t, "a gc gc main", "gc", "a main")
	if through, all := p.SumThrough("cpu", func(function string) bool { return function == "gc" }); through != 20 || all != 30 {
		t.Errorf("got %v of %v, want 20 of 30", through, all)
	}
}

func TestOmittedCallsLeaveTheirNeighboursJoined(t *testing.T) {
	p := labelledStacks(t, "a hook main hook", "hook a main").Revised(Revision{Omit: func(f Frame) bool { return f.Function == "hook" }})
	if got := folded(t, mustView(t, p, nil, Query{})); got != "main;a 20\n" {
		t.Errorf("got %q", got)
	}
}
