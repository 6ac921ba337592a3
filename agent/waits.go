package agent

import (
	"runtime"
	"runtime/pprof"
	"time"
)

// How much is sampled. The runtime scales its figures to make up for the rest.
const (
	mutexFraction = 10
	blockRate     = 100 * time.Microsecond
)

// A waitProfiler switches on the mutex or the block profile for a window.
type waitProfiler struct {
	kind   string
	enable func() (restore func())
}

func waitProfilers(config Config) (all []waitProfiler) {
	if config.Mutex {
		all = append(all, waitProfiler{"mutex", enableMutex})
	}
	if config.Block {
		all = append(all, waitProfiler{"block", new(blockSwitch).enable})
	}
	return all
}

func enableMutex() (restore func()) {
	const read = -1
	if runtime.SetMutexProfileFraction(read) != 0 {
		return func() {}
	}
	runtime.SetMutexProfileFraction(mutexFraction)
	return func() {
		if runtime.SetMutexProfileFraction(read) == mutexFraction {
			runtime.SetMutexProfileFraction(0)
		}
	}
}

// A blockSwitch has to infer whether the program profiles blocking itself, as the
// rate can't be read: it does if there are records before the agent has made any.
type blockSwitch struct{ isOurs bool }

func (b *blockSwitch) enable() (restore func()) {
	if b.isOurs = b.isOurs || pprof.Lookup("block").Count() == 0; !b.isOurs {
		return func() {}
	}
	runtime.SetBlockProfileRate(int(blockRate))
	return func() { runtime.SetBlockProfileRate(0) }
}
