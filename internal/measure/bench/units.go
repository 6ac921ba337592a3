package bench

import (
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/base/unit"
)

// DefaultThreshold is the least change that matters, unless the user says.
const DefaultThreshold = 0.02

// A Gate says what counts as a change for the worse, unit by unit.
type Gate struct {
	// Thresholds are shares, such as 0.02, by unit. That of "" is for all others.
	Thresholds map[string]float64
	// Directions are those that the user gave.
	Directions map[string]Direction
}

// A Direction says which way a unit gets better.
type Direction string

// With an unknown direction a change is neither better nor worse.
const (
	UnknownDirection Direction = ""
	Lower            Direction = "lower"
	Higher           Direction = "higher"
)

// Threshold returns the least change that matters in a unit.
func (g Gate) Threshold(unit string) float64 {
	for _, key := range []string{unit, ""} {
		if threshold, ok := g.Thresholds[key]; ok {
			return threshold
		}
	}
	return DefaultThreshold
}

var timeUnit = lazy.Regexp(`(^|[-_])(ns|us|µs|ms|sec)(/|$)`)

// Direction returns the user's word on a unit. Without it, rates are better
// higher, and times and costs an operation lower.
func (g Gate) Direction(name string) Direction {
	switch {
	case g.Directions[name] != UnknownDirection:
		return g.Directions[name]
	case strings.HasSuffix(name, "/s") || strings.HasSuffix(name, "/sec"):
		return Higher
	case strings.HasSuffix(name, "/op") || name == unit.Peak || timeUnit().MatchString(name):
		return Lower
	}
	return UnknownDirection
}

// Orient turns a verdict that takes larger for worse into the unit's own.
func (g Gate) Orient(unit string, v Verdict) Verdict {
	switch direction := g.Direction(unit); {
	case v == Same || v == Unsure || direction == Lower:
		return v
	case direction == UnknownDirection:
		return Unsure
	case v == Worse:
		return Better
	}
	return Worse
}
