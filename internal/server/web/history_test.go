package web

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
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

// serveShop stores two versions. The second does five times the work for three times the CPU.
func serveShop(t *testing.T) (address string, profiles *store.Store) {
	profiles, err := store.Open(t.Context(), storetest.Place(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { profiles.Close() })
	const cpu, heap = "samples/count cpu/nanoseconds", "alloc_space/bytes inuse_space/bytes"
	for i, u := range []struct {
		version, zone, types, samples string
		hour, work                    int
	}{
		{"1", "eu", cpu, "main;slow 8 800,main 2 200", 0, 10}, {"1", "us", cpu, "main;slow 9 900,main 1 100", 1, 10},
		{"2", "eu", cpu, "main;fast 30 3000", 2, 50}, {"2", "eu", heap, "main;fast 5000 70", 2, 50},
		{"2", "eu", "contentions/count delay/nanoseconds", "main;sync.(*Mutex).Unlock 1 9", 2, 50},
	} {
		p, err := prof.Parse(proftest.Encode(t, u.types, 0, strings.Split(u.samples, ",")...))
		if err == nil {
			_, err = profiles.Add(t.Context(), store.Upload{
				Service: "shop", Instance: u.zone + "-1", Labels: map[string]string{"version": u.version, "zone": u.zone}, Key: []byte{byte(i)}, Profile: p,
				Start: time.Date(2020, 1, 1, u.hour, 0, 0, 0, time.UTC), Duration: 10 * time.Second, Work: int64(u.work), Counted: true,
			})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(NewHistory(profiles, new(inspect.Library)).Handler())
	t.Cleanup(server.Close)
	return server.URL, profiles
}

func fetch(t *testing.T, address string) (int, string) {
	t.Helper()
	resp, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(body)
}

func selves(top prof.Top) (text string) {
	for _, row := range top.Functions {
		if row.Self != 0 || row.Base.Self != 0 {
			text += fmt.Sprintf("%s %v→%v; ", row.Name, row.Base.Self, row.Self)
		}
	}
	return strings.TrimSuffix(strings.ReplaceAll(text, " 0→", " "), "; ")
}

func TestParametersChooseAndCompareStoredProfiles(t *testing.T) {
	address, _ := serveShop(t)
	for query, want := range map[string]string{
		"":                       "fast 3000; slow 1700; main 300",
		"version=1&mode=mean":    "slow 850; main 150",
		"with=zone=us&mode=rate": "slow 90; main 10",
		"from=2020-01-01T02:00:00+01:00&to=2020-01-01T02:00:00Z": "slow 900; main 100",
		"heaviest=10&sample=samples":                             "fast 30",
		"profile=1&ignore=slow":                                  "main 200",
		"sample=mutex_delay":                                     "sync.(*Mutex).Unlock 9",
		"version=2&base_version=1&mode=request":                  "slow 85→0; fast 60; main 15→0",
		"version=2&base_version=1":                               "fast 3000; slow 850→0; main 150→0",
		"version=1&with=zone=us&base_with=zone=eu":               "slow 800→900; main 200→100",
	} {
		var top prof.Top
		status, body := fetch(t, address+"/api/v1/top?service=shop&"+query)
		if err := json.Unmarshal([]byte(body), &top); err != nil {
			t.Fatalf("%s: %d %s", query, status, body)
		}
		if got := selves(top); got != want {
			t.Errorf("%s: %s, want %s", query, got, want)
		}
	}
}

func TestRepliesOfTheHistory(t *testing.T) {
	address, profiles := serveShop(t)
	for path, want := range map[string]string{
		"services":                         `Z","services":["shop"]}`,
		"instances?service=shop&version=1": `{"instances":["us-1","eu-1"]}`,
		"service?service=shop":             `"version":[{"value":"2","first":"2020-01-01T02:00:00Z"`,
		"breakdown?service=shop":           `"requests_per_second":5,"per_request":{"alloc_space":100,"cpu":60,"mutex_delay":0.18},"per_second":{"alloc_space":500,"cpu":300,"mutex_delay":0.9},"level":{"inuse_space":70},"cpu_samples":30,"gc":{"share":0,"meaning":"leave it"},"replaced":"1","before":{"value":"1"`,
		"breakdown?service=shop&key=zone&version=1&from=2020-01-01T01:00:00Z": `"rows":[{"value":"us"`,
		"timeline?service=shop&mode=request":                                  `"step_seconds":60,"points":[{"start":"2020-01-01T00:00:00Z","self":100,"total":100,"profiles":1`,
		"timeline?service=shop&step=1d&function=main":                         `"self":300,"total":5000,"profiles":3`,
		"timeline?service=shop&step=1d&focus=slow":                            `"total":1700,`,
		"profiles?service=shop&order=heaviest&limit=1":                        `{"count":3,"profiles":[{"id":3,`,
		"top":                                 "400 name a service",
		"top?service=cart":                    `404 no profiles of a service named "cart"`,
		"top?service=shop&sample=heap":        "there are cpu, alloc_space, inuse_space, mutex_delay",
		"top?service=shop&base_to=noon":       `400 base_to="noon" is not a time`,
		"top?service=shop&mode=all":           `400 invalid mode "all"`,
		"top?service=shop&heaviest=NaN":       "400 invalid share",
		"top?service=shop&from=now&to=now-1h": "400 invalid range",
		"timeline?service=shop&step=1s":       "400 step=",
		"timeline?service=shop&hide=(":        "400 invalid filter: hide",
	} {
		if status, body := fetch(t, address+"/api/v1/"+path); !strings.Contains(fmt.Sprint(status, " ", body), want) {
			t.Errorf("%s: %d %s\nwant %s", path, status, body, want)
		}
	}
	profiles.Close()
	if status, body := fetch(t, address+"/api/v1/top?service=shop"); status != http.StatusServiceUnavailable {
		t.Errorf("with no database: %d %s", status, body)
	}
}

func TestTheURLOfAPageOrAQueryIsASource(t *testing.T) {
	address, _ := serveShop(t)
	for _, path := range []string{"/?view=flame&base_version=2&", "/api/v1/top?", "/api/v1/pprof?"} {
		p, err := prof.Open(t.Context(), address+path+"service=shop&version=1", nil)
		if err != nil {
			t.Fatal(err)
		}
		view, err := prof.NewView(p, nil, prof.Query{})
		if err != nil {
			t.Fatal(err)
		}
		if got := selves(view.Top()); got != "slow 1700; main 300" || len(p.Types()) != 2 || p.Duration() != 20*time.Second {
			t.Errorf("%s gives %s, of %v over %v", path, got, p.Types(), p.Duration())
		}
	}
}

func addCPU(t *testing.T, profiles *store.Store, version string, samples ...string) {
	t.Helper()
	p, err := prof.Parse(proftest.Encode(t, "samples/count cpu/nanoseconds", 0, samples...))
	if err == nil {
		_, err = profiles.Add(t.Context(), store.Upload{Service: "shop", Labels: map[string]string{"version": version}, Key: []byte(version), Profile: p, Start: time.Now()})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyTheRequestsOfOnePageShareProfiles(t *testing.T) {
	address, profiles := serveShop(t)
	hasLate := func(query string) bool {
		_, body := fetch(t, address+"/api/v1/top?service=shop"+query)
		return strings.Contains(body, `"late`)
	}
	for i, next := range []string{"", "&snapshot=other", "&snapshot=page&mode=mean"} {
		focus := fmt.Sprint("&focus=late", i)
		before := hasLate(focus + "&snapshot=page")
		addCPU(t, profiles, fmt.Sprint("late", i), fmt.Sprint("late", i, " 1 100"))
		if samePage, other := hasLate(focus+"&snapshot=page"), hasLate(focus+next); before || samePage || !other {
			t.Errorf("the upload shows to its page: %v, and to %q: %v", samePage, next, other)
		}
	}
}

func TestBreakdownGivesTheCollectorsShare(t *testing.T) {
	address, profiles := serveShop(t)
	addCPU(t, profiles, "3", "runtime.gcBgMarkWorker;runtime.gcDrain 10 100", "main;runtime.(*sweepLocked).sweep 2 20", "main 28 280")
	if _, body := fetch(t, address+"/api/v1/breakdown?service=shop"); !strings.Contains(body, `"cpu_samples":40,"gc":{"share":0.3,`) {
		t.Error(body)
	}
}

func TestLargeRepliesAreCompressedForOtherMachines(t *testing.T) {
	handler := newMux(historyApp, nil)
	reply := func(client, encodings string) *httptest.ResponseRecorder {
		r, w := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		r.RemoteAddr, r.Header = client, http.Header{"Accept-Encoding": {encodings}}
		handler.ServeHTTP(w, r)
		return w
	}
	plain, packed := reply("[::1]:1", "gzip").Body.String(), reply("192.0.2.1:1", "br, gzip;q=0.5")
	if packed.Header().Get("Content-Encoding") != "gzip" || packed.Body.Len() > len(plain)/2 || unpack(t, packed.Body.Bytes()) != plain {
		t.Errorf("%d bytes became %d", len(plain), packed.Body.Len())
	}
	if reply("192.0.2.1:1", "gzip; q=0").Body.String() != plain {
		t.Error("a client that refuses gzip got it")
	}
}
