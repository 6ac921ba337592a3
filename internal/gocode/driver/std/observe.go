//go:build ignore

// This file joins package testing/internal/testdeps, in a binary that is built to watch tests.

package testdeps

import (
	"encoding/binary"
	"internal/coverage/cfile"
	"os"
	"runtime"
	"testing"
	"time"
)

func init() {
	if os.Getenv(envWatch) == "" {
		return
	}
	os.Unsetenv(envWatch)
	testing.WhetExampleChecks = 2 // the second shows whether it can be repeated
	callsOfC := runtime.NumCgoCall()
	observe = func(endsSample bool) *Observation {
		o := &Observation{CallsC: runtime.NumCgoCall() > callsOfC}
		callsOfC = runtime.NumCgoCall()
		for _, timer := range time.WhetTimers() {
			// Only stopping a timer tells whether it is pending. Nothing is measured in this process.
			if endsSample && timer.Stop() {
				o.LeftTimer = true
			}
		}
		cfile.WhetDrain(func(block, count uint32) {
			o.Hits = binary.AppendUvarint(binary.AppendUvarint(o.Hits, uint64(block)), uint64(count))
		})
		return o
	}
	coverageBlocks = func() (blocks []Block) {
		cfile.WhetBlocks(func(file string, from, to, statements uint32) {
			blocks = append(blocks, Block{file, int(from), int(to), int(statements)})
		})
		return blocks
	}
}
