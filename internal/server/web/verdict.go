package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A verdict says how a version differs from the one that it replaced. Only the cost
// of a request makes one better or worse, since all else rises and falls with the load.
//
// [judge] first asks whether the filters leave the two versions comparable. It then
// finds which way CPU and allocation each moved: a move counts if it is notable, and
// for CPU also beyond the noise of sampling. The moves that count give the outcome,
// except that a gain is not called one while CPU may have risen unseen.
type verdict struct {
	Outcome outcome `json:"outcome"`
	Reason  string  `json:"reason"`
	// Directions has each judged type that both versions have a figure for.
	Directions map[string]direction `json:"directions,omitempty"`
	// Sample is the type that shows best what was judged, if anything was.
	Sample string `json:"sample,omitempty"`
}

type outcome string

const (
	better    outcome = "better"
	worse     outcome = "worse"
	mixed     outcome = "mixed"
	similar   outcome = "similar"
	unsure    outcome = "unsure"
	noVerdict outcome = "none"
)

// A direction is the way that a cost moved.
type direction string

const (
	fell      direction = "less"
	rose      direction = "more"
	held      direction = "same"
	uncertain direction = "unsure"
)

// The sample types that are judged.
const (
	cpuSample   = "cpu"
	bytesSample = "alloc_space"
)

const (
	// Changes smaller than notableChange come and go with the traffic and the machine.
	notableChange = 0.1
	// With fewer than fewestSamples, CPU is known only to be small.
	fewestSamples = 30
	// Sampling alone moves a figure by more than this many standard errors about once in 400 times.
	standardErrors = 3

	tooFewSamples = "there are too few CPU samples so far"
)

// A movement is what can be said of one cost of a request. With neither a direction
// nor a doubt, there is nothing of it to judge.
type movement struct {
	sample    string
	direction direction
	doubt     string // why it may have risen unseen
}

func (m movement) isChange() bool { return m.direction == fell || m.direction == rose }

func judge(before, after *breakdownRow) *verdict {
	if fault := faultOfFilters(before, after); fault != "" {
		return &verdict{Outcome: noVerdict, Reason: fault}
	}
	cpu, bytes := movementOf(cpuSample, before, after), movementOf(bytesSample, before, after)
	known := slices.DeleteFunc([]movement{cpu, bytes}, func(m movement) bool { return m.direction == "" })
	if len(known) == 0 {
		return &verdict{Outcome: unsure, Reason: whyUnjudged(before, after, cmp.Or(cpu.doubt, bytes.doubt))}
	}
	v := &verdict{Directions: map[string]direction{}, Sample: mostTelling(known).sample}
	var changes []string
	for _, m := range known {
		v.Directions[m.sample] = m.direction
		if m.isChange() {
			change := changeInWords(before.PerRequest[m.sample], after.PerRequest[m.sample])
			changes = append(changes, change+" "+costNoun(m.sample))
		}
	}
	if len(changes) == 0 {
		v.Outcome, v.Reason = judgeUnchanged(cpu, bytes)
	} else {
		v.Outcome, v.Reason = judgeChanged(cpu, bytes, strings.Join(changes, " and ")+" for each request")
	}
	return v
}

// mostTelling prefers a rise to a fall, a fall to no change, and then the first.
func mostTelling(known []movement) movement {
	for _, wanted := range []direction{rose, fell} {
		if i := slices.IndexFunc(known, func(m movement) bool { return m.direction == wanted }); i >= 0 {
			return known[i]
		}
	}
	return known[0]
}

func judgeUnchanged(cpu, bytes movement) (_ outcome, reason string) {
	if cpu.doubt != "" || cpu.direction == uncertain {
		return unsure, cmp.Or(cpu.doubt, tooFewSamples)
	}
	cost := "the same"
	if cpu.direction == "" {
		cost += " " + costNoun(bytesSample)
	} else if bytes.direction == "" {
		cost += " " + costNoun(cpuSample)
	}
	return similar, withDoubt(fmt.Sprintf("a request costs %s, within %.0f%%", cost, 100*notableChange), bytes.doubt)
}

// judgeChanged takes the changes in words.
func judgeChanged(cpu, bytes movement, changes string) (_ outcome, reason string) {
	anyRose := cpu.direction == rose || bytes.direction == rose
	anyFell := cpu.direction == fell || bytes.direction == fell
	reason = withDoubt(changes, cmp.Or(cpu.doubt, bytes.doubt))
	switch {
	case anyRose && anyFell:
		return mixed, reason
	case anyRose:
		return worse, reason
	case cpu.doubt != "": // fewer bytes are no gain if they may have cost CPU
		return unsure, reason
	}
	return better, reason
}

func withDoubt(reason, doubt string) string {
	if doubt == "" {
		return reason
	}
	return reason + ", but " + doubt
}

func movementOf(sample string, before, after *breakdownRow) movement {
	was, hadFigure := before.PerRequest[sample]
	is, hasFigure := after.PerRequest[sample]
	if !hadFigure || !hasFigure {
		return movement{sample: sample, doubt: whyUnknown(sample, before, after)}
	}
	if sample != cpuSample {
		return movement{sample: sample, direction: directionOf(was, is, 0)}
	}
	dearer, cheaper := before, after
	if is > was {
		dearer, cheaper = after, before
	}
	m := movement{sample: sample, direction: directionOf(was, is, samplingNoise(dearer.Samples, cheaper.Samples))}
	mayHaveRisen := is > was*(1+notableChange) || min(before.Samples, after.Samples) < fewestSamples
	if m.direction == uncertain && mayHaveRisen {
		m.doubt = tooFewSamples
	}
	return m
}

// directionOf takes the change, as a logarithm, that sampling alone may make.
func directionOf(before, after, noise float64) direction {
	var size float64
	if before != after {
		size = math.Abs(math.Log(after / before))
	}
	notable := math.Log(1 + notableChange)
	isClear := size > max(notable, noise)
	// With more noise than this, a change of well over the notable could hide in it.
	isPrecise := noise <= 2*notable
	switch {
	case isClear && after < before:
		return fell
	case isClear:
		return rose
	case size <= notable && isPrecise:
		return held
	}
	return uncertain
}

// samplingNoise bounds the error in the logarithm of the ratio of two counts. A few
// samples are enough to show that a version is far cheaper, but not that it is dearer,
// as one stray sample may be all its cost.
func samplingNoise(dearer, cheaper float64) float64 {
	if dearer < fewestSamples {
		return math.Inf(1)
	}
	return standardErrors * math.Sqrt(1/dearer+1/cheaper)
}

func costNoun(sample string) string {
	if sample == cpuSample {
		return "CPU"
	}
	return "allocation"
}
