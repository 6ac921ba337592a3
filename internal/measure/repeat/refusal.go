package repeat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/base/lazy"
	"github.com/whet/whet/internal/gocode/driver"
)

// A Refusal says why a test is not repeated.
type Refusal struct {
	Reason Reason
	Detail string // such as the program that it starts; it may be ""
}

// String reads on from the test's name.
func (r *Refusal) String() string {
	return strings.TrimSuffix(string(r.Reason)+" ("+r.Detail+")", " ()")
}

// A Reason reads on from "a test that".
type Reason string

// The user overrules these by naming the test.
const (
	StartsProgram Reason = "starts a program"
	WritesOutside Reason = "writes outside the scratch copy"
	Connects      Reason = "connects to something other than its own process"
	CallsC        Reason = "calls C code, whose effects whet cannot see"
	LeavesTimer   Reason = "leaves a timer pending, whose effects whet has not seen"
	Waits         Reason = "mostly waits"
	TooSlow       Reason = "takes too long to repeat"
	RunsNothing   Reason = "runs none of the module's code"
)

// No measurement of a test would hold with one of these.
const (
	Skips       Reason = "skips itself"
	Fails       Reason = "fails when tests run one at a time"
	FailsAlone  Reason = "fails or is missing when it runs alone"
	FailsAgain  Reason = "fails when it is repeated"
	Caches      Reason = "does far less the second time, as with a cache"
	UsesUpInput Reason = "does less once it has used its parent's set-up"
	Grows       Reason = "does or keeps more with each run"
	Varies      Reason = "does different work each time"
)

// YieldsToName reports whether a test is repeated all the same if the user names it.
func (r Reason) YieldsToName() bool {
	return r.isEffect() || r == Waits || r == TooSlow || r == RunsNothing
}

func (r Reason) isEffect() bool {
	return slices.Contains([]Reason{StartsProgram, WritesOutside, Connects, CallsC, LeavesTimer}, r)
}

// refuse keeps the first refusal that holds for the test, and reports whether there is one.
// It takes nil for none.
func (t *Test) refuse(r *Refusal) bool {
	isOverruled := r != nil && t.isNamed && r.Reason.YieldsToName()
	if r != nil && !isOverruled {
		t.Refusal, t.HasEffects = cmp.Or(t.Refusal, r), t.HasEffects || r.Reason.isEffect()
	}
	return t.Refusal != nil
}

// plainWord matches what in a pattern may be a function's whole name.
var plainWord = lazy.Regexp(`[^|()^$/]+`)

// isNamedBy reports whether a pattern spells out the name of a test's function, as
// TestA|TestB/small does those of two. To be selected by a mere part of it is not enough.
func isNamedBy(pattern, test string) bool {
	return slices.Contains(plainWord().FindAllString(pattern, -1), regexp.QuoteMeta(driver.Function(test)))
}
