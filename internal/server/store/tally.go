package store

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/varint"
)

// Lengths of time in nanoseconds.
const (
	minute = int64(time.Minute)
	hour   = 60 * minute
	day    = 24 * hour
)

// A tally is all that is known of some profiles but their stacks.
//
// Gauges are averaged over time and added over instances. So a profile's gauges
// are weighted by 1 over the number that its instance sent in that minute, and
// sums of them are divided by the minutes that have any. Instances that take
// turns never show the whole fleet: those of a stream count as one, and their sums
// are divided by the weights, which gives the level of one instance.
type tally struct {
	profiles, work int64
	seconds        float64   // of the profiles' windows
	levels         float64   // the sum of the gauges' weights
	minutes        []minutes // by rising hour
	totals         []float64 // for each sample type
	// Whether some did not come in turns, and whether some did. Their streams
	// tell, so these are not stored.
	isFleet, hasTurns bool
	untimed           int64 // profiles with no duration; not stored
}

// minutes has a bit for each minute of an hour in which a profile starts.
type minutes struct {
	hour int64 // since the Unix epoch
	bits uint64
}

func minuteOf(moment int64) []minutes {
	return []minutes{{moment / hour, 1 << (moment % hour / minute)}}
}

func tallyOf(u *Upload, counts table) *tally {
	t := &tally{profiles: 1, seconds: u.Duration.Seconds(), levels: 1, minutes: minuteOf(u.Start.UnixNano())}
	if u.Counted {
		t.work = u.Work
	}
	for _, column := range counts.columns {
		var total float64
		for _, value := range column {
			total += value
		}
		t.totals = append(t.totals, total)
	}
	return t
}

// add takes in all of a part but its totals, which depend on the stream.
func (t *tally) add(p *part) {
	t.profiles, t.work, t.seconds = t.profiles+p.profiles, t.work+p.work, t.seconds+p.seconds
	t.levels, t.isFleet, t.hasTurns = t.levels+p.levels*p.gaugeWeight, t.isFleet || p.isFleet, t.hasTurns || p.hasTurns
	if p.seconds == 0 {
		t.untimed += p.profiles
	}
	for _, m := range p.minutes {
		i, found := slices.BinarySearchFunc(t.minutes, m.hour, func(m minutes, hour int64) int {
			return cmp.Compare(m.hour, hour)
		})
		if found {
			t.minutes[i].bits |= m.bits
		} else {
			t.minutes = slices.Insert(t.minutes, i, m)
		}
	}
}

func (t *tally) addsInstances(mode Mode, isGauge bool) bool {
	return isGauge && mode != Mean && t.isFleet
}

// duration takes a profile that has none for as long as the others. Left out, its
// cost would count in a comparison and its time would not.
func (t *tally) duration() time.Duration {
	seconds := t.seconds * (float64(t.profiles) / float64(max(t.profiles-t.untimed, 1)))
	return time.Duration(min(seconds*1e9, maxTotal))
}

// divisor returns what sums are divided by in some mode, and a word for it.
func (t *tally) divisor(mode Mode, isGauge bool) (count float64, per string) {
	switch {
	case t.addsInstances(mode, isGauge):
		for _, m := range t.minutes {
			count += float64(bits.OnesCount64(m.bits))
		}
		return count, ""
	case isGauge:
		return t.levels, ""
	case mode == Mean:
		return float64(t.profiles), "profile"
	case mode == Rate:
		return t.seconds, "second"
	case mode == PerRequest:
		return float64(t.work), "request"
	}
	return 1, ""
}

func (p *plan) coverage(t *tally) Coverage {
	return Coverage{t.profiles, t.seconds, t.work, p.basisOf(t)}
}

// basisOf says in words what divisor does.
func (p *plan) basisOf(t *tally) string {
	isOne := t.profiles == 1 && t.levels <= 1 // with no stand-in
	switch {
	case t.profiles == 0:
		return ""
	case t.addsInstances(p.Mode, p.sample.Gauge) && !isOne:
		return p.basisOfFleet(t)
	case p.sample.Gauge && isOne:
		return "one instance, at one moment"
	case p.sample.Gauge:
		return "one instance, mean over time"
	case p.Mode == Rate:
		return "one instance, per second profiled"
	case p.Mode == PerRequest:
		return "mean per request"
	case isOne:
		return "one profile"
	case p.Mode == Mean:
		return "mean per profile"
	}
	return "all profiles added up"
}

// basisOfFleet never says "all": an instance that is silent in a minute is not in its sum.
func (p *plan) basisOfFleet(t *tally) string {
	basis := "instances heard from in each minute added up, mean over time"
	if t.hasTurns {
		basis += "; those that take turns count as one"
	}
	if p.Profile == 0 && p.chosen != nil {
		basis += "; only their heaviest profiles count"
	}
	return basis
}

func (t *tally) encode() []byte {
	var w varint.Writer
	w.Uint(uint64(t.profiles), uint64(t.work))
	w.Float(t.seconds)
	w.Float(t.levels)
	w.Uint(uint64(len(t.minutes)))
	for _, m := range t.minutes {
		w.Uint(uint64(m.hour), m.bits)
	}
	for _, total := range t.totals {
		w.Float(total)
	}
	return w
}

func (t *tally) decode(encoded []byte, of *stream) error {
	r := varint.NewReader(encoded)
	*t = tally{profiles: int64(r.Uint()), work: int64(r.Uint()), seconds: r.Float(), levels: r.Float()}
	t.totals, t.isFleet, t.hasTurns = make([]float64, len(of.Types)), !of.InTurns, of.InTurns
	for range r.Count() {
		t.minutes = append(t.minutes, minutes{int64(r.Uint()), r.Uint()})
	}
	for i := range t.totals {
		t.totals[i] = r.Float()
	}
	if !r.Done() {
		return errDamaged
	}
	return nil
}

// start returns the first minute that has a profile, of which there must be one.
func (t *tally) start() time.Time {
	first := t.minutes[0]
	return time.Unix(0, first.hour*hour+int64(bits.TrailingZeros64(first.bits))*minute)
}
