package prof

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"pgregory.net/rapid"

	"github.com/whet/whet/internal/profile/prof/proftest"
)

// Two servers take turns to add a profile, and each loads the other's chunks.
func TestDictionariesThatShareChunksGiveTheSameFigures(t *testing.T) {
	forScenes(t, func(t *testing.T, s scene, merged *Profile) {
		servers := [2]*Dictionary{NewDictionary(), NewDictionary()}
		column, _ := merged.TypeIndex(s.query.Sample)
		var entries []Entry
		for i, p := range s.profiles {
			added, _ := servers[i%2].Add(mustParse(t, encode(t, p, false)))
			entries = append(entries, added...)
			if chunk := servers[i%2].Chunk(); chunk != nil {
				if err := servers[1-i%2].Load(chunk); err != nil {
					t.Fatal(err)
				}
			}
		}
		want := topOf(t, merged, s.query)
		for _, d := range servers {
			c := d.Catalog()
			values := make([]int64, c.Len())
			for _, e := range entries {
				values[e.Number] += e.Values[column]
			}
			if got := topOf(t, c.Profile(merged.types[column:column+1], CPU, values), s.query); !maps.Equal(got, want) {
				t.Errorf("%+v:\n got %v\nwant %v", s.query, got, want)
			}
			checkParts(t, c, values, s.query, merged)
		}
	})
}

func checkParts(t *testing.T, c *Catalog, values []int64, q Query, merged *Profile) {
	t.Helper()
	parts, err := c.Parts(q, "lib.d")
	if err != nil {
		t.Fatal(err)
	}
	var got Cost
	for i, part := range parts {
		if part.InSelf {
			got.Self += float64(values[i])
		}
		if part.InTotal {
			got.Total += float64(values[i])
		}
	}
	q.By = ByFunction
	if want := topOf(t, merged, q)["lib.d"]; got != want {
		t.Errorf("%+v: lib.d costs %v by its parts, want %v", q, got, want)
	}
}

func TestAProgramLoadedElsewhereAddsNothingToADictionary(t *testing.T) {
	d := NewDictionary()
	for run := range uint64(2) {
		p := rapid.Custom(drawProfile).Filter(hasMappedSample).Example(1)
		for _, m := range p.Mapping {
			m.Start, m.Limit = m.Start+run<<20, m.Limit+run<<20
		}
		for _, loc := range p.Location {
			if loc.Mapping != nil {
				loc.Address += run << 20
			}
		}
		d.Add(mustParse(t, encode(t, p, false)))
		if chunk := d.Chunk(); (chunk == nil) != (run == 1) {
			t.Errorf("run %d added %d bytes", run, len(chunk))
		}
	}
}

// FuzzLoad holds that a damaged chunk is refused, or can be viewed.
func FuzzLoad(f *testing.F) {
	for seed := range 8 {
		d := NewDictionary()
		d.Add(mustParse(f, encode(f, rapid.Custom(drawProfile).Example(seed), false)))
		f.Add(d.Chunk())
	}
	f.Fuzz(func(t *testing.T, chunk []byte) {
		d := NewDictionary()
		if d.Load(chunk) != nil {
			return
		}
		values := make([]int64, d.Catalog().Len())
		for i := range values {
			values[i] = 1
		}
		if top := mustView(t, d.Catalog().Profile([]SampleType{{Name: "n"}}, "", values), nil, Query{}).Top(); top.Kept != float64(len(values)) {
			t.Errorf("%d samples add up to %v", len(values), top.Kept)
		}
	})
}

func TestSinceSubtractsCountersAndKeepsGauges(t *testing.T) {
	heap := func(lines ...string) *Profile {
		return mustParse(t, encodeFolded(t, "alloc_space/bytes inuse_space/bytes", 0, lines...))
	}
	for _, test := range []struct {
		name      string
		now       *Profile
		restarted bool
		want      [][]int64
	}{
		{"gained", heap("f 1500 7", "g 1000 0", "h 30 30"), false, [][]int64{{500, 7}, {0, 0}, {30, 30}}},
		{"rounded", heap("f 999 7", "g 1100 0"), false, [][]int64{{0, 7}, {100, 0}}},
		{"restarted, and has overtaken", heap("f 9000 7", "g 10 0"), true, [][]int64{{9000, 7}, {10, 0}}},
	} {
		gained, restarted, err := test.now.Since(heap("f 1000 50", "g 1000 60"), []string{"alloc_space"})
		if err != nil {
			t.Fatal(err)
		}
		var got [][]int64
		for i := range gained.samples {
			got = append(got, gained.valuesOf(i))
		}
		if restarted != test.restarted || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: values = %v, restarted = %v", test.name, got, restarted)
		}
	}
	if _, _, err := heap("f 1 1").Since(cpuProfile(t, 0, "f 1"), []string{"alloc_space"}); !errors.Is(err, ErrIncompatible) {
		t.Errorf("error = %v", err)
	}
}

