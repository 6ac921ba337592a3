package fixture

type tally struct{ counts []int }

func Sum(ns []int) (sum int) {
	t := &tally{}
	for _, n := range ns {
		t.counts = append(t.counts, n) // want "double t.counts"
	}
	for _, n := range t.counts {
		sum += n
	}
	return sum
}
