package fixture

import (
	"bufio"
	"io"
	"strings"
)

func OtherReader(s string, buf []byte) (int, error) { return io.ReadFull(strings.NewReader(s), buf) }

func Swapped(s string, buf []byte) (int, error) {
	r := bufio.NewReader(strings.NewReader(s))
	swap := func() []byte {
		r = bufio.NewReader(strings.NewReader("other"))
		return buf
	}
	return io.ReadFull(r, swap()) // want "order"
}
