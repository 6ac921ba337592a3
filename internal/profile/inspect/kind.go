package inspect

import (
	"fmt"
	"slices"
	"strings"
)

// A Kind is a kind of profile, named as by package runtime/pprof.
type Kind string

// The kinds of profile that can be asked of a benchmark or a live program.
const (
	CPU       Kind = "cpu"
	Heap      Kind = "heap"
	Allocs    Kind = "allocs"
	Goroutine Kind = "goroutine"
	Mutex     Kind = "mutex"
	Block     Kind = "block"
)

// Kinds returns them all.
func Kinds() []Kind { return []Kind{CPU, Heap, Allocs, Goroutine, Mutex, Block} }

// sampleTypes returns those that the kind is taken for, the usual one first.
func (k Kind) sampleTypes() []string {
	switch k {
	case CPU:
		return []string{"cpu", "samples"}
	case Heap:
		return []string{"inuse_space", "inuse_objects"}
	case Allocs:
		return []string{"alloc_space", "alloc_objects"}
	case Goroutine:
		return []string{"goroutine"}
	case Mutex, Block:
		return []string{"delay", "contentions"}
	}
	return nil
}

// kindToTake returns the kind that a request names, or else that holds its sample type.
func (r Request) kindToTake() (Kind, error) {
	switch {
	case r.Kind != "":
		return r.Kind, nil
	case slices.Contains(Kinds(), Kind(r.Sample)):
		return Kind(r.Sample), nil
	case r.Sample == "":
		return CPU, nil
	case slices.Contains(Mutex.sampleTypes(), r.Sample):
		return "", errWhichWait(r.Sample)
	}
	var known []string
	for _, kind := range Kinds() {
		if slices.Contains(kind.sampleTypes(), r.Sample) {
			return kind, nil
		}
		if kind != Block { // which has the same as Mutex
			known = append(known, kind.sampleTypes()...)
		}
	}
	return "", fmt.Errorf("no profile of Go has the sample type %q; --sample takes %s",
		r.Sample, strings.Join(known, ", "))
}

func errWhichWait(sample string) error {
	return fmt.Errorf("both mutex and block profiles have %s; add --type mutex or --type block", sample)
}
