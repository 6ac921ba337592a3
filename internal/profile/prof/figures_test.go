package prof

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/driver"
	"github.com/google/pprof/profile"
	"pgregory.net/rapid"
)

// A pprofRun is everything that pprof's driver asks of its host.
type pprofRun struct {
	*flag.FlagSet
	report   bytes.Buffer
	args     []string
	profiles []*profile.Profile
}

func (r *pprofRun) StringList(name, def, usage string) *[]*string {
	return &[]*string{r.String(name, def, usage)}
}
func (r *pprofRun) ExtraUsage() string   { return "" }
func (r *pprofRun) AddExtraUsage(string) {}
func (r *pprofRun) Parse(func()) []string {
	if err := r.FlagSet.Parse(r.args); err != nil {
		panic(err)
	}
	return r.Args()
}

func (r *pprofRun) Fetch(src string, _, _ time.Duration) (*profile.Profile, string, error) {
	i, err := strconv.Atoi(src)
	return r.profiles[i].Copy(), "", err
}
func (r *pprofRun) Open(string) (io.WriteCloser, error) { return r, nil }
func (r *pprofRun) Write(p []byte) (int, error)         { return r.report.Write(p) }
func (r *pprofRun) Close() error                        { return nil }
func (r *pprofRun) ReadLine(string) (string, error)     { return "", io.EOF }
func (r *pprofRun) Print(...any)                        {}
func (r *pprofRun) PrintErr(...any)                     {}
func (r *pprofRun) IsTerminal() bool                    { return false }
func (r *pprofRun) WantBrowser() bool                   { return false }
func (r *pprofRun) SetAutoComplete(func(string) string) {}

// noBinaries spares pprof a search for objdump.
type noBinaries struct{ driver.ObjTool }

func (noBinaries) Open(string, uint64, uint64, uint64, string) (driver.ObjFile, error) {
	return nil, os.ErrNotExist
}

// runPprof returns an untrimmed report, in the profiles' own unit. The driver
// remembers its flags, so each is always given.
func runPprof(t failer, report string, q Query, profiles ...*profile.Profile) string {
	t.Helper()
	r := &pprofRun{FlagSet: flag.NewFlagSet("pprof", flag.ContinueOnError), args: []string{
		report, "-output=report", "-symbolize=none", "-trim=false", "-unit=count", "-" + q.By + "s", "-sample_index=" + q.Sample,
		"-focus=" + q.Focus, "-ignore=" + q.Ignore, "-hide=" + q.Hide, "-show=" + q.Show, "-show_from=" + q.ShowFrom,
		"-tagfocus=" + strings.Join(q.Labels, ""), "-tagignore=" + strings.Join(q.IgnoreLabels, ""),
	}}
	for i, p := range profiles {
		p = p.Copy()
		for _, sampleType := range p.SampleType {
			sampleType.Unit = "count"
		}
		r.args, r.profiles = append(r.args, strconv.Itoa(i)), append(r.profiles, p)
	}
	if err := driver.PProf(&driver.Options{Flagset: r, Fetch: r, Writer: r, UI: r, Obj: noBinaries{}}); err != nil {
		t.Fatalf("pprof %v: %v", r.args, err)
	}
	return r.report.String()
}

func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

// topOfPprof returns the rows that have names, and the total under "".
func topOfPprof(t failer, q Query, profiles ...*profile.Profile) map[string]Cost {
	t.Helper()
	report := runPprof(t, "-top", q, profiles...)
	costs := map[string]Cost{"": {Total: number(regexp.MustCompile(`of (\S+) total`).FindStringSubmatch(report)[1])}}
	row := regexp.MustCompile(`(?m)^ *(-?\d+) +\S+% +\S+% +(-?\d+) +\S+%  (.*?)( \((partial-)?inline\))?$`)
	for _, m := range row.FindAllStringSubmatch(report, -1) {
		if cost := (Cost{number(m[1]), number(m[2])}); cost != (Cost{}) && !strings.ContainsAny(m[3][:1], "[<") {
			costs[m[3]] = cost
		}
	}
	return costs
}

func mustView(t failer, p, base *Profile, q Query) *View {
	t.Helper()
	v, err := NewView(p, base, q)
	if err != nil {
		t.Fatalf("NewView: %v", err)
	}
	return v
}

