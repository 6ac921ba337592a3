// Package subset picks items from a slice without changing it, which package slices cannot.
package subset

import "slices"

// Where returns the items that pass a test, in order and in a new slice.
func Where[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}
