package web

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
	"github.com/whet/whet/internal/server/store"
)

// wantReplies requires each query to give a status and a body that hold some text, on every path.
func wantReplies(t *testing.T, address string, paths []string, wants map[string]string) {
	t.Helper()
	for _, path := range paths {
		for query, want := range wants {
			status, body := fetch(t, address+"/api/v1/"+path+"?service=shop&"+query)
			wantStatus, wantBody, _ := strings.Cut(want, " ")
			if fmt.Sprint(status) != wantStatus || !strings.Contains(body, wantBody) {
				t.Errorf("%s?%s: %d %.300q\nwant %s", path, query, status, body, want)
			}
		}
	}
}

func TestNoParameterIsIgnored(t *testing.T) {
	address, _ := serveShop(t)
	wantReplies(t, address, []string{"top", "pprof", "timeline", "breakdown", "profiles", "instances", "service"}, map[string]string{
		"versn=1":                     `400 no parameter "versn"; the nearest is "version"`,
		"base-version=1":              `400 the nearest is "base_version"`,
		"Focus=main":                  `400 the nearest is "focus"`,
		"version=1&version=2":         "400 version is given 2 times",
		"focus=slow&focus=fast":       "400 focus is given 2 times",
		"with=zone=eu&with=zone=us":   `400 with="zone=us" is not`,
		"version=1&with=version=2":    `400 with="version=2" is not`,
		"with=zoen=eu":                `400 label "zoen"; there are: "version", "zone"`,
		"base_with=zoen=":             `400 label "zoen"`,
		"heaviest=0":                  "400 above 0",
		"profile=0":                   "400 the id of one",
		"view=source&zoom=a&zoom=b":   "200 ",
		"with=zone=eu&with=version=2": "200 ",
	})
}

func TestThePagesOwnParametersAreKnown(t *testing.T) {
	source, err := os.ReadFile("ui/src/model/state.ts")
	if err != nil {
		t.Fatal(err)
	}
	list := regexp.MustCompile(`const LOCAL = \[[^\]]+\]`).Find(source)
	names := regexp.MustCompile(`"(.+?)"`).FindAllSubmatch(list, -1)
	if len(names) == 0 {
		t.Fatal("state.ts has no list named LOCAL")
	}
	for _, name := range names {
		if _, isKnown := knownParams()[string(name[1])]; !isKnown {
			t.Errorf("pageParams lacks %s, so a page's URL with it is no source", name[1])
		}
	}
}

func TestAQueryThatMatchesNothingIsAnError(t *testing.T) {
	address, profiles := serveShop(t)
	p, err := prof.Parse(proftest.Encode(t, "samples/count cpu/nanoseconds", 0, "main 1 100"))
	if err != nil {
		t.Fatal(err)
	}
	idle := store.Upload{Service: "shop", Labels: map[string]string{"version": "idle"}, Key: []byte("idle"), Profile: p, Start: time.Date(2020, 1, 1, 3, 0, 0, 0, time.UTC), Counted: true}
	if _, err := profiles.Add(t.Context(), idle); err != nil {
		t.Fatal(err)
	}
	wantReplies(t, address, []string{"top", "pprof", "folded", "svg", "dot", "summary", "tree"}, map[string]string{
		"version=9":                           `404 the query matches no cpu profile of "shop": it has no version "9"; there are: "idle", "2", "1"`,
		"version=2&base_version=9":            `404 the base matches no cpu profile`,
		"from=now-1h":                         "404 its profiles start from 2020-01-01T00:00:00Z to 2020-01-01T03:00:00Z",
		"version=1&from=2020-01-01T02:00:00Z": `404 those of version "1" start from`,
		"instance=eu-9":                       `404 the instance "eu-9" sent none`,
		"version=2&with=zone=us":              "404 these labels and this range together",
		"version=1&sample=inuse_space":        "404 no inuse_space profile",
		"version=idle&mode=request":           "404 matches 1 profile, in which no requests were counted",
		"base_version=idle&mode=request":      "404 the base matches 1 profile, in which no requests",
		"version=idle&mode=rate":              "404 no duration",
		"sample=inuse_space&mode=request":     "200 ",
	})
}

func TestAComparisonWhoseFiltersLeaveNothingOfOneSideIsRefused(t *testing.T) {
	address, _ := serveShop(t)
	for query, want := range map[string]int{"focus=slow": 404, "focus=fast": 404, "focus=main": 200, "focus=slow&snapshot=page": 200} {
		if status, body := fetch(t, address+"/api/v1/top?service=shop&version=2&base_version=1&"+query); status != want {
			t.Errorf("%s: %d %s", query, status, body)
		}
	}
}

func TestThereIsNoExportOfNothing(t *testing.T) {
	address, _ := serveShop(t)
	wantReplies(t, address, []string{"folded", "pprof", "svg", "dot"}, map[string]string{
		"focus=absent":                                   "404 absent matches no function",
		"label=route==/&snapshot=a":                      "404 passes the filters",
		"focus=slow&version=2&base_version=1&snapshot=b": "404 nothing to compare",
		"focus=slow":                                     "200 ",
	})
	wantReplies(t, address, []string{"top"}, map[string]string{"focus=absent": `200 "excluded":true`})
}
