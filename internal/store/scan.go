package store

// A part is a profile, or the sum of a stream's profiles in an hour or a day.
type part struct {
	tally
	start       int64
	counts      []byte  // an encoded table, if the scan asks for it
	gaugeWeight float64 // see tally

	// Of a single profile.
	id       int64
	instance string
}

func (p *part) weight(isGauge bool) float64 {
	if isGauge {
		return p.gaugeWeight
	}
	return 1
}

// A scan covers a range of a stream with the fewest parts.
type scan struct {
	tx
	stream     *stream
	widest     int64 // of the parts: day, hour, or 0 for single profiles
	withCounts bool
	keep       func(id int64, instance string) bool // needs a widest of 0; nil for all
	visit      func(*part) error                    // must not use the transaction
}

func narrower(width int64) int64 {
	if width == day {
		return hour
	}
	return 0
}

// run visits the parts that start in [from, to), in no set order.
func (s *scan) run(from, to int64) error { return s.spans(s.widest, from, to) }

func (s *scan) spans(width, from, to int64) error {
	if width == 0 {
		return s.profiles(from, to)
	}
	countsColumn := "NULL"
	if s.withCounts {
		countsColumn = "CASE WHEN start >= $5 AND start + width <= $4 THEN counts END"
	}
	var gaps [][2]int64 // left to narrower parts
	var encoded []byte
	p := part{gaugeWeight: 1}
	var isInside bool
	err := s.each([]any{&p.start, &isInside, &encoded, &p.counts}, func() error {
		if isInside && encoded != nil && (p.counts != nil || !s.withCounts) {
			if err := p.decode(encoded, s.stream); err != nil {
				return err
			}
			return s.visit(&p)
		}
		gap := [2]int64{max(from, p.start), min(to, p.start+width)}
		if last := len(gaps) - 1; last >= 0 && gaps[last][1] == gap[0] {
			gaps[last][1] = gap[1]
		} else {
			gaps = append(gaps, gap)
		}
		return nil
	}, `SELECT start, start >= $5 AND start + width <= $4, tally, `+countsColumn+` FROM whet_spans
		WHERE stream = $1 AND width = $2 AND start > $3 AND start < $4 ORDER BY start`, s.stream.id, width, from-width, to, from)
	for _, gap := range gaps {
		if err == nil {
			err = s.spans(narrower(width), gap[0], gap[1])
		}
	}
	return err
}

// profiles gathers a minute at a time, to weigh the gauges.
func (s *scan) profiles(from, to int64) error {
	countsColumn := "NULL"
	if s.withCounts {
		countsColumn = "(SELECT counts FROM whet_counts WHERE profile = id)"
	}
	var gathered []part
	bySender := map[string]float64{}
	flush := func() error {
		for i := range gathered {
			gathered[i].gaugeWeight = 1 / bySender[s.sender(&gathered[i])]
			if err := s.visit(&gathered[i]); err != nil {
				return err
			}
		}
		gathered = gathered[:0]
		clear(bySender)
		return nil
	}
	var p part
	var encoded []byte
	err := s.each([]any{&p.id, &p.start, &p.instance, &encoded, &p.counts}, func() error {
		if s.keep != nil && !s.keep(p.id, p.instance) {
			return nil
		}
		if len(gathered) > 0 && gathered[0].start/minute != p.start/minute {
			if err := flush(); err != nil {
				return err
			}
		}
		err := p.decode(encoded, s.stream)
		gathered = append(gathered, p)
		bySender[s.sender(&p)]++
		return err
	}, `SELECT id, start, instance, tally, `+countsColumn+` FROM whet_profiles WHERE stream = $1 AND start >= $2 AND start < $3 ORDER BY start`,
		s.stream.id, from, to)
	if err != nil {
		return err
	}
	return flush()
}

// sender is the same for the profiles whose gauges are averaged within a minute.
func (s *scan) sender(p *part) string {
	if s.stream.InTurns {
		return ""
	}
	return p.instance
}
