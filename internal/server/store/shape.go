package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/whet/whet/internal/profile/prof"
)

// A shape is what a service's streams measure, whatever their labels. There are
// few, so a query learns from them what there is to choose.
type shape struct {
	id int64
	traits
}

// shapesOf returns a service's shapes, the oldest first.
func shapesOf(t tx, service string) (shapes []*shape, err error) {
	if !isText(service) {
		return nil, nil
	}
	var id int64
	var encoded []byte
	err = t.each([]any{&id, &encoded}, func() error {
		s := &shape{id: id}
		shapes = append(shapes, s)
		return json.Unmarshal(encoded, &s.traits)
	}, `SELECT id, traits FROM whet_shapes WHERE service = $1 ORDER BY received, id`, service)
	return shapes, err
}

// A Sample is a sample type by the name that selections use.
type Sample struct {
	Name    string    `json:"name"` // such as cpu, inuse_space, mutex_delay or block_contentions
	Unit    string    `json:"unit"`
	Kind    prof.Kind `json:"kind"`
	Gauge   bool      `json:"gauge"`
	Meaning string    `json:"meaning"`
	// Timed and Counted say that all its profiles count in [Rate], and in [PerRequest].
	Timed   bool `json:"timed"`
	Counted bool `json:"counted"`

	typeInProfile prof.SampleType
	columns       map[int64]int // of the shapes that have it
}

// samplesOf returns the sample types of some shapes, the most asked for first.
// Those of one name are one if they add up, and then have the finest of their
// units. Else Go's own, or the oldest, keeps the name, and the others get a suffix.
func samplesOf(shapes []*shape) []Sample {
	byName := map[string][]Sample{}
	for _, s := range shapes {
		for column, t := range s.Types {
			found := Sample{
				s.sampleName(column), t.Unit, s.Kind, s.isGauge(column), t.Meaning(s.Kind),
				s.Timed, s.Counted, t, map[int64]int{s.id: column},
			}
			namesakes := byName[found.Name]
			if i := slices.IndexFunc(namesakes, found.addsTo); i >= 0 {
				namesakes[i].join(found, s.id)
			} else {
				byName[found.Name] = append(namesakes, found)
			}
		}
	}
	var samples []Sample
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		samples = append(samples, byName[name]...)
	}
	slices.SortStableFunc(samples, func(a, b Sample) int { return cmp.Compare(a.strangeness(), b.strangeness()) })
	nameApart(samples)
	favourites := []string{
		"cpu", "alloc_space", "inuse_space", "alloc_objects", "inuse_objects", "goroutine",
		"mutex_delay", "block_delay",
	}
	rank := func(s Sample) uint { return uint(slices.Index(favourites, s.Name)) } // -1 comes last
	slices.SortFunc(samples, func(a, b Sample) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Name, b.Name))
	})
	return samples
}

// addsTo keeps the samples of a CPU profile apart from those of another profiler.
func (s Sample) addsTo(other Sample) bool {
	_, converts := prof.Convert(s.Unit, other.Unit)
	isOtherProfiler := s.Name == "samples" && (s.Kind == prof.CPU) != (other.Kind == prof.CPU)
	return converts && s.Gauge == other.Gauge && !isOtherProfiler
}

func (s *Sample) join(other Sample, shape int64) {
	if _, isRepeated := s.columns[shape]; isRepeated {
		return
	}
	if factor, _ := prof.Convert(other.Unit, s.Unit); factor < 1 {
		s.Unit, s.typeInProfile, s.Meaning = other.Unit, other.typeInProfile, other.Meaning
	}
	if other.Kind == prof.Heap { // Some profilers send a heap's types in a CPU profile.
		s.Kind = other.Kind
	}
	s.Timed, s.Counted, s.columns[shape] = s.Timed && other.Timed, s.Counted && other.Counted, other.columns[shape]
}

// strangeness is 0 for a type as Go's runtime writes it.
func (s Sample) strangeness() int {
	units := map[string]string{
		"cpu": "nanoseconds", "delay": "nanoseconds", "alloc_space": "bytes", "inuse_space": "bytes",
	}
	_, converts := prof.Convert(s.Unit, cmp.Or(units[s.typeInProfile.Name], "count"))
	if converts && s.Kind != "" && s.Gauge == s.typeInProfile.IsGauge() {
		return 0
	}
	return 1
}

// nameApart leaves each name to the first that has it.
func nameApart(samples []Sample) {
	owners := map[string]Sample{}
	for _, s := range slices.Backward(samples) {
		owners[s.Name] = s
	}
	taken := map[string]bool{}
	for i := range samples {
		s := &samples[i]
		if taken[s.Name] {
			s.Name += "_" + s.differenceFrom(owners[s.Name])
			for _, isOwned := owners[s.Name]; isOwned; _, isOwned = owners[s.Name] {
				s.Name += "_"
			}
			owners[s.Name] = *s
		}
		taken[s.Name] = true
	}
}

func (s Sample) differenceFrom(other Sample) string {
	_, converts := prof.Convert(s.Unit, other.Unit)
	switch {
	case !converts:
		return s.Unit
	case s.Gauge && !other.Gauge:
		return "average"
	}
	return "other"
}
