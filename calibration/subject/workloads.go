package subject

import (
	"os"
	"strconv"
)

// SUBJECT_WORK is a setting with a known effect: it turns the knobs of both kinds of work.
func init() {
	if percent, err := strconv.Atoi(os.Getenv("SUBJECT_WORK")); err == nil {
		computing, others = percent, percent
	}
}

// Job is the work of a command. The knob scales the whole process, whose start is worth
// some rounds too.
func Job(rounds, startUp int) { burn((rounds+startUp)*computing/100 - startUp) }
