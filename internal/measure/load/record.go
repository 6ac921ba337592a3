package load

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

const (
	// A histogram needs a top and a precision. A longer latency is recorded as the longest.
	longestLatency = 24 * time.Hour
	latencyDigits  = 3
	// hopeless is how many requests may fail to connect or to be understood, from
	// the first on, before the target is taken for the wrong one.
	hopeless = 10
)

// A tally adds up requests.
type tally struct {
	succeeded, others  *hdrhistogram.Histogram
	sum, slowest       time.Duration // of the successes
	failed, unfinished int64
	waited             bool // some request timed out or was unfinished
}

func newTally() tally {
	histogram := func() *hdrhistogram.Histogram { return hdrhistogram.New(1, int64(longestLatency), latencyDigits) }
	return tally{succeeded: histogram(), others: histogram()}
}

func (t *tally) add(o outcome, latency time.Duration) {
	into := t.others
	switch o.failure {
	case "":
		into, t.sum, t.slowest = t.succeeded, t.sum+latency, max(t.slowest, latency)
	case unfinished:
		t.unfinished++
	default:
		t.failed++
	}
	t.waited = t.waited || o.waited()
	_ = into.RecordValue(int64(min(latency, longestLatency))) // fails only out of range
}

func (t *tally) requests() int64 { return t.succeeded.TotalCount() + t.failed }

func (t *tally) reset() {
	t.succeeded.Reset()
	t.others.Reset()
	*t = tally{succeeded: t.succeeded, others: t.others}
}

func (t *tally) figures(elapsed time.Duration) Figures {
	f := Figures{Requests: t.requests(), Failed: t.failed, Unfinished: t.unfinished, Elapsed: elapsed}
	f.PerSecond = share(float64(t.succeeded.TotalCount()), elapsed.Seconds())
	if t.succeeded.TotalCount() > 0 || t.waited {
		f.Latency = t.latency()
	}
	return f
}

// latency ranks failures last, so that neither failing fast nor dropping the slow
// requests can lower a percentile.
func (t *tally) latency() *Latency {
	all, sum, slowest := t.succeeded, float64(t.sum), t.slowest
	if t.others.TotalCount() > 0 {
		all = all.Clone()
		for _, bar := range t.others.Distribution() {
			if value := max(time.Duration(bar.From), t.slowest); bar.Count > 0 {
				_ = all.RecordValues(int64(value), bar.Count) // in range, as it was
				sum, slowest = sum+float64(value)*float64(bar.Count), value
			}
		}
	}
	at := func(percentile float64) time.Duration {
		return min(time.Duration(all.ValueAtPercentile(percentile)), slowest)
	}
	return &Latency{time.Duration(sum / float64(all.TotalCount())), at(50), at(90), at(99), at(99.9), slowest}
}

// A recorder takes the outcomes of a run as they come, and cuts them into rounds.
// Its clock runs only between resume and pause. It is safe for concurrent use.
type recorder struct {
	mu           sync.Mutex
	total, round tally
	statuses     map[string]int64
	failures     map[string]Failure
	strain       Strain
	rounds       []Round
	reached      bool // some request got as far as the server

	resumed            time.Time // zero in a pause
	banked, roundStart time.Duration
	roundIsOver        func(elapsed time.Duration) bool
}

func newRecorder() *recorder {
	return &recorder{
		total: newTally(), round: newTally(),
		statuses: map[string]int64{}, failures: map[string]Failure{},
	}
}

// cutInto ends all rounds but the last as replies come, so that the load never
// pauses: after equal shares of the requests, or if that is 0, of the length.
func (r *recorder) cutInto(rounds int, requests int64, length time.Duration) {
	each := max(length/time.Duration(rounds), 1)
	r.roundIsOver = func(elapsed time.Duration) bool {
		switch ended := len(r.rounds); {
		case ended+1 >= rounds:
			return false
		case requests > 0:
			return r.total.requests() >= portion(requests, ended+1, rounds)
		}
		return elapsed >= (r.roundStart/each+1)*each && r.roundStart+each < length
	}
}

// portion returns how many of the requests belong to the first n rounds.
func portion(requests int64, n, rounds int) int64 { return requests * int64(n) / int64(rounds) }

func (r *recorder) resume(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.resumed = now
}

func (r *recorder) pause(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.banked, r.resumed = r.elapsed(now), time.Time{}
}

func (r *recorder) elapsed(now time.Time) time.Duration {
	if r.resumed.IsZero() {
		return r.banked
	}
	return r.banked + now.Sub(r.resumed)
}

// add reports whether the run has just turned out hopeless.
func (r *recorder) add(o outcome, due, now time.Time) (giveUp bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	latency := now.Sub(due)
	r.total.add(o, latency)
	r.round.add(o, latency)
	switch o.failure {
	case unfinished:
		return false
	case "":
		r.statuses[o.status]++
	default:
		r.addFailure(o)
	}
	if elapsed := r.elapsed(now); r.roundIsOver != nil && r.roundIsOver(elapsed) {
		r.cut(elapsed, nil)
	}
	r.reached = r.reached || !o.broken()
	return !r.reached && r.total.failed == hopeless
}

func (r *recorder) addFailure(o outcome) {
	f := r.failures[o.failure]
	f.Count++
	if f.Count == 1 && o.err != nil {
		f.Example = o.err.Error()
	}
	f.Kind = o.failure
	r.failures[o.failure] = f
}

func (r *recorder) addStrain(s Strain) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.strain.Late += s.Late
	r.strain.Queued += s.Queued
}

// endRound is for use in a pause.
func (r *recorder) endRound(cost *PerRequest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut(r.banked, cost)
}

func (r *recorder) cut(elapsed time.Duration, cost *PerRequest) {
	if r.round.requests() > 0 {
		r.rounds = append(r.rounds, Round{r.round.figures(max(elapsed-r.roundStart, 0)), cost})
	}
	r.round.reset()
	r.roundStart = elapsed
}

func (r *recorder) counts() (requests, succeeded int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.total.requests(), r.total.succeeded.TotalCount()
}

func (r *recorder) progress() Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Progress{len(r.rounds) + 1, r.total.figures(r.elapsed(time.Now()))}
}

func (r *recorder) fill(result *Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	result.Figures, result.Statuses, result.Generator = r.total.figures(r.banked), r.statuses, r.strain
	result.Rounds = append([]Round{}, r.rounds...)
	result.Errors = slices.AppendSeq([]Failure{}, maps.Values(r.failures))
	slices.SortFunc(result.Errors, func(a, b Failure) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Kind, b.Kind))
	})
}
