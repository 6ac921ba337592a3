package prof

import (
	"slices"
	"strings"
)

// WithoutProfiler returns p less what it cost to take profiles, through
// net/http/pprof or whet's agent. What runs under pprof.Do or the agent's
// middleware is the program's own, and stays.
func (p *Profile) WithoutProfiler() *Profile {
	isProfiler := func(f Frame) bool { return strings.HasPrefix(f.Function, "net/http/pprof.") || f.IsOfAgent() }
	return p.Where(func(s Sample) bool { return !slices.ContainsFunc(s.Stack, isProfiler) })
}

// IsOfAgent reports whether a frame is the root of some work of whet's agent: of
// its goroutines, of the CPU profile's writer, or of stopping that for another.
func (f Frame) IsOfAgent() bool {
	_, name, _ := strings.Cut(f.Function, "/whet/agent.")
	return name == "(*Agent).guard" || name == "(*cpuProfiler).yield" || strings.HasPrefix(f.Function, "runtime/pprof.profileWriter")
}
