//go:build ignore

package testdeps

// releasePortsAtOnce has no hook in package net to use on Windows.
func releasePortsAtOnce() {}
