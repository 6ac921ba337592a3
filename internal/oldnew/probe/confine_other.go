//go:build !linux

package probe

func confine(bool) {}
