//go:build !unix

package replay

import "time"

// Windows counts processor time in ticks that are longer than a timing.
const hasFineClock = false

var started = time.Now()

func processorTime() time.Duration { return time.Since(started) }

func limitMemory() {}
