package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/prof"
)

// ErrNotFound marks a service or a sample type of which nothing is stored.
var ErrNotFound = errors.New("no profiles")

// A Selection is some profiles of a service, and how to combine them.
type Selection struct {
	Service string
	// Sample is one of [Service.Samples]. If it is "", the first is taken.
	Sample string
	// Labels must all be equal; "" matches where a label is missing.
	Labels   map[string]string
	Instance string
	// Profiles count if they start in [From, To). A zero time sets no bound.
	From, To time.Time
	// Heaviest keeps only that percentage of the profiles, rounded up; 0 keeps all.
	Heaviest float64
	// Profile keeps only the one with this [Single.ID]; 0 keeps all.
	Profile int64
	Mode    Mode
}

// A Mode says how counters are combined. Gauges are averaged over time in every
// mode. In all but Mean they are added over instances, unless all of those take turns.
type Mode string

// The modes. The zero value is Sum.
const (
	Sum        Mode = "sum"
	Mean       Mode = "mean"    // for each profile
	Rate       Mode = "rate"    // for each second profiled; leaves out profiles with no duration
	PerRequest Mode = "request" // leaves out profiles that don't say how much work was done
)

// A plan is a selection resolved in one snapshot.
type plan struct {
	tx
	Selection
	from, to int64
	sample   Sample
	streams  []stream       // by dictionary
	chosen   map[int64]bool // the profiles, or nil for all
}

func newPlan(t tx, sel Selection) (*plan, error) {
	switch {
	case !slices.Contains([]Mode{"", Sum, Mean, Rate, PerRequest}, sel.Mode):
		return nil, fmt.Errorf("%w mode %q: it is none of sum, mean, rate and request", ErrInvalid, sel.Mode)
	case !(sel.Heaviest >= 0 && sel.Heaviest <= 100):
		return nil, fmt.Errorf("%w share of the heaviest profiles: %v is not a percentage", ErrInvalid, sel.Heaviest)
	case !sel.To.IsZero() && sel.To.Before(sel.From):
		return nil, fmt.Errorf("%w range: it ends before it starts", ErrInvalid)
	}
	p := &plan{tx: t, Selection: sel, from: nanos(sel.From), to: nanos(cmp.Or(sel.To, endOfTime()))}
	streams, err := streamsOf(t, sel.Service)
	if err != nil {
		return nil, err
	}
	if p.sample, err = chooseSample(streams, sel); err != nil {
		return nil, err
	}
	p.streams = slices.DeleteFunc(streams, func(s stream) bool { return !p.matches(&s) })
	if sel.Profile != 0 {
		return p, p.chooseProfile()
	}
	if sel.Heaviest > 0 && sel.Heaviest < 100 {
		return p, p.chooseHeaviest()
	}
	return p, nil
}

// nanos clamps a time to those that can be stored.
func nanos(t time.Time) int64 {
	switch {
	case t.Unix() < 0:
		return 0
	case t.After(endOfTime()):
		return endOfTime().UnixNano()
	}
	return t.UnixNano()
}

func chooseSample(streams []stream, sel Selection) (Sample, error) {
	samples := samplesOf(streams)
	var names []string
	for _, sample := range samples {
		if sample.Name == sel.Sample || sel.Sample == "" {
			return sample, nil
		}
		names = append(names, sample.Name)
	}
	if len(samples) == 0 {
		return Sample{}, fmt.Errorf("%w of a service named %q", ErrNotFound, sel.Service)
	}
	return Sample{}, fmt.Errorf("%w of %q have the sample type %q; there are %s", ErrNotFound, sel.Service, sel.Sample, strings.Join(names, ", "))
}

func (p *plan) matches(s *stream) bool {
	for key, value := range p.Labels {
		if s.Labels[key] != value {
			return false
		}
	}
	column := s.column(p.sample.Name)
	if column < 0 || s.Types[column].Unit != p.sample.Unit {
		return false
	}
	return p.sample.Gauge || (p.Mode != Rate || s.Timed) && (p.Mode != PerRequest || s.Counted)
}

// chooseProfile takes the one with the id or, if that lacks the sample type,
// those that its instance began at the same moment.
func (p *plan) chooseProfile() error {
	var start, itsStream int64
	var instance string
	p.chosen = map[int64]bool{}
	err := p.row(`SELECT start, stream, instance FROM whet_profiles WHERE id = $1`, p.Profile).Scan(&start, &itsStream, &instance)
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%w have the id %d", ErrNotFound, p.Profile)
	}
	p.from, p.to = start, start+1
	if err != nil || slices.ContainsFunc(p.streams, func(s stream) bool { return s.id == itsStream }) {
		p.chosen[p.Profile] = true
		return err
	}
	p.chosen, p.Instance = nil, instance
	return nil
}

func (p *plan) chooseHeaviest() error {
	all, err := p.singles()
	sortHeaviest(all)
	p.chosen = map[int64]bool{}
	for _, single := range all[:int(math.Ceil(float64(len(all))*p.Heaviest/100))] {
		p.chosen[single.ID] = true
	}
	return err
}

// scan visits parts no wider than widest that cover what is selected of a
// stream, with the column and the weight of the sample type.
func (p *plan) scan(s *stream, widest int64, withCounts bool, visit func(_ *part, column int, weight float64) error) error {
	column := s.column(p.sample.Name)
	scan := scan{tx: p.tx, stream: s, widest: widest, withCounts: withCounts, visit: func(part *part) error {
		return visit(part, column, part.weight(p.sample.Gauge))
	}}
	if p.chosen != nil || p.Instance != "" {
		scan.widest, scan.keep = 0, func(id int64, instance string) bool {
			return (p.chosen == nil || p.chosen[id]) && (p.Instance == "" || instance == p.Instance)
		}
	}
	return scan.run(p.from, p.to)
}

// inRange returns the streams that have profiles on the days of the range, in
// groups that share a dictionary, so that no other dictionary is loaded.
func (p *plan) inRange() (groups [][]stream, err error) {
	for _, s := range p.streams {
		var days int
		err := p.row(`SELECT COUNT(*) FROM whet_spans WHERE stream = $1 AND width = $2 AND start > $3 AND start < $4`, s.id, day, p.from-day, p.to).Scan(&days)
		switch last := len(groups) - 1; {
		case err != nil:
			return nil, err
		case days == 0:
		case last >= 0 && groups[last][0].dictionary == s.dictionary:
			groups[last] = append(groups[last], s)
		default:
			groups = append(groups, []stream{s})
		}
	}
	return groups, nil
}

func (p *plan) sampleType() prof.SampleType { return p.sample.typeInProfile }