func TestUploadParserRefusesMoreAndStaysUsable(t *testing.T) {
	var parser UploadParser
	for want, data := range map[string][]byte{
		"larger than the limit of 32 MiB": gzipped(t, make([]byte, MaxUploadSize+1)),
		"it is text that starts":          runtimeProfile(t, "goroutine", 1),
		"it is empty":                     nil,
	} {
		if _, err := parser.Parse(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %s", err, want)
		}
		data := encode(t, smallProfile(), true)
		if p, err := parser.Parse(data); err != nil || dump(p) != dump(mustParse(t, data)) {
			t.Errorf("after %q, a sound profile was misread: %v", want, err)
		}
	}
}

func TestAUnionOfBuildsHasTheFiguresOfTheirMergeInTheRoomOfOne(t *testing.T) {
	forScenes(t, func(t *testing.T, s scene, merged *Profile) {
		column, _ := merged.TypeIndex(s.query.Sample)
		u, sizes := NewUnion(s.query.By == ByLine), []int{}
		var values []int64
		for build := range 2 {
			moved := *merged
			moved.lines, moved.functions = slices.Clone(merged.lines), slices.Clone(merged.functions)
			for i, l := range moved.lines {
				if l.number > 0 && l.function != 0 {
					moved.lines[i].number += int32(build)
				}
			}
			for i := 1; i < len(moved.functions); i++ {
				moved.functions[i].startLine = int32(1 + build)
			}
			d := NewDictionary()
			entries, _ := d.Add(&moved)
			join := u.Join(d.Catalog())
			for _, e := range entries {
				number := join(e.Number)
				values = reaching(values, key(number))
				values[number] += e.Values[column]
			}
			sizes = append(sizes, u.Size())
		}
		got := topOf(t, u.Catalog().Profile(merged.types[column:column+1], CPU, values).Divided(2), s.query)
		if want := topOf(t, merged, s.query); !maps.Equal(got, want) || sizes[1] != sizes[0] {
			t.Errorf("%+v, in %v bytes:\n got %v\nwant %v", s.query, sizes, got, want)
		}
	})
}

func TestADictionaryStopsGrowingWhateverItsLabels(t *testing.T) {
	for name, labels := range map[string]func(n int) string{
		"values":       func(n int) string { return fmt.Sprint("id=", n) },
		"keys":         func(n int) string { return fmt.Sprint("id", n, "=x") },
		"combinations": func(n int) string { return fmt.Sprint("user=", n%499, " item=", n%503) },
		"small keys":   func(n int) string { return fmt.Sprint("w=", n%7, " x=", n%71, " y=", n%73, " z=", n%79) },
	} {
		d := NewDictionary()
		var sizes []int
		for upload := range 3 {
			var lines []string
			for n := range maxLabelLists + 1 {
				lines = append(lines, fmt.Sprint("f 1 a=few ", labels(upload*2*maxLabelLists+n)))
			}
			entries, folded := d.Add(mustParse(t, proftest.Encode(t, "n/count", 0, lines...)))
			var sum int64
			for _, e := range entries {
				sum += e.Values[0]
			}
			if sizes = append(sizes, d.Size()); len(folded) == 0 || slices.Contains(folded, "a") || sum != int64(len(lines)) {
				t.Errorf("%s: folded %q, and kept %d of %d", name, folded, sum, len(lines))
			}
		}
		if sizes[2] != sizes[1] {
			t.Errorf("%s: the dictionary grew, by %v", name, sizes)
		}
	}
}

func TestAChunkHoldsTheBinaryOfAProfileWithNoSamples(t *testing.T) {
	first, second := NewDictionary(), NewDictionary()
	idle := smallProfile()
	idle.Sample, idle.Mapping = nil, []*profile.Mapping{{ID: 1, File: "/bin/other", Limit: 9}}
	for _, loc := range idle.Location {
		loc.Mapping = nil
	}
	first.Add(mustParse(t, encode(t, idle, false)))
	if err := second.Load(first.Chunk()); err != nil {
		t.Fatal(err)
	}
	second.Add(cpuProfile(t, 0, "main;f 1"))
	if err := first.Load(second.Chunk()); err != nil || !reflect.DeepEqual(first.Catalog().tables, second.Catalog().tables) {
		t.Errorf("the dictionaries differ: %v", err)
	}
}
