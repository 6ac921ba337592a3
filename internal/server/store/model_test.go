package store

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

// A record is what the model keeps of an upload, with the cost of each function.
type record struct {
	at                time.Duration
	version, instance string
	allocated, inUse  map[string]float64
}

// modelled computes a selection from the definitions.
func modelled(records []record, sel Selection) map[string]float64 {
	type moment struct {
		minute            time.Duration
		version, instance string
	}
	sums, groups, minutes := map[string]float64{}, map[moment][]record{}, map[time.Duration]bool{}
	heard, outside := map[moment]bool{}, map[moment]record{}
	for _, r := range records {
		m, ofAnyVersion := moment{r.at / time.Minute, r.version, r.instance}, moment{r.at / time.Minute, "", r.instance}
		switch start := midnight().Add(r.at); {
		case sel.Labels != nil && sel.Labels["version"] != r.version:
		case !start.Before(sel.From) && start.Before(sel.To):
			groups[m], minutes[m.minute], heard[ofAnyVersion] = append(groups[m], r), true, true
		case r.at > outside[ofAnyVersion].at:
			outside[ofAnyVersion] = r
		}
	}
	for m, standIn := range outside {
		if sel.Sample == "inuse_space" && minutes[m.minute] && !heard[m] {
			groups[m] = []record{standIn}
		}
	}
	for _, group := range groups {
		for _, r := range group {
			for name := range r.allocated {
				if sel.Sample == "alloc_space" {
					sums[name] += r.allocated[name]
				} else {
					sums[name] += r.inUse[name] / float64(len(group)*len(minutes))
				}
			}
		}
	}
	return sums
}

func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

// Uploads come in any order, between spells of maintenance, to servers whose
// dictionaries fall out of their caches.
func TestEveryRangeIsExactHoweverItIsStored(t *testing.T) {
	c := newCluster(t)
	servers := []*Store{c.start(), c.start()}
	servers[1].dictionaries.limit = 0
	random := rand.New(rand.NewPCG(5, 6))
	// Few minutes, so that profiles share them, at the edges of hours and days.
	drawTime := func() time.Duration {
		return time.Duration(random.IntN(5))*12*time.Hour + time.Duration(58+random.IntN(3))*time.Minute + time.Duration(random.IntN(4))*15*time.Second
	}
	var records []record
	c.wait(100 * time.Hour)
	for round := range 6 {
		for range 40 {
			r := record{drawTime(), fmt.Sprint(random.IntN(2)), fmt.Sprint(random.IntN(3)), map[string]float64{}, map[string]float64{}}
			r.at += time.Duration(len(records)) // No two are at once.
			var lines []string
			for range 1 + random.IntN(4) {
				name, allocated, inUse := fmt.Sprint("f", random.IntN(3+round)), 1+random.IntN(1000), 1+random.IntN(50)
				r.allocated[name], r.inUse[name] = r.allocated[name]+float64(allocated), r.inUse[name]+float64(inUse)
				lines = append(lines, fmt.Sprintf("main;via%d;%s %d %d", random.IntN(2), name, allocated, inUse))
			}
			u := c.upload(r.at, heapTypes, lines...)
			u.Instance, u.Labels = r.instance, map[string]string{"version": r.version}
			c.add(servers[random.IntN(2)], u)
			records = append(records, r)
		}
		if c.wait(time.Minute); round%2 == 1 {
			c.maintain(servers[round/2%2])
		}
		for range 20 {
			sel := Selection{Service: "shop", Sample: []string{"alloc_space", "inuse_space"}[random.IntN(2)], From: midnight().Add(drawTime() - 24*time.Hour)}
			sel.To = sel.From.Add(time.Duration(random.IntN(4)) * 24 * time.Hour)
			if random.IntN(2) == 0 {
				sel.Labels = map[string]string{"version": "1"}
			}
			c.checkAgainst(modelled(records, sel), servers[random.IntN(2)], sel)
		}
	}
	if c.count(servers[0], "whet_spans WHERE counts IS NOT NULL") == 0 || c.count(servers[0], "whet_spans WHERE tally IS NULL") > 0 {
		t.Error("maintenance did not sum the spans")
	}
}

