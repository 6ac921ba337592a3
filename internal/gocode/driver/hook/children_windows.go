//go:build ignore

package whet

// reapChildren has nothing to collect, and cannot tell whether the program has had a child.
func reapChildren() bool { return false }
