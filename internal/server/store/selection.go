package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/whet/whet/internal/profile/prof"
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
	// Heaviest keeps only that percentage of the profiles, rounded up: counters by
	// their rate, and gauges by their level. 0 keeps all.
	Heaviest float64
	// Profile keeps only the one with this [Single.ID]; 0 keeps all.
	Profile int64
	Mode    Mode
	// ByFunction lets [Store.Profile] leave out lines and addresses, which makes
	// joining several versions far cheaper.
	ByFunction bool
	// LabelKeys are those of the samples' labels that the caller looks at, or "" for
	// any. [Store.Profile] folds the others where it could not join the profiles with them.
	LabelKeys []string

	// ofEveryType takes profiles whatever their sample types, for a query that reads no counts.
	ofEveryType bool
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
	shapes   map[int64]*shape    // that have the sample type, and suit the mode
	chosen   map[int64]bool      // the profiles, or nil for all
	standIns map[int64][]standIn // by stream
}

// query resolves a selection, and runs f in the same snapshot.
func (s *Store) query(ctx context.Context, sel Selection, f func(*plan) error) error {
	return s.db.read(ctx, func(t tx) error {
		p, err := newPlan(t, sel)
		switch {
		case err != nil:
		case sel.Profile != 0:
			err = p.chooseProfile()
		case sel.Heaviest > 0 && sel.Heaviest < 100:
			err = s.chooseHeaviest(p)
		}
		if err != nil {
			return err
		}
		return f(p)
	})
}

func newPlan(t tx, sel Selection) (*plan, error) {
	switch {
	case !slices.Contains([]Mode{"", Sum, Mean, Rate, PerRequest}, sel.Mode):
		return nil, fmt.Errorf("%w mode %q: it is none of sum, mean, rate and request", ErrInvalid, sel.Mode)
	case !(sel.Heaviest >= 0 && sel.Heaviest <= 100):
		return nil, fmt.Errorf("%w share of the heaviest profiles: %v is not a percentage", ErrInvalid, sel.Heaviest)
	case !isText(sel.Instance):
		return nil, fmt.Errorf("%w instance: its name is not UTF-8 text", ErrInvalid)
	case !sel.To.IsZero() && sel.To.Before(sel.From):
		return nil, fmt.Errorf("%w range: it ends before it starts", ErrInvalid)
	}
	p := &plan{tx: t, Selection: sel, from: nanos(sel.From), to: nanos(cmp.Or(sel.To, endOfTime()))}
	shapes, err := shapesOf(t, sel.Service)
	if err == nil {
		p.sample, err = chooseSample(samplesOf(shapes), sel)
	}
	if p.sample.Gauge && sel.Instance != "" { // Its old and new processes are not added up.
		p.Mode = Mean
	}
	p.shapes = map[int64]*shape{}
	for _, s := range shapes {
		_, hasType := p.sample.columns[s.id]
		isWanted := hasType && p.suitsMode(s)
		if isWanted || sel.ofEveryType {
			p.shapes[s.id] = s
		}
	}
	return p, err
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

func chooseSample(samples []Sample, sel Selection) (Sample, error) {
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
	return Sample{}, fmt.Errorf("%w of %q have the sample type %q; there are %s",
		ErrNotFound, sel.Service, sel.Sample, strings.Join(names, ", "))
}

// eachStream visits the selected streams whose profiles start around some of
// [from, to). It has their labels only if it is asked for them.
func (p *plan) eachStream(from, to int64, withLabels bool, visit func(*stream, map[string]string)) error {
	if len(p.shapes) == 0 {
		return nil
	}
	condition := `shape IN ` + inList(slices.Sorted(maps.Keys(p.shapes))) + ` AND latest >= $1 AND earliest < $2`
	args := []any{from, to}
	if version, ok := p.Labels[VersionLabel]; ok {
		condition, args = condition+` AND version = $3`, append(args, versionID(version))
	}
	wanted, traitsColumn := newLabelMatcher(withoutKey(p.Labels, VersionLabel)), "NULL"
	withLabels = withLabels || len(wanted.labels) > 0
	if withLabels {
		traitsColumn = "traits"
	}
	var row stream
	var shape int64
	var encoded sql.RawBytes
	return p.each([]any{&row.id, &row.dictionary, &row.earliest, &row.latest, &shape, &encoded}, func() (err error) {
		var labels map[string]string
		matches := true
		if withLabels {
			labels, matches, err = wanted.match(encoded)
		}
		if s := row; matches {
			s.shape = p.shapes[shape]
			visit(&s, labels)
		}
		return err
	}, `SELECT id, dictionary, earliest, latest, shape, `+traitsColumn+` FROM whet_streams WHERE `+condition, args...)
}

// A labelMatcher tests encoded traits. Decoding is slow, so it first looks for
// the text of the values.
type labelMatcher struct {
	labels map[string]string
	texts  [][]byte
}

func newLabelMatcher(labels map[string]string) labelMatcher {
	m := labelMatcher{labels: labels}
	for _, value := range labels {
		if value != "" {
			text, _ := json.Marshal(value) // It is only text.
			m.texts = append(m.texts, text)
		}
	}
	return m
}

func (m labelMatcher) match(encoded []byte) (labels map[string]string, ok bool, err error) {
	if slices.ContainsFunc(m.texts, func(text []byte) bool { return !bytes.Contains(encoded, text) }) {
		return nil, false, nil
	}
	labels, err = labelsIn(encoded)
	for key, value := range m.labels {
		if labels[key] != value {
			return nil, false, err
		}
	}
	return labels, err == nil, err
}

// groups returns the selected streams, in groups that share a dictionary. The
// one with the latest profile is first, since views take a function's place from it.
func (p *plan) groups() ([][]*stream, error) {
	reach := int64(0)
	if len(p.standIns) > 0 {
		reach = standInReach
	}
	byDictionary, latest := map[int64][]*stream{}, map[int64]int64{}
	err := p.eachStream(p.from-reach, p.to+reach, false, func(s *stream, _ map[string]string) {
		byDictionary[s.dictionary] = append(byDictionary[s.dictionary], s)
		latest[s.dictionary] = max(latest[s.dictionary], s.latest)
	})
	return slices.SortedFunc(maps.Values(byDictionary), func(a, b []*stream) int {
		x, y := a[0].dictionary, b[0].dictionary
		return cmp.Or(cmp.Compare(latest[y], latest[x]), cmp.Compare(x, y))
	}), err
}

// chooseProfile takes the one with the id or, if that lacks the sample type,
// those that its instance began at the same moment.
func (p *plan) chooseProfile() error {
	var start, itsShape int64
	var instance string
	p.chosen = map[int64]bool{}
	err := p.row(`SELECT start, shape, instance
		FROM whet_profiles JOIN whet_streams ON whet_streams.id = stream WHERE whet_profiles.id = $1`,
		p.Profile).Scan(&start, &itsShape, &instance)
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%w have the id %d", ErrNotFound, p.Profile)
	}
	p.from, p.to = start, start+1
	if err != nil || p.shapes[itsShape] != nil {
		p.chosen[p.Profile] = true
		return err
	}
	p.chosen, p.Instance = nil, instance
	return nil
}

