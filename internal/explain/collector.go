package explain

import (
	"regexp"
	"strings"

	"github.com/whet/whet/internal/prof"
)

// With fewer CPU samples the collector's share would be a guess.
const fewestForCollector = 10

// collectorPrefixes start the names of the runtime's functions that collect garbage.
const collectorPrefixes = "gcBgMarkWorker gcAssistAlloc gcStart gcMark gcDrain gcWriteBarrier wbBufFlush bgsweep bgscavenge sweepone (*sweepLocked).sweep _GC"

func isCollector(f prof.Frame) bool {
	name, ok := strings.CutPrefix(f.Function, "runtime.")
	return ok && (name == "GC" || startsWithAny(name, collectorPrefixes))
}

// CollectorIn returns the collector's share of a CPU profile, or nil if it is of
// another kind or has too few samples.
func CollectorIn(p *prof.Profile) *Collector {
	if p.Kind() != prof.CPU {
		return nil
	}
	names := strings.ReplaceAll(regexp.QuoteMeta(collectorPrefixes), " ", "|")
	view, err := prof.NewView(p.Per("", 0), nil, prof.Query{Sample: "samples", Focus: `^runtime\.(GC$|` + names + ")"})
	if err != nil {
		return nil
	}
	return judgeCollector(view.Summary().Kept, view.Summary().Total)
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