// topOf is like topOfPprof.
func topOf(t failer, p *Profile, q Query) map[string]Cost {
	t.Helper()
	top := mustView(t, p, nil, q).Top()
	costs := map[string]Cost{"": {Total: top.Total}}
	for _, row := range top.Functions {
		if q.By == ByLine {
			row.Name = fmt.Sprintf("%s %s:%d", row.Name, row.File, row.Line)
		}
		if !strings.HasPrefix(row.Name, "0x") {
			costs[row.Name] = row.Cost
		}
	}
	return costs
}

// drawProgram draws a profile with symbols, recursion, inlining and labels.
func drawProgram(t *rapid.T, mostLines int) *profile.Profile {
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}},
		PeriodType: &profile.ValueType{Type: "cpu", Unit: "nanoseconds"},
	}
	for i, name := range []string{"main.a", "main.b", "lib.c", "lib.d", "lib.e"} {
		p.Function = append(p.Function, &profile.Function{ID: uint64(i + 1), Name: name, Filename: fmt.Sprintf("/src/f%d.go", i%3), StartLine: 1})
	}
	line := rapid.Custom(func(t *rapid.T) profile.Line {
		return profile.Line{Function: rapid.SampledFrom(p.Function).Draw(t, "function"), Line: rapid.Int64Range(1, 3).Draw(t, "line")}
	})
	for id := range uint64(8) {
		p.Location = append(p.Location, &profile.Location{ID: id + 1, Address: id + 1, Line: rapid.SliceOfN(line, 1, mostLines).Draw(t, "lines")})
	}
	for range rapid.IntRange(1, 25).Draw(t, "samples") {
		p.Sample = append(p.Sample, &profile.Sample{
			Location: rapid.SliceOfN(rapid.SampledFrom(p.Location), 1, 7).Draw(t, "stack"),
			Value:    rapid.SliceOfN(rapid.Int64Range(0, 1000), 2, 2).Draw(t, "values"),
			Label:    rapid.MapOfN(rapid.SampledFrom([]string{"user", "route"}), rapid.SliceOfN(rapid.SampledFrom([]string{"ann", "bo"}), 1, 1), 0, 2).Draw(t, "labels"),
			NumLabel: map[string][]int64{"bytes": {rapid.SampledFrom([]int64{16, 1024, 4096}).Draw(t, "size")}},
		})
	}
	return p
}

func drawQuery(t *rapid.T) Query {
	sometimes := func(texts ...string) string {
		if rapid.IntRange(0, 2).Draw(t, "given") > 0 {
			return ""
		}
		return rapid.SampledFrom(texts).Draw(t, "text")
	}
	pattern := func() string { return sometimes(`main\.a`, "^lib", `\.[bd]$`, `f2\.go`, "absent") }
	labels := func() []string {
		return []string{sometimes("user=ann", "user=ann,bo", "route:b", "ann,route", "bytes=1kb", "bytes=1kb:", "bytes=:1kb", "bytes=16b:2kb")}
	}
	return Query{
		Sample: rapid.SampledFrom([]string{"samples", "cpu"}).Draw(t, "sample"),
		By:     rapid.SampledFrom([]string{ByFunction, ByLine, ByFile}).Draw(t, "by"),
		Focus:  pattern(), Ignore: pattern(), Hide: pattern(), Show: pattern(), ShowFrom: pattern(), Labels: labels(), IgnoreLabels: labels(),
	}
}

// A scene is some profiles of one program, and a query.
type scene struct {
	profiles []*profile.Profile
	query    Query
}

func forScenes(t *testing.T, check func(t *testing.T, s scene, merged *Profile)) {
	scenes := rapid.Custom(func(t *rapid.T) (s scene) {
		s.query = drawQuery(t)
		mostLines := 3
		if s.query.ShowFrom != "" {
			mostLines = 1 // pprof also cuts inlined callers at matches deeper in the stack.
		}
		for range rapid.IntRange(1, 3).Draw(t, "profiles") {
			s.profiles = append(s.profiles, drawProgram(t, mostLines))
		}
		return s
	})
	forSeeds(t, func(t *testing.T, seed int) {
		s := scenes.Example(seed)
		var parsed []*Profile
		for _, p := range s.profiles {
			parsed = append(parsed, mustParse(t, encode(t, p, false)))
		}
		merged, err := Merge(parsed...)
		if err != nil {
			t.Fatal(err)
		}
		check(t, s, merged)
	})
}

func TestTopEqualsPprofs(t *testing.T) {
	forScenes(t, func(t *testing.T, s scene, merged *Profile) {
		if got, want := topOf(t, merged, s.query), topOfPprof(t, s.query, s.profiles...); !maps.Equal(got, want) {
			t.Errorf("%+v:\n got %v\nwant %v", s.query, got, want)
		}
	})
}

