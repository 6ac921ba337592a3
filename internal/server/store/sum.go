package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/whet/whet/internal/profile/prof"
)

// Coverage says how much data lies behind a figure.
type Coverage struct {
	Profiles int64   `json:"profiles"`
	Seconds  float64 `json:"seconds"`  // that were profiled
	Requests int64   `json:"requests"` // in the profiles that say
	// Basis says in words how the profiles were combined.
	Basis string `json:"basis,omitempty"`
}

// Profile combines every selected profile into one, with the selected type as
// its default, and any that goes with it, as samples does with cpu. It is empty
// if none is selected, or if there is nothing to divide by.
func (s *Store) Profile(ctx context.Context, sel Selection) (combined *prof.Profile, coverage Coverage, err error) {
	err = s.query(ctx, sel, func(p *plan) error {
		if err := p.findStandIns(s.now().UnixNano()); err != nil {
			return err
		}
		groups, err := p.groups()
		if err != nil {
			return err
		}
		a := &adder{plan: p, Store: s, types: p.typesOf(groups)}
		combined, err = a.join(groups)
		if err == nil {
			coverage = p.coverage(&a.all)
			combined = a.finish(combined).WithBasis(coverage.Basis)
		}
		return err
	})
	return combined, coverage, err
}

// An adder sums a plan's profiles.
type adder struct {
	*plan
	*Store
	types []prof.SampleType
	all   tally
	sums  []float64 // of one dictionary after another
	folds bool      // the labels that the selection does not need
}

// join gives up detail for room, a step at a time: first the addresses, and then
// the labels that the selection does not need. It returns nil if there are no groups.
func (a *adder) join(groups [][]*stream) (joined *prof.Profile, err error) {
	if len(groups) == 0 {
		return nil, nil
	}
	if len(groups) == 1 || !a.ByFunction {
		if joined, err = a.joinExactly(groups); !errors.Is(err, errTooManyStacks) {
			return joined, err
		}
	}
	joined, err = a.joinInUnion(groups)
	if errors.Is(err, errTooManyStacks) && !slices.Contains(a.LabelKeys, "") {
		a.folds = true
		return a.joinInUnion(groups)
	}
	return joined, err
}

func (a *adder) catalog(dictionary int64) (*prof.Catalog, error) {
	catalog, err := a.dictionaries.catalog(a.tx, dictionary)
	if err == nil && a.folds {
		catalog = catalog.Folded(a.LabelKeys)
	}
	return catalog, err
}

var errTooManyStacks = fmt.Errorf("%w range: its profiles have too many different stacks to join; "+
	"choose a shorter range, or one version", ErrInvalid)

// finish divides a sum as the mode asks.
func (a *adder) finish(sum *prof.Profile) *prof.Profile {
	count, per := a.all.divisor(a.Mode, a.sample.Gauge)
	if a.all.profiles == 0 || count == 0 {
		return prof.NewDictionary().Catalog().Profile(a.types, a.sample.Kind, nil).Per(per, 1)
	}
	duration := a.all.duration()
	if !a.sample.Gauge {
		return sum.During(a.all.start(), duration).Per(per, count)
	}
	if !a.sample.typeInProfile.IsGauge() { // A comparison would scale it by its duration.
		duration = 0
	}
	return sum.During(a.all.start(), duration).Divided(count)
}

// precisionFor returns what sums are multiplied by to make whole numbers of them,
// given the sum of their sizes: enough for a gauge's fractions, but never so much
// that a view's sums overflow.
func (a *adder) precisionFor(size float64) float64 {
	precision := 1.0
	if a.sample.Gauge && size*gaugePrecision <= maxTotal {
		precision = gaugePrecision
	}
	for size*precision > maxTotal {
		precision /= 2
	}
	return precision
}

func (a *adder) profileOf(catalog *prof.Catalog, sums []float64, precision float64) *prof.Profile {
	values := make([]int64, catalog.Len()*len(a.types))
	for i, sum := range sums {
		values[i] = int64(math.Round(sum * precision))
	}
	return catalog.Profile(a.types, a.sample.Kind, values)
}

