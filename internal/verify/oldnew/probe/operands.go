package probe

import (
	"slices"
	"sync"
)

// These keep the hints in a trace small, as a loop may compare many strings.
const (
	maxMismatches = 8   // of a program
	maxOperand    = 256 // bytes in both strings
)

// operands is global for the same reason as meter.
var operands struct {
	sync.Mutex
	left       string
	mismatches [][2]string
}

// Left is what instrumented code passes the first of two strings through as it compares them.
func Left(s string) string {
	if meter.timing {
		return s
	}
	operands.Lock()
	defer operands.Unlock()
	operands.left = s
	return s
}

// Right is the same for the second.
func Right(s string) string {
	if meter.timing {
		return s
	}
	operands.Lock()
	defer operands.Unlock()
	pair := [2]string{operands.left, s}
	fits := len(operands.mismatches) < maxMismatches && len(pair[0])+len(s) < maxOperand
	if fits && pair[0] != s && !slices.Contains(operands.mismatches, pair) {
		operands.mismatches = append(operands.mismatches, pair)
	}
	return s
}

func takeMismatches() (taken [][2]string) {
	operands.Lock()
	defer operands.Unlock()
	taken, operands.mismatches = operands.mismatches, nil
	return taken
}
