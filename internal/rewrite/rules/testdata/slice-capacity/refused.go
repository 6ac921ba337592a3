package fixture

func room(s []int) int { return cap(s) }

func ReadsCapacity(ns []int) int {
	var s []int
	for _, n := range ns {
		s = append(s, n) // want "may depend on the slice's capacity"
	}
	return room(s)
}

func AppendsTwice(ns []int) ([]int, []int) {
	var s []int
	for _, n := range ns {
		s = append(s, n) // want "may depend on the slice's capacity"
	}
	return append(s, 1), append(s, 2)
}

func KeepsPointers(ns []int) []int {
	var s []int
	first := new(int)
	for i, n := range ns {
		s = append(s, n) // want "may depend on the slice's capacity"
		if i == 0 {
			first = &s[0]
		}
	}
	*first = 7
	return s
}

func Reslices(ns []int) []int {
	var s []int
	for _, n := range ns {
		s = append(s, n) // want "may depend on the slice's capacity"
	}
	return s[:4]
}

func UntrustedBound(n int64, ns []int) []int {
	var s []int
	for i := int64(0); i < n; i++ {
		s = append(s, ns[i]) // want "may be huge"
	}
	return s
}

func SeenAfterPanic(ns []int) (s []int) {
	defer func() { recover() }()
	for _, n := range ns {
		s = append(s, 1/n) // want "nil slice"
	}
	return s
}

func Resets(ns []int) []int {
	var s []int
	for _, n := range ns {
		s = append(s, n) // want "does more"
		if n == 0 {
			s = nil
		}
	}
	return s
}

func ImpureBound(ns []int) (s []int, calls int) {
	next := func() []int { calls++; return ns }
	for i := 0; i < len(next()); i++ {
		s = append(s, i)
	}
	return s, calls
}

func Quadratic(ns []int) (equal []int) {
	for _, a := range ns {
		for _, b := range ns {
			if a == b {
				equal = append(equal, a)
			}
		}
	}
	return equal
}
