package store

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/profile/prof"
)

func (c *cluster) versioned(version string, at time.Duration, types string, lines ...string) Upload {
	c.Helper()
	u := c.upload(at, types, lines...)
	u.Labels = map[string]string{VersionLabel: version}
	return u
}

func TestOnlyTheSeriesOfOneHourCountTowardsTheLimit(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	s.limits.serviceStreams = 2
	for i, step := range []struct {
		version string
		at      time.Duration
		want    error
	}{{"a", 0, nil}, {"b", 0, nil}, {"c", 0, ErrLimit}, {"a", 0, nil}, {"c", time.Hour, nil}, {"d", time.Hour, nil}, {"e", time.Hour, ErrLimit}, {"a", time.Hour, nil}} {
		if _, err := s.Add(t.Context(), c.versioned(step.version, step.at, cpuTypes, "f 1 1")); !errors.Is(err, step.want) {
			t.Errorf("upload %d: error = %v, want %v", i, err, step.want)
		}
	}
	c.want(s, Selection{}, "f:6")
}

func TestAQueryReadsMoreStreamsThanOneStatementNames(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	uploads := make([]*pendingUpload, streamsAtOnce+20)
	for i := range uploads {
		uploads[i] = &pendingUpload{Upload: c.upload(time.Duration(i%3)*50*time.Minute, heapTypes, "f 1 3")}
		uploads[i].Labels = map[string]string{"pod": fmt.Sprint(i)}
	}
	c.must(s.commit(uploads))
	c.want(s, Selection{Sample: "alloc_space"}, fmt.Sprint("f:", len(uploads)))
	c.want(s, Selection{Sample: "inuse_space"}, fmt.Sprint("f:", len(uploads)))
	c.want(s, Selection{Sample: "alloc_space", Labels: map[string]string{"pod": "7"}}, "f:1")
}

func TestImpossibleUploadsAreRefused(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	endless := c.upload(0, cpuTypes, "f 1 1")
	endless.Duration = math.MaxInt64
	for name, u := range map[string]Upload{
		"one value":     c.upload(0, cpuTypes, fmt.Sprint("f 1 ", math.MaxInt64)),
		"a negative":    c.upload(0, cpuTypes, fmt.Sprint("f 1 ", math.MinInt64)),
		"a sum":         c.upload(0, cpuTypes, fmt.Sprint("f 1 ", 1<<62), fmt.Sprint("g 1 ", 1<<62)),
		"a coarse unit": c.upload(0, "cpu/hours", fmt.Sprint("f ", 1<<40)),
		"a difference":  c.upload(0, cpuTypes, "f 9 900", "g -1 -100"),
		"a duration":    endless,
	} {
		if _, err := s.Add(t.Context(), u); !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}

func TestSumsPastSixtyFourBitsKeepTheirSize(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.versioned("small", time.Hour, heapTypes, "g 4096 4096"))
	for i := range 8 {
		c.add(s, c.versioned(fmt.Sprint(i%2), time.Duration(i)*time.Minute, heapTypes, fmt.Sprint("f ", 1<<62, " ", 1<<60)))
	}
	for range 2 {
		c.want(s, Selection{Sample: "alloc_space"}, fmt.Sprint("f:", float64(1<<65), " g:4096"))
		c.want(s, Selection{Sample: "inuse_space", Labels: map[string]string{"version": "1"}}, fmt.Sprint("f:", float64(1<<60)))
		c.wait(2 * days)
		c.maintain(s)
	}
}

func TestUnitsAreConvertedAndWhatCannotBeAddedIsNamedApart(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	averaged := c.upload(0, cpuTypes, "averaged 1 7")
	averaged.Gauges = []string{"cpu"}
	c.add(s, c.upload(0, "cpu/count", "odd 3"), averaged, c.upload(0, "samples/count cpu/milliseconds", "a 1 2"), c.upload(0, cpuTypes, "b 1 1000"),
		c.upload(0, "samples/count wall/microseconds", "waits 5 9"), c.upload(0, "cpu/nanoseconds alloc_space/bytes", "mixed 0 3"), c.upload(0, heapTypes, "heap 5 0"))
	for range 2 {
		for sample, want := range map[string]string{
			"cpu": "a:2e+06 b:1000", "cpu_count": "odd:3", "cpu_average": "averaged:7", "samples": "a:1 averaged:1 b:1", "samples_other": "waits:5",
			"alloc_space": "heap:5 mixed:3",
		} {
			c.want(s, Selection{Sample: sample}, want)
		}
		for function, want := range map[string]float64{"": 2_001_000, "a": 2_000_000} {
			points, err := s.History(t.Context(), Selection{Service: "shop"}, 0, prof.Query{}, function)
			if c.must(err); len(points) != 1 || points[0].Total != want {
				t.Errorf("the history of %q is %+v", function, points)
			}
		}
		c.wait(2 * days)
		c.maintain(s)
	}
}

