package explain

import (
	"cmp"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/prof"
)

// With fewer CPU samples the collector's share would be a guess.
const fewestForCollector = 10

// From this share of CPU time the collector is worth acting on.
const highCollectorShare = 0.25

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
	case c.Share >= highCollectorShare:
		c.Meaning = "act: allocate fewer bytes, or raise GOGC if there is memory to spare"
	}
	return c
}

// TryCommand returns the command that measures what a larger GOGC buys the workloads that
// some arguments select, ready to paste. It is "" unless the share is high and GOGC sets the pace.
// The collector may be nil.
func (c *Collector) TryCommand(selection []string) string {
	const raise = 4 // leaves a quarter of the collections, and so has most of what there is to gain
	percent, err := strconv.Atoi(cmp.Or(os.Getenv("GOGC"), "100"))
	canRise := err == nil && percent > 0 && percent < math.MaxInt32/raise
	if c == nil || c.Share < highCollectorShare || !canRise {
		return ""
	}
	command := "whet bench --try GOGC=" + strconv.Itoa(raise*percent)
	for _, word := range selection {
		command += " " + unit.ShellWord(word)
	}
	return command
}
