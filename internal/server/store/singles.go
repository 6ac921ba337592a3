package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

// A Single is one stored profile.
type Single struct {
	ID       int64             `json:"id"`
	Start    time.Time         `json:"start"`
	Instance string            `json:"instance"`
	Labels   map[string]string `json:"labels"`
	Total    float64           `json:"total"` // of the selected type, in what was measured
	Coverage

	stream int64
	weight float64
}

// A Listing says which singles are wanted.
type Listing struct {
	// HeaviestFirst orders counters by their rate, or in the mode [PerRequest] by
	// their cost for each request, and gauges by their level. Else the latest is first.
	HeaviestFirst bool
	Limit         int
	Measure
}

// usualSeconds is taken for a profile that does not say how long it is.
const usualSeconds = 10

// weightOf is what makes one profile heavier than another, whatever their lengths.
func (p *plan) weightOf(part *part, total float64) float64 {
	if p.sample.Gauge {
		return total
	}
	return total / cmp.Or(part.seconds, usualSeconds)
}

// listedWeightOf follows the figure that a list shows. A choice of the heaviest
// does not, since by the request those would be the idlest moments.
func (p *plan) listedWeightOf(part *part, total float64) float64 {
	if p.Mode == PerRequest && !p.sample.Gauge {
		return total / float64(max(part.work, 1))
	}
	return p.weightOf(part, total)
}

// Singles returns the first of the selected profiles, and how many there are.
func (s *Store) Singles(ctx context.Context, sel Selection, l Listing) (singles []Single, count int, err error) {
	singles = []Single{}
	keepFirst := func() {
		slices.SortFunc(singles, func(a, b Single) int {
			if l.HeaviestFirst {
				return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.ID, a.ID))
			}
			return cmp.Or(b.Start.Compare(a.Start), cmp.Compare(b.ID, a.ID))
		})
		singles = singles[:min(max(l.Limit, 0), len(singles))]
	}
	err = s.query(ctx, sel, func(p *plan) error {
		err := s.measure(p, 0, l.Measure, func(part *part, cost prof.Cost) {
			singles = append(singles, Single{
				ID: part.id, Start: time.Unix(0, part.start).UTC(), Instance: part.instance, Total: cost.Total,
				Coverage: Coverage{Profiles: 1, Seconds: part.seconds, Requests: part.work},
				stream:   part.stream.id, weight: p.listedWeightOf(part, cost.Total),
			})
			count++
			if len(singles)/2 > l.Limit {
				keepFirst()
			}
		})
		if err != nil {
			return err
		}
		keepFirst()
		return addLabels(p.tx, singles)
	})
	return singles, count, err
}

func addLabels(t tx, singles []Single) error {
	for some := range slices.Chunk(singles, streamsAtOnce) {
		var streams streamList
		for _, single := range some {
			streams = append(streams, &stream{id: single.stream})
		}
		var id int64
		var encoded []byte
		labels := map[int64]map[string]string{}
		err := t.each([]any{&id, &encoded}, func() (err error) {
			labels[id], err = labelsIn(encoded)
			return err
		}, `SELECT id, traits FROM whet_streams WHERE id IN `+streams.ids())
		if err != nil {
			return err
		}
		for i := range some {
			some[i].Labels = labels[some[i].stream]
		}
	}
	return nil
}

// Instances returns at most limit of those that sent the selected profiles, the latest first.
func (s *Store) Instances(ctx context.Context, sel Selection, limit int) ([]string, error) {
	latest := map[string][]int64{} // the start and the id of each one's last profile
	ranked := func() []string {
		return slices.SortedFunc(maps.Keys(latest), func(a, b string) int {
			return slices.Compare(latest[b], latest[a])
		})
	}
	err := s.query(ctx, sel, func(p *plan) error {
		return s.measure(p, 0, Measure{}, func(part *part, _ prof.Cost) {
			order := []int64{part.start, part.id}
			if part.instance != "" && slices.Compare(order, latest[part.instance]) > 0 {
				latest[part.instance] = order
			}
			if len(latest)/2 > limit {
				for _, name := range ranked()[limit:] {
					delete(latest, name)
				}
			}
		})
	})
	return append([]string{}, ranked()[:min(limit, len(latest))]...), err
}
