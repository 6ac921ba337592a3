// Package lib is inlined into package shop, and instantiated there.
package lib

type Item struct{ Price *int }

func New() *Item {
	item := &Item{} // escape &Item{}: it is returned
	return item
}

func Pointer[T any](v T) *T { // moved v: it is returned
	return &v
}

func At(s []int, i int) int {
	return s[i] // bounds
}

type Stack[T any] struct {
	top    *T
	values []T
}

//go:noinline
func (s *Stack[T]) Push(v T) { // moved v: it is stored in s.top
	s.top = &v
}

func (s *Stack[T]) Resize(n int) {
	s.values = make([]T, n) // escape make([]…, n): it is stored in s.values
}

func Each(s []int) func(func(int) bool) {
	return func(yield func(int) bool) { // escape func literal: it is returned
		for _, v := range s {
			if !yield(v) {
				return
			}
		}
	}
}