func TestCalleesEqualPprofs(t *testing.T) {
	node := regexp.MustCompile(`^ *\d+ +\S+% +\S+% +\d+ +\S+% +\| (\S+)`)
	edge := regexp.MustCompile(`^ *(\d+) +\S+% \|   (\S+)`)
	forScenes(t, func(t *testing.T, s scene, merged *Profile) {
		s.query.By = ByFunction
		want, caller := map[string]float64{}, ""
		for line := range strings.Lines(runPprof(t, "-tree", s.query, s.profiles...)) {
			if m := node.FindStringSubmatch(line); m != nil {
				caller = m[1]
			} else if m := edge.FindStringSubmatch(line); m == nil {
				caller = ""
			} else if caller != "" {
				want[caller+" "+m[2]] = number(m[1])
			}
		}
		callees, callers := map[string]float64{}, map[string]float64{}
		for _, n := range mustView(t, merged, nil, s.query).Neighbourhoods(func(string) bool { return true }) {
			for _, callee := range n.Callees {
				callees[n.Name+" "+callee.Name] = callee.Total
			}
			for _, caller := range n.Callers {
				callers[caller.Name+" "+n.Name] = caller.Total
			}
		}
		if !maps.Equal(callees, want) || !maps.Equal(callers, want) {
			t.Errorf("%+v:\ncallees %v\ncallers %v\nwant %v", s.query, callees, callers, want)
		}
	})
}

func TestExportedPprofHoldsWhatTheViewShows(t *testing.T) {
	forScenes(t, func(t *testing.T, s scene, merged *Profile) {
		var file bytes.Buffer
		if err := mustView(t, merged, nil, s.query).WritePprof(&file); err != nil {
			t.Fatal(err)
		}
		exported, err := profile.Parse(&file)
		if err != nil {
			t.Fatal(err)
		}
		got, want := topOfPprof(t, Query{By: s.query.By, Sample: s.query.Sample}, exported), topOf(t, merged, s.query)
		if got[""] = want[""]; !maps.Equal(got, want) {
			t.Errorf("%+v:\n got %v\nwant %v", s.query, got, want)
		}
	})
}

func TestFoldedStacksAddUpToTheTopTable(t *testing.T) {
	forScenes(t, func(t *testing.T, s scene, merged *Profile) {
		s.query.By = ByFunction
		var folded strings.Builder
		if err := mustView(t, merged, nil, s.query).WriteFolded(&folded); err != nil {
			t.Fatal(err)
		}
		want := topOf(t, merged, s.query)
		got := map[string]Cost{"": want[""]}
		var stacks [][]string
		for line := range strings.Lines(folded.String()) {
			stack, value, _ := strings.Cut(strings.TrimSpace(line), " ")
			names := strings.Split(stack, ";")
			stacks = append(stacks, names)
			for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
				cost := got[name]
				if cost.Total += number(value); name == names[len(names)-1] {
					cost.Self += number(value)
				}
				got[name] = cost
			}
		}
		if !maps.Equal(got, want) || !slices.IsSortedFunc(stacks, slices.Compare) {
			t.Errorf("%+v:\n%s\n got %v\nwant %v", s.query, &folded, got, want)
		}
	})
}

// The profiles are read from the module cache, in all the formats that pprof knows.
func TestPprofsOwnTestProfilesGiveItsFigures(t *testing.T) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/google/pprof").Output()
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, pattern := range []string{"profile/testdata/*", "internal/*/testdata/*.cpu"} {
		found, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), pattern))
		files = append(files, found...)
	}
	compared := 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		oracle, err := profile.ParseData(data)
		if err != nil || strings.HasSuffix(file, ".string") { // an expected report
			continue
		}
		compared++
		p := mustParse(t, data)
		for _, sampleType := range p.Types() {
			q := Query{By: ByFunction, Sample: sampleType.Name}
			got, want := topOf(t, p, q), topOfPprof(t, q, oracle)
			if !slices.ContainsFunc(oracle.Location, func(loc *profile.Location) bool { return len(loc.Line) > 0 }) {
				got = map[string]Cost{"": got[""]} // pprof has no names to compare.
			}
			if !maps.Equal(got, want) {
				t.Errorf("%s, %s:\n got %.500v\nwant %.500v", filepath.Base(file), q.Sample, fmt.Sprint(got), fmt.Sprint(want))
			}
		}
	}
	if compared < 15 {
		t.Errorf("only %d of pprof's profiles were found", compared)
	}
}
