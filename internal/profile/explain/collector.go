package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// With fewer CPU samples the collector's share would be a guess.
const fewestForCollector = 10

func isCollector(f prof.Frame) bool { return collects(f.Function) }

// collectorPrefixes start the names of the runtime's functions that collect garbage.
func collectorPrefixes() []string {
	return []string{
		"gcBgMarkWorker", "gcAssistAlloc", "gcStart", "gcMark", "gcDrain", "gcWriteBarrier", "wbBufFlush",
		"bgsweep", "bgscavenge", "sweepone", "(*sweepLocked).sweep", "_GC",
	}
}

func collects(function string) bool {
	name, ok := strings.CutPrefix(function, "runtime.")
	if !ok {
		return false
	}
	return name == "GC" || hasAnyPrefix(name, collectorPrefixes()...)
}

// CollectorIn returns the collector's share of a CPU profile, or nil if it is of
// another kind, has too few samples, or has no Go symbols.
func CollectorIn(p *prof.Profile) *Collector {
	if p.Kind() != prof.CPU {
		return nil
	}
	collecting, all := p.SumThrough("samples", collects)
	isGo := func(f prof.Frame) bool { return strings.HasSuffix(f.File, ".go") }
	if collecting == 0 && !slices.ContainsFunc(p.Functions(), isGo) {
		return nil
	}
	return judgeCollector(collecting, all)
}

// CollectorAmong is [CollectorIn] for CPU samples that are in no one profile. It
// takes their number, and a way to count those that a [prof.Query.Focus] keeps.
func CollectorAmong(all float64, count func(focus string) float64) *Collector {
	names := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(collectorPrefixes(), " ")), " ", "|")
	collecting := count(`^runtime\.(GC$|` + names + ")")
	if collecting == 0 && count(`\.go$`) == 0 {
		return nil
	}
	return judgeCollector(collecting, all)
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
