package store

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

func TestASteadyFleetHasItsLevelInAnyRange(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	const last = 150 * time.Second // Four instances send once a minute, and the third minute is going on.
	for at := time.Duration(0); at < last; at += 15 * time.Second {
		u := c.versioned(fmt.Sprint(at/(90*time.Second)), at, "goroutine/count", "f 100")
		u.Instance = fmt.Sprint(at % time.Minute)
		c.add(s, u)
	}
	c.wait(last)
	for from := time.Duration(0); from < last-15*time.Second; from += 20 * time.Second {
		for _, length := range []time.Duration{20 * time.Second, 70 * time.Second, time.Hour} {
			sel := Selection{Service: "shop", From: midnight().Add(from), To: midnight().Add(from + length)}
			c.want(s, sel, "f:400")
			points, err := s.Timeline(t.Context(), sel, 5*time.Second)
			if c.must(err); len(points) == 0 || slices.ContainsFunc(points, func(p Point) bool { return p.Total != 400 }) {
				t.Errorf("%v from %v: %+v", length, from, points)
			}
		}
	}
	c.want(s, Selection{From: midnight().Add(time.Second), To: midnight().Add(2 * time.Second)}, "")
}

func TestAFigureSaysWhatItIsOf(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for _, instance := range []string{"a", "b"} {
		u := c.upload(0, heapTypes, "f 1 106")
		u.Instance, u.Counted, u.Work = instance, true, 5
		c.add(s, u)
		u.Service, u.InTurns = "agents", true
		c.add(s, u)
	}
	for want, sel := range map[string]Selection{
		"all profiles added up":             {Service: "shop"},
		"one profile":                       {Service: "shop", Instance: "a"},
		"mean per profile":                  {Service: "shop", Mode: Mean},
		"mean per request":                  {Service: "shop", Mode: PerRequest},
		"one instance, per second profiled": {Service: "shop", Mode: Rate},
		"instances heard from in each minute added up, mean over time": {Service: "shop", Sample: "inuse_space"},
		"one instance, mean over time":                                 {Service: "agents", Sample: "inuse_space"},
		"one instance, at one moment":                                  {Service: "shop", Sample: "inuse_space", Instance: "a"},
	} {
		p, coverage, err := s.Profile(t.Context(), sel)
		c.must(err)
		view, err := prof.NewView(p, nil, prof.Query{})
		c.must(err)
		points, err := s.Timeline(t.Context(), sel, 0)
		c.must(err)
		if got := []string{coverage.Basis, view.Summary().Basis, points[0].Basis}; len(slices.Compact(got)) > 1 || got[0] != want {
			t.Errorf("%+v is %q, want %q", sel, got, want)
		}
	}
}

func TestATypeThatIsSaidToBeAGaugeIsAveraged(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for i, line := range []string{"f 1 10", "f 1 20", "f 1 45"} {
		u := c.upload(time.Duration(i)*40*time.Second, "jobs/count depth/count", line)
		u.Gauges = []string{"depth"}
		c.add(s, u)
	}
	for range 2 {
		c.wait(2 * days)
		c.want(s, Selection{Sample: "depth"}, "f:30")
		c.want(s, Selection{Sample: "jobs"}, "f:3")
		c.maintain(s)
	}
}

func TestTheHeaviestProfilesAreThoseWithTheHighestRate(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for i, lines := range [][]string{{"f 1 60", "g 1 600"}, {"f 1 10", "g 1 200"}, {"f 1 30"}} {
		u := c.upload(time.Duration(i)*time.Minute, cpuTypes, lines...)
		u.Instance, u.Labels = fmt.Sprint(i), map[string]string{"zone": fmt.Sprint("z", i)}
		if i == 0 {
			u.Duration = 100 * time.Second
		}
		c.add(s, u)
	}
	for want, m := range map[string]Measure{"z1=210 z0=660 ": {}, "z2=30 z1=10 ": {Function: "f"}, "z1=200 z0=600 ": {Query: prof.Query{Focus: "^g$"}}} {
		singles, count, err := s.Singles(t.Context(), Selection{Service: "shop"}, Listing{HeaviestFirst: true, Limit: 2, Measure: m})
		c.must(err)
		got := ""
		for _, single := range singles {
			got += fmt.Sprint(single.Labels["zone"], "=", single.Total, " ")
		}
		if got != want || count != 3 {
			t.Errorf("%+v: %s of %d, want %s", m, got, count, want)
		}
	}
	c.want(s, Selection{Heaviest: 1}, "f:10 g:200")
	instances, err := s.Instances(t.Context(), Selection{Service: "shop"}, 2)
	if c.must(err); !slices.Equal(instances, []string{"2", "1"}) {
		t.Errorf("instances = %q", instances)
	}
}

func TestAVersionsPredecessorIsTheOneThatItReplaced(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for i, version := range []string{"1", "2", "1", "3", "1"} {
		c.add(s, c.versioned(version, time.Duration(i)*time.Hour, cpuTypes, "f 1 1"))
	}
	got, err := s.Predecessors(t.Context(), Selection{Service: "shop"}, VersionLabel, "1", "2", "3", "none")
	if c.must(err); !maps.Equal(got, map[string]string{"2": "1", "3": "1"}) {
		t.Errorf("predecessors = %v", got)
	}
}

func TestAVersionWithNoCPUProfileHasAndIsAPredecessor(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.versioned("1", 0, cpuTypes, "f 1 1"))
	c.add(s, c.versioned("2", time.Hour, heapTypes, "f 1 1"))
	c.add(s, c.versioned("3", 2*time.Hour, cpuTypes, "f 1 1"))
	got, err := s.Predecessors(t.Context(), Selection{Service: "shop"}, VersionLabel, "1", "2", "3")
	if c.must(err); !maps.Equal(got, map[string]string{"2": "1", "3": "2"}) {
		t.Errorf("predecessors = %v", got)
	}
}

func TestAnInstanceThatTakesANewVersionHasOneLevel(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for i := range 8 {
		u := c.versioned(fmt.Sprint(i/5), time.Duration(i)*15*time.Second, "goroutine/count", "f 100")
		u.Instance = "a"
		c.add(s, u)
	}
	c.want(s, Selection{Instance: "a"}, "f:100")
}

func TestAProfileWithNoDurationCountsForAsLongAsTheOthers(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	untimed := c.upload(0, cpuTypes, "f 1 1")
	untimed.Duration = 0
	c.add(s, c.upload(0, cpuTypes, "f 1 1"), untimed)
	p, _, err := s.Profile(t.Context(), Selection{Service: "shop"})
	if c.must(err); p.Duration() != 20*time.Second {
		t.Errorf("duration = %v", p.Duration())
	}
}

func TestAProfileThatIsSentAgainWithItsWorkCountsOnce(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	u := c.upload(0, cpuTypes, "f 1 1")
	c.add(s, u)
	u.Work, u.Counted = 5, true
	if receipt, err := s.Add(t.Context(), u); err != nil || receipt.Added {
		t.Errorf("Add = %+v, %v", receipt, err)
	}
}
