package gotest

import (
	"fmt"
	"strings"
)

// An Access is a sandboxed child's attempt to use a file, or anything else outside its memory.
type Access struct {
	Result AccessResult
	// Changes is false for an attempt that only looks at a file.
	Changes bool
	// What is the name of a file in the child's folder. For a refusal it is a phrase that can
	// follow "tries to", such as `write "/etc/hosts"`.
	What string
}

// An AccessResult says what became of an [Access].
type AccessResult int

// The results.
const (
	Granted AccessResult = iota
	Missing              // it looked in its folder for a file that is not there
	Refused
)

const accessFormat = "%d %t %q\n"

func (a Access) line() string { return fmt.Sprintf(accessFormat, a.Result, a.Changes, a.What) }

// ParseAccesses reads a part of the list that [ChildOptions.Sandboxed] describes.
func ParseAccesses(list string) (accesses []Access) {
	for line := range strings.Lines(list) {
		var a Access
		if _, err := fmt.Sscanf(line, accessFormat, &a.Result, &a.Changes, &a.What); err == nil {
			accesses = append(accesses, a)
		}
	}
	return accesses
}
