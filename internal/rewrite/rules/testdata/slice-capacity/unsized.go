package fixture

func filterMap[T, R any](in []T, f func(T) (R, bool)) int {
	var out []R
	for _, x := range in {
		if r, ok := f(x); ok {
			out = append(out, r) // want "may be large"
		}
	}
	return len(out)
}

func FewPages(data []byte) int {
	return filterMap(data, func(b byte) ([4096]byte, bool) { return [4096]byte{}, b == 1 })
}

type boxed[T any] struct{ value T }

func boxAll[T, R any](in []T, f func(T) R) int {
	var out []boxed[R]
	for _, x := range in {
		out = append(out, boxed[R]{f(x)}) // want "may be large"
	}
	return len(out)
}

func boxOwn[T any](in []T, keep func(T) bool) int {
	var out []boxed[T]
	for _, x := range in {
		if keep(x) {
			out = append(out, boxed[T]{x}) // want "up to 1024"
		}
	}
	return len(out)
}

func scores[T any, N ~int | ~float64](in []T, f func(T) N) int {
	var out []N
	for _, x := range in {
		if n := f(x); n > 0 {
			out = append(out, n) // want "up to 1024"
		}
	}
	return len(out)
}
