package prof

import (
	"slices"
	"strings"
)

// WithoutProfiler returns p less what it cost to take profiles through net/http/pprof.
// What runs under pprof.Do is the program's own, and stays.
func (p *Profile) WithoutProfiler() *Profile {
	isProfiler := func(f Frame) bool {
		return strings.HasPrefix(f.Function, "net/http/pprof.") || f.Function == "runtime/pprof.profileWriter"
	}
	return p.Where(func(s Sample) bool { return !slices.ContainsFunc(s.Stack, isProfiler) })
}
