package fixture

import (
	"fmt"
	"reflect"
	"strings"
)

func width(s string) (n int) {
	for range s {
		n++
	}
	return n
}

func total(xs []int) (sum int) {
	for _, x := range xs {
		sum += x
	}
	return sum
}

func OwnFunction(s string) int {
	if width(s) > 3 {
		return width(s) - 3 // want "reuse width(s)"
	}
	return 0
}

func InCondition(s string) (n int) {
	for i := 0; i < width(s); i++ { // want "reuse width(s)"
		n += i
	}
	return n
}

func Invariant(names []string, n int) (hits int) {
	for _, name := range names {
		if name == fmt.Sprint(n) { // want "reuse fmt.Sprint(n)"
			hits++
		}
	}
	return hits
}

func ReadsMemory(xs, ys []int) (above int) {
	for _, y := range ys {
		if y > total(xs) { // want "reuse total(xs)"
			above++
		}
	}
	return above
}

func ResultOnlyRead(s string) string {
	if len(strings.Fields(s)) > 1 {
		return strings.Fields(s)[1] // want "reuse strings.Fields(s)"
	}
	return s
}

func Reflected(p Point) (names string) {
	t := reflect.TypeOf(&p)
	t = t.Elem()
	for i := range t.NumField() {
		name := t.Field(i).Name
		names += name + t.Field(i).Type.String() // want "reuse t.Field(i)"
	}
	return names
}

func MemoryWritten(xs []int) {
	for i := range xs {
		xs[i] = total(xs)
	}
}

func LimitChanges(xs []int) (n int) {
	for i := 0; i < total(xs)%5; i++ {
		xs[0] = 0
		n++
	}
	return n
}

func ResultChanged(s string) string {
	words := strings.Fields(s)
	clear(words)
	return strings.Join(strings.Fields(s), "")
}

func RunsOnce(s string) (n int) {
	for range 2 {
		for range strings.SplitSeq(s, ",") {
			n++
		}
	}
	return n
}

func triangle(n int) (sum int) {
	for i := range n {
		sum += i
	}
	return sum
}

func CountKeptSmall(rows [][]int, n int) (sum int) {
	for _, row := range rows {
		if n < 100 {
			for _, x := range row {
				sum += x * triangle(n) // want "reuse triangle(n)"
			}
		}
	}
	return sum
}

func TextKeptShort(rows [][]int, s string) (sum int) {
	for _, row := range rows {
		if len(s) > 100 {
			continue
		}
		for _, x := range row {
			sum += x * width(s) // want "reuse width(s)"
		}
	}
	return sum
}
