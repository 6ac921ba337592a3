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

	// A collection lies between the two, unless there has been none since the first.
	earlier, latest []byte
	collections     uint64 // before latest
}

func (h *heapProfiler) snapshot() {
	if h.mayCollect && collectionIsCheap() {
		runtime.GC() // It brings the profile up to date.
	}
	collections := metric("/gc/cycles/total:gc-cycles")
	if h.latest != nil && collections == h.collections {
		return
	}
	h.earlier, h.latest, h.collections = h.latest, snapshot("heap"), collections
	if h.earlier == nil {
		h.earlier = h.latest
	}
}

func collectionIsCheap() bool {
	switchedOff := int64(metric("/gc/gogc:percent")) < 0
	return !switchedOff && metric("/gc/scan/total:bytes") <= maxCheapScan
}

func metric(name string) uint64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
