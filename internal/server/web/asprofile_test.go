package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
	"github.com/whet/whet/internal/server/store"
)

// serveWithLevels adds to the shop a goroutine that is there a third of the time.
func serveWithLevels(t *testing.T) string {
	address, profiles := serveShop(t)
	for i, samples := range []string{"main;wait 4,main;rare 1", "main;wait 4", "main;wait 5"} {
		p, err := prof.Parse(proftest.Encode(t, "goroutine/count", 0, strings.Split(samples, ",")...))
		if err == nil {
			start := time.Date(2020, 1, 1, 3, i, 0, 0, time.UTC)
			_, err = profiles.Add(t.Context(), store.Upload{Service: "shop", Instance: "eu-1", Key: []byte{'g', byte(i)}, Profile: p, Start: start})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return address
}

// commandTop does what whet top does.
func commandTop(t *testing.T, r inspect.Request) (prof.Top, []string, error) {
	t.Helper()
	r.Bench = bench.Options{Status: func(string, ...any) {}}
	set, err := inspect.Open(t.Context(), r)
	if err != nil {
		return prof.Top{}, nil, err
	}
	defer set.Close()
	if err := set.Check(prof.Query{}); err != nil {
		return prof.Top{}, nil, err
	}
	view, err := set.Subjects[0].View(prof.Query{})
	if err != nil {
		t.Fatal(err)
	}
	return view.Top(), set.Subjects[0].Overview(view, prof.Query{}).Notes, nil
}

func TestCommandsGiveTheFiguresOfTheAPI(t *testing.T) {
	address := serveWithLevels(t)
	for _, mode := range []string{"sum", "mean", "rate", "request"} {
		for _, c := range []struct{ sample, head, base string }{
			{sample: "cpu"}, {sample: "samples"}, {sample: "alloc_space"}, {sample: "inuse_space"}, {sample: "mutex_delay"}, {sample: "goroutine"},
			{sample: "cpu", head: "&focus=slow&hide=main"}, {sample: "goroutine", head: "&focus=rare"}, {"cpu", "&version=2", "version=1"},
		} {
			query := "?service=shop&mode=" + mode
			r, asked := inspect.Request{Sources: []string{address + "/" + query + c.head}, Sample: c.sample, NoLines: mode != "sum"}, query+c.head+"&sample="+c.sample
			if c.base != "" {
				r.Base, asked = []string{address + "/" + query + "&" + c.base}, asked+"&base_"+c.base
			}
			got, _, err := commandTop(t, r)
			status, want := fetch(t, address+"/api/v1/top"+asked)
			if err != nil || status != http.StatusOK {
				t.Fatalf("%s: %v; the API replied %s", asked, err, want)
			}
			if text, _ := json.Marshal(got); string(text) != want {
				t.Errorf("%s:\n    got %s\nthe API %s", asked, text, want)
			}
		}
	}
}

func TestCommandsKeepTheFractionsOfAMeanAndSayThatItIsOne(t *testing.T) {
	top, notes, err := commandTop(t, inspect.Request{Sources: []string{serveWithLevels(t) + "/?service=shop"}, Kind: inspect.Goroutine})
	if err != nil {
		t.Fatal(err)
	}
	got := []float64{top.Total, top.Functions[0].Self, top.Functions[1].Self}
	if !reflect.DeepEqual(got, []float64{14.0 / 3, 13.0 / 3, 1.0 / 3}) || !strings.Contains(fmt.Sprint(notes), "not the level now") {
		t.Errorf("got %v, with the notes %q", got, notes)
	}
}

func TestCommandsRefuseAQueryThatMatchesNothing(t *testing.T) {
	address, _ := serveShop(t)
	good := address + "/?service=shop&version=1"
	for params, want := range map[string]string{
		"version=9": `no version "9"`, "versiom=2": `the nearest is "version"`, "from=2021-01-01T00:00:00Z": "its profiles start",
		"focus=absent": "the filters", "label=route=a": "the filters", "focus=%zz": "malformed", "mode=rate": "per second",
	} {
		bad := address + "/?service=shop&" + params
		for _, sides := range [][2]string{{good, bad}, {bad, good}} {
			_, _, err := commandTop(t, inspect.Request{Sources: sides[:1], Base: sides[1:], Sample: "cpu"})
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s against %s: got %v, want an error with %q", sides[0], sides[1], err, want)
			}
		}
	}
}