// joinExactly starts again, more coarsely, whenever its sums outgrow their precision.
func (a *adder) joinExactly(groups [][]*stream) (*prof.Profile, error) {
	var merger prof.Merger
	var size, precision float64
	for i := 0; i < len(groups); i++ {
		catalog, err := a.catalog(groups[i][0].dictionary)
		if err == nil {
			err = a.sumGroup(groups[i], catalog.Len())
		}
		if err != nil {
			return nil, err
		}
		size += sizeOf(a.sums)
		if precision == 0 {
			precision = a.precisionFor(size)
		}
		if size*precision > maxTotal {
			merger, a.all, i = prof.Merger{}, tally{}, -1
			size, precision = 0, a.precisionFor(size*float64(len(groups)))
			continue
		}
		if err := merger.Add(a.profileOf(catalog, a.sums, precision)); err != nil {
			return nil, err
		}
		if merger.Size() > a.limits.joinBytes {
			return nil, errTooManyStacks
		}
	}
	return merger.Profile().Divided(precision), nil
}

// joinInUnion tries again with an empty union, as the one from the cache may
// be full of what other queries needed.
func (a *adder) joinInUnion(groups [][]*stream) (*prof.Profile, error) {
	key := unionKey{service: a.Selection.Service, kind: a.sample.Kind, keepsLines: !a.ByFunction}
	if a.folds {
		key.keptLabels = fmt.Sprintf("%q", a.LabelKeys)
	}
	u := a.unions.take(key)
	isUsed := u.Len() > 0
	joined, err := a.addTo(u, groups)
	if isUsed && errors.Is(err, errTooManyStacks) {
		u = newUnion(key)
		joined, err = a.addTo(u, groups)
	}
	if err != nil {
		return nil, err
	}
	defer a.unions.put(u, a.limits.joinBytes)
	precision := a.precisionFor(sizeOf(joined))
	return a.profileOf(u.Catalog(), joined, precision).Divided(precision), nil
}

func (a *adder) addTo(u *union, groups [][]*stream) (joined []float64, err error) {
	a.all = tally{}
	for _, group := range groups {
		m, err := u.memberFor(a.tx, a.dictionaries, group[0].dictionary)
		if err == nil {
			err = a.sumGroup(group, len(m.numbers))
		}
		if err == nil {
			joined, err = u.add(a.catalog, m, a.sums, joined, len(a.types))
		}
		if err != nil {
			return nil, err
		}
		if u.Size() > a.limits.joinBytes {
			return nil, errTooManyStacks
		}
	}
	return joined, nil
}

func sizeOf(sums []float64) (size float64) {
	for _, sum := range sums {
		size += math.Abs(sum)
	}
	return size
}

// typesOf returns the selected type last, after another that every stream has.
func (p *plan) typesOf(groups [][]*stream) (types []prof.SampleType) {
	var shapes []*shape
	seen := map[*shape]bool{}
	for _, s := range slices.Concat(groups...) {
		if !seen[s.shape] {
			shapes, seen[s.shape] = append(shapes, s.shape), true
		}
	}
	if len(shapes) > 0 && p.sample.Kind != "" {
		for _, t := range shapes[0].Types {
			lacks := func(s *shape) bool { return !slices.Contains(s.Types, t) }
			if t.Name != p.sample.typeInProfile.Name && !slices.ContainsFunc(shapes, lacks) {
				types = append(types, t)
			}
		}
	}
	return append(types[:min(len(types), 1)], p.sample.typeInProfile)
}

// sumGroup sets sums to a row for each of a dictionary's samples.
func (a *adder) sumGroup(group []*stream, samples int) error {
	width := len(a.types)
	a.sums = slices.Grow(a.sums[:0], (samples+1)*width)[:(samples+1)*width]
	clear(a.sums)
	sums, counts := a.sums, tableReader{samples: samples}
	a.sums = sums[:samples*width]
	// Adding takes as long as reading, so another goroutine does it meanwhile.
	additions, added := make(chan func() error, 16), make(chan error)
	go func() {
		var err error
		for add := range additions {
			if err == nil {
				err = add()
			}
		}
		added <- err
	}()
	err := a.scan(group, day, true, func(part *part, column int) error {
		a.all.add(part)
		encoded, types := part.counts, part.stream.Types
		weight, factor := part.weight(a.sample.Gauge), a.factorOf(part.stream)
		additions <- func() error {
			err := counts.open(encoded, len(types))
			if err == nil && width > 1 {
				err = counts.addColumn(sums, width, slices.Index(types, a.types[0]), weight)
			}
			if err != nil {
				return err
			}
			return counts.addColumn(sums[width-1:], width, column, weight*factor)
		}
		return nil
	})
	close(additions)
	return cmp.Or(<-added, err)
}
