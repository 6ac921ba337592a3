package repeat

import (
	"maps"
	"slices"
	"time"

	"github.com/whet/whet/internal/base/varint"
	"github.com/whet/whet/internal/gocode/driver"
)

// A Test is a test, subtest or example, and what is known of its runs.
type Test struct {
	Package string
	Name    string // as go test prints it: "TestParse/empty"
	// Time and Ran are of one run, its subtests included: of the first, until
	// [Survey.Qualify] has passed the test, and from then on of a later one.
	Time time.Duration
	Ran  Coverage
	// Refusal is nil while nothing speaks against repeating the test.
	Refusal *Refusal
	// HasEffects says that it reaches outside and was not named, whatever else it was refused for.
	HasEffects bool

	isNamed     bool // the user's pattern spells out its function's name
	isSubtest   bool
	isQualified bool
	toReach     time.Duration // that its process had run, and then its top-level test, in the survey
}

// A Block is some statements of the user's that always run together. Its File is a scratch path.
type Block = driver.Block

// A Coverage counts how often a run executed each block of the user's code. Test files
// have no blocks.
type Coverage struct {
	blocks []Block // all of the test binary's
	hits   []hit   // in the order of those
}

type hit struct{ block, count uint32 }

// counts are a Coverage while it is summed, by the index of the block.
type counts map[uint32]uint32

func (c counts) add(o driver.Observation, blocks []Block) {
	for r := varint.NewReader(o.Hits); !r.Done(); {
		block, count := r.Below(len(blocks)), r.Uint()
		if count == 0 {
			return // the data is damaged
		}
		c[uint32(block)] += uint32(count)
	}
}

func (c counts) coverage(blocks []Block) Coverage {
	hits := make([]hit, 0, len(c))
	for _, block := range slices.Sorted(maps.Keys(c)) {
		hits = append(hits, hit{block, c[block]})
	}
	return Coverage{blocks, hits}
}

// Blocks yields the blocks that ran, each with how often it did.
func (c Coverage) Blocks(yield func(Block, int) bool) {
	for _, h := range c.hits {
		if !yield(c.blocks[h.block], int(h.count)) {
			return
		}
	}
}

// Count returns how often the most frequent of some lines of a file ran.
func (c Coverage) Count(file string, lines []int) (most int) {
	for b, count := range c.Blocks {
		isInBlock := func(line int) bool { return b.From <= line && line <= b.To }
		if b.File == file && slices.ContainsFunc(lines, isInBlock) {
			most = max(most, count)
		}
	}
	return most
}

// Statements returns how many statements ran, each as often as it did.
func (c Coverage) Statements() (sum int) {
	for b, count := range c.Blocks {
		sum += b.Statements * count
	}
	return sum
}
