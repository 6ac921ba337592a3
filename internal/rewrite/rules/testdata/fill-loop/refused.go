package fixture

import "strings"

func Varies(ns []int) {
	for i := range ns {
		ns[i] = i
	}
}

func ReadsElement(ns []int) {
	for i := range ns {
		ns[i] = ns[0] + 1
	}
}

func FreshEachTime(n int) []*int {
	cells := make([]*int, n)
	for i := range cells {
		cells[i] = new(int)
	}
	*cells[0] = 1
	return cells
}

func MayPanic(ns []int, d int) {
	for i := range ns {
		ns[i] = 1 / d
	}
}

func AnotherSlice(ns, other []int) {
	for i := range ns {
		other[i] = 1
	}
}

func CompilerClears(ns []int) {
	for i := range ns {
		ns[i] = 0
	}
}

func Doubles(text string) string {
	for range 3 {
		text += text
	}
	return text
}

func BoundGrows(text string) string {
	for i := 0; i < 9-len(text); i++ {
		text += "x"
	}
	return text
}

func WritesSpareRoom(b []byte, n int) []byte {
	head := b[:0]
	for range n { // want "may be shared"
		head = append(head, '.')
	}
	return head
}

type shouter struct{ strings.Builder }

func (s *shouter) WriteString(text string) { s.Builder.WriteString(strings.ToUpper(text)) }

func Embedded(n int) string {
	var s shouter
	for range n {
		s.WriteByte('a')
	}
	return s.String()
}
