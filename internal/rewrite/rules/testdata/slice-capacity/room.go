package fixture

type page struct{ Cells [512]int64 }

func FarLargerThanData(data []byte) int {
	var pages []page
	for _, b := range data {
		if b == 0 {
			break
		}
		pages = append(pages, page{}) // want "even two elements may be large"
	}
	return len(pages)
}

func LengthTakesNoMemory(stop uint8) (steps []int) {
	ticks := make([]struct{}, 1<<30)
	for i := range ticks {
		if i >= int(stop) {
			break
		}
		steps = append(steps, i) // want "len(ticks), up to 128"
	}
	return steps
}

func Strided(data []byte) (firsts []byte) {
	for at := 2; at+4 <= len(data); at += 4 {
		firsts = append(firsts, data[at]) // want "len(data)/4"
	}
	return firsts
}

func KeptAsElement(xs []int) (rows [][]int) {
	var row []int
	for _, x := range xs {
		row = append(row, x) // want "depend on the slice's capacity"
		row[0]++
		if x > 0 {
			rows = append(rows[:len(rows):len(rows)], row)
		}
	}
	return rows
}
