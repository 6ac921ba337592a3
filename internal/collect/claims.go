package collect

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/prof"
	"github.com/whet/whet/internal/store"
)

// unattributed stands for allocations that no heap profile has shown yet.
const unattributed = "(unattributed)"

// Claims are what a sender says of a profile. Only the origin is required.
type claims struct {
	Origin
	kind        prof.Kind
	from, until time.Time
	work        int64
	counted     bool
	// totals are the exact sums of some counters, of which the profile gives only proportions.
	totals     map[string]int64
	gaugesOnly bool
	inTurns    bool
	// scraped says that reading the counters added to them, at a rate that holds only in a turn.
	scraped bool
	// unlessEmpty asks for errSwitchedOff if the counters have never counted anything.
	unlessEmpty bool
}

var errSwitchedOff = errors.New("the program does not record this profile")

func claimsOf(params url.Values) (c claims, err error) {
	if format := params.Get("format"); format != "" && format != "pprof" {
		return c, refuse(http.StatusUnsupportedMediaType, "the format %.40q is not taken; send pprof", format)
	}
	if c.Origin, err = originOf(params); err != nil {
		return c, err
	}
	name, _, _ := strings.Cut(params.Get("name"), "{")
	_, suffix := cutTypeSuffix(name)
	c.kind = cmp.Or(prof.Kind(params.Get("kind")), waitKind(suffix))
	c.gaugesOnly, c.inTurns = params.Get("gauges") == "only", params.Get("turns") == "true"
	if c.from, c.until, err = windowOf(params); err != nil {
		return c, err
	}
	if c.work, c.counted, err = countOf(params, "work"); err != nil {
		return c, err
	}
	c.totals = map[string]int64{}
	for _, counter := range []string{"alloc_space", "alloc_objects"} {
		if total, given, err := countOf(params, counter); err != nil {
			return c, err
		} else if given {
			c.totals[counter] = total
		}
	}
	return c, nil
}

// waitKind reads Pyroscope's names for the two kinds that have the same sample types.
func waitKind(profileType string) prof.Kind {
	prefix, _, _ := strings.Cut(profileType, "_")
	if kind := prof.Kind(prefix); kind == prof.Mutex || kind == prof.Block {
		return kind
	}
	return ""
}

func countOf(params url.Values, name string) (count int64, given bool, err error) {
	if !params.Has(name) {
		return 0, false, nil
	}
	if count, err = strconv.ParseInt(params.Get(name), 10, 64); err != nil || count < 0 {
		return 0, false, invalid("%s must be a count, not %.40q", name, params.Get(name))
	}
	return count, true, nil
}

func windowOf(params url.Values) (from, until time.Time, err error) {
	if from, err = parseTime(params.Get("from")); err != nil {
		return from, until, invalid("from: %w", err)
	}
	if until, err = parseTime(params.Get("until")); err != nil {
		return from, until, invalid("until: %w", err)
	}
	if !until.IsZero() && until.Before(from) {
		return from, until, invalid("until is before from")
	}
	return from, until, nil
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
		return time.Time{}, fmt.Errorf("%.40q is not a time; give Unix seconds, milliseconds, microseconds or nanoseconds, or RFC 3339", text)
	case n < 1e11:
		return time.Unix(n, 0), nil
	case n < 1e14:
		return time.UnixMilli(n), nil
	case n < 1e17:
		return time.UnixMicro(n), nil
	}
	return time.Unix(0, n), nil
}

// upload applies the claims to a profile, and to the one before it unless that is nil.
func (c claims) upload(p, prev *prof.Profile) (u store.Upload, err error) {
	u = store.Upload{Service: c.Service, Labels: c.Labels, Instance: c.Instance, InTurns: c.inTurns, Work: c.work, Counted: c.counted}
	if u.Kind, err = c.kindOf(p); err != nil {
		return u, err
	}
	if c.unlessEmpty && p.Kind() == "" { // It takes a sample to tell mutex from block.
		return u, errSwitchedOff
	}
	u.Start, u.Duration = c.window(p, prev)
	if prev != nil && u.Kind != prof.CPU {
		if p, _, err = p.Since(prev); err != nil {
			return u, invalid("prev_profile: %w", err)
		}
	}
	if c.scraped {
		p = p.WithoutProfiler()
	}
	if len(c.totals) > 0 {
		p = p.Where(func(s prof.Sample) bool { return !isOfProfiling(s) }).WithTotals(c.totals, unattributed)
	}
	if c.gaugesOnly {
		if p = p.Gauges(); p == nil {
			return u, invalid("gauges=only leaves nothing of this profile")
		}
	}
	u.Profile = p
	return u, nil
}

// isOfProfiling finds what the agent allocates between the windows that it counts.
func isOfProfiling(s prof.Sample) bool {
	for _, frame := range s.Stack {
		if strings.HasPrefix(frame.Function, "runtime/pprof.profileWriter") || strings.HasSuffix(frame.Function, "whet/agent.(*Agent).guard") {
			return true
		}
	}
	return false
}

func (c claims) kindOf(p *prof.Profile) (prof.Kind, error) {
	_, hasDelay := p.TypeIndex("delay")
	switch {
	case c.kind == "" || c.kind == p.Kind():
		return p.Kind(), nil
	case hasDelay && (c.kind == prof.Mutex || c.kind == prof.Block):
		return c.kind, nil
	}
	return "", invalid("a profile of %.40q is not of the kind %.40q; the kinds are cpu, heap, goroutine, mutex and block", p.DefaultType().Name, c.kind)
}

// window takes from the profiles whatever the sender has not said.
func (c claims) window(p, prev *prof.Profile) (start time.Time, duration time.Duration) {
	start, duration = p.Start(), max(p.Duration(), 0)
	if prev != nil && !prev.Start().IsZero() && prev.Start().Before(start) && duration == 0 {
		start, duration = prev.Start(), start.Sub(prev.Start())
	}
	switch {
	case !c.from.IsZero() && c.until.After(c.from):
		return c.from, c.until.Sub(c.from)
	case !c.from.IsZero():
		return c.from, duration
	case !c.until.IsZero():
		return c.until.Add(-duration), duration
	case start.IsZero():
		return time.Now().Add(-duration), duration
	}
	return start, duration
}

// key is the same for a retry, however it is wrapped and whenever it arrives.
func (c claims) key(profile []byte) []byte {
	hash := sha256.New()
	fmt.Fprintln(hash, c.from.UnixNano(), c.until.UnixNano())
	hash.Write(profile)
	return hash.Sum(nil)
}