func (s *Store) chooseHeaviest(p *plan) error {
	type weighed struct {
		id     int64
		weight float64
	}
	var all []weighed
	err := s.measure(p, 0, Measure{}, func(part *part, cost prof.Cost) {
		all = append(all, weighed{part.id, p.weightOf(part, cost.Total)})
	})
	slices.SortFunc(all, func(a, b weighed) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.id, a.id))
	})
	p.chosen = map[int64]bool{}
	for _, profile := range all[:int(math.Ceil(float64(len(all))*p.Heaviest/100))] {
		p.chosen[profile.id] = true
	}
	return err
}

// scan visits parts no wider than widest that cover what is selected of some
// streams, with the sample type's column.
func (p *plan) scan(streams []*stream, widest int64, withCounts bool, visit func(_ *part, column int) error) error {
	scan := scan{tx: p.tx, widest: widest, withCounts: withCounts, instance: p.Instance, ids: p.chosen}
	scan.visit = func(part *part) error { return visit(part, p.sample.columns[part.stream.shape.id]) }
	if p.Instance != "" || p.chosen != nil {
		scan.widest = 0
	}
	if err := scan.run(streams, p.from, p.to); err != nil {
		return err
	}
	return p.visitStandIns(scan, streams)
}

// factorOf converts a stream's values to the sample type's unit.
func (p *plan) factorOf(s *stream) float64 {
	unit := s.Types[p.sample.columns[s.shape.id]].Unit
	if unit == p.sample.Unit {
		return 1
	}
	factor, _ := prof.Convert(unit, p.sample.Unit)
	return factor
}

// suitsMode reports whether a shape's profiles have what the mode divides by.
func (p *plan) suitsMode(s *shape) bool {
	switch {
	case p.sample.Gauge:
		return true
	case p.Mode == Rate:
		return s.Timed
	case p.Mode == PerRequest:
		return s.Counted
	}
	return true
}
