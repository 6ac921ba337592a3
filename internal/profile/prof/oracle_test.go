package prof

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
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
	want, err := profile.ParseData(data)
	if err != nil {
		t.Fatalf("pprof: %v", err)
	}
	if got, want := dump(mustParse(t, data)), dumpPprof(want); got != want {
		t.Fatalf("model:\n%s\npprof:\n%s", got, want)
	}
}

// sampleSums adds up the values of samples that are described alike.
type sampleSums map[string][]int64

func (sums sampleSums) add(description string, values []int64) {
	if sums[description] == nil {
		sums[description] = make([]int64, len(values))
	}
	for i, value := range values {
		sums[description][i] += value
	}
}

func dump(p *Profile) string {
	return fmt.Sprintln(p.Types(), p.defaultType, p.periodType, p.period, p.startNanos, p.Duration().Nanoseconds(), sumsOf(p))
}

func sumsOf(p *Profile) sampleSums {
	sums, i := sampleSums{}, 0
	for s := range p.Samples() {
		var out strings.Builder
		for id := p.samples[i].stack; id != 0; id = p.stacks[id].caller {
			loc := p.locations[p.stacks[id].leaf]
			fmt.Fprintln(&out, " at", loc.address, p.mapping(loc.mapping))
			for _, l := range p.linesOf(p.stacks[id].leaf) {
				if fn := p.functions[l.function]; l.function != 0 {
					fmt.Fprintln(&out, "  in", p.strings[fn.systemName], fn.startLine)
				}
			}
		}
		labels := map[string][]string{}
		for _, l := range s.labels {
			value := s.Label(p.strings[l.key])
			if l.text == 0 {
				value = fmt.Sprint(l.number, p.strings[l.unit])
			} else if len(labels[p.strings[l.key]]) > 0 {
				value = p.strings[l.text]
			}
			labels[p.strings[l.key]] = append(labels[p.strings[l.key]], value)
		}
		sums.add(fmt.Sprintln(out.String(), s.Stack, labels), s.Values)
		i++
	}
	return sums
}

func dumpPprof(p *profile.Profile) string {
	var types []SampleType
	for _, t := range p.SampleType {
		types = append(types, SampleType{t.Type, t.Unit})
	}
	return fmt.Sprintln(types, p.DefaultSampleType, SampleType{p.PeriodType.Type, p.PeriodType.Unit}, p.Period, p.TimeNanos, p.DurationNanos, sumsOfPprof(p))
}

func sumsOfPprof(p *profile.Profile) sampleSums {
	sums := sampleSums{}
	for _, s := range p.Sample {
		var out strings.Builder
		var stack []Frame
		for _, loc := range s.Location {
			m := cmp.Or(loc.Mapping, new(profile.Mapping))
			fmt.Fprintln(&out, " at", loc.Address, Mapping{m.File, m.BuildID, m.Start, m.Limit, m.Offset})
			if len(loc.Line) == 0 {
				stack = append(stack, Frame{Function: fmt.Sprintf("0x%x", loc.Address)})
			}
			for i, l := range loc.Line {
				fmt.Fprintln(&out, "  in", l.Function.SystemName, l.Function.StartLine)
				stack = append(stack, Frame{cmp.Or(l.Function.Name, fmt.Sprintf("0x%x", loc.Address)), l.Function.Filename, int(l.Line), i+1 < len(loc.Line)})
			}
		}
		sums.add(fmt.Sprintln(out.String(), stack, pprofLabels(s)), s.Value)
	}
	return sums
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
			"strings": p.strings, "mappings": p.mappings, "functions": p.functions[1:], "locations": locationsOf(p),
			"stacks": p.stacks, "samples": p.samples, "labels": unpack(p.labels),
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

func locationsOf(p *Profile) (all []string) {
	for id, loc := range p.locations {
		all = append(all, fmt.Sprint(loc.address, loc.mapping, p.linesOf(locationID(id))))
	}
	return all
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
		t.Run(name, func(t *testing.T) { checkAgainstPprof(t, runtimeProfile(t, name, 0)) })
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

func TestLargeProfileReadsAlikeOnAnyNumberOfProcessors(t *testing.T) {
	large := largeProfile(3 * leastShard)
	data := encode(t, large, false)
	want := topOfPprof(t, Query{By: ByFunction, Sample: "alloc_space", Labels: []string{"bytes=64b:"}}, large)
	large.Sample[2*leastShard+4].Value = nil
	damaged := encode(t, large, false)
	for processors := 1; processors <= 4; processors++ {
		r := &reader{decoder: decoder{b: newBuilder(), processors: processors, frameLimit: maxFrames}}
		if err := r.add(data); err != nil {
			t.Fatal(err)
		}
		if !maps.Equal(topOf(t, r.b.profile(), Query{Sample: "alloc_space", Labels: []string{"bytes=64b:"}}), want) {
			t.Errorf("on %d processors the figures are not pprof's", processors)
		}
		r = &reader{decoder: decoder{b: newBuilder(), processors: processors, frameLimit: maxFrames}}
		if err := r.add(damaged); err == nil || !strings.Contains(err.Error(), "sample 20005:") {
			t.Errorf("error on %d processors = %v", processors, err)
		}
	}
}
