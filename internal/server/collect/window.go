package collect

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

// longestInterval is more than any client waits between uploads. A profile that
// was taken later than that after from has some other clock.
const longestInterval = time.Hour

// A window is the time that a sender says a profile covers. Either end may be zero.
type window struct {
	from, until time.Time
	// mayRound is for pyroscope-go, whose Flush rounds until down to a multiple of
	// the time between uploads, even to before from. It rounds its first from too.
	mayRound bool
}

func windowOf(params url.Values) (w window, err error) {
	w.mayRound = params.Get("spyName") == "gospy"
	if w.mayRound && strings.HasPrefix(params.Get("until"), "-") {
		return w, nil // With DisableAutomaticResets, it rounds down to the 18th century.
	}
	if w.from, err = parseTime(params.Get("from")); err != nil {
		return w, invalid("from: %w", err)
	}
	if w.until, err = parseTime(params.Get("until")); err != nil {
		return w, invalid("until: %w", err)
	}
	return w, nil
}

// parseTime tells the unit of a Unix time from its size. It returns zero for none.
func parseTime(text string) (time.Time, error) {
	if text == "" || text == "0" {
		return time.Time{}, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil || n < 0:
		if t, err := time.Parse(time.RFC3339, text); err == nil {
			return t, nil
		}
		return time.Time{}, fmt.Errorf("%.40q is not a time; give Unix seconds, milliseconds, "+
			"microseconds or nanoseconds, or RFC 3339", text)
	case n < 1e11: // Each bound is in the year 5138 by its own unit, and in 1973 by the next.
		return time.Unix(n, 0), nil
	case n < 1e14:
		return time.UnixMilli(n), nil
	case n < 1e17:
		return time.UnixMicro(n), nil
	}
	return time.Unix(0, n), nil
}

func (w window) isStated() bool { return !w.from.IsZero() || !w.until.IsZero() }

func (w window) isBackwards() bool { return !w.until.IsZero() && w.until.Before(w.from) }

// endsEarly reports whether until is not when the profile was taken.
func (w window) endsEarly() bool {
	isRound := func(t time.Time) bool { return t.Equal(t.Truncate(time.Millisecond)) }
	endsRound := !w.until.IsZero() && isRound(w.until)
	// A round from as well suggests a coarse clock, unless both were rounded to one time.
	isCoarse := isRound(w.from) && !w.until.Equal(w.from)
	wasRounded := w.mayRound && endsRound && !isCoarse
	return w.isBackwards() || wasRounded
}

// A span is the time that a profile covers. A start or duration of zero is unknown.
type span struct {
	start    time.Time
	duration time.Duration
}

// ownSpan is what a profile says of itself, with the one before it unless that is nil.
func ownSpan(p, prev *prof.Profile, isDelta bool) span {
	own := span{p.Start(), max(p.Duration(), 0)}
	switch {
	case own.start.UTC().Year() <= 1970: // none, or one in microseconds or since boot
		own.start = time.Time{}
	case isDelta:
		own.start = own.start.Add(-own.duration)
	case prev != nil && !prev.Start().IsZero() && prev.Start().Before(own.start) && own.duration == 0:
		own = span{prev.Start(), own.start.Sub(prev.Start())}
	}
	return own
}

// span takes from the profile's own whatever the sender has not said, or has said wrongly.
func (w window) span(own span) (span, error) {
	switch {
	case w.endsEarly() && !own.start.IsZero():
		return w.mended(own), nil
	case w.isBackwards():
		return span{}, invalid("until is before from, and the profile has no time of its own")
	case !w.from.IsZero() && w.until.After(w.from):
		return span{w.from, w.until.Sub(w.from)}, nil
	case !w.from.IsZero():
		return span{w.from, own.duration}, nil
	case !w.until.IsZero():
		return span{w.until.Add(-own.duration), own.duration}, nil
	case own.start.IsZero():
		return span{time.Now().Add(-own.duration), own.duration}, nil
	}
	return own, nil
}

// mended ends the window when a profile with no duration was taken. If both ends
// were rounded to one time, its length stays unknown.
func (w window) mended(own span) span {
	elapsed := own.start.Sub(w.from)
	if own.duration == 0 && !w.until.Equal(w.from) && elapsed > 0 && elapsed < longestInterval {
		return span{w.from, elapsed}
	}
	return own
}
