package prof

import (
	"testing"

	"github.com/google/pprof/profile"
)

// labelled has a sample for each key and value, the first of cost 1 and each
// other of twice the last, so that a sum tells which were kept.
func labelled(t *testing.T, labels ...[2]string) *Profile {
	t.Helper()
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}}
	for i, l := range labels {
		p.Sample = append(p.Sample, &profile.Sample{Value: []int64{1 << i}, Label: map[string][]string{l[0]: {l[1]}}})
	}
	return mustParse(t, encode(t, p, false))
}

func TestALabelsFilterKeepsJustThatLabel(t *testing.T) {
	labels := [][2]string{{"a=b", "c,d"}, {"a", "b=c,d"}, {"sub_route", "/fib"}}
	for _, value := range []string{"/fib", "/fib/report", "/fib ", "a,b", "a", "b", "GET /u/{id}", "(", "a.c", "abc", "1:5", "3", "4kb", "=", "two\nlines"} {
		labels = append(labels, [2]string{"route", value})
	}
	p := labelled(t, labels...)
	all := mustView(t, p, nil, Query{})
	if len(all.Labels()) != len(labels) {
		t.Fatalf("labels = %+v", all.Labels())
	}
	for _, l := range all.Labels() {
		kept := mustView(t, p, nil, Query{Labels: []string{l.Filter()}}).Summary().Kept
		rest := mustView(t, p, nil, Query{IgnoreLabels: []string{l.Filter()}}).Summary().Kept
		if kept != l.Total || rest != all.Summary().Total-l.Total {
			t.Errorf("%s keeps %v and leaves %v, but the label costs %v", l.Filter(), kept, rest, l.Total)
		}
	}
}

func TestOneEqualsSignTakesPatternsAndTwoTakeAValue(t *testing.T) {
	p := labelled(t, [2]string{"route", "/fib"}, [2]string{"route", "/fib/report"}, [2]string{"route", "/home"})
	for filter, want := range map[string]float64{"route=/fib": 3, "route=report,home": 6, "route==/fib": 1, "route==/f": 0, "route==": 0} {
		if got := mustView(t, p, nil, Query{Labels: []string{filter}}).Summary().Kept; got != want {
			t.Errorf("%s keeps %v, want %v", filter, got, want)
		}
	}
}
