//go:build !linux

package prof

func newTable[T any](n int) []T { return make([]T, n) }
