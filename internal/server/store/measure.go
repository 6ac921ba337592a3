package store

import (
	"fmt"
	"slices"

	"github.com/whet/whet/internal/profile/prof"
)

// A Measure is the cost of one function, given in full, under a query's filters;
// or with no function, of all that passes them. Its zero value is the whole cost.
type Measure struct {
	Query    prof.Query
	Function string
}

// NeedsStacks is false for the whole cost, which is far cheaper to read.
func (m Measure) NeedsStacks() bool { return m.Function != "" || len(m.Query.Values()) > 0 }

// measure visits the selected parts, none wider than widest, with their cost in
// the sample type's unit.
func (s *Store) measure(p *plan, widest int64, m Measure, visit func(*part, prof.Cost)) error {
	groups, err := p.groups()
	if err != nil {
		return err
	}
	if !m.NeedsStacks() {
		return p.scan(slices.Concat(groups...), widest, false, func(part *part, column int) error {
			total := part.totals[column] * p.factorOf(part.stream)
			visit(part, prof.Cost{Self: total, Total: total})
			return nil
		})
	}
	for _, group := range groups {
		if err := s.measureStacks(p, group, widest, m, visit); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) measureStacks(p *plan, group []*stream, widest int64, m Measure, visit func(*part, prof.Cost)) error {
	catalog, err := s.dictionaries.catalog(p.tx, group[0].dictionary)
	if err != nil {
		return err
	}
	parts, err := catalog.Parts(m.Query, m.Function)
	if err != nil {
		return fmt.Errorf("%w filter: %w", ErrInvalid, err)
	}
	counts := tableReader{samples: catalog.Len()}
	return p.scan(group, widest, true, func(part *part, column int) error {
		if err := counts.open(part.counts, len(part.stream.Types)); err != nil {
			return err
		}
		cost, err := counts.sumColumn(parts, column)
		factor := p.factorOf(part.stream)
		visit(part, prof.Cost{Self: cost.Self * factor, Total: cost.Total * factor})
		return err
	})
}
