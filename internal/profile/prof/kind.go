package prof

import (
	"slices"
	"strings"
)

// A Kind says what was profiled. It is "" where that can't be told.
type Kind string

// The kinds of Go's runtime. A heap profile holds allocations too.
const (
	CPU       Kind = "cpu"
	Heap      Kind = "heap"
	Goroutine Kind = "goroutine"
	Mutex     Kind = "mutex"
	Block     Kind = "block"
)

func (k Kind) conflicts(other Kind) bool { return k != "" && other != "" && k != other }

// kindOf needs the innermost function of some sample, since mutex and block
// profiles have the same types: the runtime records the first as a lock is
// released, and the second as a wait ends.
func kindOf(types []SampleType, leaf string) Kind {
	has := func(names ...string) bool {
		return slices.ContainsFunc(types, func(t SampleType) bool { return slices.Contains(names, t.Name) })
	}
	switch {
	case has("cpu"):
		return CPU
	case has("inuse_space", "alloc_space"):
		return Heap
	case has("goroutine", "goroutines"):
		return Goroutine
	case !has("delay") || leaf == "":
		return ""
	case strings.Contains(strings.ToLower(leaf), "unlock") || strings.Contains(leaf, "LostContended"):
		return Mutex
	}
	return Block
}

// IsGauge reports whether the type measures a level at one moment, which is
// averaged over time, and not an amount that adds up.
func (t SampleType) IsGauge() bool {
	return strings.HasPrefix(t.Name, "inuse_") || slices.Contains([]string{"goroutine", "goroutines", "goroutineleak", "threadcreate"}, t.Name)
}

// Meaning explains, in a line, what the type measures in a profile of some kind.
func (t SampleType) Meaning(kind Kind) string {
	switch t.Name {
	case "cpu":
		return "Time spent running on a CPU; waiting does not count."
	case "samples":
		return "How often the profiler found this code running."
	case "alloc_space":
		return "Bytes allocated, freed or not: what makes the collector run."
	case "alloc_objects":
		return "Objects allocated, freed or not."
	case "inuse_space":
		return "Bytes still in use at the last collection, by where they were allocated."
	case "inuse_objects":
		return "Objects still in use at the last collection, by where they were allocated."
	case "goroutine", "goroutines":
		return "Goroutines that exist, by where they run or wait."
	case "goroutineleak":
		return "Goroutines that wait for something that can no longer happen."
	case "threadcreate":
		return "Threads created, by the code that needed them."
	case "delay":
		return "Time" + waitMeaning(kind)
	case "contentions":
		return "The number of times" + waitMeaning(kind)
	}
	return "A measure of the program's own, in " + t.Unit + "."
}

func waitMeaning(kind Kind) string {
	switch kind {
	case Mutex:
		return " that others waited for a lock, charged to the code that held it."
	case Block:
		return " that goroutines waited on channels, locks and the like, where they waited."
	}
	return " that goroutines waited."
}
