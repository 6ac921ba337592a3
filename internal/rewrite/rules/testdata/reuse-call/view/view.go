package fixture

import (
	"strings"
	"unsafe"
)

type viewer struct{ view string }

func (v *viewer) load(buf []byte, c byte) {
	buf[0] = c
	v.view = unsafe.String(&buf[0], 1)
}

func BufferUsedAgain(text []byte) (lower []byte) {
	v, buf := new(viewer), []byte{0}
	for _, c := range text {
		v.load(buf, 'A'+c%26)
		word := strings.ToLower(v.view) // want "reuse strings.ToLower"
		lower = append(lower, word...)
	}
	return lower
}

func Rarely(title string, ns []int) (n int) {
	for _, x := range ns {
		if x == 255 {
			n += len(strings.ToUpper(title)) // want "reuse strings.ToUpper"
		}
	}
	return n
}
