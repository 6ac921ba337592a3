package prof

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// smallProfile has two samples, in which helper is inlined into main.
func smallProfile() *profile.Profile {
	main := &profile.Function{ID: 1, Name: "main.main", Filename: "/src/main.go"}
	helper := &profile.Function{ID: 2, Name: "main.helper", Filename: "/src/helper.go"}
	inlined := &profile.Location{ID: 1, Line: []profile.Line{{Function: helper, Line: 4}, {Function: main, Line: 9}}}
	bare := &profile.Location{ID: 2, Address: 0x4a10}
	return &profile.Profile{
		SampleType:    []*profile.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}},
		TimeNanos:     1,
		DurationNanos: int64(2 * time.Second),
		Function:      []*profile.Function{main, helper},
		Location:      []*profile.Location{inlined, bare},
		Sample: []*profile.Sample{
			{Location: []*profile.Location{inlined, bare}, Value: []int64{3, 30}, Label: map[string][]string{"phase": {"timed"}}},
			{Location: []*profile.Location{bare}, Value: []int64{1, 10}},
		},
	}
}

func firstSample(p *Profile) Sample {
	for s := range p.Samples() {
		return s
	}
	return Sample{}
}

func gzipped(t *testing.T, data []byte) []byte {
	t.Helper()
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	_, err := w.Write(data)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return buf.Bytes()
}

func TestSampleHasFramesLeafFirstAndLabels(t *testing.T) {
	s := firstSample(mustParse(t, encode(t, smallProfile(), true)))
	want := []Frame{
		{Function: "main.helper", File: "/src/helper.go", Line: 4, Inlined: true},
		{Function: "main.main", File: "/src/main.go", Line: 9},
		{Function: "0x4a10"},
	}
	if !slices.Equal(s.Stack, want) {
		t.Errorf("Stack = %v, want %v", s.Stack, want)
	}
	if phase, user := s.Label("phase"), s.Label("user"); phase != "timed" || user != "" {
		t.Errorf("labels phase, user = %q, %q; want timed and none", phase, user)
	}
}

func TestTypesAreFoundByName(t *testing.T) {
	p := mustParse(t, encode(t, smallProfile(), true))
	if i, ok := p.TypeIndex("cpu"); i != 1 || !ok {
		t.Errorf("TypeIndex(cpu) = %d, %v; want 1, true", i, ok)
	}
	if _, ok := p.TypeIndex("alloc_space"); ok {
		t.Error("TypeIndex found alloc_space in a CPU profile")
	}
}

func TestCallersCannotChangeAProfile(t *testing.T) {
	data := encode(t, smallProfile(), false)
	p, want := mustParse(t, data), mustParse(t, slices.Clone(data))
	clear(data)
	clear(p.Types())
	for s := range p.Samples() {
		clear(s.Stack)
		clear(s.Values)
	}
	got, first := firstSample(p), firstSample(want)
	if dump(p) != dump(want) || !slices.Equal(got.Stack, first.Stack) || !slices.Equal(got.Values, first.Values) {
		t.Errorf("the profile changed: its first sample is %v", got)
	}
}

func TestBadInputGetsAClearError(t *testing.T) {
	plain, zipped := encode(t, smallProfile(), false), encode(t, smallProfile(), true)
	edited := func(edit func(*profile.Profile)) []byte {
		p := smallProfile()
		edit(p)
		return encode(t, p, false)
	}
	badChecksum := slices.Clone(zipped)
	badChecksum[len(zipped)-5]++
	tests := []struct {
		name string
		data []byte
		want string
	}{
		{"empty", nil, "it is empty"},
		{"empty gzip", gzipped(t, nil), "it is empty"},
		{"HTML", []byte("\n<!DOCTYPE html>\n<title>Sign in</title>"), "an HTML page"},
		{"benchmark output", []byte("goos: linux\nBenchmarkGet 10 5 ns/op\n"), `text that starts "goos: linux"`},
		{"goroutine dump", runtimeProfile(t, "goroutine", 2), "a dump of goroutines"},
		{"trace", []byte("go 1.26 trace\x00\x00\x00\x01\x02"), "an execution trace"},
		{"executable", []byte("\x7fELF\x02\x01\x01\x00"), "not a pprof profile"},
		{"cut gzip", zipped[:len(zipped)/2], "truncated"},
		{"cut plain", plain[:len(plain)/2], "truncated"},
		{"bad checksum", badChecksum, "decompress: gzip: invalid checksum"},
		{"concatenated", slices.Concat(zipped, zipped), "several profiles"},
		{"missing location", edited(func(p *profile.Profile) { p.Location = p.Location[:1] }), "sample 1: there is no location with id 2"},
		{"missing function", edited(func(p *profile.Profile) { p.Function = p.Function[:1] }), "location 1: there is no function with id 2"},
		{"zero id", edited(func(p *profile.Profile) { p.Function[1].ID = 0 }), "function 2: it has no id"},
		{"repeated id", edited(func(p *profile.Profile) { p.Location[1].ID = 1 }), "location 2: id 1 is used twice"},
		{"missing value", edited(func(p *profile.Profile) { p.Sample[1].Value = []int64{1} }), "sample 2: it has 1 values for 2 sample types"},
		{"missing string", []byte("\x0a\x02\x08\x05\x32\x00"), "sample type 1: there is no string with index 5"},
		{"first string", []byte("\x0a\x00\x32\x01a"), "the first string must be empty"},
		{"wrong field type", []byte("\x08\x01"), "field 1 has the wrong type"},
		{"many types", edited(func(p *profile.Profile) { p.SampleType = slices.Repeat(p.SampleType, maxTypes) }), "the limit is 256 types"},
	}
	for _, test := range tests {
		if _, err := Parse(test.data); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: error = %v, want one with %q", test.name, err, test.want)
		}
	}
}

