package bench

import (
	"maps"
	"math"
	"slices"

	"github.com/whet/whet/internal/base/stats"
	"github.com/whet/whet/internal/gocode/workspace"
)

const (
	// alignments is how many function alignments a binary can be linked with. In this
	// package an alignment is an index below that: 0 for 64 bytes, 1 for 128, and so on.
	alignments  = workspace.Alignments
	noAlignment = -1
)

// A pairID numbers a process pair: a process of the base and one of the head, linked
// with the same alignment. The alignments come in turn, so pairs 0, 4 and 8 all have
// the first. Each of those replaces the one before.
type pairID int

func (p pairID) alignment() int { return int(p) % alignments }

// A series holds observations of log(head/base), by the process pair that gave them.
type series map[pairID][]float64

// groups returns each process pair's observations, other than those of one alignment.
// A later pair is left out until it has two, since one says nothing of its noise.
func (s series) groups(withoutAlignment int) (groups [][]float64) {
	for _, pair := range slices.Sorted(maps.Keys(s)) {
		counts := pair == 0 || len(s[pair]) > 1
		if counts && pair.alignment() != withoutAlignment {
			groups = append(groups, s[pair])
		}
	}
	return groups
}

// inAlignment returns the observations of all of an alignment's pairs, in no order.
func (s series) inAlignment(alignment int) (observations []float64) {
	for pair, own := range s {
		if pair.alignment() == alignment {
			observations = append(observations, own...)
		}
	}
	return observations
}

// latestPair returns the alignment's newest process pair, or its first if it has had none.
func (s series) latestPair(alignment int) pairID {
	pair := pairID(alignment)
	for len(s[pair+alignments]) > 0 {
		pair += alignments
	}
	return pair
}

// hasEveryAlignment looks at each, as a command's plain rounds fall in any order.
func (s series) hasEveryAlignment() bool {
	for pair := range pairID(alignments) {
		if len(s[pair]) < 2 { // as in groups
			return false
		}
	}
	return true
}

// One alignment in four can move an allocating benchmark by a quarter. It counts as an
// outlier if its distance from the other three is past all of these.
const (
	// outlierGap is a log ratio, several times the [usualSpread] between process pairs.
	outlierGap = 0.05
	// outlierOwnErrors counts its own standard errors, so that noise does not explain the gap.
	outlierOwnErrors = 4
	// outlierRestErrors counts those of the other three, so that they must agree closely.
	outlierRestErrors = 8
)

// outlier returns an alignment that lies far from the rest, and the pool of the rest.
// If there is none, it returns noAlignment.
func (s series) outlier() (alignment int, rest stats.Pool) {
	if !s.hasEveryAlignment() {
		return noAlignment, stats.Pool{}
	}
	for alignment := range alignments {
		rest := stats.Combine(s.groups(alignment))
		own := stats.Summarize(s.inAlignment(alignment))
		restError := math.Hypot(rest.GroupError(), rest.StdErr)
		if math.Abs(own.Mean-rest.Mean) > max(outlierGap, outlierOwnErrors*own.StdErr, outlierRestErrors*restError) {
			return alignment, rest
		}
	}
	return noAlignment, stats.Pool{}
}
