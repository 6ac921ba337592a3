package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"
)

// Services returns the names of those that have profiles, in order.
func (s *Store) Services(ctx context.Context) (names []string, err error) {
	err = s.db.read(ctx, func(t tx) error {
		names, err = t.texts(`SELECT DISTINCT service FROM whet_shapes`)
		return err
	})
	return names, err
}

// A Service is what there is to choose from in one.
type Service struct {
	Samples []Sample `json:"samples"` // the most asked for first
	// Labels has each key's values, the one with the latest profile first. It has
	// every version, and the latest [MaxListedValues] of any other key.
	Labels  map[string][]LabelValue `json:"labels"`
	Counted bool                    `json:"counted"` // some profiles say how much work was done
	// Folded has the keys of the samples' labels that had too many values to keep.
	Folded []string `json:"folded,omitempty"`
	Extent
}

// MaxListedValues is more than a picker can use; a label for each pod can have far more.
const MaxListedValues = 1000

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
func (s *Store) Service(ctx context.Context, name string) (service Service, err error) {
	err = s.db.read(ctx, func(t tx) error {
		if service, err = serviceOf(t, name); err != nil {
			return err
		}
		service.Folded, err = t.texts(`SELECT DISTINCT label FROM whet_folded WHERE service = $1`, name)
		if err != nil {
			return err
		}
		return service.addLabels(t, name)
	})
	return service, err
}

// ServiceWithoutLabels is far quicker than [Store.Service] for a fleet.
func (s *Store) ServiceWithoutLabels(ctx context.Context, name string) (service Service, err error) {
	err = s.db.read(ctx, func(t tx) error {
		service, err = serviceOf(t, name)
		return err
	})
	return service, err
}

func serviceOf(t tx, name string) (Service, error) {
	shapes, err := shapesOf(t, name)
	if err != nil {
		return Service{}, err
	}
	isCounted := func(s *shape) bool { return s.Counted }
	service := Service{Samples: samplesOf(shapes), Counted: slices.ContainsFunc(shapes, isCounted)}
	if _, err := chooseSample(service.Samples, Selection{Service: name}); err != nil {
		return service, err
	}
	var first, last int64
	err = t.row(`SELECT MIN(earliest), MAX(latest) FROM whet_streams WHERE service = $1`, name).Scan(&first, &last)
	service.Extent = extentOf(first, last)
	return service, err
}

func extentOf(first, last int64) Extent {
	return Extent{time.Unix(0, first).UTC(), time.Unix(0, last).UTC()}
}

// HasLabel reports whether some profile of a service has a label with that key.
func (s *Store) HasLabel(ctx context.Context, service, key string) (bool, error) {
	if !isText(service) {
		return false, nil
	}
	found := errors.New("found") // which ends the reading
	err := s.db.read(ctx, func(t tx) error {
		var encoded sql.RawBytes
		return t.each([]any{&encoded}, func() error {
			labels, err := labelsIn(encoded)
			if _, has := labels[key]; has {
				return found
			}
			return err
		}, `SELECT traits FROM whet_streams WHERE service = $1`, service)
	})
	if errors.Is(err, found) {
		return true, nil
	}
	return false, err
}

func (s *Service) addLabels(t tx, name string) error {
	s.Labels = map[string][]LabelValue{}
	places := map[[2]string]int{}
	var first, last int64
	var encoded sql.RawBytes
	err := t.each([]any{&first, &last, &encoded}, func() error {
		extent := extentOf(first, last)
		labels, err := labelsIn(encoded)
		for key, value := range labels {
			values := s.Labels[key]
			if i, ok := places[[2]string{key, value}]; ok {
				values[i].cover(extent)
			} else if len(values) < MaxListedValues || key == VersionLabel {
				places[[2]string{key, value}], s.Labels[key] = len(values), append(values, LabelValue{value, extent})
			}
		}
		return err
	}, `SELECT earliest, latest, traits FROM whet_streams WHERE service = $1 ORDER BY latest DESC`, name)
	for _, values := range s.Labels {
		slices.SortFunc(values, func(a, b LabelValue) int {
			return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.Value, b.Value))
		})
	}
	return err
}

// Predecessors returns, for some values of a label, the value that each replaced:
// the one with the latest profile from before its own first. It looks at the whole
// history of the profiles, of any type, that have the selection's other labels.
func (s *Store) Predecessors(
	ctx context.Context, sel Selection, key string, values ...string,
) (map[string]string, error) {
	replaced := map[string]string{}
	sel = Selection{Service: sel.Service, Labels: withoutKey(sel.Labels, key), ofEveryType: true}
	err := s.query(ctx, sel, func(p *plan) error {
		byValue := map[string][]*stream{}
		err := p.eachStream(p.from, p.to, true, func(s *stream, labels map[string]string) {
			byValue[labels[key]] = append(byValue[labels[key]], s)
		})
		if err != nil {
			return err
		}
		delete(byValue, "")
		for _, value := range values {
			if byValue[value] == nil {
				continue
			}
			first := slices.MinFunc(byValue[value], compareEarliest).earliest
			var best int64
			for other, streams := range byValue {
				last, err := latestBefore(p.tx, streams, first)
				if err != nil {
					return err
				}
				winsTie := last == best && last > 0 && other > replaced[value]
				if last > best || winsTie {
					best, replaced[value] = last, other
				}
			}
		}
		return nil
	})
	return replaced, err
}

// latestBefore returns the start of the last profile before a moment, or 0.
func latestBefore(t tx, streams []*stream, moment int64) (latest int64, err error) {
	var straddling streamList
	for _, s := range streams {
		if s.latest < moment {
			latest = max(latest, s.latest)
		} else if s.earliest < moment {
			straddling = append(straddling, s)
		}
	}
	for some := range slices.Chunk(straddling, streamsAtOnce) {
		var start int64
		err := t.row(`SELECT MAX((SELECT MAX(start) FROM whet_profiles WHERE stream = whet_streams.id AND start < $1))
			FROM whet_streams WHERE id IN `+some.ids(), moment).Scan(&start)
		if err != nil {
			return 0, err
		}
		latest = max(latest, start)
	}
	return latest, nil
}
