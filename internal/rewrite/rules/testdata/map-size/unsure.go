package fixture

func deepest(costs []int, at int, known map[int]int) int {
	if cost, ok := known[at]; ok || at <= 0 {
		return cost
	}
	options := map[int]int{}
	for i, cost := range costs {
		options[i] = cost + deepest(costs, at-1, known) // want "up to 64"
	}
	known[at] = len(options)
	return known[at]
}

func countKeys[K comparable](ns []int, key func(int) K) int {
	seen := map[K]bool{}
	for _, n := range ns {
		seen[key(n)] = true // want "up to 120"
	}
	return len(seen)
}

func WideKeys(ns []int) int { return countKeys(ns, func(n int) [15]int { return [15]int{n} }) }