func TestLabelsThatAreUniqueToASampleAreFoldedAndTheRestKept(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	const uploads, samples = 6, 600
	for i := range uploads {
		var lines []string
		for j := range samples {
			lines = append(lines, fmt.Sprintf("f 1 1 route=/%d span=%d-%d", j%3, i, j))
		}
		receipt, err := s.Add(t.Context(), c.upload(0, cpuTypes, lines...))
		if c.must(err); slices.Equal(receipt.Folded, []string{"span"}) != (i > 0) {
			t.Errorf("upload %d folded %q", i, receipt.Folded)
		}
	}
	p, _, err := c.start().Profile(t.Context(), Selection{Service: "shop"})
	c.must(err)
	view, err := prof.NewView(p, nil, prof.Query{})
	c.must(err)
	costs := map[string]float64{}
	for _, l := range view.Labels() {
		costs[l.Value] = l.Total
	}
	if len(costs) != 1004 || costs["/1"] != uploads*samples/3 || costs[prof.FoldedLabel] != uploads*samples-1000 {
		t.Errorf("%d labels; a route costs %v, and what was folded %v", len(costs), costs["/1"], costs[prof.FoldedLabel])
	}
	service, err := s.Service(t.Context(), "shop")
	if c.must(err); !slices.Equal(service.Folded, []string{"span"}) {
		t.Errorf("the service has folded %q", service.Folded)
	}
}

func TestAUnionFollowsItsDictionariesAsTheyGrowAndAreScrubbed(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.versioned("1", 0, cpuTypes, "main;old 1 1"), c.versioned("2", 0, cpuTypes, "main;f 1 2"))
	c.want(s, Selection{}, "f:2 old:1")
	c.wait(20 * days)
	c.add(s, c.versioned("1", days, cpuTypes, "main;f 1 4"), c.versioned("2", days, cpuTypes, "main;g 1 8"))
	c.want(s, Selection{}, "f:6 g:8 old:1")
	c.wait(20 * days)
	c.maintain(s)
	c.add(s, c.versioned("1", days, cpuTypes, "main;old 1 16"))
	c.want(s, Selection{}, "f:4 g:8 old:16")
}

func TestAJoinPastItsLimitIsRefusedAndSpoilsNoOther(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	s.limits.joinBytes = 20_000
	for version := range 8 {
		var lines []string
		for i := range 20 {
			lines = append(lines, fmt.Sprintf("f%d_%d;f 1 1", version, i))
		}
		c.add(s, c.versioned(fmt.Sprint(version), time.Duration(version)*time.Hour, cpuTypes, lines...))
	}
	for _, byFunction := range []bool{false, true} {
		if _, _, err := s.Profile(t.Context(), Selection{Service: "shop", ByFunction: byFunction}); !errors.Is(err, errTooManyStacks) {
			t.Errorf("error = %v", err)
		}
	}
	for from := range 7 {
		start := midnight().Add(time.Duration(from) * time.Hour)
		c.want(s, Selection{From: start, To: start.Add(2 * time.Hour)}, "f:40")
	}
}

func TestLabelsThatAQueryDoesNotNeedAreFoldedRatherThanRefused(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	s.limits.joinBytes = 40_000
	for version := range 3 {
		var lines []string
		for i := range 300 {
			lines = append(lines, fmt.Sprintf("f 1 1 route=/%d span=%d-%d", i%3, version, i))
		}
		c.add(s, c.versioned(fmt.Sprint(version), 0, cpuTypes, lines...))
	}
	c.want(s, Selection{}, "f:900")
	for _, byFunction := range []bool{false, true} {
		q := prof.Query{Labels: []string{"route==/1"}}
		p, _, err := s.Profile(t.Context(), Selection{Service: "shop", ByFunction: byFunction, LabelKeys: q.LabelKeys()})
		c.must(err)
		view, err := prof.NewView(p, nil, q)
		if c.must(err); view.Summary().Kept != 300 || view.Summary().Folded != nil {
			t.Errorf("a route has %+v", view.Summary())
		}
		q.Labels = []string{"span=1-1"}
		if view, err = prof.NewView(p, nil, q); err != nil || !slices.Equal(view.Summary().Folded, []string{"span"}) {
			t.Errorf("a filter on a folded key is not flagged: %v", err)
		}
		if _, err := prof.NewView(p, p, q); err == nil {
			t.Error("a comparison under a filter on a folded key was made")
		}
		if _, _, err := s.Profile(t.Context(), Selection{Service: "shop", ByFunction: byFunction, LabelKeys: q.LabelKeys()}); !errors.Is(err, errTooManyStacks) {
			t.Errorf("error = %v", err)
		}
	}
}

func TestManyBuildsKeepTheirLinesWhenTheirAddressesDoNotFit(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	s.limits.joinBytes = 40_000
	const builds, functions = 20, 30
	for build := range int64(builds) {
		raw := &profile.Profile{SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}}
		for id := uint64(1); id <= functions; id++ {
			fn := &profile.Function{ID: id, Name: fmt.Sprint("f", id), Filename: "f.go", StartLine: 10 + build}
			loc := &profile.Location{ID: id, Address: 1000*id + uint64(build), Line: []profile.Line{{Function: fn, Line: 13 + build}}}
			raw.Function, raw.Location = append(raw.Function, fn), append(raw.Location, loc)
			raw.Sample = append(raw.Sample, &profile.Sample{Location: []*profile.Location{loc}, Value: []int64{1}})
		}
		var data bytes.Buffer
		c.must(raw.Write(&data))
		u := c.versioned(fmt.Sprint(build), time.Duration(build)*time.Hour, cpuTypes)
		var err error
		u.Profile, err = prof.Parse(data.Bytes())
		c.must(err)
		c.add(s, u)
	}
	p, _, err := s.Profile(t.Context(), Selection{Service: "shop"})
	c.must(err)
	view, err := prof.NewView(p, nil, prof.Query{By: prof.ByLine})
	c.must(err)
	if rows := view.Top().Functions; len(rows) != functions || rows[0].Self != builds || rows[0].Line != 13+builds-1 {
		t.Errorf("%d rows, and the first is %+v", len(rows), rows[0])
	}
}
