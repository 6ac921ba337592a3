package store

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A part is a profile, or the sum of a stream's profiles in an hour or a day.
type part struct {
	tally
	stream      *stream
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

// sender is the same for a stream's profiles whose gauges are averaged within a minute.
func (p *part) sender() string {
	if p.stream.InTurns {
		return ""
	}
	return p.instance
}

// A scan covers a range of some streams with the fewest parts.
type scan struct {
	tx
	widest     int64 // of the parts: day, hour, or 0 for single profiles
	withCounts bool
	visit      func(*part) error // must not use the transaction

	// These choose among single profiles, and so need a widest of 0.
	instance string         // or "" for all
	ids      map[int64]bool // or nil for all
}

// streamsAtOnce is how many a statement names: a fleet has thousands, and a
// round trip for each would be most of a query's time.
const streamsAtOnce = 500

// A streamList is sorted by id.
type streamList []*stream

func (l streamList) ids() string {
	ids := make([]int64, len(l))
	for i, s := range l {
		ids[i] = s.id
	}
	return inList(ids)
}

// inList writes ids into a statement, as SQLite and PostgreSQL pass arrays differently.
func inList(ids []int64) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return "(" + strings.Join(texts, ",") + ")"
}

func (l streamList) withID(id int64) *stream {
	i, _ := slices.BinarySearchFunc(l, &stream{id: id}, compareIDs)
	return l[i]
}

func narrower(width int64) int64 {
	if width == day {
		return hour
	}
	return 0
}

// run visits the parts that start in [from, to), in no set order. Streams of the
// same hours are read together, as each gap between sums takes a statement.
func (s *scan) run(streams []*stream, from, to int64) error {
	byTime := slices.SortedFunc(slices.Values(streams), compareEarliest)
	for some := range slices.Chunk(byTime, streamsAtOnce) {
		slices.SortFunc(some, compareIDs)
		if err := s.spans(some, s.widest, from, to); err != nil {
			return err
		}
	}
	return nil
}

func (s *scan) spans(streams streamList, width, from, to int64) error {
	if width == 0 {
		return s.profiles(streams, from, to)
	}
	countsColumn := "NULL"
	if s.withCounts {
		countsColumn = "CASE WHEN start >= $4 AND start + width <= $3 THEN counts END"
	}
	gaps := map[int64]streamList{} // by start, the spans that are left to narrower parts
	var encoded []byte
	var id int64
	var isInside bool
	p := part{gaugeWeight: 1}
	err := s.each([]any{&id, &p.start, &isInside, &encoded, &p.counts}, func() error {
		p.stream = streams.withID(id)
		lacksCounts := s.withCounts && p.counts == nil
		if !isInside || encoded == nil || lacksCounts {
			gaps[p.start] = append(gaps[p.start], p.stream)
			return nil
		}
		if err := p.decode(encoded, p.stream); err != nil {
			return err
		}
		return s.visit(&p)
	}, `SELECT stream, start, start >= $4 AND start + width <= $3, tally, `+countsColumn+` FROM whet_spans
		WHERE stream IN `+streams.ids()+` AND width = $1 AND start > $2 AND start < $3 ORDER BY stream, start`,
		width, from-width, to, from)
	for starts := slices.Sorted(maps.Keys(gaps)); len(starts) > 0 && err == nil; {
		first, run := starts[0], 1
		for run < len(starts) && starts[run] == first+int64(run)*width && slices.Equal(gaps[starts[run]], gaps[first]) {
			run++
		}
		err = s.spans(gaps[first], narrower(width), max(from, first), min(to, first+int64(run)*width))
		starts = starts[run:]
	}
	return err
}

// profiles gathers a minute of a stream at a time, to weigh the gauges.
func (s *scan) profiles(streams streamList, from, to int64) error {
	countsColumn := "NULL"
	if s.withCounts {
		countsColumn = "(SELECT counts FROM whet_counts WHERE profile = id)"
	}
	var gathered []part
	bySender := map[string]float64{}
	flush := func() error {
		for i := range gathered {
			gathered[i].gaugeWeight = 1 / bySender[gathered[i].sender()]
			if err := s.visit(&gathered[i]); err != nil {
				return err
			}
		}
		gathered = gathered[:0]
		clear(bySender)
		return nil
	}
	var p part
	var id int64
	var encoded []byte
	err := s.each([]any{&id, &p.id, &p.start, &p.instance, &encoded, &p.counts}, func() error {
		if s.ids != nil && !s.ids[p.id] {
			return nil
		}
		p.stream = streams.withID(id)
		if len(gathered) > 0 && !gathered[0].sharesMinuteWith(&p) {
			if err := flush(); err != nil {
				return err
			}
		}
		err := p.decode(encoded, p.stream)
		gathered = append(gathered, p)
		bySender[p.sender()]++
		return err
	}, `SELECT stream, id, start, instance, tally, `+countsColumn+` FROM whet_profiles
		WHERE stream IN `+streams.ids()+` AND start >= $1 AND start < $2 AND $3 IN (instance, '')
		ORDER BY stream, start`,
		from, to, s.instance)
	if err != nil {
		return err
	}
	return flush()
}

// sharesMinuteWith reports whether two parts are of one stream, and start in the same minute.
func (p *part) sharesMinuteWith(other *part) bool {
	return p.stream == other.stream && p.start/minute == other.start/minute
}
