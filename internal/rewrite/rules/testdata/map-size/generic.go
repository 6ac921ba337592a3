package fixture

func pickBy[K comparable, V any, Map ~map[K]V](in Map, keep func(V) bool) (Map, Map) {
	kept, dropped := Map{}, Map{}
	for k, v := range in {
		if keep(v) {
			kept[k] = v // want "give kept a size of len(in)"
		} else {
			dropped[k] = v // want "give dropped a size of len(in)"
		}
	}
	return kept, dropped
}

func PickBy(words []string) (map[string]int, map[string]int) {
	return pickBy(Count(words), func(n int) bool { return n > 1 })
}
