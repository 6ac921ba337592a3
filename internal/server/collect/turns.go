package collect

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/whet/whet/internal/server/store"
)

// A standing is an agent's account of its own past, which spares servers from keeping it.
type standing struct {
	isNew    bool  // it has had no turn
	refusals int64 // since its last
}

// isEager lets a new instance go ahead of the period. It has two tries, or a
// fleet that starts together would be profiled without a break.
func (s standing) isEager() bool { return s.isNew && s.refusals < 2 }

// An answer tells an agent how long to profile, if at all, and when to ask again.
type answer struct {
	ProfileMillis int64 `json:"profile_ms"`
	WaitMillis    int64 `json:"wait_ms"`
}

// A schedule shares a deployment's turns among instances that don't know of each other.
//
// Each period of the clock has one turn, which opens at a moment that looks random
// but is the same on every server, so that no job that runs on the minute is always
// missed. Refused instances draw one of the next turns, and a time in its lobby at
// which to ask; the more refusals, the more turns they draw from, so a large fleet
// asks seldom. The last to have had a turn asks as the lobby ends, in case nobody has.
type schedule struct {
	deployment       string
	period, duration time.Duration
}

// maxSpread is the most turns over which a fleet's asks are spread.
const maxSpread = 10

// lobby is the time after an opening over which instances ask, so that they do not all come at once.
func (s schedule) lobby() time.Duration { return s.period / 5 }

// number counts the periods before t.
func (s schedule) number(t time.Time) int64 { return t.UnixNano() / int64(s.period) }

// opening leaves room for the lobby and the turn, if the period has any.
func (s schedule) opening(number int64) time.Time {
	hash := sha256.Sum256(fmt.Append(nil, s.deployment, " ", number))
	room := max(s.period-s.lobby()-s.duration, 1)
	return time.Unix(0, number*int64(s.period)+int64(binary.BigEndian.Uint64(hash[:])%uint64(room)))
}

func (s schedule) request(now time.Time, eager bool) store.TurnRequest {
	return store.TurnRequest{
		Deployment: s.deployment, Duration: s.duration, Period: s.period, Eager: eager,
		Next: s.opening(s.number(now) + 1),
	}
}

// answer takes a source of random numbers in [0, 1).
func (s schedule) answer(turn store.Turn, asker standing, now time.Time, chance func() float64) answer {
	millisUntil := func(t time.Time) int64 { return max(t.Sub(now), 0).Milliseconds() + 1 }
	if turn.Granted {
		return answer{s.duration.Milliseconds(), millisUntil(turn.Next.Add(s.lobby()))}
	}
	opens, lobby := turn.Next, s.lobby()
	if (standing{asker.isNew, asker.refusals + 1}).isEager() && turn.Ends.Before(opens) {
		opens, lobby = turn.Ends, lobby/10
	} else if skipped := int64(chance() * float64(min(1+asker.refusals/2, maxSpread))); skipped > 0 {
		opens = s.opening(s.number(opens) + skipped)
	}
	return answer{0, millisUntil(opens.Add(time.Duration(chance() * float64(lobby))))}
}

func (c *Collector) serveTurn(w http.ResponseWriter, r *http.Request) {
	origin, asker, err := askerOf(r)
	if err != nil {
		c.fail(w, r, err)
		return
	}
	s := schedule{origin.deployment(), c.opts.Period, c.opts.Duration}
	turn, err := c.takeTurn(r.Context(), s.request(time.Now(), asker.isEager()))
	if err != nil {
		c.fail(w, r, err)
		return
	}
	replyJSON(w, s.answer(turn, asker, time.Now(), rand.Float64))
}

func askerOf(r *http.Request) (origin Origin, asker standing, err error) {
	params, err := paramsOf(r)
	if err != nil {
		return origin, asker, err
	}
	if origin, err = originOf(params); err != nil {
		return origin, asker, err
	}
	asker.isNew = params.Get("new") == "true"
	asker.refusals, _, err = countOf(params, "refusals")
	return origin, asker, err
}

func (c *Collector) takeTurn(ctx context.Context, r store.TurnRequest) (store.Turn, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	turn, err := c.store.TakeTurn(ctx, r)
	switch {
	case err != nil:
		c.metrics.turnsFailed.Add(1)
	case turn.Granted:
		c.metrics.turnsGranted.Add(1)
	default:
		c.metrics.turnsRefused.Add(1)
	}
	return turn, err
}
