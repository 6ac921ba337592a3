package agent

import (
	"runtime"
	"runtime/metrics"
)

// maxCheapScan is the most memory with pointers that a forced collection may have to scan.
const maxCheapScan = 32 << 20

// A heapProfiler keeps two heap profiles whose difference shows where the
// program has allocated lately.
//
// The runtime's profile moves on only at a collection, and is up to two behind.
// So the difference gives proportions, and the server scales them to the totals
// that were counted in the window itself.
type heapProfiler struct {
	mayCollect bool

	// A collection lies between the two, or else they are the same.
	earlier, latest []byte
	collections     uint64 // before latest
	// caughtUp is the count of collections from which a profile holds all that was
	// allocated before the first. One before that is no base, or set-up would pass for recent.
	caughtUp uint64
}

func (h *heapProfiler) snapshot() {
	force := h.mayCollect && collectionIsCheap()
	if force {
		runtime.GC() // It brings the profile up to date.
	}
	collections := collectionCount()
	if h.latest != nil && collections == h.collections {
		return
	}
	profile := snapshot("heap")
	if h.earlier = h.latest; !h.hasBase() {
		h.earlier = profile
	}
	if force {
		h.caughtUp = collections
	} else if h.latest == nil {
		h.caughtUp = collections + 2
	}
	h.latest, h.collections = profile, collections
}

func (h *heapProfiler) hasBase() bool { return h.latest != nil && h.collections >= h.caughtUp }

// findBase takes a base as soon as there can be one, since a turn may see no collection.
func (h *heapProfiler) findBase() {
	if !h.hasBase() && collectionCount() >= h.caughtUp {
		h.snapshot()
	}
}

func collectionCount() uint64 { return metric("/gc/cycles/total:gc-cycles") }

func collectionIsCheap() bool {
	switchedOff := int64(metric("/gc/gogc:percent")) < 0
	return !switchedOff && metric("/gc/scan/total:bytes") <= maxCheapScan
}

func metric(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
