package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/whet/whet/internal/prof"
)

// Services returns the names of those that have profiles, in order.
func (s *Store) Services(ctx context.Context) ([]string, error) {
	names := []string{}
	err := s.db.read(ctx, func(t tx) error {
		var name string
		return t.each([]any{&name}, func() error {
			names = append(names, name)
			return nil
		}, `SELECT DISTINCT service FROM whet_streams`)
	})
	slices.Sort(names)
	return names, err
}

// A Service is what there is to choose from in one.
type Service struct {
	Samples []Sample `json:"samples"` // the most asked for first
	// Labels has each key's values, the one with the latest profile first.
	Labels  map[string][]LabelValue `json:"labels"`
	Counted bool                    `json:"counted"` // some profiles say how much work was done
	Extent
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
}

// A LabelValue is a value, and when profiles had it.
type LabelValue struct {
	Value string `json:"value"`
	Extent
}

// An Extent is the starts of the first and the last of some profiles.
type Extent struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

func (e *Extent) cover(other Extent) {
	if e.First.IsZero() || other.First.Before(e.First) {
		e.First = other.First
	}
	if other.Last.After(e.Last) {
		e.Last = other.Last
	}
}

// Service describes one service, or fails with [ErrNotFound].
func (s *Store) Service(ctx context.Context, name string) (Service, error) {
	service := Service{Labels: map[string][]LabelValue{}}
	extents := map[[2]string]Extent{}
	err := s.db.read(ctx, func(t tx) error {
		streams, err := streamsOf(t, name)
		if err != nil {
			return err
		}
		for _, stream := range streams {
			extent, err := extentOf(t, stream.id)
			if err != nil {
				return err
			}
			service.cover(extent)
			service.Counted = service.Counted || stream.Counted
			for key, value := range stream.Labels {
				known := extents[[2]string{key, value}]
				known.cover(extent)
				extents[[2]string{key, value}] = known
			}
		}
		service.Samples = samplesOf(streams)
		_, err = chooseSample(streams, Selection{Service: name})
		return err
	})
	for label, extent := range extents {
		service.Labels[label[0]] = append(service.Labels[label[0]], LabelValue{label[1], extent})
	}
	for _, values := range service.Labels {
		slices.SortFunc(values, func(a, b LabelValue) int { return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Value, b.Value)) })
	}
	return service, err
}

func extentOf(t tx, stream int64) (Extent, error) {
	var first, last sql.NullInt64
	err := t.row(`SELECT (SELECT MIN(start) FROM whet_profiles WHERE stream = $1), (SELECT MAX(start) FROM whet_profiles WHERE stream = $1)`, stream).Scan(&first, &last)
	return Extent{time.Unix(0, first.Int64).UTC(), time.Unix(0, last.Int64).UTC()}, err
}

func samplesOf(streams []stream) (samples []Sample) {
	for _, s := range streams {
		for column, t := range s.Types {
			samples = append(samples, Sample{s.sampleName(column), t.Unit, s.Kind, t.IsGauge(), t.Meaning(s.Kind), s.Timed, s.Counted, t})
		}
	}
	favourites := []string{"cpu", "alloc_space", "inuse_space", "alloc_objects", "inuse_objects", "goroutine", "mutex_delay", "block_delay"}
	rank := func(s Sample) uint { return uint(slices.Index(favourites, s.Name)) } // -1 comes last
	slices.SortFunc(samples, func(a, b Sample) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Unit, b.Unit))
	})
	for i := len(samples) - 1; i > 0; i-- {
		if kept, next := &samples[i-1], samples[i]; kept.Name == next.Name {
			kept.Timed, kept.Counted = kept.Timed && next.Timed, kept.Counted && next.Counted
		}
	}
	return slices.CompactFunc(samples, func(a, b Sample) bool { return a.Name == b.Name })
}

// A Single is one stored profile.
type Single struct {
	ID       int64             `json:"id"`
	Start    time.Time         `json:"start"`
	Instance string            `json:"instance"`
	Labels   map[string]string `json:"labels"`
	Total    float64           `json:"total"` // of the selected type
	Coverage
}

// Singles returns at most limit of the selected profiles, the latest or the
// heaviest first, and how many there are.
func (s *Store) Singles(ctx context.Context, sel Selection, heaviestFirst bool, limit int) (singles []Single, count int, err error) {
	err = s.query(ctx, sel, func(p *plan) (err error) {
		singles, err = p.singles()
		return err
	})
	if heaviestFirst {
		sortHeaviest(singles)
	} else {
		slices.SortFunc(singles, func(a, b Single) int { return cmp.Or(b.Start.Compare(a.Start), cmp.Compare(b.ID, a.ID)) })
	}
	return append([]Single{}, singles[:min(max(limit, 0), len(singles))]...), len(singles), err
}

func (p *plan) singles() (singles []Single, err error) {
	for i := range p.streams {
		err := p.scan(&p.streams[i], 0, false, func(part *part, column int, _ float64) error {
			singles = append(singles, Single{part.id, time.Unix(0, part.start).UTC(), part.instance, p.streams[i].Labels, part.totals[column], part.coverage()})
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return singles, nil
}

func sortHeaviest(singles []Single) {
	slices.SortFunc(singles, func(a, b Single) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(b.ID, a.ID)) })
}
