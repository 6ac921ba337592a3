package fixture

import "sort"

type score struct {
	points, place int
	name          string
}

func scores(names []string) (all []score) {
	for i := range 3 * len(names) {
		all = append(all, score{i % 3, i, names[i%len(names)]})
	}
	return all
}

func TwoKeys(names []string) []score {
	all := scores(names)
	sort.Slice(all, func(i, j int) bool { // want "with slices.SortFunc"
		if all[i].points != all[j].points {
			return all[i].points > all[j].points
		}
		return len(all[i].name) < len(all[j].name)
	})
	return all
}

func NamedElements(names []string) []score {
	all := scores(names)
	sort.SliceStable(all, func(i, j int) bool { // want "with slices.SortStableFunc"
		left, right := all[i], all[j]
		return left.name < right.name
	})
	return all
}

func WritesWhileComparing(names []string) []score {
	all := scores(names)
	sort.Slice(all, func(i, j int) bool { // want "may have an effect"
		all[0].points++
		return all[i].points < all[j].points
	})
	return all
}

func FloatKey(xs []float64) {
	sort.Slice(xs, func(i, j int) bool { // want "NaN"
		left, right := xs[i], xs[j]
		return left < right
	})
}

func UsesIndices(names []string) {
	sort.Slice(names, func(i, j int) bool {
		if names[i] == names[j] {
			return i < j
		}
		return names[i] < names[j]
	})
}
