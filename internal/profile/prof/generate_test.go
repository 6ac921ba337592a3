package prof

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/google/pprof/profile"
	"pgregory.net/rapid"
)

// drawProfile draws from few values, so that duplicates and recursion are common.
func drawProfile(t *rapid.T) *profile.Profile {
	valueType := rapid.Custom(func(t *rapid.T) *profile.ValueType {
		return &profile.ValueType{Type: drawName(t), Unit: drawName(t)}
	})
	p := &profile.Profile{
		SampleType:        rapid.SliceOfN(valueType, 1, 4).Draw(t, "types"),
		DefaultSampleType: drawName(t),
		PeriodType:        valueType.Draw(t, "period type"),
		Period:            rapid.Int64().Draw(t, "period"),
		TimeNanos:         rapid.Int64().Draw(t, "time"),
		DurationNanos:     rapid.Int64().Draw(t, "duration"),
		Comments:          []string{drawName(t)},
	}
	for _, id := range drawIDs(t, 0, 3) {
		p.Mapping = append(p.Mapping, &profile.Mapping{
			ID: id, Start: drawSmall(t), Limit: drawSmall(t), Offset: drawSmall(t),
			File: drawName(t), BuildID: drawName(t), HasFunctions: true,
		})
	}
	for _, id := range drawIDs(t, 1, 12) {
		p.Function = append(p.Function, &profile.Function{
			ID: id, Name: drawName(t), SystemName: drawName(t), Filename: drawName(t), StartLine: int64(drawSmall(t)),
		})
	}
	for _, id := range drawIDs(t, 1, 20) {
		p.Location = append(p.Location, drawLocation(t, p, id))
	}
	for range rapid.IntRange(0, 30).Draw(t, "samples") {
		p.Sample = append(p.Sample, drawSample(t, p))
	}
	return p
}

func drawLocation(t *rapid.T, p *profile.Profile, id uint64) *profile.Location {
	line := rapid.Custom(func(t *rapid.T) profile.Line {
		return profile.Line{Function: rapid.SampledFrom(p.Function).Draw(t, "function"), Line: int64(drawSmall(t)), Column: 7}
	})
	return &profile.Location{
		ID:      id,
		Mapping: rapid.SampledFrom(append([]*profile.Mapping{nil}, p.Mapping...)).Draw(t, "mapping"),
		Address: drawSmall(t) << 62,
		Line:    rapid.SliceOfN(line, 0, 3).Draw(t, "lines"),
	}
}

func drawSample(t *rapid.T, p *profile.Profile) *profile.Sample {
	key := rapid.SampledFrom([]string{"user", "bytes", "phase"})
	s := &profile.Sample{
		Location: rapid.SliceOfN(rapid.SampledFrom(p.Location), 0, 8).Draw(t, "stack"),
		Value:    rapid.SliceOfN(rapid.Int64(), len(p.SampleType), len(p.SampleType)).Draw(t, "values"),
		Label:    rapid.MapOfN(key, rapid.SliceOfN(rapid.Custom(drawName), 1, 2), 0, 2).Draw(t, "labels"),
		NumLabel: rapid.MapOfN(key, rapid.SliceOfN(rapid.Int64Range(-1, 2), 1, 1), 0, 2).Draw(t, "numbers"),
	}
	s.NumUnit = map[string][]string{"bytes": {drawName(t)}}
	return s
}

// drawIDs mixes the small ids of real writers with arbitrary ones.
func drawIDs(t *rapid.T, least, most int) []uint64 {
	id := rapid.OneOf(rapid.Uint64Range(1, uint64(most)), rapid.Uint64Min(1))
	return rapid.SliceOfNDistinct(id, least, most, rapid.ID).Draw(t, "ids")
}

func drawName(t *rapid.T) string {
	return rapid.SampledFrom([]string{"", "main.f", "main.G[go.shape.int]", "/src/é.go", "\xff"}).Draw(t, "name")
}

func drawSmall(t *rapid.T) uint64 {
	return rapid.Uint64Range(0, 2).Draw(t, "number")
}

// largeProfile resembles the heap profile of a big program: deep stacks that
// share their roots, inlining, and a size label on each sample.
func largeProfile(samples int) *profile.Profile {
	random := rand.New(rand.NewPCG(1, 2))
	p := &profile.Profile{SampleType: []*profile.ValueType{
		{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"},
		{Type: "inuse_objects", Unit: "count"}, {Type: "inuse_space", Unit: "bytes"},
	}}
	for i := range samples / 40 {
		name := fmt.Sprintf("example.com/shop/pkg%d.(*Service).Method%d", i/50, i)
		p.Function = append(p.Function, &profile.Function{
			ID: uint64(i + 1), Name: name, SystemName: name, Filename: fmt.Sprintf("/src/shop/pkg%d/file%d.go", i/50, i/10),
		})
	}
	for i := range samples / 10 {
		loc := &profile.Location{ID: uint64(i + 1), Address: uint64(0x400000 + 24*i)}
		for range 1 + random.IntN(4)/3 {
			loc.Line = append(loc.Line, profile.Line{Function: p.Function[random.IntN(len(p.Function))], Line: random.Int64N(900)})
		}
		p.Location = append(p.Location, loc)
	}
	var stack []*profile.Location
	for range samples {
		stack = slices.Clone(stack[min(len(stack), 1+random.IntN(8)):])
		for depth := 24 + random.IntN(12); len(stack) < depth; {
			stack = slices.Insert(stack, 0, p.Location[random.IntN(len(p.Location))])
		}
		count, size := 1+random.Int64N(100), int64(8)<<random.IntN(10)
		p.Sample = append(p.Sample, &profile.Sample{
			Location: stack, Value: []int64{count, count * size, 0, 0}, NumLabel: map[string][]int64{"bytes": {size}},
		})
	}
	return p
}

func hasMappedSample(p *profile.Profile) bool {
	return slices.ContainsFunc(p.Sample, func(s *profile.Sample) bool {
		return s.Value[0] != 0 && slices.ContainsFunc(s.Location, func(loc *profile.Location) bool { return loc.Mapping != nil })
	})
}