func (c *cluster) checkAgainst(want map[string]float64, s *Store, sel Selection) {
	c.Helper()
	got, total := c.selves(s, sel), 0.0
	for name, cost := range want {
		if total += cost; !isClose(got[name], cost) || len(got) != len(want) {
			c.Fatalf("%+v:\n got %v\nwant %v", sel, got, want)
		}
	}
	whole, err := s.Timeline(c.Context(), sel, 0)
	c.must(err)
	history, err := s.History(c.Context(), sel, 0, prof.Query{}, "f1")
	c.must(err)
	if total == 0 && len(whole)+len(history) == 0 {
		return
	}
	if len(whole) != 1 || len(history) != 1 || !isClose(whole[0].Total, total) || !isClose(history[0].Self, want["f1"]) {
		c.Fatalf("%+v: timeline %+v and history %+v, want %v and %v", sel, whole, history, total, want["f1"])
	}
}

func TestTimelineHasAPointForEachStepWithProfiles(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.upload(0, cpuTypes, "main;f 1 10"), c.upload(90*time.Minute, cpuTypes, "main;f;g 1 20", "main 1 5"), c.upload(25*time.Hour, cpuTypes, "main 1 40"))
	c.wait(100 * time.Hour)
	c.maintain(s)
	for step, want := range map[time.Duration]string{
		45 * time.Minute: "[0s 10 10][1h30m0s 0 20][24h45m0s 0 0]", 2 * time.Hour: "[0s 10 30][24h0m0s 0 0]", 24 * time.Hour: "[0s 10 30][24h0m0s 0 0]",
	} {
		points, err := s.History(t.Context(), Selection{Service: "shop"}, step, prof.Query{}, "f")
		c.must(err)
		got := ""
		for _, p := range points {
			got += fmt.Sprint([]any{p.Start.Sub(midnight()), p.Self, p.Total})
		}
		if got != want {
			t.Errorf("by %v: history = %s, want %s", step, got, want)
		}
	}
}

func TestAGaugesTimelineHasItsLevelAtAnyStep(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	for i := range 14 { // Two instances send four times a minute, the first at 20 s.
		u := c.upload(20*time.Second+time.Duration(i)*7500*time.Millisecond, heapTypes, "f 1 100")
		u.Instance = fmt.Sprint(i % 2)
		c.add(s, u)
		u.Service, u.InTurns = "turns", true
		c.add(s, u)
	}
	for _, step := range []time.Duration{time.Second, 15 * time.Second, time.Minute, 90 * time.Second} {
		for service, want := range map[string]float64{"shop": 200, "turns": 100} {
			points, err := s.Timeline(t.Context(), Selection{Service: service, Sample: "inuse_space"}, step)
			c.must(err)
			if len(points) == 0 || points[0].Start.Sub(midnight()) != (20*time.Second).Truncate(step) ||
				slices.ContainsFunc(points, func(p Point) bool { return !isClose(p.Total, want) }) {
				t.Errorf("%s by %v: %+v, want all at %v", service, step, points, want)
			}
		}
	}
}

func TestADictionaryThatFillsUpKeepsItsMinutesGauges(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.upload(0, heapTypes, "f 1 100", strings.Repeat("long", 10_000)+" 1 0"))
	s.limits.dictionaryBytes = s.dictionaries.recent[0].Size()
	c.add(s, c.upload(15*time.Second, heapTypes, "f;f 1 100"), c.upload(time.Minute, heapTypes, "f 1 100"), c.upload(30*time.Second, heapTypes, "f 1 100"))
	c.want(s, Selection{Sample: "inuse_space"}, "f:100")
	if got := c.count(s, "whet_dictionaries"); got != 2 {
		t.Errorf("there are %d dictionaries, want 2", got)
	}
}

func TestAFullDictionaryIsFollowedByAnother(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	s.limits.dictionaryBytes = 0
	first := c.upload(0, cpuTypes, "f 1 1")
	c.add(s, first, c.upload(0, cpuTypes, "f 1 2", "g 1 4"), c.upload(0, cpuTypes))
	if receipt, err := s.Add(t.Context(), first); receipt.Added || err != nil {
		t.Errorf("a retry gives %v, %v", receipt, err)
	}
	c.want(s, Selection{}, "f:3 g:4")
	if got := c.count(s, "whet_dictionaries"); got != 3 {
		t.Errorf("there are %d dictionaries, want 3", got)
	}
}
