package prof

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"pgregory.net/rapid"
)

// failer is what testing.TB and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func encode(t failer, p *profile.Profile, gzipped bool) []byte {
	t.Helper()
	write := p.WriteUncompressed
	if gzipped {
		write = p.Write
	}
	var buf bytes.Buffer
	if err := write(&buf); err != nil {
		t.Fatalf("encode: %v", err)
	}
	return buf.Bytes()
}

func mustParse(t failer, data []byte) *Profile {
	t.Helper()
	p, err := Parse(data)
	if err != nil {
		t.Fatalf("Parse: %v", err)
	}
	return p
}

// checkAgainstPprof compares all that the model keeps with google/pprof's reading.
func checkAgainstPprof(t failer, data []byte) {
	t.Helper()
	got := mustParse(t, data)
	want, err := profile.ParseData(data)
	if err != nil {
		t.Fatalf("pprof: %v", err)
	}
	if got, want := dump(got), dumpPprof(want); got != want {
		t.Fatalf("model:\n%s\npprof:\n%s", got, want)
	}
	i := 0
	for s := range got.Samples() {
		checkSample(t, s, want.Sample[i])
		i++
	}
	if i != len(want.Sample) {
		t.Fatalf("got %d samples, want %d", i, len(want.Sample))
	}
}

func checkSample(t failer, got Sample, want *profile.Sample) {
	t.Helper()
	var stack []Frame
	for _, loc := range want.Location {
		if len(loc.Line) == 0 {
			stack = append(stack, Frame{Function: fmt.Sprintf("0x%x", loc.Address)})
		}
		for i, l := range loc.Line {
			stack = append(stack, Frame{l.Function.Name, l.Function.Filename, int(l.Line), i+1 < len(loc.Line)})
		}
	}
	if !slices.Equal(got.Stack, stack) || !slices.Equal(got.Values, want.Value) {
		t.Fatalf("sample = %v %v, want %v %v", got.Stack, got.Values, stack, want.Value)
	}
	for key, values := range want.Label {
		if got := got.Label(key); got != values[0] {
			t.Fatalf("Label(%q) = %q, want %q", key, got, values[0])
		}
	}
}

func dump(p *Profile) string {
	var out strings.Builder
	fmt.Fprintln(&out, p.Types(), p.defaultType, p.periodType, p.period, p.startNanos, p.Duration().Nanoseconds())
	for _, s := range p.samples {
		for _, id := range p.stacks.at(s.stack) {
			loc := p.locations[id]
			m := p.mappings[loc.mapping]
			fmt.Fprintln(&out, " at", loc.address, m.start, m.limit, m.offset, p.strings[m.file], p.strings[m.buildID])
			for _, l := range p.lines.at(loc.lines) {
				fn := p.functions[l.function]
				fmt.Fprintln(&out, "  in", p.strings[fn.systemName], fn.startLine)
			}
		}
		labels := map[string][]string{}
		for _, l := range p.labels.at(s.labels) {
			value := p.strings[l.text]
			if l.text == 0 {
				value = fmt.Sprint(l.number, p.strings[l.unit])
			}
			labels[p.strings[l.key]] = append(labels[p.strings[l.key]], value)
		}
		fmt.Fprintln(&out, labels)
	}
	return out.String()
}

func dumpPprof(p *profile.Profile) string {
	var out strings.Builder
	var types []SampleType
	for _, t := range p.SampleType {
		types = append(types, SampleType{t.Type, t.Unit})
	}
	fmt.Fprintln(&out, types, p.DefaultSampleType, SampleType{p.PeriodType.Type, p.PeriodType.Unit}, p.Period, p.TimeNanos, p.DurationNanos)
	for _, s := range p.Sample {
		for _, loc := range s.Location {
			m := loc.Mapping
			if m == nil {
				m = new(profile.Mapping)
			}
			fmt.Fprintln(&out, " at", loc.Address, m.Start, m.Limit, m.Offset, m.File, m.BuildID)
			for _, l := range loc.Line {
				fmt.Fprintln(&out, "  in", l.Function.SystemName, l.Function.StartLine)
			}
		}
		fmt.Fprintln(&out, pprofLabels(s))
	}
	return out.String()
}

func pprofLabels(s *profile.Sample) map[string][]string {
	labels := map[string][]string{}
	for key, values := range s.Label {
		labels[key] = slices.Clone(values)
	}
	for key, numbers := range s.NumLabel {
		units := append(slices.Clone(s.NumUnit[key]), make([]string, len(numbers))...)
		for i, number := range numbers {
			if number != 0 || units[i] != "" { // Only the text formats can state a bare 0.
				labels[key] = append(labels[key], fmt.Sprint(number, units[i]))
			}
		}
	}
	return labels
}

func TestGeneratedProfilesReadAsInPprof(t *testing.T) {
	forSeeds(t, func(t *testing.T, seed int) {
		checkAgainstPprof(t, encode(t, rapid.Custom(drawProfile).Example(seed), seed%2 == 0))
	})
}

func TestTablesHoldNoDuplicates(t *testing.T) {
	forSeeds(t, func(t *testing.T, seed int) {
		p := mustParse(t, encode(t, rapid.Custom(drawProfile).Example(seed), false))
		for name, table := range map[string]any{
			"strings": p.strings, "mappings": p.mappings, "functions": p.functions, "locations": p.locations,
			"lines": unpack(p.lines), "stacks": unpack(p.stacks), "labels": unpack(p.labels),
		} {
			seen := map[string]bool{}
			for _, entry := range reflect.ValueOf(table).Seq2() {
				key := fmt.Sprint(entry)
				if seen[key] {
					t.Fatalf("%s holds %s twice", name, key)
				}
				seen[key] = true
			}
		}
	})
}

func forSeeds(t *testing.T, check func(t *testing.T, seed int)) {
	for seed := range 300 {
		if !t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) { check(t, seed) }) {
			return
		}
	}
}

func unpack[T any](l lists[T]) [][]T {
	var all [][]T
	for id := range l.ends {
		all = append(all, l.at(listID(id)))
	}
	return all
}

func TestRuntimeProfilesReadAsInPprof(t *testing.T) {
	for _, name := range []string{"heap", "allocs", "goroutine", "mutex", "block"} {
		for debug, format := range []string{"binary", "text"} {
			t.Run(name+"/"+format, func(t *testing.T) {
				checkAgainstPprof(t, runtimeProfile(t, name, debug))
			})
		}
	}
}

func runtimeProfile(t failer, name string, debug int) []byte {
	t.Helper()
	var buf bytes.Buffer
	if err := pprof.Lookup(name).WriteTo(&buf, debug); err != nil {
		t.Fatalf("write %s profile: %v", name, err)
	}
	return buf.Bytes()
}
