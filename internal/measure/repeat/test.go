package repeat

import (
	"slices"
	"time"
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
}

// A Block is some statements of the user's that always run together.
type Block struct {
	File       string // its scratch path
	From, To   int    // lines
	Statements int
}

// A Coverage counts how often a run executed each block of the user's code. Test files
// have no blocks.
type Coverage struct {
	blocks []Block // all of the test binary's
	hits   []hit   // in the order of those
}

type hit struct{ block, count uint32 }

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

// A Refusal says why a test is not repeated.
type Refusal struct {
	Detail string
}
