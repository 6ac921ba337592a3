package fixture

import (
	"errors"
	"sort"
)

func FirstFew(ns []int) []int {
	var few []int
	for _, n := range ns {
		if len(few) == 3 {
			return few
		}
		few = append(few, n) // want "len(ns), up to 128"
	}
	return few
}

func Checked(ns []int) ([]int, error) {
	doubled := []int{}
	for _, n := range ns {
		if n == 0 {
			return nil, errors.New("zero")
		}
		doubled = append(doubled, 2*n) // want "len(ns), up to 2048"
	}
	return doubled, nil
}

func positive(n int) int {
	if n <= 0 {
		panic("not positive")
	}
	return n
}

func Insisted(ns []int) (all []int) {
	for _, n := range ns {
		all = append(all, positive(n)) // want "up to 2048"
	}
	return
}

func Extended(ns []int) []int {
	var all []int
	for _, n := range ns {
		all = append(all, n+1) // want "a capacity of len(ns)"
	}
	all = append(all, 0)
	sort.Ints(all)
	return all
}

func Local(ns []int) (sum int) {
	var odd []int
	for _, n := range ns {
		if n%2 != 0 {
			odd = append(odd, n) // want "up to 2048"
		}
	}
	for i := range odd {
		sum += i * odd[i]
	}
	return sum
}

func depths(ns []int, depth int) (all []int) {
	for _, n := range ns {
		if n == depth && depth < 2 && len(all) == 0 {
			all = append(all, len(depths(ns, depth+1))) // want "up to 128"
		}
	}
	return all
}

func Recursive(ns []int) []int { return depths(ns, 0) }

type path []int

func (p path) child(n int) path { return append(p, n) }

func Siblings(ns []int) (path, path) {
	var p path
	for _, n := range ns {
		if n != 0 {
			p = append(p, n) // want "depend on the slice's capacity"
		}
	}
	return p.child(1), p.child(2)
}

func nonZero(ns []int) (kept []int, dropped int) {
	for _, n := range ns {
		if n != 0 {
			kept = append(kept, n) // want "depend on the slice's capacity"
		}
	}
	return kept, len(ns) - len(kept)
}

func CallerAppendsTwice(ns []int) ([]int, []int) {
	kept, _ := nonZero(ns)
	return append(kept, 1), append(kept, 2)
}

func RecoveredPart(ns []int) (all []int) {
	defer ignorePanic()
	for _, n := range ns {
		all = append(all, n) // want "other spare capacity"
		_ = 1 / n
	}
	return all
}

func ignorePanic() { _ = recover() }
