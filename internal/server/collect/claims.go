package collect

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/server/store"
)

// unattributed stands for allocations that no heap profile has shown yet.
const unattributed = "(unattributed)"

// Claims are what a sender says of a profile. Only the origin is required.
type claims struct {
	Origin
	window
	kind    prof.Kind
	types   typeClaims
	work    int64
	counted bool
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
	c.types.aggregation = params.Get("aggregationType")
	c.gaugesOnly, c.inTurns = params.Get("gauges") == "only", params.Get("turns") == "true"
	if c.window, err = windowOf(params); err != nil {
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

func countOf(params url.Values, name string) (count int64, given bool, err error) {
	if !params.Has(name) {
		return 0, false, nil
	}
	if count, err = strconv.ParseInt(params.Get(name), 10, 64); err != nil || count < 0 {
		return 0, false, invalid("%s must be a count, not %.40q", name, params.Get(name))
	}
	return count, true, nil
}

// upload applies the claims to a profile, and to the one before it unless that is
// nil. It also returns the names of the types whose values can't be used.
func (c claims) upload(p, prev *prof.Profile) (u store.Upload, leftOut []string, err error) {
	u = store.Upload{
		Service: c.Service, Labels: c.Labels, Instance: c.Instance, InTurns: c.inTurns,
		Work: c.work, Counted: c.counted,
	}
	if p.IsComparison() {
		return u, nil, invalid("it is a comparison, whose base would be taken off other profiles; " +
			"send each side by itself")
	}
	sent := p.Types()
	p = c.types.withGoNames(p)
	if u.Kind, err = c.kindOf(p); err != nil {
		return u, nil, err
	}
	if c.unlessEmpty && p.Kind() == "" { // It takes a sample to tell mutex from block.
		return u, nil, errSwitchedOff
	}
	isDelta := prev == nil && c.isDelta(p)
	span, err := c.span(ownSpan(p, prev, isDelta))
	if err != nil {
		return u, nil, err
	}
	roles := c.types.rolesOf(p, sent)
	u.Start, u.Duration, u.Gauges = span.start, span.duration, roles.gauges

	switch {
	case prev != nil:
		p, err = gained(p, c.types.withGoNames(prev), roles.subtracted)
	case isDelta:
		leftOut = roles.gauges
		p, err = without(p, leftOut,
			"it holds only how levels changed, as a profile taken with ?seconds= does; take it without that")
	default:
		leftOut = roles.cumulative
		p, err = without(p, leftOut,
			"it is cumulative, and would be counted again with each upload; send the profile before it as prev_profile")
	}
	if err == nil && c.gaugesOnly {
		p, err = without(p, roles.counters, "gauges=only leaves nothing of this profile")
	}
	if err != nil {
		return u, nil, err
	}
	// Whoever takes a turn waits all through it, and is one of the goroutines that it counts.
	holdsTaker := c.inTurns && slices.Contains([]prof.Kind{prof.Block, prof.Mutex, prof.Goroutine}, u.Kind)
	if c.scraped || holdsTaker {
		p = p.WithoutProfiler()
	}
	if len(c.totals) > 0 {
		p = p.Where(func(s prof.Sample) bool { return !isOfProfiling(s) }).WithTotals(c.totals, unattributed)
	}
	u.Profile = p
	return u, leftOut, nil
}

// isDelta wants more proof of a sender that states a window, since that one may
// have written its length into a snapshot too.
func (c claims) isDelta(p *prof.Profile) bool {
	if !p.IsDelta() {
		return false
	}
	return !c.isStated() || p.HasNegativeGauge() || p.HasObjectSizes()
}

func gained(p, prev *prof.Profile, counters []string) (*prof.Profile, error) {
	since, restarted, err := p.Since(prev, counters)
	switch {
	case err != nil:
		return nil, invalid("prev_profile: %w", err)
	case restarted && !p.Start().IsZero() && prev.Start().After(p.Start()):
		return nil, invalid("prev_profile was taken after profile; swap them")
	}
	return since, nil
}

// without refuses an upload of which no type would be left.
func without(p *prof.Profile, types []string, refusal string) (*prof.Profile, error) {
	p = p.Without(types)
	if p == nil {
		return nil, invalid("%s", refusal)
	}
	return p, nil
}

// isOfProfiling finds what the agent allocates between the windows that it counts.
func isOfProfiling(s prof.Sample) bool { return slices.ContainsFunc(s.Stack, prof.Frame.IsOfAgent) }

func (c claims) kindOf(p *prof.Profile) (prof.Kind, error) {
	_, hasDelay := p.TypeIndex("delay")
	claimsWaiting := c.kind == prof.Mutex || c.kind == prof.Block
	switch {
	case c.kind == "" || c.kind == p.Kind():
		return p.Kind(), nil
	case hasDelay && claimsWaiting:
		return c.kind, nil
	}
	return "", invalid("a profile of %.40q is not of the kind %.40q; the kinds are cpu, heap, goroutine, "+
		"mutex and block", p.DefaultType().Name, c.kind)
}

// key is the same for a retry, however it is wrapped and whenever it arrives.
// It is stored, and so must never change.
func (p parcel) key() []byte {
	hash := sha256.New()
	fmt.Fprintln(hash, p.from.UnixNano(), p.until.UnixNano())
	hash.Write(p.profile)
	if !p.isStated() { // The profile before is then what gives the window.
		hash.Write(p.prev)
	}
	return hash.Sum(nil)
}
