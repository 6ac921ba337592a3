package inspect

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff/lcs"
	"pgregory.net/rapid"

	"github.com/whet/whet/internal/gocode/source"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/profile/prof/proftest"
)

func TestAddressesAreCompleted(t *testing.T) {
	const host = "http://localhost:6060"
	for _, c := range []struct {
		src  string
		r    Request
		want string
		wait time.Duration
	}{
		{"http://:6060", Request{}, host + "/debug/pprof/profile", 30 * time.Second},
		{host + "/", Request{Sample: "alloc_space"}, host + "/debug/pprof/allocs", 0},
		{host + "/shop/debug/pprof/", Request{Kind: Mutex, Length: 1500 * time.Millisecond}, host + "/shop/debug/pprof/mutex?seconds=2", 2 * time.Second},
		{host + "/debug/pprof/goroutine?debug=1", Request{}, host + "/debug/pprof/goroutine", 0},
		{host + "/debug/pprof/profile?seconds=5", Request{}, host + "/debug/pprof/profile?seconds=5", 5 * time.Second},
		{host + "/debug/pprof/profile?seconds=5", Request{Length: time.Second}, host + "/debug/pprof/profile?seconds=1", time.Second},
		{host + "/?service=shop&debug=1", Request{}, host + "/?service=shop&debug=1", 0},
		{host + "/?sample=cpu&service=shop", Request{Kind: Heap}, host + "/?service=shop&sample=inuse_space", 0},
		{host + "/?service=shop&sample=block_delay", Request{Sample: "contentions"}, host + "/?service=shop&sample=block_contentions", 0},
		{host + "/heap.pprof?service=s3&sig=1", Request{Sample: "alloc_space"}, host + "/heap.pprof?service=s3&sig=1", 0},
		{"http://:6060?service=shop", Request{}, host + "?service=shop", 0},
		{host + "/debug/pprof/?service=shop", Request{Kind: Heap}, host + "/debug/pprof/heap?service=shop", 0},
		{host + "/files/profile?z=1&debug=a%2fb", Request{}, host + "/files/profile?z=1&debug=a%2fb", 0},
	} {
		if got, err := c.r.endpoint(c.src); err != nil || got.url != c.want || got.wait != c.wait {
			t.Errorf("%s: got %+v, %v; want %s for %v", c.src, got, err, c.want, c.wait)
		}
	}
}

func TestABareAddressIsAskedForTheKindOfTheSample(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != "/debug/pprof/goroutine?seconds=3" || pprof.Lookup("goroutine").WriteTo(w, 0) != nil {
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	var recorded time.Duration
	set, err := Open(t.Context(), Request{
		Sources: []string{"me:secret@" + server.Listener.Addr().String()}, Sample: "goroutine", Length: 3 * time.Second,
		Bench: bench.Options{Status: t.Logf}, Recording: func(_ string, length time.Duration) { recorded = length },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	s := set.Subjects[0]
	if s.Head.Kind() != prof.Goroutine || recorded != 3*time.Second || strings.Contains(s.Name, "secret") || len(s.Notes) != 1 {
		t.Errorf("got a %s profile named %s, recorded for %v, with the notes %q", s.Head.Kind(), s.Name, recorded, s.Notes)
	}
}

func TestArgumentsAreSortedByWhatTheyName(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"cpu", "runs/a.pprof", "runs/b.pb.gz", "runs/README.md", "bare/heap", "pkg/p.go", "pkg/cpu.pprof", "odd[1].pprof"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for arg, want := range map[string]string{
		"cpu": "[cpu] []", "odd[1].pprof": "[odd[1].pprof] []", "runs": "[runs/a.pprof runs/b.pb.gz] []", "bare": "[bare/heap] []",
		"*/*.pprof": "[pkg/cpu.pprof runs/a.pprof] []", ":6060": "[http://:6060] []", "[::1]:6060/x": "[http://[::1]:6060/x] []",
		"h:4040?service=a": "[http://h:4040?service=a] []",
		"pkg":              "[] [./pkg]", "./...": "[] [./...]", "encoding/json": "[] [encoding/json]", "example.com/lib": "[] [example.com/lib]",
		"heap": "missing", "cpu.pprof": "missing", "runs/c": "missing", "v1.2/cpu.prof": "missing", "./gone": "missing",
	} {
		a, err := sortArguments(t.Context(), []string{arg})
		got := filepath.ToSlash(fmt.Sprint(a.profiles, a.packages))
		if err != nil && strings.Contains(err.Error(), errMissing.Error()) {
			got = "missing"
		}
		if got != want {
			t.Errorf("%s: got %s, %v; want %s", arg, got, err, want)
		}
	}
}

func TestJoinKeepsBothTextsAndEveryCost(t *testing.T) {
	excerpts := rapid.Custom(func(t *rapid.T) excerpt {
		e := excerpt{text: rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 8).Draw(t, "text"), costs: map[int]prof.Cost{}}
		e.span = source.Span{First: rapid.IntRange(1, 5).Draw(t, "first")}
		for _, line := range rapid.SliceOf(rapid.IntRange(1, 15)).Draw(t, "costly") {
			e.costs[line] = prof.Cost{Total: 1}
		}
		return e
	})
	rapid.Check(t, func(t *rapid.T) {
		base, head := excerpts.Draw(t, "base"), excerpts.Draw(t, "head")
		var before, after []string
		var sum prof.Costs
		for _, line := range join(base, head, lcs.DiffLines(base.text, head.text)) {
			sum = sumBoth(sum, line.Costs)
			if line.Text != "" && line.Change != Added {
				before = append(before, line.Text)
			}
			if line.Text != "" && line.Change != Removed {
				after = append(after, line.Text)
			}
		}
		if !slices.Equal(before, base.text) || !slices.Equal(after, head.text) || int(sum.Total) != len(head.costs) || int(sum.Base.Total) != len(base.costs) {
			t.Fatalf("got %v before and %v after, at a cost of %+v", before, after, sum)
		}
	})
}

func TestAFilterThatMatchesTheBinaryGetsANote(t *testing.T) {
	var file strings.Builder
	if err := pprof.Lookup("goroutine").WriteTo(&file, 0); err != nil {
		t.Fatal(err)
	}
	p, err := prof.Parse([]byte(file.String()))
	if err != nil {
		t.Fatal(err)
	}
	subject := &Subject{Head: p}
	for focus, want := range map[string]bool{"inspect": true, `inspect\.Test`: false} {
		q := prof.Query{Focus: focus}
		view, err := subject.View(q)
		if err != nil {
			t.Fatal(err)
		}
		if notes := subject.Overview(view, q).Notes; strings.Contains(fmt.Sprint(notes), "matches the binary") != want {
			t.Errorf("--focus %s has the notes %q", focus, notes)
		}
	}
}

func TestARecordingOfWaitsLeavesOutItsOwn(t *testing.T) {
	data := proftest.Encode(t, "contentions/count delay/nanoseconds", time.Second, "serve;net/http/pprof.handler.serveDeltaProfile 1 1000", "serve;f 1 7")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }))
	defer server.Close()
	var g reading
	r := Request{Kind: Block, Length: time.Second, Recording: func(string, time.Duration) {}}
	if err := g.open(t.Context(), r, []string{server.URL}); err != nil {
		t.Fatal(err)
	}
	if _, all := g.profile.SumThrough("delay", func(string) bool { return true }); all != 7 {
		t.Errorf("the delay is %v, want 7", all)
	}
}
