package explain

import (
	"strings"

	"github.com/whet/whet/internal/prof"
)

// With fewer CPU samples the collector's share would be a guess.
const fewestForCollector = 10

func isCollector(f prof.Frame) bool { return collects(f.Function) }

func collects(function string) bool {
	name, ok := strings.CutPrefix(function, "runtime.")
	return ok && (hasAnyPrefix(name, "gcBgMarkWorker", "gcAssistAlloc", "gcStart", "gcMark", "gcDrain", "gcWriteBarrier", "wbBufFlush") ||
		hasAnyPrefix(name, "bgsweep", "bgscavenge", "sweepone", "(*sweepLocked).sweep", "_GC") || name == "GC")
}

// CollectorIn returns the collector's share of a CPU profile, or nil if it is of
// another kind or has too few samples.
func CollectorIn(p *prof.Profile) *Collector {
	if p.Kind() != prof.CPU {
		return nil
	}
	return judgeCollector(p.SumThrough("samples", collects))
}

// judgeCollector goes by the rule of thumb that under 5% is not worth work, and
// that 25% is.
func judgeCollector(samples, allSamples float64) *Collector {
	if allSamples < fewestForCollector {
		return nil
	}
	c := &Collector{Share: samples / allSamples, Meaning: "noticeable; allocate less once the hot lines are dealt with"}
	switch {
	case c.Share < 0.05:
		c.Meaning = "leave it"
	case c.Share >= 0.25:
		c.Meaning = "act: allocate fewer bytes, or raise GOGC if there is memory to spare"
	}
	return c
}
