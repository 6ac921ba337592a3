package fixture

import (
	"iter"
	"runtime"
	"strings"
	"sync"
)

func stackDepth() int { return runtime.Callers(0, make([]uintptr, 64)) }

func DepthInPool(s string) (depth int) {
	pool := sync.Pool{New: func() any { return stackDepth() }}
	for _, word := range strings.Fields(s) { // want "adds frames"
		depth += len(word) + pool.Get().(int)
	}
	return depth
}

type walker struct{ walk iter.Seq[int] }

func (w walker) all() iter.Seq[int] { return w.walk }

func DepthInIterator(s string) (depth int) {
	w := walker{func(yield func(int) bool) { yield(stackDepth()) }}
	for _, word := range strings.Fields(s) { // want "adds frames"
		for n := range w.all() {
			depth += len(word) + n
		}
	}
	return depth
}
