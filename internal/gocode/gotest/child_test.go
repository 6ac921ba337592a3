package gotest

import (
	"slices"
	"strings"
	"testing"
)

func TestAChildsCrashAndRaceAreFoundHoweverItsLogIsCut(t *testing.T) {
	const crash = "fatal error: stack overflow"
	const race = "WARNING: DATA RACE\nRead at 0x1\n" + crash + "\n\ngoroutine 1 [running]:\n"
	text := "panic: recovered, and only logged\n" + strings.Repeat("x", 3*maxCrashLine) + "\n====\n" + race
	for _, size := range []int{1, 7, len(text)} {
		var log errorLog
		for piece := range slices.Chunk([]byte(text), size) {
			_, _ = log.Write(piece)
		}
		if log.crash != crash || string(log.race) != race {
			t.Errorf("in pieces of %d: the crash is %q, and the race %q", size, log.crash, log.race)
		}
	}
}
