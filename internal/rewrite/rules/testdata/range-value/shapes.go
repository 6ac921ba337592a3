package fixture

import (
	"slices"
	"strings"
)

func index[K comparable](keys []K) map[K]int {
	m := map[K]int{}
	for i, key := range keys {
		m[key] = i + 1
	}
	return m
}

func Sum(names []string) (total int) {
	prices := index(names)
	for name := range prices {
		total += prices[name] * prices[name] // want "take prices[name] from the range"
	}
	return total
}

func Named(names []string) (total int) {
	prices := index(names)
	for name := range prices {
		// In cents.
		price := prices[name] // want "as price"
		total += price * len(name)
	}
	return total
}

func HasValue(ns []int) (total int) {
	m := index(ns)
	for k, v := range m {
		total += v + m[k] // want "as v"
	}
	return total
}

func convert[K comparable, V, R any, Map ~map[K]V](in Map, f func(K, V) R) (out []R) {
	for k := range in {
		r := f(k, in[k]) // want "take in[k]"
		out = append(out, r)
	}
	return out
}

func NaNKeys(keys []float64) []int {
	values := convert(index(keys), func(_ float64, v int) int { return v })
	slices.Sort(values)
	return values
}

func NaNInStruct(x float64) (total int) {
	m := index([]struct{ any }{{x}})
	for k := range m {
		n := m[k] // want "as n"
		total += n
	}
	return total
}

func ordered[K ~int | ~string](m map[K]int) (total int) {
	for k := range m {
		total += m[k] // want "take m[k]"
	}
	return total
}

func NeverNaN(ns []int) int { return ordered(index(ns)) }

type shop struct{ prices map[string]int }

func AfterOtherWrites(names []string) (int, map[string]int) {
	s := &shop{index(names)}
	var text strings.Builder
	doubled := map[string]int{}
	for name := range s.prices {
		text.WriteString(name)
		doubled[name] = 1
		doubled[name] += 2 * s.prices[name] // want "take s.prices[name]"
	}
	return text.Len(), doubled
}

func OnlyBeforeTheWrite(ns []int) (total int) {
	m := index(ns)
	for k := range m {
		m[k] = m[k] * 2 // want "take m[k]"
		total += m[k]
	}
	return total
}
