package fixture

var kept [][]byte

func keep(b []byte) int {
	kept = append(kept, b)
	return len(kept)
}

func early() int {
	return keep([]byte("early")) // want "order in which package variables"
}

func Order() []int { return []int{first, second} }
