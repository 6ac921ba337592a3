package check

// This file reports what a change keeps in memory, leaks, or does at another time.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whet/whet/internal/verify/oldnew"
)

// These kinds are the footprints of a change. All but Holds fail the check.
const (
	Growth     = Kind(oldnew.Growth)
	Leak       = Kind(oldnew.Leak)
	StartUp    = Kind(oldnew.StartUp)
	Background = Kind(oldnew.Background)
	Holds      = Kind(oldnew.Holds)
	// Slower is looked for only under [oldnew.Options.Costs], which the judge sets.
	Slower = Kind(oldnew.Slower)
)

// IsFootprint reports whether a kind is a fault in what a change leaves behind or puts off.
func (k Kind) IsFootprint() bool {
	return k == Growth || k == Leak || k == StartUp || k == Background || k == Slower
}

func (c *checker) reportFootprints(footprints []oldnew.Footprint) {
	for _, footprint := range footprints {
		fn := footprint.Function
		f := c.head.findingAt(Kind(footprint.Kind), fn.Path, fn.Line)
		f.Function, f.Message, f.Remedy = fn.Name, footprint.Message, footprint.Remedy
		switch footprint.Kind {
		case oldnew.Holds:
			c.note(f)
		case oldnew.Unmeasured:
			c.unmeasured = append(c.unmeasured, f)
		default:
			c.add(f)
		}
	}
}

// noteUnmeasured records a gap for each footprint that could not be measured, unless a waiver
// allows for it.
func (c *checker) noteUnmeasured() {
	for _, f := range c.unmeasured {
		isWaived := slices.ContainsFunc(append([]string{uncheckedKind}, waivableFootprints()...), func(kind string) bool {
			return c.waives(f.Place, kind, f.Message)
		})
		if !isWaived {
			c.gap(fmt.Sprintf("At %s:%d, %s.", f.File, f.Line, f.Message), strings.ToUpper(f.Remedy[:1])+f.Remedy[1:]+".")
		}
	}
}
