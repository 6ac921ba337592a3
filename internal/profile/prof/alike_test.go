package prof

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	"github.com/google/pprof/profile"
)

func TestUnitsAreConvertedInMergesAndComparisons(t *testing.T) {
	coarse := encodeFolded(t, "samples/count wall/microseconds", 1, "f 1 2")
	fine := encodeFolded(t, "samples/count wall/nanoseconds", 1, "f 1 300")
	for _, c := range []struct {
		files [][]byte
		want  float64
	}{{[][]byte{coarse, fine}, 2300}, {[][]byte{fine, coarse}, 2300}, {[][]byte{coarse, coarse, fine, coarse, fine, coarse}, 8600}} {
		p, err := openAll(t, c.files...)
		if err != nil {
			t.Fatal(err)
		}
		if s := mustView(t, p, nil, Query{}).Summary(); s.Sample != "wall" || s.Unit != "nanoseconds" || s.Total != c.want {
			t.Errorf("the sum is %v %s of %s, want %v nanoseconds of wall", s.Total, s.Unit, s.Sample, c.want)
		}
	}
	for want, sides := range map[string][2][]byte{"f 300 2000\n": {coarse, fine}, "f 2000 300\n": {fine, coarse}} {
		v := mustView(t, mustParse(t, sides[0]), mustParse(t, sides[1]), Query{})
		if got := folded(t, v); got != want || v.Summary().Unit != "nanoseconds" {
			t.Errorf("compared: %q in %s, want %q in nanoseconds", got, v.Summary().Unit, want)
		}
	}
}

func TestACountInCommonDoesNotMakeProfilesAlike(t *testing.T) {
	cpu := mustParse(t, encodeFolded(t, "samples/count cpu/nanoseconds", 1, "f 1 10"))
	sampling := func(clock string) *Profile {
		p := mustParse(t, encodeFolded(t, "samples/count", 1, "f 1"))
		p.periodType = SampleType{clock, nanoseconds}
		return p
	}
	for name, pair := range map[string][2]*Profile{
		"cpu and wall":         {cpu, mustParse(t, encodeFolded(t, "samples/count wall/nanoseconds", 1, "f 1 10"))},
		"cpu and wall samples": {cpu, sampling("wall")},
		"two clocks":           {sampling("cpu"), sampling("wall")},
		"a sum and a rate":     {cpu, cpu.Per("second", 10)},
	} {
		for first := range 2 {
			a, b := pair[first], pair[1-first]
			if _, err := Merge(a, b); !errors.Is(err, ErrIncompatible) {
				t.Errorf("%s were merged: %v", name, err)
			}
			if _, err := NewView(a, b, Query{Sample: "samples"}); err == nil {
				t.Errorf("%s were compared", name)
			}
		}
	}
}

func TestAnExportedComparisonReadsBackAsInPprof(t *testing.T) {
	var file bytes.Buffer
	if err := mustView(t, cpuProfile(t, 1, "f 10", "g 70"), cpuProfile(t, 1, "f 60"), Query{}).WritePprof(&file); err != nil {
		t.Fatal(err)
	}
	p := mustParse(t, file.Bytes())
	exported, err := profile.Parse(&file)
	if err != nil {
		t.Fatal(err)
	}
	q := Query{By: ByFunction}
	if got, want := topOf(t, p, q), topOfPprof(t, q, exported); !reflect.DeepEqual(got, want) || got[""].Total != 60 {
		t.Errorf("got %v, and pprof %v", got, want)
	}
	if v := mustView(t, p, nil, q); !v.Summary().Difference || v.Summary().Kept != 20 || len(v.Labels()) > 0 {
		t.Errorf("summary = %+v, labels = %v", v.Summary(), v.Labels())
	}
	if _, err := NewView(cpuProfile(t, 1, "f 1"), p, q); err == nil {
		t.Error("a comparison was taken as a base")
	}
}
