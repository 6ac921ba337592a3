package probe

import (
	"slices"
	"sync"
)

const maxMismatches, maxOperand = 8, 256 // of a program, and in bytes

// operands is global for the same reason as meter.
var operands struct {
	sync.Mutex
	left       string
	mismatches [][2]string
}

// Left is what instrumented code passes the first of two strings through as it compares them.
func Left(s string) string {
	operands.Lock()
	defer operands.Unlock()
	operands.left = s
	return s
}

// Right is the same for the second.
func Right(s string) string {
	operands.Lock()
	defer operands.Unlock()
	pair := [2]string{operands.left, s}
	if len(operands.mismatches) < maxMismatches && pair[0] != s && len(pair[0])+len(s) < maxOperand && !slices.Contains(operands.mismatches, pair) {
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
