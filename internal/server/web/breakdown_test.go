package web

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
	"github.com/whet/whet/internal/server/store"
	"github.com/whet/whet/internal/server/store/storetest"
)

// A sent profile is of CPU, unless it names its types. Work below 0 is not counted.
type sent struct {
	version, instance, samples string
	seconds, work              int
	types                      string
	inTurns                    bool
}

// serveSent stores the profiles a minute apart, from the start of 2020.
func serveSent(t *testing.T, all ...sent) (address string) {
	profiles, err := store.Open(t.Context(), storetest.Place(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { profiles.Close() })
	for i, s := range all {
		if s.types == "" {
			s.types = "samples/count cpu/nanoseconds"
		}
		p, err := prof.Parse(proftest.Encode(t, s.types, 0, strings.Split(s.samples, ",")...))
		if err == nil {
			_, err = profiles.Add(t.Context(), store.Upload{
				Service: "shop", Instance: s.instance, Labels: map[string]string{"version": s.version}, Key: []byte{byte(i)}, Profile: p, InTurns: s.inTurns,
				Start: time.Date(2020, 1, 1, 0, i, 0, 0, time.UTC), Duration: time.Duration(s.seconds) * time.Second, Work: int64(max(s.work, 0)), Counted: s.work >= 0,
			})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(NewHistory(profiles, new(inspect.Library)).Handler())
	t.Cleanup(server.Close)
	return server.URL
}

func replyOf[T any](t *testing.T, address, pathAndQuery string) (reply T) {
	t.Helper()
	status, body := fetch(t, address+"/api/v1/"+strings.Replace(pathAndQuery, "?", "?service=shop&", 1))
	if err := json.Unmarshal([]byte(body), &reply); err != nil {
		t.Fatalf("%s: %d %s", pathAndQuery, status, body)
	}
	return reply
}

type breakdownReply struct {
	Rows []breakdownRow
	More bool
}

func TestBreakdownGivesTheFiguresOfTopUnderEveryChoice(t *testing.T) {
	address := serveSent(t,
		sent{version: "1", instance: "a", samples: "main;slow 8 800,main 2 200", seconds: 10, work: 10},
		sent{version: "1", instance: "b", samples: "main;slow 3 300,main 9 900", seconds: 30, work: 4},
		sent{version: "2", instance: "a", samples: "main;slow 4 400,main 1 100", seconds: 5, work: 50},
		sent{version: "2", instance: "a", samples: "main;slow 7 700", seconds: 10, work: -1},
		sent{version: "2", instance: "b", samples: "main;slow 6 600,main 5 500", work: 20},
		sent{version: "2", instance: "b", samples: "main;slow 1 100,main 5 500", seconds: 20, work: 5},
	)
	for _, choice := range []string{"", "instance=a", "instance=b", "focus=slow", "ignore=slow&instance=a", "heaviest=30", "from=2020-01-01T00:01:00Z"} {
		rows := replyOf[breakdownReply](t, address, "breakdown?"+choice).Rows
		if len(rows) != 2 {
			t.Fatalf("%s: %d rows", choice, len(rows))
		}
		for _, row := range rows {
			for mode, got := range map[string]float64{"rate": row.PerSecond["cpu"], "request": row.PerRequest["cpu"]} {
				query := fmt.Sprintf("%s&version=%s&mode=%s", choice, row.Value, mode)
				if want := replyOf[prof.Top](t, address, "top?"+query).Kept; fmt.Sprintf("%.6g", got) != fmt.Sprintf("%.6g", want) {
					t.Errorf("%s: %v, but top gives %v", query, got, want)
				}
			}
		}
	}
	if row := replyOf[breakdownReply](t, address, "breakdown?instance=b&focus=slow").Rows[1]; row.PerRequest["cpu"] != 75 || row.Samples != 3 {
		t.Errorf("got %+v, want 75 for each request, from 3 samples", row)
	}
}

func TestBreakdownSetsAVersionAgainstTheOneThatItReplaced(t *testing.T) {
	var all []sent
	for _, version := range []string{"1", "2", "1", "3"} {
		all = append(all, sent{version: version, samples: "main 1 100", seconds: 10, work: 10})
	}
	address := serveSent(t, all...)
	for query, want := range map[string]string{
		"":                          "3 after 1 (2 profiles); 1 after ; 2 after 1 (2 profiles); ",
		"limit=1":                   "3 after 1 (2 profiles); more",
		"from=2020-01-01T00:03:00Z": "3 after 1; ",
	} {
		reply, got := replyOf[breakdownReply](t, address, "breakdown?"+query), ""
		for _, row := range reply.Rows {
			if got += row.Value + " after " + row.Replaced; row.Before != nil {
				got += fmt.Sprintf(" (%d profiles)", row.Before.Profiles)
			}
			got += "; "
		}
		if reply.More {
			got += "more"
		}
		if got != want {
			t.Errorf("%s: %q, want %q", query, got, want)
		}
	}
}

func TestBreakdownTellsNoRequestsFromNoneCounted(t *testing.T) {
	address := serveSent(t,
		sent{version: "uncounted", samples: "main 1 100", seconds: 10, work: -1},
		sent{version: "idle", samples: "main 1 100", seconds: 10},
		sent{version: "custom", samples: "main 1", types: "widgets/count"},
	)
	rows := replyOf[breakdownReply](t, address, "breakdown?").Rows
	if len(rows) != 3 {
		t.Fatalf("got %+v, want a row for each version", rows)
	}
	idle, uncounted := rows[1], rows[2]
	if idle.Requests == nil || *idle.Requests != 0 || uncounted.Requests != nil || len(idle.PerRequest)+len(uncounted.PerRequest) > 0 {
		t.Errorf("idle: %+v\nuncounted: %+v", idle, uncounted)
	}
}

func TestProfilesAreOrderedByTheRateOfWhatIsInFocus(t *testing.T) {
	address := serveSent(t,
		sent{instance: "long", samples: "main;f 9 900,main 30 3000", seconds: 60, work: 1},
		sent{instance: "busy", samples: "main;f 1 100,main 20 2000", seconds: 10, work: 100},
		sent{instance: "hot", samples: "main;f 5 500", seconds: 10, work: 100},
	)
	for query, want := range map[string]string{
		"":                       "busy 2100, long 3900, hot 500, ",
		"focus=^f$":              "hot 500, long 900, busy 100, ",
		"function=f":             "hot 500, long 900, busy 100, ",
		"focus=^f$&mode=request": "long 900, hot 500, busy 100, ",
	} {
		got := ""
		for _, single := range replyOf[struct{ Profiles []store.Single }](t, address, "profiles?order=heaviest&"+query).Profiles {
			got += fmt.Sprint(single.Instance, " ", single.Total, ", ")
		}
		if got != want {
			t.Errorf("%s: %s want %s", query, got, want)
		}
	}
	if name := replyOf[summary](t, address, "summary?profile=2").Name; name != "shop, busy, 2020-01-01T00:01:00Z" {
		t.Errorf("a single profile is named %q", name)
	}
}

func TestAlternativesHaveProfiles(t *testing.T) {
	address := serveSent(t,
		sent{version: "1", instance: "a", samples: "main 1 100"},
		sent{version: "2", instance: "b", samples: "main 1 100"},
		sent{version: "1", instance: "a", samples: "main 1 100"},
		sent{version: "3", instance: "a", samples: "main 1", types: "goroutine/count"},
	)
	for query, want := range map[string]string{
		"version=2":        "1 true, 2 true, ",
		"instance=a":       "1 true, ",
		"sample=goroutine": "3 true, ",
		"from=2020-01-01T00:01:00Z&to=2020-01-01T00:02:00Z": "1 false, 2 true, ",
	} {
		got := ""
		for _, one := range replyOf[struct{ Labels map[string][]alternative }](t, address, "alternatives?"+query).Labels["version"] {
			got += fmt.Sprint(one.Value, " ", one.InRange, ", ")
		}
		if got != want {
			t.Errorf("%s: %s want %s", query, got, want)
		}
	}
}

func TestAComparisonOfAFleetWithOneInstanceSaysSo(t *testing.T) {
	var all []sent
	for i := range 4 {
		all = append(all, sent{version: fmt.Sprint(i / 2), instance: fmt.Sprint(i), samples: "main 100", types: "goroutine/count", inTurns: i >= 2})
	}
	notes := fmt.Sprint(replyOf[summary](t, serveSent(t, all...), "summary?version=1&base_version=0").Notes)
	if !strings.Contains(notes, "Before: instances heard from") || !strings.Contains(notes, "After: one instance") {
		t.Error(notes)
	}
}

func TestBreakdownHasNoFigureWhereFiltersLeaveNothing(t *testing.T) {
	const heap = "alloc_space/bytes inuse_space/bytes"
	address := serveSent(t,
		sent{version: "1", samples: "main;render 8 800 route=/x", seconds: 10, work: 10},
		sent{version: "1", samples: "main;render 50 0", types: heap, seconds: 10, work: 10},
		sent{version: "2", samples: "main;draw 8 800 route=/x", seconds: 10, work: 10},
		sent{version: "2", samples: "main;draw 50 5", types: heap, seconds: 10, work: 10},
		sent{version: "2", samples: "main;rare 1 100", seconds: 10, work: -1},
	)
	for query, want := range map[string]string{
		"focus=render":    "map[] map[] [cpu alloc_space inuse_space]; map[alloc_space:5 cpu:80] map[inuse_space:0] []; ",
		"focus=rare":      "map[] map[] [cpu alloc_space inuse_space]; map[] map[inuse_space:0] [cpu alloc_space]; ",
		"label=route==/x": "map[cpu:80] map[] [alloc_space inuse_space]; map[cpu:80] map[inuse_space:0] [alloc_space]; ",
	} {
		got := ""
		for _, row := range replyOf[breakdownReply](t, address, "breakdown?"+query).Rows {
			got += fmt.Sprint(row.PerRequest, row.Level, row.Unmatched, "; ")
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", query, got, want)
		}
	}
}

func TestBreakdownCountsTheSamplesBehindTheCPUOfARequest(t *testing.T) {
	address := serveSent(t,
		sent{version: "partly counted", samples: "main 7 700", seconds: 10, work: 10},
		sent{version: "partly counted", samples: "main 9000 900000", seconds: 10, work: -1},
		sent{version: "only time", samples: "main 5000", types: "cpu/milliseconds", seconds: 10, work: 10},
	)
	if rows := replyOf[breakdownReply](t, address, "breakdown?").Rows; rows[0].Samples != 500 || rows[1].Samples != 7 {
		t.Errorf("got %v and %v samples, want 500 and 7", rows[0].Samples, rows[1].Samples)
	}
}

func TestALevelIsSaidToBeOfTheInstancesOfEachMinute(t *testing.T) {
	var all []sent
	for i := range 4 {
		all = append(all, sent{instance: fmt.Sprint(i % 2), samples: "main 100", types: "goroutine/count"})
	}
	address := serveSent(t, all...)
	const added = "instances heard from in each minute added up, mean over time"
	for query, want := range map[string]string{"": added, "heaviest=50": added + "; only their heaviest profiles count", "profile=2": "one instance, at one moment"} {
		top, points := replyOf[prof.Top](t, address, "top?"+query), replyOf[timeline](t, address, "timeline?"+query).Points
		if top.Total != 100 || top.Basis != want || points[0].Basis != want {
			t.Errorf("%s: %v is %q, and a point %q; want %q", query, top.Total, top.Basis, points[0].Basis, want)
		}
	}
}
