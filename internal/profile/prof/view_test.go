package prof

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/whet/whet/internal/gocode/symbol"
	"github.com/whet/whet/internal/profile/prof/proftest"
)

func encodeFolded(t *testing.T, types string, seconds float64, lines ...string) []byte {
	t.Helper()
	return proftest.Encode(t, types, time.Duration(seconds*float64(time.Second)), lines...)
}

const cpuType, contention = "cpu/nanoseconds", "contentions/count delay/nanoseconds"

func cpuProfile(t *testing.T, seconds float64, lines ...string) *Profile {
	t.Helper()
	return mustParse(t, encodeFolded(t, cpuType, seconds, lines...))
}

func folded(t *testing.T, v *View) string {
	t.Helper()
	var out strings.Builder
	if err := v.WriteFolded(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestDiffHasNewAndVanishedFunctionsByChange(t *testing.T) {
	v := mustView(t, cpuProfile(t, 0, "main;new 5", "main;same 90"), cpuProfile(t, 0, "main;old 30", "main;same 90"), Query{})
	var got []string
	for _, row := range v.Top().Functions {
		got = append(got, fmt.Sprint(row.Name, row.Base, row.Cost))
	}
	if want := []string{"old{30 30} {0 0}", "new{0 0} {5 5}", "main{0 120} {0 95}", "same{90 90} {90 90}"}; !reflect.DeepEqual(got, want) {
		t.Errorf("rows = %q, want %q", got, want)
	}
	if got, want := folded(t, v), "main;new 0 5\nmain;old 30 0\nmain;same 90 90\n"; got != want {
		t.Errorf("folded = %q, want %q", got, want)
	}
}

func TestBaseIsScaledOnlyIfAskedOrBothAreWindows(t *testing.T) {
	file, window := func(p *Profile) *Profile { return p }, (*Profile).AsWindow
	stored := func(p *Profile) *Profile { return p.During(time.Now(), p.Duration()) }
	partly := func(p *Profile) *Profile {
		sum, err := Merge(p.AsWindow(), cpuProfile(t, 0))
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	for i, test := range []struct {
		head, base       func(*Profile) *Profile
		types, normalize string
		seconds, want    float64
	}{
		{file, file, cpuType, "", 30, 60}, {file, window, cpuType, "", 30, 60}, {window, file, cpuType, "", 30, 60},
		{window, partly, cpuType, "", 30, 60}, {file, file, cpuType, NormalizeWindow, 30, 20}, {stored, stored, cpuType, "", 30, 20},
		{window, window, cpuType, "", 30, 20}, {window, window, cpuType, "", 10.1, 60}, {window, window, cpuType, "", 0, 60},
		{window, window, cpuType, NormalizeNone, 30, 60}, {file, file, cpuType, NormalizeTotal, 30, 15},
		{window, window, "inuse_space/bytes", "", 30, 60},
	} {
		head, base := mustParse(t, encodeFolded(t, test.types, 10, "f 15")), mustParse(t, encodeFolded(t, test.types, test.seconds, "f 60"))
		top := mustView(t, test.head(head), test.base(base), Query{Normalize: test.normalize}).Top()
		if top.Functions[0].Base.Self != test.want || top.Base.Total != test.want {
			t.Errorf("case %d: the base costs %v of %v, want %v", i, top.Functions[0].Base.Self, top.Base.Total, test.want)
		}
	}
}

func TestExportedDiffReadsAsPprofsDiffBase(t *testing.T) {
	var file bytes.Buffer
	if err := mustView(t, cpuProfile(t, 1, "f 10"), cpuProfile(t, 2, "f 60"), Query{Normalize: NormalizeWindow}).WritePprof(&file); err != nil {
		t.Fatal(err)
	}
	exported, err := profile.Parse(&file)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := topOfPprof(t, Query{By: ByFunction}, exported), (map[string]Cost{"": {0, 30}, "f": {-20, -20}}); !reflect.DeepEqual(got, want) {
		t.Errorf("pprof reads %v, want %v", got, want)
	}
}

func TestExportTakesNoMemoryForEachFrame(t *testing.T) {
	var stacks []string
	for i := range 200 {
		stacks = append(stacks, fmt.Sprintf("%sf%d 1", strings.Repeat("g;", 5000), i))
	}
	v := mustView(t, cpuProfile(t, 0, stacks...), nil, Query{})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := v.WritePprof(io.Discard)
	runtime.ReadMemStats(&after)
	if size := after.TotalAlloc - before.TotalAlloc; err != nil || size > 4<<20 {
		t.Errorf("a million frames took %d bytes; error = %v", size, err)
	}
}

func TestSharesShowInViewsAndScalesInExportsToo(t *testing.T) {
	v := mustView(t, cpuProfile(t, 0, "f 60").Scaled(0.5).Per("op", 4), nil, Query{})
	if top := v.Top(); top.Per != "op" || top.Functions[0].Self != 7.5 || folded(t, v) != "f 30\n" {
		t.Errorf("top = %+v, folded = %q", top, folded(t, v))
	}
}

func TestGraphBridgesOmittedFunctionsApartFromDirectCalls(t *testing.T) {
	g := mustView(t, cpuProfile(t, 0, "main;glue;hot 60", "main;hot 30", "main 20"), nil, Query{}).Graph(2)
	if len(g.Nodes) != 2 || g.Omitted != 1 || !reflect.DeepEqual(g.Calls, []Call{{Caller: 0, Callee: 1, Total: 60, Indirect: true}, {Caller: 0, Callee: 1, Total: 30}}) {
		t.Errorf("graph = %+v", g)
	}
}

func TestInlinedCodeCostsItsOwnLineAndItsHostsInstruction(t *testing.T) {
	v := mustView(t, mustParse(t, encode(t, smallProfile(), false)), nil, Query{})
	isMain := func(name string) bool { return name == "main.main" }
	want := Row{Name: "main.main", File: "/src/main.go", Line: 9, Costs: Costs{Cost: Cost{0, 30}}}
	if got := v.Listings(isMain); len(got) != 1 || !reflect.DeepEqual(got[0].Lines, []Row{want}) {
		t.Errorf("listings = %+v", got)
	}
	if got := v.Instructions(isMain); len(got) != 1 || got[0].Cost != (Cost{30, 30}) || len(got[0].Frames) != 2 {
		t.Errorf("instructions = %+v", got)
	}
	if got := v.Labels(); !reflect.DeepEqual(got, []LabelCost{{"phase", "timed", 30}}) {
		t.Errorf("labels = %+v", got)
	}
}

func TestOuterCostsOfInstructionsAddUpToTheirFunctions(t *testing.T) {
	const text = "goroutine profile: total 3\n3 @ 0x11 0x21 0x31 0x21\n" +
		"#\t0x10\tfib+0x1\tf.go:1\n#\t0x20\tfib+0x2\tf.go:2\n#\t0x30\tfib+0x3\tf.go:3\n"
	var each, outer float64
	for _, in := range mustView(t, mustParse(t, []byte(text)), nil, Query{}).Instructions(func(string) bool { return true }) {
		each, outer = each+in.Total, outer+in.Outer.Total
	}
	if each != 9 || outer != 3 {
		t.Errorf("totals add up to %v and outer ones to %v, want 9 and 3", each, outer)
	}
}

func TestShowFromKeepsInlinedCallersBeneathTheMatch(t *testing.T) {
	p := smallProfile()
	p.Sample[0].Location = []*profile.Location{p.Location[0], p.Location[0]}
	v := mustView(t, mustParse(t, encode(t, p, false)), nil, Query{ShowFrom: "helper"})
	if got, want := folded(t, v), "main.helper;main.main;main.helper 30\n"; got != want {
		t.Errorf("folded = %q, want %q", got, want)
	}
}

func TestBadQueriesNameTheirParameter(t *testing.T) {
	p := cpuProfile(t, 0, "f 1")
	for want, q := range map[string]Query{
		`the profile has no type "heap"; its sample types are cpu`: {Sample: "heap"},
		`by: "method"`: {By: "method"}, `normalize: "yes"`: {Normalize: "yes"},
		`show-from: "(" is not`: {ShowFrom: "("}, `ignore-label: "[" is not`: {IgnoreLabels: []string{"k=["}},
	} {
		if _, err := NewView(p, nil, q); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
		if got := ParseQuery(q.Values()); !reflect.DeepEqual(got, q) {
			t.Errorf("through a URL, %+v became %+v", q, got)
		}
	}
	if got := mustView(t, p, nil, Query{Focus: "f", Hide: "absent"}).Summary().Unmatched; !reflect.DeepEqual(got, []string{"hide"}) {
		t.Errorf("unmatched = %v", got)
	}
}

func TestNamesMatchThemselvesShortOrWhole(t *testing.T) {
	for name, want := range map[string][2]string{
		"main.f":                             {"main", "main.f"},
		"net/http.(*conn).serve.func1":       {"net/http", "http.(*conn).serve.func1"},
		"a.io/x.Map[go.shape.[]b.io/y.T]":    {"a.io/x", "x.Map[...]"},
		"a.io/x.(*Set[go.shape.int]).Add":    {"a.io/x", "x.(*Set[...]).Add"},
		"math/rand/v2.IntN":                  {"math/rand/v2", "rand/v2.IntN"},
		"gopkg.in/yaml%2ev3.(*parser).parse": {"gopkg.in/yaml.v3", "yaml.v3.(*parser).parse"},
		"gopkg.in/yaml.v3.Unmarshal":         {"gopkg.in/yaml.v3", "yaml.v3.Unmarshal"},
		"memeqbody":                          {"", "memeqbody"},
	} {
		if got := [2]string{symbol.Package(name), symbol.Short(name)}; got != want {
			t.Errorf("%s has package and short name %q, want %q", name, got, want)
		}
		for _, text := range []string{name, want[1], "other|" + want[1] + "$"} {
			if pattern, err := NewPattern(text); err != nil || !pattern.Match(name) || pattern.Match("main.g") {
				t.Errorf("%s does not single out %s: %v", text, name, err)
			}
		}
	}
}

func openAll(t *testing.T, files ...[]byte) (*Profile, error) {
	t.Helper()
	dir := t.TempDir()
	var paths []string
	for i, data := range files {
		paths = append(paths, filepath.Join(dir, fmt.Sprint("file", i)))
		if err := os.WriteFile(paths[i], data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return OpenAll(t.Context(), paths, nil)
}

func TestFilesMergeByTheTypesThatAllHave(t *testing.T) {
	one, other := encodeFolded(t, "a/count b/bytes c/count", 1, "f 1 10 100"), encodeFolded(t, "b/bytes c/bytes a/count", 2, "f 20 200 2")
	p, err := openAll(t, one, other, one, one, other)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(p.Types(), firstSample(p).Values, p.Duration()), "[{a count} {b bytes}] [7 70] 7s"; got != want {
		t.Errorf("merged = %s, want %s", got, want)
	}
}

func TestUnlikeProfilesAreNeitherMergedNorCompared(t *testing.T) {
	mutex, block := encodeFolded(t, contention, 0, "f;sync.(*Mutex).Unlock 1 5"), encodeFolded(t, contention, 0, "f;runtime.chanrecv1 1 5")
	for want, other := range map[string][]byte{"it is a block profile": block, "it measures cpu (nanoseconds)": encodeFolded(t, cpuType, 0, "f 1")} {
		for before := 1; before <= 4; before++ {
			files := append(slices.Repeat([][]byte{mutex}, before), other)
			if _, err := openAll(t, files...); !errors.Is(err, ErrIncompatible) || !strings.Contains(err.Error(), fmt.Sprintf("file%d: it cannot be merged: %s", before, want)) {
				t.Errorf("error after %d files = %v, want %s", before, err, want)
			}
		}
		if _, err := NewView(mustParse(t, mutex), mustParse(t, other), Query{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
	}
}

func TestNamesStayTextInExports(t *testing.T) {
	p := smallProfile()
	p.Function[1].Name = "a\"];\\N&lt;\n\x1b\xff"
	v := mustView(t, mustParse(t, encode(t, p, false)), nil, Query{Focus: "main"})
	if got, want := folded(t, v), "0x4a10;main.main;a\"],\\N&lt,??\ufffd 30\n"; got != want {
		t.Errorf("folded = %q, want %q", got, want)
	}
	dot := v.Graph(10).DOT()
	for _, want := range []string{`label="a\"];\\N&amp;lt;??` + "\ufffd" + `\ntotal 30.0 ns (75.0%)\nself 30.0 ns (75.0%)"`, `label=" 30.0 ns (inlined)"`} {
		if !strings.Contains(dot, want) {
			t.Errorf("no %s in:\n%s", want, dot)
		}
	}
}

func TestInvisibleCharactersAreNotPrinted(t *testing.T) {
	if got := printable("é f\x1b\u202e\ufffe"); got != "é f???" {
		t.Errorf("got %q", got)
	}
}
