package check

import (
	"strings"

	"github.com/whet/whet/internal/verify/check/handlers"
)

const (
	lockRemedy    = "guard every read and write with one sync.Mutex, or give each goroutine a value of its own"
	readRemedy    = "a read lock lets others in: take Lock, not RLock, to write"
	counterRemedy = "make the counter an atomic.Int64 and use Add and Load, or guard it with a sync.Mutex"
	mapRemedy     = "a map is not safe for concurrent use: guard reads and writes with a sync.RWMutex, " +
		"or use a sync.Map"
	appendRemedy  = "guard the slice with a sync.Mutex, or let each goroutine fill its own and join them afterwards"
	bufferRemedy  = "give each call its own, from a sync.Pool if it is costly to make, or guard it with a sync.Mutex"
	randomRemedy  = "a rand.Rand is not safe for concurrent use: call the functions of math/rand/v2, which are"
	onceRemedy    = "initialise it once, with sync.OnceValue or before the goroutines start"
	atomicRemedy  = "one access is atomic and the other is not: make both atomic, as a type such as atomic.Int64 forces"
	channelRemedy = "close a channel only after every sender has finished, as a sync.WaitGroup can tell"
	groupRemedy   = "call WaitGroup.Add before the goroutine starts and before Wait, or use WaitGroup.Go"
)

// raceRemedy picks by what the two lines are seen to do.
func raceRemedy(a, b access) string {
	either := func(test func(access) bool) bool { return test(a) || test(b) }
	inside := func(prefix string) bool {
		return either(func(x access) bool { return strings.HasPrefix(x.Inside, prefix) })
	}
	writes := func(text string) bool {
		return either(func(x access) bool { return x.isWrite() && strings.Contains(x.Source, text) })
	}
	switch {
	case either(func(x access) bool { return strings.HasPrefix(x.Operation, "atomic") }):
		return atomicRemedy
	case either(func(x access) bool { return x.isWrite() && x.readLocked }):
		return readRemedy
	case inside("a channel"):
		return channelRemedy
	case inside("sync.WaitGroup"):
		return groupRemedy
	case either(func(x access) bool { return !x.isWrite() && strings.Contains(x.Source, "== nil") }):
		return onceRemedy
	case inside(insideMap):
		return mapRemedy
	case inside("rand."):
		return randomRemedy
	case inside("bytes.Buffer"), inside("strings.Builder"), inside("bufio."), inside("fmt.Fprint"), writes("[:0]"):
		return bufferRemedy
	case inside(insideAppend), writes("append("):
		return appendRemedy
	case writes("]"): // an element, which may be a map's
		return lockRemedy
	case writes("++"), writes("--"), writes("+= 1"):
		return counterRemedy
	}
	return lockRemedy
}

func writeRemedy(w handlers.Write) string {
	switch {
	case w.ReadLocked:
		return readRemedy
	case strings.HasPrefix(w.Method, "math/rand"):
		return randomRemedy
	}
	return map[handlers.Kind]string{
		handlers.Assign: "guard every read and write with one sync.Mutex; if it is set only once, use sync.OnceValue",
		handlers.Count:  counterRemedy,
		handlers.Append: "guard the slice with a sync.Mutex, or give each call its own",
		handlers.Map:    mapRemedy,
		handlers.Call:   bufferRemedy,
	}[w.Kind]
}