func TestEveryCutOfAGzippedProfileIsRefused(t *testing.T) {
	data := encode(t, smallProfile(), true)
	for size := 2; size < len(data); size++ {
		if _, err := Parse(data[:size]); !errors.Is(err, errTruncated) {
			t.Errorf("error for %d of %d bytes = %v, want %v", size, len(data), err, errTruncated)
		}
	}
}

func TestDepthLimitCountsInlinedFrames(t *testing.T) {
	for locations, want := range map[int]error{maxDepth / 2: nil, maxDepth/2 + 1: errTooDeep, 2 * maxDepth: errTooDeep} {
		p := smallProfile()
		p.Sample[0].Location = slices.Repeat(p.Location[:1], locations)
		if _, err := Parse(encode(t, p, false)); !errors.Is(err, want) {
			t.Errorf("error for %d locations of two frames = %v, want %v", locations, err, want)
		}
	}
}

func TestSizeLimitHoldsBeforeAndAfterDecompression(t *testing.T) {
	const limit = 4096
	for size, want := range map[int]error{limit: nil, limit + 1: ErrTooLarge} {
		plain := make([]byte, size)
		for _, data := range [][]byte{plain, gzipped(t, plain)} {
			if _, err := newReader(1).decompress(data, limit); !errors.Is(err, want) {
				t.Errorf("error for %d bytes stored in %d = %v, want %v", size, len(data), err, want)
			}
		}
	}
}

func TestEntriesWithEqualHashesStayApart(t *testing.T) {
	var x index[uint32]
	table := []int{0}
	for round := range 2 {
		for value := 1; value <= 500; value++ {
			id := x.intern(7, len(table), func(id uint32) bool { return table[id] == value })
			if int(id) == len(table) {
				table = append(table, value)
			}
			if int(id) != value {
				t.Fatalf("round %d: value %d has id %d", round, value, id)
			}
		}
	}
}

func TestTextProfilesTakeNamesFromTheirComments(t *testing.T) {
	const self = "github.com/whet/whet/internal/profile/prof.runtimeProfile"
	text := runtimeProfile(t, "goroutine", 1)
	crlf := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
	if err != nil {
		t.Fatal(err)
	}
	want := topOf(t, mustParse(t, text), Query{})
	if got := want[self]; got != (Cost{Total: 1}) {
		t.Errorf("%s costs %v, want a total of 1 in %v", self, got, want)
	}
	for name, saved := range map[string][]byte{
		"CRLF": crlf, "BOM": append([]byte("\ufeff"), text...), "UTF-16": utf16,
		"spaces and CR": bytes.ReplaceAll(text, []byte("\n"), []byte(" \r")),
	} {
		if got := topOf(t, mustParse(t, saved), Query{}); !maps.Equal(got, want) {
			t.Errorf("%s: costs = %v, want %v", name, got, want)
		}
	}
}

// FuzzParse holds that whatever is accepted can be viewed, and has pprof's total.
func FuzzParse(f *testing.F) {
	f.Add(encode(f, smallProfile(), true))
	f.Add([]byte("heap profile: 1: 64 [2: 128] @ heap/1048576\n1: 64 [2: 128] @ 0x4a11 0x4b22\n#\t0x4a10\tmain.f+0x10\t/f.go:3\n"))
	f.Add([]byte("goroutine profile: total 2\n2 @ 0x4a11 0x4b22\n"))
	f.Add([]byte("--- mutex:\ncycles/second=1000\nsampling period=1\n50 2 @ 0x4a11\n"))
	f.Add([]byte(goroutineText))
	for seed := range 8 {
		f.Add(encode(f, rapid.Custom(drawProfile).Example(seed), false))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Parse(data)
		if err != nil {
			return
		}
		var sum int64
		for s := range p.Samples() {
			if len(s.Values) != len(p.Types()) || len(s.Stack) > maxDepth {
				t.Fatalf("a sample has %d values and %d frames", len(s.Values), len(s.Stack))
			}
			sum += s.Values[0]
		}
		// pprof also checks fields that the model skips, so it accepts less.
		if oracle, err := profile.ParseData(data); err == nil {
			for _, s := range oracle.Sample {
				sum -= s.Value[0]
			}
			if sum != 0 {
				t.Fatalf("the total is off by %d", sum)
			}
		}
		for _, q := range []Query{{}, {By: ByLabel}, {Hide: "f", ShowFrom: "m", By: ByLine}} {
			v := mustView(t, p, p, q)
			v.Top()
			v.Graph(10)
			v.Instructions(func(string) bool { return true })
			var export bytes.Buffer
			if err := errors.Join(v.WriteFolded(io.Discard), v.WritePprof(&export)); err != nil {
				t.Fatal(err)
			}
			if _, err := profile.Parse(&export); err != nil {
				t.Fatalf("pprof cannot read the export: %v", err)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := encode(b, largeProfile(200_000), true)
	run := func(name string, parse func() error) {
		b.Run("impl="+name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if err := parse(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("whet", func() error { _, err := Parse(data); return err })
	run("pprof", func() error { _, err := profile.Parse(bytes.NewReader(data)); return err })
}
