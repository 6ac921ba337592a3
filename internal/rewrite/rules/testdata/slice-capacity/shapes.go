package fixture

func Map(words []string) []int {
	var sizes []int
	for _, word := range words {
		sizes = append(sizes, len(word)) // want "give sizes a capacity of len(words)"
	}
	return sizes
}

func Filter(words []string) (long []string) {
	for i := 0; i < len(words); i++ {
		if len(words[i]) > 2 {
			long = append(long, words[i]) // want "give long a capacity"
		}
	}
	return long
}

func reject[S ~[]E, E comparable](all S, unwanted E) S {
	// Never nil.
	kept := S{}
	if len(all) > 4 {
		all = all[1:]
	}
	for _, x := range all {
		if x != unwanted {
			kept = append(kept, x) // want "give kept a capacity"
		}
	}
	return kept
}

func Generic(all []int, unwanted int) []int { return reject(all, unwanted) }

func Counted(n int) []int {
	squares := make([]int, 0)
	for i := range n {
		squares = append(squares, i*i) // want "give squares a capacity of n"
	}
	return squares
}

func StopsEarly(words []string) []string {
	var head []string
	for _, word := range words {
		if word == "" {
			break
		}
		head = append(head, word) // want "give head a capacity"
	}
	return head
}

func Nested(rows []int) (cells []int) {
	const columns = 3
	for _, row := range rows {
		for column := range columns {
			for range [2]bool{} {
				cells = append(cells, row*column) // want "len(rows)*columns*2"
			}
		}
	}
	return cells
}

type Shelf struct{ Words []string }

func BoundGoesAway(shelf *Shelf) []string {
	var kept []string
	for _, word := range shelf.Words {
		if shelf = nil; word != "" {
			kept = append(kept, word) // want "give kept a capacity"
		}
	}
	return kept
}
