package prof

import "slices"

// Since returns what p's counters gained after an earlier profile of the same
// process, and p's gauges as they are. If counters fell, the process has
// restarted, and the result is p itself.
func (p *Profile) Since(earlier *Profile) (gained *Profile, restarted bool, err error) {
	b := newBuilder()
	if err := b.add(p); err != nil {
		return nil, false, err
	}
	counters := *earlier
	counters.scale, counters.values = -1, slices.Clone(earlier.values)
	for i := range counters.values {
		if earlier.types[i%len(earlier.types)].IsGauge() {
			counters.values[i] = 0
		}
	}
	if err := b.add(&counters); err != nil {
		return nil, false, err
	}
	gained = b.profile()
	gained.startNanos, gained.duration = p.startNanos, p.duration
	for column, t := range gained.types {
		// A slight fall comes of rounding, or of a change in the sampling rate.
		if !t.IsGauge() && gained.clampColumn(column) > earlier.sum(t)/100 {
			return p, true, nil
		}
	}
	return gained, false, nil
}

// clampColumn raises negative values to 0, and returns by how much in all.
func (p *Profile) clampColumn(column int) (raised int64) {
	for i := column; i < len(p.values); i += len(p.types) {
		if p.values[i] < 0 {
			raised, p.values[i] = raised-p.values[i], 0
		}
	}
	return raised
}

func (p *Profile) sum(t SampleType) (sum int64) {
	for i := slices.Index(p.types, t); i < len(p.values); i += len(p.types) {
		sum += p.values[i]
	}
	return sum
}
