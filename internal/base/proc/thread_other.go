//go:build !linux

package proc

// threadHasChildren is false where no child dies with a thread.
func threadHasChildren() bool { return false }
