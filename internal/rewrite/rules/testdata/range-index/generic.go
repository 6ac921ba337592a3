package fixture

type row[A ~[2]int | ~[3]int] struct {
	cells A
	pad   [8]int
}

func sumOfCopies[A ~[2]int | ~[3]int](rows []row[A]) (sum int) {
	for _, r := range rows { // want "the copy is changed"
		r.cells[0]++
		sum += r.cells[0] + r.pad[0]
	}
	return sum
}

func CopyOfGenericArray(n int) (int, int) {
	rows := []row[[2]int]{{cells: [2]int{n}}}
	sum := sumOfCopies(rows)
	return sum, rows[0].cells[0]
}
